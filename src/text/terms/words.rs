//! A word's terms: its stem, and for an identifier or a version also its parts.

use std::{borrow::Cow, sync::LazyLock};

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{listed, stop_words};

/// Longer runs of letters are data, which the stemmer would only be slow on.
const LONGEST_STEMMED: usize = 32;
/// How many numbers of a version are tried as a shorter version.
const VERSION_DEPTH: usize = 3;

static STOPS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| stop_words().collect());
static IRREGULAR: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    listed(include_str!("../../../rules/irregular.txt")).filter_map(|pair| pair.split_once(':')).collect()
});

/// The whole comes first, without its joiners, so that `user_id`, `userId` and `user-id` meet.
pub fn expand(word: &str, mut emit: impl FnMut(&str)) {
    let Some(word) = without_clitic(word) else { return };
    let parts = parts(word);
    if parts.len() > 1 || word.ends_with(['+', '#']) {
        let signs = &word[word.trim_end_matches(['+', '#']).len()..];
        let mut whole = String::with_capacity(word.len());
        for part in &parts {
            if whole.ends_with(|last: char| last.is_ascii_digit()) && is_number(part) {
                whole.push('-');
            }
            whole.push_str(part);
        }
        emit(&stem(&(whole + signs).to_lowercase()));
    }
    for part in parts {
        if is_number(part) {
            number(part, &mut emit);
            continue;
        }
        let lower = part.to_lowercase();
        if !STOPS.contains(&*lower) || matches!(part, "IT" | "US" | "WHO") {
            emit(&stem(&lower));
        }
    }
}

/// The stem of a lower-case English word. Any other word is its own stem.
pub fn stem(word: &str) -> Cow<'_, str> {
    if word.len() > LONGEST_STEMMED || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.into();
    }
    Stemmer::create(Algorithm::English).stem(IRREGULAR.get(word).copied().unwrap_or(word))
}

/// "Ada's" is "Ada", and "don't" is nothing.
fn without_clitic(word: &str) -> Option<&str> {
    let Some((head, tail)) = word.rsplit_once('\'') else { return Some(word) };
    match &*tail.to_ascii_lowercase() {
        "t" => None,
        "s" | "d" | "m" | "ll" | "re" | "ve" => Some(head),
        _ => Some(word),
    }
}

fn is_number(part: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_digit())
}

/// `3.12.1` is also `3.12`, and each of its numbers.
fn number(part: &str, emit: &mut impl FnMut(&str)) {
    emit(part);
    if part.contains('.') {
        part.match_indices('.').take(VERSION_DEPTH).skip(1).for_each(|(dot, _)| emit(&part[..dot]));
        part.split('.').for_each(emit);
    }
}

/// Cuts at joiners, between letters and digits, and at humps. A dot between digits stays.
fn parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let (mut start, mut before) = (0, ' ');
    for (at, character) in word.char_indices() {
        let after = &word[at + character.len_utf8()..];
        if character == '.' && before.is_ascii_digit() && is_number(after) {
            continue;
        }
        let joiner = character.is_ascii_punctuation();
        // The last capital of `HTTPServer` starts a word, but that of `APIs` does not.
        let starts_word = || after.chars().take(2).filter(|next| next.is_lowercase()).count() == 2;
        let hump = character.is_uppercase() && (before.is_lowercase() || starts_word());
        if joiner || hump || character.is_ascii_digit() != before.is_ascii_digit() {
            parts.push(&word[start..at]);
            start = at + usize::from(joiner);
        }
        before = character;
    }
    parts.push(&word[start..]);
    parts.retain(|part| !part.is_empty());
    parts
}
