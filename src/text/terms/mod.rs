//! Text as search terms. Changing what a text yields means raising `search`'s format version.

mod normalise;
mod rarity;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

pub use rarity::{UNLISTED, rarity};
pub use tokens::{Token, scan};
pub use words::{expand, stem};

/// Content terms in reading order, with repeats: folded, stemmed, and without stop words.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    scan(text, |token| match token {
        Token::Word(word) => expand(word, |term| terms.push(term.to_owned())),
        Token::Character(gram) | Token::Pair(gram) => terms.push(gram.to_owned()),
    });
    terms
}

/// One spelling for comparing: NFKC, lower case, Simplified, no accents and no invisible characters.
pub fn fold(text: &str) -> String {
    normalise::normalise(text).to_lowercase()
}

/// The items of a word list under `rules/`.
pub(crate) fn listed(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace)
}

fn stop_words() -> impl Iterator<Item = &'static str> {
    listed(include_str!("../../../rules/stop-words.txt"))
}
