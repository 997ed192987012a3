//! Finds the block's bracketed tags. Rendering disarms exactly what stripping recognises, so stored text forges nothing.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::{END, LABELS, Label, START, TO_VERIFY, Wording};
use crate::text::is_han;

const OPENERS: [char; 9] = ['[', '［', '【', '〔', '〖', '〚', '⟦', '⁅', '﹇'];
const CLOSERS: [char; 9] = [']', '］', '】', '〕', '〗', '〛', '⟧', '⁆', '﹈'];
/// The Traditional characters of the tags' wording, with their Simplified forms.
const TRADITIONAL: [(char, char); 12] = [
    ('記', '记'),
    ('憶', '忆'),
    ('結', '结'),
    ('決', '决'),
    ('約', '约'),
    ('實', '实'),
    ('進', '进'),
    ('辦', '办'),
    ('備', '备'),
    ('選', '选'),
    ('錄', '录'),
    ('覈', '核'),
];
/// More letters than any tag has.
const MOST_LETTERS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Start,
    End,
    Line { label: Label, to_verify: bool },
}

pub struct Tag<'a> {
    pub range: Range<usize>,
    pub inside: &'a str,
    pub meaning: Meaning,
}

pub fn find(text: &str) -> impl Iterator<Item = Tag<'_>> {
    let searched = if text.is_ascii() && !text.contains(']') { "" } else { text };
    let mut open = None;
    searched.char_indices().filter_map(move |(offset, character)| {
        if OPENERS.contains(&character) {
            open = Some(offset..offset + character.len_utf8());
        } else if character == '(' {
            // So that disarming the inner tag of "[[fact]]" does not make an outer one.
            open = None;
        } else if CLOSERS.contains(&character) {
            let opener = open.take()?;
            let inside = &text[opener.end..offset];
            let meaning = meaning(inside)?;
            let is_subscript = text[..opener.start].ends_with(|before: char| before.is_ascii_alphabetic());
            let range = opener.start..offset + character.len_utf8();
            return (!is_subscript || matches!(meaning, Meaning::Start | Meaning::End)).then_some(Tag {
                range,
                inside,
                meaning,
            });
        }
        None
    })
}

fn meaning(inside: &str) -> Option<Meaning> {
    let simplify = |letter| TRADITIONAL.iter().find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1);
    let letters = inside.nfkd().filter(|character| character.is_alphanumeric()).take(MOST_LETTERS);
    let letters: Vec<char> = letters.map(|letter| simplify(letter.to_ascii_lowercase())).collect();
    let reads = |wording: Wording, suffix: Wording| {
        (0..2).any(|column| resembles(&letters, wording[column].chars().chain(suffix[column].chars())))
    };
    if reads(START, [""; 3]) {
        return Some(Meaning::Start);
    }
    if reads(END, [""; 3]) {
        return Some(Meaning::End);
    }
    LABELS.iter().find_map(|&(label, wording)| {
        let to_verify = reads(wording, TO_VERIFY);
        (to_verify || reads(wording, [""; 3])).then_some(Meaning::Line { label, to_verify })
    })
}

/// Letters of other alphabets may stand in for Latin ones, as Cyrillic "о" does, but not for all of them.
fn resembles(letters: &[char], wording: impl Iterator<Item = char>) -> bool {
    let mut wanted = wording.filter(|character| character.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase());
    let mut any_same = false;
    let alike = letters.iter().all(|&letter| {
        wanted.next().is_some_and(|wanted| {
            any_same |= letter == wanted;
            letter == wanted || (wanted.is_ascii() && !letter.is_ascii() && !is_han(letter))
        })
    });
    alike && any_same && wanted.next().is_none()
}
