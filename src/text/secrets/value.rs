//! Reads the value after a cue such as "password:", and judges whether it is a secret or only talk about one.
//!
//! Backticks and bold are skipped and prove nothing, since a rendered page does not show them. Quotes count.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::REDACTED;
use crate::text::{is_han, rules::SECRET_WORDS};

/// A value is judged by this many bytes at most, which keeps a line full of cues linear.
const JUDGED_BYTES: usize = 200;
const QUOTES: [(char, char); 6] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('「', '」'), ('『', '』')];
/// The shortest standard recovery phrase has twelve words; one may have been left out.
const FEWEST_RECOVERY_WORDS: usize = 11;

struct Value<'a> {
    start: usize,
    text: &'a str,
    following: &'a str,
    quoted: bool,
    /// On a line after its cue's, where it may be the next setting instead.
    below: bool,
}

/// The secret at `from`, if there is one. `cue` is the label of the rule that points there.
pub fn after(cue: &str, text: &str, from: usize) -> Option<Range<usize>> {
    match cue {
        "recovery phrase" => return words(text, from, FEWEST_RECOVERY_WORDS),
        "passphrase" => return words(text, from, 3),
        "password of words" => return words(text, from, 4),
        _ => {}
    }
    let value = read(text, from)?;
    let is_assigned = text[..from].ends_with([':', '=', '>']);
    let is_secret = match cue {
        "token" => is_random(value.text),
        "named token" if text[..from].ends_with('=') && value.text.len() >= 12 && value.is_lone_word() => true,
        "named token" => is_random(value.text) || value.is_mixed(8) || (value.quoted && value.is_literal(8)),
        "password nearby" => value.is_mixed(6) || value.is_number(6),
        _ if value.below => value.is_mixed(6) || value.is_number(6),
        "password" if !is_assigned && SECRET_WORDS.has("compound", value.text) => value.is_literal(8),
        "password" => {
            value.is_mixed(4) || value.is_number(4) || value.is_lone_word() || (value.quoted && value.is_literal(3))
        }
        "password argument" => value.is_literal(3),
        other => unreachable!("no rule is labelled {other:?}"),
    };
    if !is_secret || is_placeholder(value.text) || SECRET_WORDS.has("technical", value.text) {
        return None;
    }
    if !value.quoted && is_assigned && SECRET_WORDS.has("code", value.text) {
        return None;
    }
    let is_cut = !value.quoted && value.text.len() > JUDGED_BYTES / 2;
    Some(value.start..value.start + if is_cut { bare(&text[value.start..]).len() } else { value.text.len() })
}

/// The secret that a whole message is, as the answer to a request for one.
pub fn answer(text: &str) -> Option<Range<usize>> {
    let lead = SECRET_WORDS.applicable(text).find(|rule| rule.label == "answer")?.regex().find(text);
    let secret = after("password", text, lead.map_or(0, |lead| lead.end()))?;
    let word = &text[secret.clone()];
    let is_all = !text[secret.end..].contains(char::is_alphanumeric);
    let is_plain_word = word.chars().all(char::is_alphabetic);
    ((is_all || !is_plain_word) && !SECRET_WORDS.has("no answer", word)).then_some(secret)
}

fn read(text: &str, from: usize) -> Option<Value<'_>> {
    let window = &text[from..text.floor_char_boundary(from + JUDGED_BYTES)];
    let is_padding = |character: char| character.is_whitespace() || "*`\\(（【".contains(character);
    let mut rest = window.trim_start_matches(is_padding);
    let mut padding = &window[..window.len() - rest.len()];
    if padding.ends_with("```")
        && let Some((_, code)) = rest.split_once('\n')
    {
        rest = code.trim_start();
        padding = &window[..window.len() - rest.len()];
    }
    let quote = QUOTES.iter().find_map(|&(open, close)| Some((rest.strip_prefix(open)?, close)));
    let rest = quote.map_or(rest, |(inside, _)| inside);
    let closed = quote.and_then(|(inside, close)| inside.split_once(close)).filter(|(it, _)| !it.contains('\n'));
    let value = closed.map_or_else(|| bare(rest), |(inside, _)| inside.trim_end_matches('\\'));
    (!value.is_empty()).then(|| Value {
        start: from + window.len() - rest.len(),
        text: value,
        following: &rest[value.len()..],
        quoted: closed.is_some(),
        below: padding.contains('\n'),
    })
}

/// The unquoted value that `text` starts with, less the sentence's punctuation and any next `;name=`.
fn bare(text: &str) -> &str {
    let is_word = |character: char| character.is_ascii_alphanumeric();
    let belongs = |at: usize, character: char| match character {
        '"' | '\'' | '’' | '”' => {
            text[..at].ends_with(is_word) && text[at + character.len_utf8()..].starts_with(is_word)
        }
        '`' => false,
        _ => character.is_ascii_graphic() || (character.is_alphanumeric() && !is_han(character)),
    };
    let starts_setting = |rest: &str| {
        let after_name = rest.trim_start_matches(|character: char| character.is_ascii_alphabetic() || character == '_');
        after_name.len() + 1 < rest.len() && after_name.starts_with('=')
    };
    let ends = |&(at, character): &(usize, char)| {
        !belongs(at, character)
            || (";&,".contains(character) && starts_setting(&text[at + 1..]))
            || (character == '<' && text[at..].starts_with("</"))
    };
    let end = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
    let trimmed = text[..end].trim_end_matches(['.', ',', ';', ':', '?', ')', ']', '}', '*', '\\', '|']);
    let closes_its_own = trimmed.contains('(') && text[trimmed.len()..].starts_with(')');
    &text[..trimmed.len() + usize::from(closes_its_own)]
}

impl Value<'_> {
    /// Letters with digits or symbols, as no word is.
    fn is_mixed(&self, shortest: usize) -> bool {
        // A Chinese keyboard may type them at full width.
        let word: String = self.text.trim_end_matches('!').nfkc().collect();
        let is_setting = self.below && (self.following.starts_with(':') || word.trim_end_matches('=').contains('='));
        let has_digit = word.contains(|character: char| character.is_ascii_digit());
        let has_symbol = word.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+', '~']);
        let has_letter = word.contains(|character: char| character.is_ascii_alphabetic());
        let is_one_word = !word.contains(|character: char| character.is_whitespace() || is_han(character));
        let kinds = [has_digit, has_symbol, has_letter].into_iter().filter(|&has| has).count();
        self.text.len() >= shortest && kinds >= 2 && is_one_word && !is_setting
    }

    fn is_number(&self, shortest: usize) -> bool {
        let digits = self.text.trim_end_matches('!');
        digits.chars().count() >= shortest
            && digits.chars().all(char::is_numeric)
            && !SECRET_WORDS.has("unit", self.following)
    }

    /// A word that says nothing about a password, and that the clause ends on.
    fn is_lone_word(&self) -> bool {
        self.is_literal(3) && SECRET_WORDS.has("clause end", self.following) && !SECRET_WORDS.has("ordinary", self.text)
    }

    /// Anything but a message or a name for the secret.
    fn is_literal(&self, shortest: usize) -> bool {
        let is_phrase = self.text.contains(' ') && self.text.split(' ').any(|word| SECRET_WORDS.has("grammar", word));
        self.text.len() >= shortest
            && self.text.contains(char::is_alphanumeric)
            && !is_phrase
            && !SECRET_WORDS.has("name", self.text)
    }
}

/// A run of at least `fewest` lower-case words, perhaps numbered, with no grammar in it.
fn words(text: &str, from: usize, fewest: usize) -> Option<Range<usize>> {
    let window = &text[from..text.floor_char_boundary(from + 2 * JUDGED_BYTES)];
    let (mut run, mut offset) = (Vec::new(), from);
    for piece in window.split_inclusive(|character: char| !character.is_ascii_alphabetic()) {
        let word = piece.trim_end_matches(|character: char| !character.is_ascii_alphabetic());
        let is_listed = word.len() >= 3 && word.bytes().all(|letter| letter.is_ascii_lowercase());
        if !word.is_empty() {
            if !is_listed || SECRET_WORDS.has("grammar", word) {
                break;
            }
            run.push(offset..offset + word.len());
        }
        let mark = piece[word.len()..].chars().next().unwrap_or(' ');
        // A comma either parts all the words, or ends them.
        let is_last_comma = mark == ',' && run.len() > 1 && !text[run[0].end..].starts_with(',');
        if is_last_comma || is_han(mark) || (!word.is_empty() && ".?!。\"”`".contains(mark)) {
            break;
        }
        offset += piece.len();
    }
    let (first, rest) = run.split_first()?;
    let is = |label, word: &Range<usize>| SECRET_WORDS.has(label, &text[word.clone()]);
    let is_talk = || is("participle", first) || rest.iter().any(|word| is("ordinary", word));
    (run.len() >= fewest && (run.len() >= FEWEST_RECOVERY_WORDS || !is_talk()))
        .then(|| first.start..run[rest.len()].end)
}

/// Whether some stretch of `text` mixes digits and cases more than words and versions do.
pub fn is_random(text: &str) -> bool {
    let is_scrambled = |part: &str| {
        let pairs = part.as_bytes().windows(2);
        let changes = pairs.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
        let capitals = part.bytes().filter(u8::is_ascii_uppercase).count();
        let mixes_cases = (part.len() / 4..part.len() * 3 / 4).contains(&capitals);
        (part.len() >= 8 && changes >= 3) || (part.len() >= 16 && (changes >= 1 || mixes_cases))
    };
    let mut parts = text.split(|character: char| !character.is_ascii_alphanumeric());
    text.len() >= 12 && !text.contains(' ') && (parts.any(is_scrambled) || SECRET_WORDS.has("uuid", text))
}

pub fn is_placeholder(text: &str) -> bool {
    text.starts_with(REDACTED.trim_end_matches(']')) || SECRET_WORDS.has("placeholder", text)
}

/// Whether a secret can be taken out wherever it recurs. "postgres" and "2024" mostly mean something else.
pub fn is_distinctive(secret: &str) -> bool {
    secret.len() >= 4 && !REDACTED.contains(secret) && !SECRET_WORDS.has("common", secret)
}
