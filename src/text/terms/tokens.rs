//! Cuts text into words, and scripts that have no spaces into characters and pairs.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use unicode_normalization::char::is_combining_mark;

use super::{normalise::normalise, stop_words};
use crate::text::is_han;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    /// A word, number or identifier in its own case. [`expand`](super::expand) gives its terms.
    Word(&'a str),
    Character(&'a str),
    Pair(&'a str),
}

/// The Chinese stop words, with a single character as a pair that ends in NUL.
static STOPS: LazyLock<FxHashSet<(char, char)>> = LazyLock::new(|| {
    let pair = |word: &str| word.chars().next().map(|first| (first, word.chars().nth(1).unwrap_or('\0')));
    stop_words().filter(|word| !word.is_ascii()).filter_map(pair).collect()
});

pub fn scan(text: &str, mut visit: impl FnMut(Token)) {
    let text = normalise(text);
    let mut rest = &*text;
    while let Some(start) = rest.bytes().position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
        rest = &rest[start..];
        let Some(first) = rest.chars().next() else { break };
        let mut end = first.len_utf8();
        if is_spaced_letter(first) {
            end = word_end(rest);
            visit(Token::Word(&rest[..end]));
        } else if is_unspaced(first) {
            end = rest.find(|next| !is_unspaced(next)).unwrap_or(rest.len());
            grams(&rest[..end], &mut visit);
        }
        rest = &rest[end..];
    }
}

/// Han, kana, Thai, Lao, Burmese and Khmer; and Hangul, whose endings join the word.
fn is_unspaced(character: char) -> bool {
    is_han(character)
        || matches!(character, '\u{3041}'..='\u{30FA}' | 'ー' | '\u{AC00}'..='\u{D7A3}' | '\u{E01}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17D3}')
}

#[inline]
fn is_spaced_letter(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric();
    }
    !is_unspaced(character) && (character.is_alphanumeric() || is_combining_mark(character))
}

/// A word runs on through inner joiners (`3.12`, `snake_case`, `it's`), and takes the signs of `C++` and `C#`.
fn word_end(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += text.as_bytes()[end..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let mut rest = text[end..].chars();
        match rest.next() {
            Some('.' | '_' | '-' | '\'') if rest.next().is_some_and(is_spaced_letter) => end += 1,
            Some('+') if rest.next() == Some('+') => return end + 2,
            Some('#') if end == 1 => return end + 1,
            Some(next) if is_spaced_letter(next) => end += next.len_utf8(),
            _ => return end,
        }
    }
}

fn grams(run: &str, visit: &mut impl FnMut(Token)) {
    let stops = &*STOPS;
    let mut characters = run.char_indices().peekable();
    let mut previous: Option<(usize, char, bool)> = None;
    while let Some((start, character)) = characters.next() {
        let next = characters.peek().map(|&(_, next)| next);
        if next.is_some_and(|next| stops.contains(&(character, next))) {
            characters.next();
            previous = None;
            continue;
        }
        if is_particle(previous.map(|(_, before, _)| before), character, next) {
            previous = None;
            continue;
        }
        let end = start + character.len_utf8();
        let stop = stops.contains(&(character, '\0'));
        if let Some((from, _, stop_before)) = previous
            && !(stop && stop_before)
        {
            visit(Token::Pair(&run[from..end]));
        }
        if !stop {
            visit(Token::Character(&run[start..end]));
        }
        previous = Some((start, character, stop));
    }
}

/// A particle ends a word, so a pair across it means nothing.
fn is_particle(before: Option<char>, character: char, after: Option<char>) -> bool {
    match (before, character, after) {
        (Some('目'), '的', _) | (_, '了', Some('解')) | (Some('酒' | '网'), '吧', _) => false,
        _ => matches!(character, '的' | '了' | '吗' | '呢' | '吧' | '啊' | '呀' | '嘛' | '哦' | '啦' | '么' | '们'),
    }
}
