//! What a query's text asks for.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{
    Weights,
    analyser::{self, Term},
    typos,
};
use crate::text::{
    sentences,
    terms::{self, Token},
};

const READ_AT_EACH_END: usize = 2048;

/// A bit for each question that a query of several sentences asks, counting from its last.
pub type Questions = u8;

pub struct Asked {
    pub term: Term,
    /// 1 for a word, and less for a Chinese character or pair.
    pub weight: f32,
    pub is_character: bool,
    /// The word as typed, if it could be a misspelling.
    pub word: Option<String>,
    pub questions: Questions,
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
    let mut asked: Vec<Asked> = Vec::new();
    let mut places = FxHashMap::default();
    let mut sentences = sentences::split(text);
    if sentences.len() < 2 {
        sentences = Vec::from_iter(Some(0..text.len()));
    }
    let is_question = |sentence: &str| sentences.len() > 1 && sentences::is_question(sentence);
    let mut left = sentences.iter().filter(|&bytes| is_question(&text[bytes.clone()])).count() as u32;
    let mut read = 0;
    for bytes in &sentences {
        left -= u32::from(is_question(&text[bytes.clone()]));
        let questions = Questions::from(is_question(&text[bytes.clone()])).unbounded_shl(left);
        let mut ask = |term: &str, weight: f32, is_character: bool, word: Option<&str>| {
            let term = analyser::of_text(term.as_bytes());
            let place = *places.entry(term).or_insert_with(|| {
                asked.push(Asked { term, weight, is_character, word: word.map(str::to_ascii_lowercase), questions });
                asked.len() - 1
            });
            asked[place].questions |= questions;
        };
        // From the end of the sentence before, since what looks like the number of a list's item may be sought.
        terms::scan(&text[read..bytes.end], |token| match token {
            Token::Character(gram) => ask(gram, weights.character, true, None),
            Token::Pair(gram) => ask(gram, weights.pair, false, None),
            Token::Word(word) => {
                let mut whole = Some(word).filter(|word| typos::may_be_misspelt(word));
                terms::expand(word, |term| ask(term, 1.0, false, whole.take()));
            }
        });
        read = bytes.end;
    }
    asked
}
