//! A statement's text as a row of meanings.

use std::{borrow::Cow, ops::Range};

use super::lexicon::{self, Class, Mark, Marks, Meaning, Role, Sort, Verb, id_of};
use crate::text::{
    is_han,
    rules::{PARAPHRASES, QUANTITIES},
    terms::{fold, stem},
};

#[derive(Debug, Clone, Copy)]
pub struct Token {
    /// The same for synonyms, and for the forms of one word.
    pub id: u64,
    pub role: Role,
    pub marks: Marks,
    /// A Chinese character that no list knows, and so most likely part of a word.
    pub is_character: bool,
    /// Written with a capital, as an address, or in Latin letters among Chinese.
    pub is_name: bool,
}

pub fn tokens(text: &str) -> Vec<Token> {
    let names = names(text);
    let text = paraphrased(fold(text));
    let mut tokens = Vec::new();
    let mut start = 0;
    for (range, token) in quantities(&text) {
        look_up(&text[start..range.start], &names, &mut tokens);
        tokens.push(token);
        start = range.end;
    }
    look_up(&text[start..], &names, &mut tokens);
    rejoin_characters(&mut tokens);
    tokens
}

/// The marks of the words of `text`, as they stand.
pub fn marks(text: &str) -> Marks {
    let (mut tokens, mut marks) = (Vec::new(), Marks::default());
    look_up(&fold(text), &[], &mut tokens);
    tokens.iter().for_each(|token| marks |= token.marks);
    marks
}

impl Token {
    pub fn is_noun(&self) -> bool {
        matches!(self.role, Role::Noun(_))
    }

    pub fn is_verb(&self) -> bool {
        matches!(self.role, Role::Verb(_) | Role::Ends | Role::Changes)
    }

    fn new(id: u64, role: Role, marks: Marks) -> Self {
        Self { id, role, marks, is_character: false, is_name: false }
    }

    fn unlisted(piece: &str) -> Self {
        let role = match piece {
            ":" | "=" => Role::Colon,
            "'s" => Role::Filler,
            _ if !piece.contains(char::is_alphanumeric) => Role::Break,
            _ if piece.starts_with(|first: char| first.is_ascii_digit()) => Role::Noun(Class::Quantity(Sort::Number)),
            _ => Role::Noun(Class::Plain),
        };
        Self { is_character: piece.starts_with(is_han), ..Self::new(id_of(piece), role, Marks::default()) }
    }
}

/// 做 and 上 say little by themselves, but beside another character they are part of a word.
fn rejoin_characters(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let beside = &tokens[index.saturating_sub(1)..tokens.len().min(index + 2)];
        if tokens[index].marks.has(Mark::Alone) && beside.iter().any(|token| token.is_character) {
            tokens[index] = Token {
                is_character: true,
                ..Token::new(tokens[index].id, Role::Noun(Class::Plain), Marks::default())
            };
        }
    }
}

/// "Booked" and "sent". A stem is otherwise the start of its word, but for its last letter.
fn is_past(word: &str) -> bool {
    let stem = stem(word);
    stem != word
        && !word.ends_with(['s', 'g'])
        && (word.ends_with("ed") || !word.starts_with(stem.trim_end_matches(['e', 'i'])))
}

fn names(text: &str) -> Vec<String> {
    let among_chinese = text.contains(is_han);
    let words = text.split(|next: char| !next.is_alphanumeric() || is_han(next)).enumerate();
    let is_name = |index: usize, word: &str| {
        if among_chinese {
            word.starts_with(char::is_alphabetic)
        } else {
            index > 0 && word.starts_with(char::is_uppercase)
        }
    };
    let names = words.filter(|&(index, word)| is_name(index, word));
    names.map(|(_, word)| fold(word)).collect()
}

fn paraphrased(mut text: String) -> String {
    for rule in PARAPHRASES.applicable(&text) {
        if let Cow::Owned(reworded) = rule.regex().replace_all(&text, rule.label) {
            text = reworded;
        }
    }
    text
}

fn quantities(text: &str) -> Vec<(Range<usize>, Token)> {
    let mut found: Vec<(Range<usize>, Token)> = Vec::new();
    for (rule, captures) in QUANTITIES.captures(text) {
        let range = captures.get_match().range();
        if found.iter().any(|(other, _)| other.start < range.end && range.start < other.end) {
            continue;
        }
        let unit = id_of(captures.iter().skip(1).flatten().next().map_or(rule.label, |unit| unit.as_str()));
        let sort = match rule.label {
            "day" | "weekday" => Sort::Day,
            "time" => Sort::Time,
            "stage" => Sort::Stage(unit),
            "number" => Sort::Number,
            _ => Sort::Amount(unit),
        };
        let (words, mut marks) = (&text[range.clone()], Marks::default());
        marks.add_if(Mark::Weekday, rule.label == "weekday");
        marks.add_if(Mark::Recurring, words.starts_with('每') || words.ends_with("days") && sort == Sort::Day);
        let spelling: String = words.chars().filter(|&next| !" ,每".contains(next)).collect();
        found.push((range, Token::new(id_of(&spelling), Role::Noun(Class::Quantity(sort)), marks)));
    }
    found.sort_by_key(|(range, _)| range.start);
    found
}

fn look_up(text: &str, names: &[String], tokens: &mut Vec<Token>) {
    let pieces = pieces(text);
    let mut rest = &pieces[..];
    while let Some(&first) = rest.first() {
        let is_name = names.iter().any(|name| first.split(|next: char| !next.is_alphanumeric()).next() == Some(name));
        // The A of "client A" is no article.
        let (mut token, length) = match lexicon::longest(rest.iter().copied()).filter(|_| !(is_name && first == "a")) {
            Some((Meaning { id, role, marks }, length)) => (Token::new(id, role, marks), length),
            None => (Token::unlisted(first), 1),
        };
        token.is_name = is_name || token.role == Role::Noun(Class::Plain) && first.contains(['@', '.', '/', '_']);
        if matches!(token.role, Role::Noun(Class::Plain | Class::Light) | Role::Changes | Role::Verb(Verb::Does))
            && !token.is_name
        {
            token.marks.add_if(Mark::Past, is_past(first));
            token.marks.add_if(Mark::Gerund, first.ends_with("ing"));
        }
        tokens.push(token);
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
