//! What the wording of a claim says about it.

use super::plain::{Plain, words};
use crate::{
    record::Kind,
    text::{is_han, rules::CUES},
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

/// The labels of the cue rules that a claim fires. The classifier has a weight for each.
#[derive(Debug, Clone)]
pub struct Cues(Vec<&'static str>);

impl Cues {
    pub fn of(claim: &str) -> Self {
        let plain = Plain::of(claim);
        let mut labels: Vec<_> = CUES.fired(&plain.text).map(|rule| rule.label).collect();
        if is_other_language(&plain) {
            labels = vec!["other language"];
        }
        labels.sort_unstable();
        labels.dedup();
        Self(labels)
    }

    pub fn labels(&self) -> &[&'static str] {
        &self.0
    }

    pub(super) fn has(&self, label: &str) -> bool {
        self.0.contains(&label)
    }

    pub(super) fn kind(&self) -> Option<Kind> {
        KINDS.iter().find(|(label, _)| self.has(label)).map(|&(_, kind)| kind)
    }

    /// Whether it is over once its day has passed, unlike a birthday or a rule that starts on a date.
    pub(super) fn is_event(&self) -> bool {
        (self.has("event") || self.has("todo")) && !self.has("lasting") && !self.has("standing")
    }

    /// Whether it belongs to the piece of work in hand, and not to the user wherever they are.
    pub(super) fn is_about_the_work(&self) -> bool {
        let is_settled = matches!(self.kind(), Some(Kind::Decision | Kind::Constraint | Kind::Option | Kind::Progress));
        !self.has("standing") && (self.has("ours") && is_settled || !self.has("personal"))
    }

    /// Whether the claim is worth the cost of embedding.
    pub(super) fn are_promising(&self) -> bool {
        self.kind().is_some()
            || ["personal", "specific", "change", "standing", "event", "other language"]
                .iter()
                .any(|label| self.has(label))
    }
}

fn is_other_language(plain: &Plain) -> bool {
    let letters = || plain.text.chars().filter(|character| character.is_alphabetic());
    let other_script = letters().filter(|&letter| letter > '\u{024F}' && !is_han(letter)).count();
    other_script * 4 > letters().count()
        || words(&plain.text) >= 3 && !letters().any(is_han) && !plain.is(&CUES, "english")
}
