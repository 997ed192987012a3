//! Terms as 64-bit hashes. Ids, keys and speakers share the dictionary, each under its own seed.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    record::Id,
    text::terms::{self, Token},
};

pub type Term = u64;

const REMEMBERED_WORDS: usize = 1 << 16;

pub fn of_text(term: &[u8]) -> Term {
    xxh3_64(term)
}

pub fn of_id(id: Id) -> Term {
    xxh3_64_with_seed(bytemuck::bytes_of(&id), 1)
}

pub fn of_key(key: u64) -> Term {
    xxh3_64_with_seed(&key.to_le_bytes(), 2)
}

/// A term of a speaker's name.
pub fn of_speaker(term: Term) -> Term {
    xxh3_64_with_seed(&term.to_le_bytes(), 3)
}

/// Remembers the terms of recent words, since stemming costs far more than the rest of indexing.
#[derive(Default)]
pub struct Analyser {
    /// From a word's hash to its range of `terms`.
    words: FxHashMap<u64, (u32, u32)>,
    terms: Vec<Term>,
}

impl Analyser {
    pub fn analyse(&mut self, text: &str, mut emit: impl FnMut(Term)) {
        if self.words.len().max(self.terms.len()) > REMEMBERED_WORDS {
            self.words.clear();
            self.terms.clear();
        }
        terms::scan(text, |token| match token {
            Token::Character(gram) | Token::Pair(gram) => emit(of_text(gram.as_bytes())),
            Token::Word(word) => {
                let (start, end) = *self.words.entry(of_text(word.as_bytes())).or_insert_with(|| {
                    let start = self.terms.len() as u32;
                    terms::expand(word, |term| self.terms.push(of_text(term.as_bytes())));
                    (start, self.terms.len() as u32)
                });
                self.terms[start as usize..end as usize].iter().copied().for_each(&mut emit);
            }
        });
    }
}
