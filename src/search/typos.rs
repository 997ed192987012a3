//! The terms that a misspelt word may have meant. The dictionary holds only hashes, so they are spelt out and tried.

use std::ops::RangeInclusive;

use super::analyser::{self, Term};
use crate::text::terms;

/// Shorter words are one slip away from too many other words.
const LETTERS: RangeInclusive<usize> = 5..=20;
/// A wrong or missing letter makes another real word far more often than a swap does, so it needs a longer stem.
const LETTERS_TO_GUESS: usize = 6;

pub fn may_be_misspelt(word: &str) -> bool {
    LETTERS.contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Terms one slip away from a lower-case word. The first letter is taken to be right.
pub fn respellings(word: &str) -> Vec<Term> {
    let mut found = Vec::new();
    // A slip in the ending hides it from the stemmer, so the likeliest slips are mended before stemming.
    for at in 1..word.len() {
        let (head, letter, tail) = (&word[..at], &word[at..=at], &word[at + 1..]);
        let mut mend = |parts: &[&str]| found.push(analyser::of_text(terms::stem(&parts.concat()).as_bytes()));
        if let Some((next, rest)) = tail.split_at_checked(1) {
            mend(&[head, next, letter, rest]);
        }
        mend(&[head, letter, letter, tail]);
        if word.len() > LETTERS_TO_GUESS || head.ends_with(letter) {
            mend(&[head, tail]);
        }
    }
    let stem = terms::stem(word);
    if stem.len() >= LETTERS_TO_GUESS {
        for at in 1..=stem.len() {
            let (head, tail) = stem.as_bytes().split_at(at);
            for rest in [Some(tail), tail.get(1..)].into_iter().flatten() {
                let mut guess = [head, b"?", rest].concat();
                found.extend((b'a'..=b'z').map(|letter| {
                    guess[at] = letter;
                    analyser::of_text(&guess)
                }));
            }
        }
    }
    found
}
