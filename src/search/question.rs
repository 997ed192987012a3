//! What a query's text asks for.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{
    Weights,
    analyser::{self, Term},
    typos,
};
use crate::text::terms::{self, Token};

const READ_AT_EACH_END: usize = 2048;

pub struct Asked {
    pub term: Term,
    /// 1 for a word, and less for a Chinese character or pair.
    pub weight: f32,
    pub is_character: bool,
    /// The word as typed, if it could be a misspelling.
    pub word: Option<String>,
}

/// A long query's two ends: the question is there, and a paste is between.
pub fn ends(text: &str) -> Cow<'_, str> {
    if text.len() <= 2 * READ_AT_EACH_END {
        return text.into();
    }
    let (head, tail) =
        (text.floor_char_boundary(READ_AT_EACH_END), text.ceil_char_boundary(text.len() - READ_AT_EACH_END));
    format!("{}\n{}", &text[..head], &text[tail..]).into()
}

/// The distinct terms, in order.
pub fn terms(text: &str, weights: &Weights) -> Vec<Asked> {
    let mut asked = Vec::new();
    let mut seen = FxHashSet::default();
    let mut ask = |term: &str, weight: f32, is_character: bool, word: Option<&str>| {
        let term = analyser::of_text(term.as_bytes());
        if seen.insert(term) {
            asked.push(Asked { term, weight, is_character, word: word.map(str::to_ascii_lowercase) });
        }
    };
    terms::scan(text, |token| match token {
        Token::Character(gram) => ask(gram, weights.character, true, None),
        Token::Pair(gram) => ask(gram, weights.pair, false, None),
        Token::Word(word) => {
            let mut whole = Some(word).filter(|word| typos::may_be_misspelt(word));
            terms::expand(word, |term| ask(term, 1.0, false, whole.take()));
        }
    });
    asked
}
