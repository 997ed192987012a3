//! Whose memory a prompt is about, where one scope holds several clients, products or people.

use super::{
    Prompt,
    words::{Vocabulary, Word, Words},
};
use crate::text::is_han;

const RARE_PAIRS: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bearing {
    /// The memory has no subject.
    Unowned,
    /// The prompt names its subject.
    Named,
    /// The prompt names no subject.
    Unnamed,
    /// The prompt names another subject, perhaps of another sort: a project, where this is about the user's boss.
    Other,
    /// The prompt calls another subject by name, and this one has a name too.
    Sibling,
}

struct Subject {
    /// The terms that set it apart from the other subjects: "Harbour" of "Harbour Dental", beside "Elm Dental".
    marks: Vec<String>,
    is_name: bool,
}

impl Subject {
    fn is_in(&self, has: impl Fn(&str) -> bool) -> bool {
        let found = self.marks.iter().filter(|term| has(term)).count();
        // A name is often shortened to its first word, while a phrase needs most of its words.
        found > 0 && if self.is_name { 3 * found >= self.marks.len() } else { 2 * found > self.marks.len() }
    }
}

/// For each memory, given as its subject and its words.
pub fn bearings(prompt: &Prompt, memories: &[(Option<&str>, &Words)], vocabulary: &Vocabulary) -> Vec<Bearing> {
    let mut labels: Vec<&str> = memories.iter().filter_map(|(subject, _)| *subject).collect();
    labels.sort_unstable();
    labels.dedup();
    let labels: Vec<Words> = labels.into_iter().map(Words::of).collect();
    let within = |part: &Words, whole: &Words| part.whole().all(|term| whole.has(term));
    let subject = |label: &Words| {
        let others = || labels.iter().filter(|other| !within(label, other) && !within(other, label));
        let mut marks: Vec<&str> = label.whole().filter(|term| !others().any(|other| other.has(term))).collect();
        let is_rare = |term: &&str| vocabulary.rarity(term) == 1.0;
        let is_name = marks.iter().any(is_rare);
        marks.retain(|term| !is_name || is_rare(term));
        Subject { marks: marks.into_iter().map(str::to_owned).collect(), is_name }
    };
    let subjects: Vec<Subject> = labels.iter().map(subject).collect();
    // What the prompt itself names comes before what the turns before it did.
    let mut named: Vec<bool> = subjects.iter().map(|subject| subject.is_in(|term| prompt.words.has(term))).collect();
    if !subjects.iter().zip(&named).any(|(subject, named)| *named && subject.is_name) {
        named = subjects.iter().map(|subject| subject.is_in(|term| prompt.mentions(term))).collect();
    }
    let names_a_name = subjects.iter().zip(&named).any(|(subject, named)| *named && subject.is_name);
    let bearing = |(_, words): &(Option<&str>, &Words)| {
        let owners = || subjects.iter().zip(&named).filter(|(subject, _)| subject.is_in(|term| words.has(term)));
        match () {
            () if owners().any(|(subject, named)| *named && (subject.is_name || !names_a_name)) => Bearing::Named,
            () if names_a_name && owners().any(|(subject, _)| subject.is_name) => Bearing::Sibling,
            () if owners().next().is_none() => Bearing::Unowned,
            () if owners().any(|(_, named)| *named) => Bearing::Named,
            () if named.contains(&true) => Bearing::Other,
            () => Bearing::Unnamed,
        }
    };
    memories.iter().map(bearing).collect()
}

/// Whether `other` says of another name what `named` says of the name in the prompt. This tells clients apart
/// where extraction found no subject: "Elm's posts stay under 600 words" and "Oak's posts stay under 900".
pub fn is_counterpart(prompt: &Prompt, other: &Words, named: &Words, vocabulary: &Vocabulary) -> bool {
    // Chinese has no capitals, so there a name is a run of rare pairs.
    // An owner comes before most of what is said of it.
    let has_name = |words: &Words, test: &dyn Fn(&str) -> bool| {
        let alike = || words.iter().filter(|(term, _)| named.has(term) && other.has(term));
        let leads = |place: usize| 2 * alike().filter(|(_, word)| word.place > place).count() > alike().count();
        let rare =
            words.iter().filter(|(term, word)| vocabulary.rarity(term) == 1.0 && test(term) && leads(word.place));
        let worth = |(term, word): (&str, Word)| match term.chars().filter(|&one| is_han(one)).count() {
            0 if word.is_name && term.starts_with(char::is_alphabetic) => RARE_PAIRS,
            han => usize::from(han == 2),
        };
        rare.map(worth).sum::<usize>() >= RARE_PAIRS
    };
    let alike = other.whole().filter(|term| named.has(term)).count();
    2 * alike >= other.whole().count()
        && other.whole().all(|term| named.has(term) || !prompt.words.has(term))
        && has_name(named, &|term| prompt.words.has(term) && !other.has(term))
        && has_name(other, &|term| !named.has(term))
}
