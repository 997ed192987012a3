//! A text as a set of terms.

use std::collections::BTreeMap;

use crate::text::terms::{self, Token};

/// A lone Chinese character, two of them, and a bare number, against a word.
const CHARACTER: f32 = 0.3;
const PAIR: f32 = 0.7;
const NUMBER: f32 = 0.5;

/// Each term, with how much of a word it is.
#[derive(Debug, Default)]
pub struct Words(BTreeMap<String, f32>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = BTreeMap::new();
        terms::scan(text, |token| match token {
            Token::Character(gram) => _ = words.insert(gram.to_owned(), CHARACTER),
            Token::Pair(gram) => _ = words.insert(gram.to_owned(), PAIR),
            Token::Word(word) => terms::expand(word, |term| {
                let is_number = term.starts_with(|first: char| first.is_ascii_digit());
                words.insert(term.to_owned(), if is_number { NUMBER } else { 1.0 });
            }),
        });
        Self(words)
    }

    pub fn has(&self, term: &str) -> bool {
        self.0.contains_key(term)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Without lone characters, since those meet by chance.
    pub fn whole(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, size)| **size > CHARACTER).map(|(term, _)| term.as_str())
    }

    /// About how many content words it has.
    pub fn size(&self) -> f32 {
        self.0.values().sum()
    }

    /// The words of `text` that are among these, as it spells them. Chinese pairs that overlap are joined.
    pub fn found_in(&self, text: &str) -> Vec<String> {
        let mut found: Vec<String> = Vec::new();
        let mut in_run = false;
        terms::scan(text, |token| match token {
            Token::Character(_) => {}
            Token::Word(word) => {
                let mut is_shared = false;
                terms::expand(word, |term| is_shared |= self.has(term));
                found.extend(is_shared.then(|| word.to_owned()));
                in_run = false;
            }
            Token::Pair(pair) if self.has(pair) => {
                let (first, second) = pair.split_at(pair.ceil_char_boundary(1));
                match found.last_mut().filter(|run| in_run && run.ends_with(first)) {
                    Some(run) => run.push_str(second),
                    None => found.push(pair.to_owned()),
                }
                in_run = true;
            }
            Token::Pair(_) => in_run = false,
        });
        let firsts = found.iter().enumerate().filter(|&(place, word)| !found[..place].contains(word));
        firsts.map(|(_, word)| word.clone()).collect()
    }
}

#[cfg(test)]
#[test]
fn shared_words_are_shown_as_the_prompt_spells_them() {
    let memory = Words::of("会员积分过期提醒 deploys through Nomad");
    assert_eq!(memory.found_in("积分过期的文案, deploying deploying with nomad"), ["积分过期", "deploying", "nomad"]);
}
