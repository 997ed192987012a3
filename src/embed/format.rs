//! What the packer and the encoder agree on. `docs/internals/model.md` describes a pack.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use wide::f32x4;

/// Raised whenever the layout, or the arithmetic of an operator, changes. It is part of every tag.
pub const VERSION: u32 = 2;

pub const MANIFEST_FILE: &str = "pack.json";
pub const GRAPH_FILE: &str = "model.onnx";
pub const WEIGHTS_FILE: &str = "weights.bin";
/// In a tuned pack, the tensor with a row for each field of `Intent`: a weight for each dimension, then a bias.
pub const INTENTS: &str = "intents";
/// In a tuned pack, the tensors of `Model::aim`, as `training/tune/aim.py` makes them.
pub const AIM: [&str; 2] = ["aim.areas", "aim.moves"];
/// The centre of each `Space`. A tuned pack's graph has an output for each, and then the reader's.
pub const CENTRES: [&str; 2] = ["centre", "help.centre"];

/// Every tensor starts on a cache line, so that it is used where it was loaded.
pub const ALIGNMENT: usize = 64;
/// A linear layer's weights lie in panels of this many outputs,
pub const PANEL: usize = 16;
/// each a run of steps of this many inputs,
pub const STEP: usize = 4;
/// and a kernel makes this many outputs at a time. A gated layer's block is half gates, then half values.
pub const BLOCK: usize = 64;
/// Weights are stored as 1..=127 around this zero: the relaxed dot product is exact only up to 127.
pub const WEIGHT_ZERO: i32 = 64;
/// Some kernels add up this many steps in 16 bits: the first two products of each step in one sum, and the last two in
/// another.
pub const RUN: usize = 16;
/// A dot product is at most the product of two lengths, and these two keep it within 16 bits.
pub const WEIGHTS: Limits = Limits { largest: 63.0, longest: 120.0 };
pub const INPUTS: Limits = Limits { largest: 127.0, longest: i16::MAX as f32 / WEIGHTS.longest };
/// `rotate`, applied to both sides, multiplies a dot product by this.
pub const ROTATION_GAIN: f32 = 8.0;
/// A vocabulary slot that holds no token.
pub const EMPTY_SLOT: u32 = u32::MAX;
/// A merge is its rank, above this many bits for the length of its left part.
pub const MERGE_SPLIT_BITS: u32 = 10;

/// What a row must keep to, once it is rounded to whole numbers.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Of any one value.
    largest: f32,
    /// Of the values that meet in one sum of a run, taken as a vector.
    longest: f32,
}

impl Limits {
    /// The smallest unit in which a run keeps to these limits. It is never zero.
    #[inline(always)]
    pub fn unit(self, run: &[f32x4; RUN]) -> f32 {
        let (mut peaks, mut squares) = (f32x4::splat(1e-20), f32x4::ZERO);
        for [one, other] in run.as_chunks().0 {
            peaks = peaks.fast_max(one.abs().fast_max(other.abs()));
            squares += *one * *one + *other * *other;
        }
        let [a, b, c, d] = squares.to_array();
        // Rounding may add a half to every value.
        let room = self.longest - 0.5 * (2.0 * RUN as f32).sqrt();
        (peaks.fast_reduce_max() / self.largest).max((a + b).max(c + d).sqrt() / room)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub name: String,
    pub licence: String,
    pub tag: String,
    pub graph: FileCheck,
    pub weights: FileCheck,
}

#[derive(Serialize, Deserialize, PartialEq)]
pub struct FileCheck {
    pub bytes: usize,
    pub adler32: u32,
}

impl FileCheck {
    pub fn of(content: &[u8]) -> Self {
        Self { bytes: content.len(), adler32: simd_adler32::adler32(&content) }
    }
}

/// The graph's `tokenizer` property.
#[derive(Serialize, Deserialize)]
pub struct TokenizerSettings {
    /// As in `tokenizer.json`.
    pub normalizer: Box<RawValue>,
    pub pre_tokenizer: Box<RawValue>,
    pub algorithm: Algorithm,
    /// The special tokens around every text.
    pub opening: u32,
    pub closing: u32,
    pub max_tokens: usize,
}

/// How a word is cut into tokens.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Algorithm {
    BytePairs { whole_words: bool },
    WordPiece { unknown: u32, continuation: String, longest_word: usize },
    Unigram { unknown: u32, unknown_score: f64, longest_token: usize },
}

/// The slots where a token may lie, in the order to try them. FNV-1a, which is the same on every platform.
pub fn probe(token: &str, slots: usize) -> impl Iterator<Item = usize> {
    let hash = token.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let first = hash as usize % slots;
    (first..slots).chain(0..first)
}

/// Spreads the outliers of a run, on both sides of a product.
#[inline(always)]
pub fn rotate(run: &[f32x4; RUN]) -> [f32x4; RUN] {
    let [first, second] = bytemuck::cast(*run);
    bytemuck::cast([hadamard(first), hadamard(second)])
}

/// A Hadamard transform across eight vectors. It spreads an outlier over eight values, so that rounding loses less.
#[inline(always)]
fn hadamard([a, b, c, d, e, f, g, h]: [f32x4; 8]) -> [f32x4; 8] {
    let [a, b, c, d, e, f, g, h] = [a + b, a - b, c + d, c - d, e + f, e - f, g + h, g - h];
    let [a, b, c, d, e, f, g, h] = [a + c, b + d, a - c, b - d, e + g, f + h, e - g, f - h];
    [a + e, b + f, c + g, d + h, a - e, b - f, c - g, d - h]
}
