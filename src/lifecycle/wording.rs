//! A text's terms, each weighed by how rare it is.

use crate::text::{
    is_han,
    terms::{Token, UNLISTED, expand, rarity, scan},
};

/// A shorter word in small letters is more likely an abbreviation, or another language's "the", than a name.
const SHORTEST_NAME: usize = 4;
/// Of such a word, a small number or a date, and a word of a script that the lists do not cover.
const ORDINARY: f32 = 0.3;
/// An amount is rare in one chat, though not among all.
const AMOUNT: f32 = 0.8;
/// A pair may straddle two words, so it is at most this much rarer than the rarer of its characters.
const PAIR_ABOVE_CHARACTER: f32 = 0.25;
const CHARACTER_SHARE: f32 = 0.5;

pub(super) struct Term {
    pub text: String,
    pub weight: f32,
    /// It means something by itself, as one Chinese character may not.
    pub is_word: bool,
    /// Of the word that it is part of.
    pub has_digit: bool,
}

impl Term {
    pub fn is_name(&self) -> bool {
        self.is_word && self.weight >= UNLISTED
    }
}

pub(super) struct Wording(pub Vec<Term>);

impl Wording {
    pub fn of(text: &str) -> Self {
        let (mut terms, mut pairs) = (Vec::new(), Vec::new());
        scan(text, |token| match token {
            Token::Word(word) => expand(word, |term| {
                let has_digit = word.contains(|character: char| character.is_ascii_digit());
                terms.push(Term { text: term.to_owned(), weight: of_word(term, word), is_word: true, has_digit });
            }),
            Token::Character(gram) => {
                let weight = CHARACTER_SHARE * of_character(gram);
                terms.push(Term { text: gram.to_owned(), weight, is_word: false, has_digit: false });
            }
            Token::Pair(gram) => pairs.push(gram.to_owned()),
        });
        terms.sort_by(|one, other| one.text.cmp(&other.text).then(other.weight.total_cmp(&one.weight)));
        terms.dedup_by(|one, other| one.text == other.text);
        pairs.sort();
        pairs.dedup();

        let (known, unknown): (Vec<String>, _) = pairs.into_iter().partition(|pair| rarity(pair) < UNLISTED);
        let is_stop = |character: &str| terms.binary_search_by(|term| (*term.text).cmp(character)).is_err();
        let is_taken = |character: &str| known.iter().any(|pair| pair.contains(character));
        // What lies between two known words, or beside a stop word, is no word.
        let is_word =
            |pair: &&String| !(halves(pair).into_iter().all(is_taken) || halves(pair).into_iter().any(is_stop));
        let pairs = Vec::from_iter(known.iter().chain(unknown.iter().filter(is_word)).map(|pair| {
            let most = halves(pair).map(of_character).into_iter().fold(0.0, f32::max) + PAIR_ABOVE_CHARACTER;
            Term { text: pair.clone(), weight: rarity(pair).min(most), is_word: true, has_digit: false }
        }));
        terms.extend(pairs);
        Self(terms)
    }

    pub fn weight(&self) -> f32 {
        self.0.iter().map(|term| term.weight).sum()
    }
}

fn of_word(term: &str, word: &str) -> f32 {
    let digits = term.bytes().take_while(u8::is_ascii_digit).count();
    match digits {
        4 if term.starts_with("19") || term.starts_with("20") => ORDINARY,
        1 | 2 => ORDINARY,
        3..=5 => AMOUNT,
        0 if term.len() == 1 => rarity(term).min(ORDINARY),
        0 if !word.contains(char::is_uppercase) && (term.len() < SHORTEST_NAME || !term.is_ascii()) => {
            Some(rarity(term)).filter(|rarity| *rarity < UNLISTED).unwrap_or(ORDINARY)
        }
        _ => rarity(term),
    }
}

fn of_character(character: &str) -> f32 {
    if character.starts_with(is_han) { rarity(character) } else { ORDINARY }
}

fn halves(pair: &str) -> [&str; 2] {
    pair.split_at(pair.ceil_char_boundary(1)).into()
}
