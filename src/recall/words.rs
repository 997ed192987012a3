//! A text as a set of terms, each weighed by how much it says.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::glossary::glosses;
use crate::text::terms::{self, Token};

/// A lone Chinese character, two of them, a bare number, and the English of a Chinese word, against a word.
const CHARACTER: f32 = 0.3;
const PAIR: f32 = 0.7;
const NUMBER: f32 = 0.5;
const GLOSS: f32 = 0.6;
/// A term in fewer of the vocabulary's sentences than this is as rare as any.
const LEAST_COUNT: u32 = 3;

/// How common terms are in what people type. A store of three memories cannot tell "make" from "FastAPI" by itself.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    sentences: u32,
    counts: BTreeMap<String, u32>,
}

impl Vocabulary {
    pub fn of<'a>(sentences: impl IntoIterator<Item = &'a str>) -> Self {
        let mut vocabulary = Self::default();
        for sentence in sentences {
            vocabulary.sentences += 1;
            for term in Words::of(sentence).0.into_keys() {
                *vocabulary.counts.entry(term).or_default() += 1;
            }
        }
        vocabulary.counts.retain(|_, count| *count >= LEAST_COUNT);
        vocabulary
    }

    /// From 0 for a term in every sentence to 1 for one that is not listed.
    pub(super) fn rarity(&self, term: &str) -> f32 {
        self.counts.get(term).map_or(1.0, |&count| 1.0 - (count as f32).ln() / (self.sentences as f32).ln())
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Word {
    /// 1 for a whole word.
    pub size: f32,
    /// It is written as a name or an identifier is.
    pub is_name: bool,
    /// How many tokens come before it.
    pub place: usize,
}

impl Word {
    /// It is no lone character, since those meet by chance.
    pub fn is_whole(self) -> bool {
        self.size > CHARACTER
    }

    /// How much it says.
    pub fn mass(self, rarity: f32) -> f32 {
        self.size * rarity.powi(2)
    }
}

#[derive(Debug, Default)]
pub struct Words(BTreeMap<String, Word>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = BTreeMap::<String, Word>::new();
        let mut place = 0;
        terms::scan(text, |token| {
            let mut add = |term: &str, size, is_name| {
                words.entry(term.to_owned()).or_insert(Word { size, is_name, place }).is_name |= is_name;
            };
            match token {
                Token::Character(gram) => add(gram, CHARACTER, false),
                Token::Pair(gram) => add(gram, PAIR, false),
                Token::Word(word) => {
                    let is_name = word.chars().skip(usize::from(place == 0)).any(|c| c.is_uppercase() || c == '_');
                    terms::expand(word, |term| {
                        let is_number = term.starts_with(|first: char| first.is_ascii_digit());
                        add(term, if is_number { NUMBER } else { 1.0 }, is_name);
                    });
                }
            }
            place += 1;
        });
        for term in terms::terms(&glosses(text)) {
            words.entry(term).or_insert(Word { size: GLOSS, is_name: false, place });
        }
        Self(words)
    }

    pub fn has(&self, term: &str) -> bool {
        self.0.contains_key(term)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Word)> {
        self.0.iter().map(|(term, word)| (term.as_str(), *word))
    }

    pub fn whole(&self) -> impl Iterator<Item = &str> {
        self.iter().filter(|(_, word)| word.is_whole()).map(|(term, _)| term)
    }

    /// About how many content words it has.
    pub fn size(&self) -> f32 {
        self.0.values().map(|word| word.size).sum()
    }

    /// How much the terms that pass `test` say.
    pub fn mass(&self, vocabulary: &Vocabulary, test: impl Fn(&str, Word) -> bool) -> f32 {
        let chosen = self.iter().filter(|&(term, word)| test(term, word));
        chosen.map(|(term, word)| word.mass(vocabulary.rarity(term))).sum()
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
