//! The smallest stretches of text that are judged as one.

use std::ops::Range;

use crate::text::{is_han, stretches};

/// Dictation has no marks to cut at.
const LONGEST_CLAUSE_BYTES: usize = 110;

/// Where each clause of a sentence starts: after commas and colons, and at the spaces that stand for them in Chinese.
pub fn starts(sentence: &str) -> Vec<usize> {
    let mut cuts = vec![0];
    let mut previous = ' ';
    for (index, character) in sentence.char_indices() {
        let is_apart = character.is_whitespace() || is_han(character);
        let is_cut = match previous {
            '，' | '；' | '：' => true,
            ',' | ';' | ':' => is_apart,
            _ => character == ' ' && is_han(previous) && sentence[index + 1..].starts_with(is_han),
        };
        cuts.extend(is_cut.then_some(index));
        previous = character;
    }
    cuts
}

/// Ranges that cover a sentence: its clauses, with a long one in pieces.
pub fn split(sentence: &str) -> Vec<Range<usize>> {
    let mut cuts = starts(sentence);
    cuts.push(sentence.len());
    let within = |cuts: &[usize]| {
        let start = cuts[0];
        let stretches = stretches(&sentence[start..cuts[1]], LONGEST_CLAUSE_BYTES);
        stretches.into_iter().map(move |bytes| start + bytes.start..start + bytes.end)
    };
    cuts.windows(2).flat_map(within).collect()
}

#[cfg(test)]
#[test]
fn numbers_and_english_terms_stay_whole() {
    let clauses = |text: &'static str| Vec::from_iter(split(text).into_iter().map(|bytes| text[bytes].trim()));
    assert_eq!(clauses("paid 1,200 at 09:30, then left"), ["paid 1,200 at 09:30,", "then left"]);
    assert_eq!(clauses("帮我改改 我用 Python 写的，很慢"), ["帮我改改", "我用 Python 写的，", "很慢"]);
}
