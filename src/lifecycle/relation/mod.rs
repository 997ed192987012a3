//! How two statements of one scope bear on each other. It reads the pair alone, so arrival order cannot matter.
//!
//! A text becomes `tokens`, which the `parser` parts into clauses. A `pair` of clauses is then tried for each kind
//! of change: `endings`, `amounts`, `choices` and `progress`.

mod amounts;
mod choices;
mod clause;
mod completion;
mod endings;
mod lexicon;
mod links;
mod pair;
mod parser;
mod progress;
mod repeats;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

pub use links::Links;

use self::{
    clause::Clause,
    lexicon::{Class, Mark, Marks, Role, Verb, id_of},
    pair::Pair,
    repeats::Gist,
    tokens::tokens,
    words::Words,
};
use crate::{
    record::{Kind, Statement, Trigger},
    text::{rules::PLACES, terms::fold},
};

/// How much of a text is read, in bytes.
const LONGEST_READ: usize = 600;
/// A longer text, or one of more clauses, is a story: it can be repeated or withdrawn, and that is all.
const MOST_CLAUSES: usize = 5;

/// From the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// They may not both hold, but it is not clear.
    Conflicts,
    /// The later one replaces something like the earlier, which is the one meant if there is no other.
    Fits,
    /// The later one clearly replaces or withdraws the earlier.
    Supersedes,
    /// The same thing again.
    Repeats,
}

/// What a statement says, in the form that comparing needs.
#[derive(Debug)]
pub struct Frame {
    gist: Gist,
    clauses: Vec<Clause>,
    /// Those of all its words, and of the words as they were typed, before "tomorrow" became a date.
    marks: Marks,
    /// The words that tell its subject from others.
    subject: Vec<u64>,
    topic: Option<u64>,
    chat: u64,
    kind: Kind,
    trigger: Trigger,
    /// "city" or "region", if it says that somebody lives in one that `rules/places/` lists.
    home: Option<&'static str>,
    is_story: bool,
    pub links: Links,
}

impl Frame {
    pub fn of(statement: &Statement) -> Self {
        let (text, quote) = (beginning(&statement.text), beginning(&statement.quote));
        let is_whole = text.len() == statement.text.len();
        let row = tokens(text);
        let mut clauses = parser::parse(&row);
        let gist = Gist::of(statement, if is_whole { &row } else { &[] }, &clauses);
        let is_story = !is_whole || clauses.len() > MOST_CLAUSES;
        clauses.extend(completion::aftermath(&clauses));
        let typed = if text == quote { Marks::default() } else { tokens::marks(quote) };
        let mut marks = typed.only(&[Mark::Passing, Mark::Correction]);
        row.iter().for_each(|token| marks |= token.marks);
        let mut subject = statement.subject.as_deref().map(|subject| tokens(beginning(subject))).unwrap_or_default();
        subject.retain(|token| matches!(token.role, Role::Noun(class) if class != Class::Light));
        let names_home = clauses.iter().any(|clause| clause.slot().any(|word| word.id == id_of("residence")));
        let home = names_home.then(|| PLACES.fired(&fold(text)).map(|rule| rule.label).next()).flatten();
        let mut frame = Self {
            home,
            gist,
            clauses,
            marks,
            subject: subject.iter().map(|token| token.id).collect(),
            topic: statement.topic.as_deref().map(id_of),
            chat: id_of(&statement.source.conversation),
            kind: statement.kind,
            trigger: statement.trigger,
            is_story,
            links: Links::default(),
        };
        frame.links = Links::of(&frame);
        frame
    }

    /// What `later` does to this statement.
    pub fn relate(&self, later: &Frame) -> Option<Relation> {
        let repeats = self.gist.is_repeated_by(&later.gist);
        match (self.trigger, later.trigger) {
            (Trigger::Retraction, _) => None,
            (_, Trigger::Retraction) if repeats => Some(Relation::Supersedes),
            (_, Trigger::Retraction) => self.pairs(later).filter_map(|pair| pair.withdrawn()).max(),
            _ if repeats => Some(Relation::Repeats),
            (Trigger::Instruction, _) | (_, Trigger::Instruction) => None,
            _ if self.is_story || later.is_story => None,
            _ if later.marks.has(Mark::Once) || !self.may_share_subject(later) => None,
            _ => self.pairs(later).filter_map(|pair| pair.relation()).max(),
        }
    }

    /// The same for all statements that repeat each other.
    pub fn likeness(&self) -> u64 {
        self.gist.key()
    }

    /// A passing wish about how to answer, worded as a preference.
    pub fn as_preference(&self) -> Option<&'static str> {
        self.gist.preference()
    }

    /// Whether it takes back something said just before: "no wait, …".
    pub fn is_correction(&self) -> bool {
        self.marks.has(Mark::Correction)
    }

    /// Whether it says outright, and with no hedge, that something changed or was done.
    pub fn is_news(&self) -> bool {
        let is_news = |clause: &Clause| clause.is_change() || progress::reports(clause);
        self.clauses.iter().any(is_news) && !self.marks.has_any(&[Mark::Hedge, Mark::Musing])
    }

    /// Whether any clause says that something is not so.
    pub fn denies(&self) -> bool {
        self.clauses.iter().any(|clause| clause.negated)
    }

    fn pairs<'a>(&'a self, later: &'a Frame) -> impl Iterator<Item = Pair<'a>> {
        let said = || later.clauses.iter().filter(|new| !new.has(Mark::Implied));
        let held = self.clauses.iter().filter(|old| old.holds());
        held.flat_map(move |old| said().map(move |new| Pair { earlier: self, later, old, new }))
    }

    /// Whether a clause of it claims something, and is not a scrap such as "no problem" or 环境不错.
    fn claims(&self, clause: &Clause) -> bool {
        let is_marked =
            clause.marks.has_any(&[Mark::Mine, Mark::Plan, Mark::Ongoing, Mark::Done, Mark::Recurring, Mark::Implied]);
        is_marked
            || clause.verb != Verb::None
            || clause.stated().any(|word| word.is_amount() || word.family().is_some())
            || self.clauses.len() == 1
    }

    fn words(&self) -> Words<'_> {
        Words(self.clauses.iter().flat_map(|clause| &clause.words).collect())
    }

    /// Two subjects are one if either statement names the other's.
    fn may_share_subject(&self, other: &Frame) -> bool {
        let names = |frame: &Frame, subject: &[u64]| {
            let words = frame.words();
            subject.iter().all(|&id| frame.subject.contains(&id) || words.any(|word| word.id == id))
        };
        names(self, &other.subject) || names(other, &self.subject)
    }
}

fn beginning(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_READ)]
}
