//! What the reader's outputs mean. `training/tune/reader.py` has the same order.

use bytemuck::{Pod, Zeroable};

use super::format::BLOCK;

/// The reader's judgement of one token. All but `byte` are probabilities.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Judgement {
    /// The token's last byte in the text.
    pub byte: f32,
    /// It is the user's own lasting word, or something of Claude's that the user accepted.
    pub worth: f32,
    /// It is pasted, fictional or written for somebody else, or Claude's echo of such text.
    pub foreign: f32,
    /// For each of `Kind::ALL`.
    pub kinds: [f32; 7],
    /// A new fact starts here.
    pub opens: f32,
    /// It names whom or what a fact is about.
    pub subject: f32,
    /// Its fact is about a subject that was named before it.
    pub leans: f32,
    /// Its fact belongs in a short profile of the user.
    pub about_me: f32,
    /// It says how every answer should be.
    pub manner: f32,
    /// It says how this one answer should be.
    pub wish: f32,
}

/// The probability of each thing that a later text may do to an earlier statement. What is left is that both hold.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Comparison {
    pub repeats: f32,
    pub replaces: f32,
    /// It is a request for something that the statement rules out.
    pub goes_against: f32,
}

/// The text in which the reader compares two others.
pub fn pair(earlier: &str, later: &str) -> String {
    const BYTES_AT_EACH_END: usize = 150;
    let [earlier, later] = [earlier, later].map(|text| crate::text::ends(text, BYTES_AT_EACH_END));
    format!("1: {earlier}\n2: {later}")
}

impl Judgement {
    pub(super) fn of(byte: usize, odds: &[f32; BLOCK]) -> Self {
        let [_, worth, foreign] = softmax(odds);
        let [opens, subject, leans, about_me, manner, wish] =
            std::array::from_fn(|flag| 1.0 / (1.0 + (-odds[10 + flag]).exp()));
        let kinds = softmax(&odds[3..]);
        Self { byte: byte as f32, worth, foreign, kinds, opens, subject, leans, about_me, manner, wish }
    }
}

impl Comparison {
    /// `odds` are those of a pair's opening token.
    pub(super) fn of(odds: &[f32; BLOCK]) -> Self {
        let [_, repeats, replaces, goes_against] = softmax(&odds[16..]);
        Self { repeats, replaces, goes_against }
    }
}

/// Of the first `N` log-odds.
fn softmax<const N: usize>(odds: &[f32]) -> [f32; N] {
    let most = odds[..N].iter().copied().fold(f32::MIN, f32::max);
    let weights: [f32; N] = std::array::from_fn(|index| (odds[index] - most).exp());
    let sum: f32 = weights.iter().sum();
    weights.map(|weight| weight / sum)
}
