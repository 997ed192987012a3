//! What the wording of a claim says about it.

use super::plain::Plain;
use crate::{
    record::Kind,
    text::{
        is_han,
        rules::{CUES, LANGUAGES},
    },
};

/// In order of precedence, when a claim has the cues of several.
const KINDS: [(&str, Kind); 7] = [
    ("option", Kind::Option),
    ("decision", Kind::Decision),
    ("todo", Kind::Todo),
    ("progress", Kind::Progress),
    ("constraint", Kind::Constraint),
    ("preference", Kind::Preference),
    ("fact", Kind::Fact),
];

#[derive(Debug, Clone)]
pub struct Cues {
    /// Of the cue rules that fire.
    labels: Vec<&'static str>,
    /// Its words and pairs of words, with Han characters as words. Each starts with a space, unlike any label.
    wording: Vec<String>,
}

impl Cues {
    pub fn of(claim: &str) -> Self {
        let plain = Plain::of(claim);
        if is_other_language(&plain) {
            return Self { labels: vec!["other language"], wording: Vec::new() };
        }
        let mut labels: Vec<_> = CUES.fired(&plain.text).map(|rule| rule.label).collect();
        labels.sort_unstable();
        labels.dedup();
        Self { labels, wording: wording(&plain.text) }
    }

    /// The names of all that the classifier can have a weight for.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.labels.iter().copied().chain(self.wording.iter().map(String::as_str))
    }

    pub fn labels(&self) -> &[&'static str] {
        &self.labels
    }

    pub(super) fn has(&self, label: &str) -> bool {
        self.labels.contains(&label)
    }

    pub(super) fn kind(&self) -> Option<Kind> {
        // A leaning that comes with a like or a dislike is a taste, and does not fade as an option does.
        if self.has("option") && self.has("preference") {
            return Some(Kind::Preference);
        }
        KINDS.iter().find(|(label, _)| self.has(label)).map(|&(_, kind)| kind)
    }

    /// Whether it is over once its day has passed, unlike a birthday or a rule that starts on a date.
    pub(super) fn is_event(&self) -> bool {
        (self.has("event") || self.has("todo")) && !self.has("lasting") && !self.has("standing")
    }

    /// Whether it belongs to the piece of work in hand, and not to the user wherever they are.
    pub(super) fn are_about_the_work(&self) -> bool {
        let is_settled = matches!(self.kind(), Some(Kind::Decision | Kind::Constraint | Kind::Option | Kind::Progress));
        !self.has("standing") && (self.has("ours") && is_settled || !self.has("personal"))
    }

    pub(super) fn has_any(&self, labels: &[&str]) -> bool {
        labels.iter().any(|label| self.has(label))
    }

    /// Whether it is about somebody or settles something, as opposed to merely stating.
    pub(super) fn are_telling(&self) -> bool {
        self.kind().is_some() || self.has_any(&["personal", "standing", "change"])
    }
}

fn wording(plain: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in plain.chars().filter(|&character| character != '\'') {
        match character {
            _ if is_han(character) => spaced.extend([' ', character, ' ']),
            _ if character.is_ascii_alphanumeric() => spaced.push(character),
            _ => spaced.push(' '),
        }
    }
    let numbered = spaced
        .split_whitespace()
        .map(|word| if word.starts_with(char::is_numeric) && word.is_ascii() { "0" } else { word });
    let words: Vec<&str> = ["^"].into_iter().chain(numbered).collect();
    let mut wording: Vec<String> =
        words.windows(2).flat_map(|pair| [format!(" {}", pair[1]), format!(" {} {}", pair[0], pair[1])]).collect();
    wording.sort_unstable();
    wording.dedup();
    wording
}

fn is_other_language(plain: &Plain) -> bool {
    let letters = || plain.text.chars().filter(|character| character.is_alphabetic());
    let other_script = letters().filter(|&letter| letter > '\u{024F}' && !is_han(letter)).count();
    other_script * 4 > letters().count() || plain.is(&LANGUAGES, "other") && !plain.is(&LANGUAGES, "english")
}
