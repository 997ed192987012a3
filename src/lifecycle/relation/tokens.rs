//! A statement's text as a row of meanings.

use std::{borrow::Cow, ops::Range};

use super::lexicon::{self, Class, Mark, Marks, Meaning, Role, Sort, id_of};
use crate::text::{
    is_han,
    rules::{PARAPHRASES, QUANTITIES},
    terms::{fold, stem},
};

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub meaning: Meaning,
    /// A Chinese character that no list knows, and so most likely part of a word.
    pub is_character: bool,
    /// Written with a capital, or in Latin letters among Chinese.
    pub is_name: bool,
}

pub fn tokens(text: &str) -> Vec<Token> {
    let names = names(text);
    let text = paraphrased(fold(text));
    let mut tokens = Vec::new();
    let mut start = 0;
    for (range, sort) in quantities(&text) {
        look_up(&text[start..range.start], &names, &mut tokens);
        let spelling: String = text[range.clone()].chars().filter(|&next| !" ,每".contains(next)).collect();
        tokens.push(Token::new(id_of(&spelling), Role::Noun(Class::Quantity(sort))));
        start = range.end;
    }
    look_up(&text[start..], &names, &mut tokens);
    tokens
}

/// The marks of `text` as it was typed, before "tomorrow" became a date.
pub fn marks(text: &str) -> Marks {
    let (mut tokens, mut marks) = (Vec::new(), Marks::default());
    look_up(&fold(text), &[], &mut tokens);
    tokens.iter().for_each(|token| marks |= token.meaning.marks);
    marks
}

impl Token {
    fn new(id: u64, role: Role) -> Self {
        Self { meaning: Meaning { id, role, marks: Marks::default() }, is_character: false, is_name: false }
    }

    fn unlisted(piece: &str) -> Self {
        let role = match piece {
            ":" | "=" => Role::Colon,
            "'s" => Role::Filler,
            _ if !piece.contains(char::is_alphanumeric) => Role::Break,
            _ if piece.starts_with(|first: char| first.is_ascii_digit()) => Role::Noun(Class::Quantity(Sort::Number)),
            _ => Role::Noun(Class::Plain),
        };
        let mut token = Self { is_character: piece.starts_with(is_han), ..Self::new(id_of(piece), role) };
        if is_past(piece) {
            token.meaning.marks.add(Mark::Past);
        }
        token
    }
}

/// "Booked" and "sent". A stem is otherwise the start of its word, but for its last letter.
fn is_past(word: &str) -> bool {
    let stem = stem(word);
    stem != word && (word.ends_with("ed") || !word.starts_with(stem.trim_end_matches(['e', 'i'])))
}

fn names(text: &str) -> Vec<String> {
    let among_chinese = text.contains(is_han);
    let words = text.split(|next: char| !next.is_alphanumeric() || is_han(next)).enumerate();
    let names = words.filter(|&(index, word)| among_chinese || index > 0 && word.starts_with(char::is_uppercase));
    names.map(|(_, word)| fold(word)).filter(|name| !name.is_empty()).collect()
}

fn paraphrased(mut text: String) -> String {
    for rule in PARAPHRASES.applicable(&text) {
        if let Cow::Owned(reworded) = rule.regex().replace_all(&text, rule.label) {
            text = reworded;
        }
    }
    text
}

fn quantities(text: &str) -> Vec<(Range<usize>, Sort)> {
    let mut found: Vec<(Range<usize>, Sort)> = Vec::new();
    for (rule, captures) in QUANTITIES.captures(text) {
        let range = captures.get_match().range();
        let unit = id_of(captures.iter().skip(1).flatten().next().map_or(rule.label, |unit| unit.as_str()));
        let sort = match rule.label {
            "day" => Sort::Day,
            "time" => Sort::Time,
            "stage" => Sort::Stage(unit),
            "number" => Sort::Number,
            _ => Sort::Amount(unit),
        };
        if found.iter().all(|(other, _)| other.end <= range.start || range.end <= other.start) {
            found.push((range, sort));
        }
    }
    found.sort_by_key(|(range, _)| range.start);
    found
}

fn look_up(text: &str, names: &[String], tokens: &mut Vec<Token>) {
    let pieces = pieces(text);
    let mut rest = &pieces[..];
    while let Some(&first) = rest.first() {
        let (token, length) = match lexicon::longest(rest.iter().copied()) {
            Some((meaning, length)) => (Token { meaning, is_character: false, is_name: false }, length),
            None => (Token::unlisted(first), 1),
        };
        tokens.push(Token { is_name: names.iter().any(|name| name == first), ..token });
        rest = &rest[length..];
    }
}

/// Words, Chinese characters and the punctuation that parts clauses. A space between two Chinese characters is a comma.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let is_word = is_letter(first);
        let (piece, after) = rest.split_at(if is_word { word_end(rest) } else { first.len_utf8() });
        let follows_han = pieces.last().is_some_and(|last: &&str| last.ends_with(is_han));
        match piece.rsplit_once('\'') {
            Some((head, tail)) if is_word => pieces.extend(uncontracted(head, tail)),
            _ if is_word || is_han(first) || ",;.!?:=&。、—–\n".contains(first) => pieces.push(piece),
            _ if first == ' ' && (follows_han && after.starts_with(is_han) || after.starts_with("- ")) => {
                pieces.push(",")
            }
            _ => {}
        }
        rest = after;
    }
    pieces
}

fn is_letter(character: char) -> bool {
    character.is_alphanumeric() && !is_han(character)
}

/// A word runs on through inner joiners (`3.12`, `a@b.c`, `it's`, `1,200`), and takes the signs of `c++` and `c#`.
fn word_end(text: &str) -> usize {
    let is_digit = |character: char| character.is_ascii_digit();
    let ends = |&(at, character): &(usize, char)| match character {
        '.' | '_' | '-' | '\'' | '@' | '/' => !text[at + 1..].starts_with(is_letter),
        ',' => {
            !(text[..at].ends_with(is_digit) && text[at + 1..].chars().take_while(|&next| is_digit(next)).count() == 3)
        }
        '+' | '#' => false,
        _ => !is_letter(character),
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn uncontracted<'a>(head: &'a str, tail: &'a str) -> [&'a str; 2] {
    match (head, tail) {
        (_, "t") => ["do", "not"],
        (_, "m") => [head, "am"],
        (_, "re") => [head, "are"],
        (_, "ve") => [head, "have"],
        (_, "ll" | "d") => [head, "would"],
        ("it" | "that" | "he" | "she" | "there", "s") => [head, "is"],
        (_, "s") => [head, "'s"],
        _ => [head, tail],
    }
}
