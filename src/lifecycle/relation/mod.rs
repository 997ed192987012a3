//! How two statements of one scope bear on each other. It reads the pair alone, so arrival order cannot matter.

mod clause;
mod endings;
mod lexicon;
mod links;
mod parser;
mod progress;
#[cfg(test)]
mod tests;
mod tokens;
mod values;
mod words;

pub use links::Links;

use self::{
    clause::Clause,
    lexicon::{Class, Mark, Marks, Role, Sort, Verb, id_of},
    tokens::{Token, tokens},
    words::{Part, Word, Words},
};
use crate::{
    record::{Id, Kind, Statement, Trigger},
    text::{canonical::canonical, rules::WISHES, terms::fold},
};

/// How much of a text is read, in bytes. A longer one is a document: it can be repeated or withdrawn, never replaced.
const LONGEST_READ: usize = 600;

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
    wording: u64,
    /// The words that carry meaning, in order.
    gist: Vec<u64>,
    clauses: Vec<Clause>,
    /// Those of all its clauses, and of the words as they were typed.
    marks: Marks,
    /// The words that tell its subject from others.
    subject: Vec<u64>,
    topic: Option<u64>,
    chat: u64,
    kind: Kind,
    trigger: Trigger,
    is_whole: bool,
    wish: Option<Wish>,
    pub links: Links,
}

/// About how to answer.
#[derive(Debug, Clone, Copy)]
struct Wish {
    name: &'static str,
    preference: &'static str,
}

/// A clause of an earlier statement and one of a later.
struct Pair<'a> {
    earlier: &'a Frame,
    later: &'a Frame,
    old: &'a Clause,
    new: &'a Clause,
}

impl Frame {
    pub fn of(statement: &Statement) -> Self {
        let start = |text: &'_ str| text.floor_char_boundary(LONGEST_READ);
        let (text, quote) = (&statement.text[..start(&statement.text)], &statement.quote[..start(&statement.quote)]);
        let folded = fold(&statement.text);
        let row = tokens(text);
        let clauses = parser::parse(&row);
        let mut marks = if text == quote {
            Marks::default()
        } else {
            tokens::marks(quote).only(&[Mark::Passing, Mark::Correction])
        };
        row.iter().for_each(|token| marks |= token.meaning.marks);
        let counts = |token: &Token| matches!(token.meaning.role, Role::Noun(class) if class != Class::Light);
        let subject =
            statement.subject.as_deref().map(|subject| tokens(&subject[..start(subject)])).unwrap_or_default();
        let wish = (statement.kind == Kind::Preference).then(|| WISHES.fired(&folded).next()).flatten();
        let mut frame = Self {
            wording: Id::of(&[canonical(&folded).trim_end_matches(['.', '!', '。']).as_bytes()]).short(),
            gist: gist(&row),
            clauses,
            marks,
            subject: subject.into_iter().filter(counts).map(|token| token.meaning.id).collect(),
            topic: statement.topic.as_deref().map(|topic| id_of(&fold(topic))),
            chat: id_of(&statement.source.conversation),
            kind: statement.kind,
            trigger: statement.trigger,
            is_whole: text.len() == statement.text.len(),
            wish: wish.map(|rule| Wish { name: rule.name, preference: rule.label }),
            links: Links::default(),
        };
        frame.links = Links::of(&frame);
        frame
    }

    /// What `later` does to this statement.
    pub fn relate(&self, later: &Frame) -> Option<Relation> {
        match (self.trigger, later.trigger) {
            (Trigger::Retraction, _) => None,
            (_, Trigger::Retraction) => self.withdrawn_by(later),
            _ if self.is_repeated_by(later) => Some(Relation::Repeats),
            (Trigger::Instruction, _) | (_, Trigger::Instruction) => None,
            _ if later.marks.has(Mark::Once) || !self.may_share_subject(later) => None,
            _ => self.pairs(later).filter_map(|pair| pair.relation()).max(),
        }
    }

    /// The same for all statements that repeat each other.
    pub fn likeness(&self) -> u64 {
        match self.wish {
            Some(wish) => id_of(wish.name),
            None if self.gist.is_empty() || !self.is_whole => self.wording,
            None => self.gist.iter().copied().fold(0, u64::wrapping_add),
        }
    }

    /// A passing wish about how to answer, worded as a preference.
    pub fn as_preference(&self) -> Option<&'static str> {
        self.wish.map(|wish| wish.preference)
    }

    /// Whether it takes back something said just before: "no wait, …".
    pub fn is_correction(&self) -> bool {
        self.marks.has(Mark::Correction)
    }

    fn pairs<'a>(&'a self, later: &'a Frame) -> impl Iterator<Item = Pair<'a>> {
        let held = self.clauses.iter().filter(|old| old.holds());
        held.flat_map(move |old| later.clauses.iter().map(move |new| Pair { earlier: self, later, old, new }))
    }

    fn words(&self) -> Words<'_> {
        Words(self.clauses.iter().flat_map(|clause| &clause.words).collect())
    }

    fn is_repeated_by(&self, later: &Frame) -> bool {
        let stance = |frame: &Frame| {
            let clauses = frame.clauses.iter().filter(|clause| !clause.stated().is_empty());
            let stance = |clause: &Clause| {
                let is_plan = clause.has(Mark::Plan) && matches!(clause.verb, Verb::None | Verb::Does);
                let is_past =
                    clause.words.first().is_some_and(|first| first.marks.has(Mark::Past) && first.part == Part::Topic);
                let marks = clause.marks.only(&[Mark::Ended, Mark::Done, Mark::Musing, Mark::Hedge, Mark::Once]);
                (clause.negated, clause.verb == Verb::Likes, is_plan, is_past, marks)
            };
            Vec::from_iter(clauses.map(stance))
        };
        // "For the blog we use Hugo" is "we use Hugo for the blog", but "Ann reports to Bo" is not "Bo reports to Ann".
        let (own, other) = (&self.gist, &later.gist);
        let is_turned = |by: usize| own[by..].iter().chain(&own[..by]).eq(other);
        let is_reworded = || {
            let is_directed = |frame: &Frame| {
                frame.words().any(|word| matches!(word.part, Part::Former | Part::Lesser))
                    || frame.clauses.iter().any(|clause| clause.verb == Verb::Becomes || clause.verb == Verb::Likes)
            };
            let turns = if is_directed(self) && is_directed(later) { own.len().min(1) } else { own.len() };
            (0..turns).any(is_turned) && stance(self) == stance(later) && self.is_whole && later.is_whole
        };
        self.wording == later.wording
            || self.wish.zip(later.wish).is_some_and(|(own, other)| own.name == other.name)
            || is_reworded()
    }

    /// Two subjects are one if either statement names the other's.
    fn may_share_subject(&self, other: &Frame) -> bool {
        let names = |frame: &Frame, subject: &[u64]| {
            subject.iter().all(|id| frame.gist.contains(id) || frame.subject.contains(id))
        };
        names(self, &other.subject) || names(other, &self.subject)
    }

    /// "Forget that I like jazz" means that liking, and "forget what I said about the van" all about the van.
    fn withdrawn_by(&self, retraction: &Frame) -> Option<Relation> {
        let withdrawn = |Pair { old, new, .. }: Pair| {
            let (said, meant) = (old.task(), new.task());
            let rest = said.without(&meant);
            let is_about = new.verb == Verb::None && !new.has(Mark::Mine);
            let is_alike = old.negated == new.negated
                && (new.verb != Verb::Likes || old.verb == Verb::Likes)
                && !rest.any(|word| word.singles_out() && word.part != Part::Value);
            let is_named = !meant.is_empty() && meant.is_within(&said) && new.amounts().is_within(&old.all());
            (is_named && (is_about || is_alike)).then_some(if is_about || rest.is_empty() {
                Relation::Supersedes
            } else {
                Relation::Fits
            })
        };
        if self.is_repeated_by(retraction) {
            Some(Relation::Supersedes)
        } else {
            self.pairs(retraction).filter_map(withdrawn).max()
        }
    }
}

fn gist(tokens: &[Token]) -> Vec<u64> {
    let counts = |token: &&Token| {
        matches!(token.meaning.role, Role::Noun(_) | Role::Verb(Verb::Does) | Role::Over)
            || token.meaning.role == Role::Preposition && token.meaning.marks != Marks::default()
    };
    tokens.iter().filter(counts).map(|token| token.meaning.id).collect()
}

impl Pair<'_> {
    fn relation(&self) -> Option<Relation> {
        let Self { earlier, later, old, new } = self;
        if new.has(Mark::Musing) || new.has(Mark::Comment) && !new.is_change() && new.holds() && !new.has(Mark::Done) {
            return None;
        }
        let changed = [self.ended(), self.reversed(), self.new_amount(), self.new_value(), self.corrected()]
            .into_iter()
            .max()
            .flatten();
        // "Tomorrow the standup is at eleven" leaves the other days as they were.
        let is_exception = later.marks.has(Mark::Passing)
            && !later.marks.has(Mark::Lasting)
            && new.amounts().any(|word| word.sort() == Some(Sort::Day))
            && !old.all().any(|word| word.sort() == Some(Sort::Day))
            && !self.is_pending();
        let changed = match changed {
            Some(_) if is_exception && (old.has(Mark::Recurring) || old.is_personal()) => None,
            Some(_) if is_exception || new.has(Mark::Plan) && new.holds() && new.verb == Verb::Becomes => {
                Some(Relation::Conflicts)
            }
            changed => changed,
        };
        let relation = changed.max(self.finished()).max(self.advanced())?;
        let is_unsure = new.has(Mark::Hedge) || !earlier.is_whole || !later.is_whole || self.would_lose_more();
        Some(if is_unsure { Relation::Conflicts } else { relation })
    }

    /// Whether the earlier statement also says something that the later leaves alone.
    fn would_lose_more(&self) -> bool {
        let mentioned = self.later.words();
        let is_untouched =
            |words: Words| !words.is_empty() && !words.meets(&mentioned) && !words.shares_family(&mentioned);
        let listed = self.old.matter().that(|word| word.part != Part::Heading && word.part != Part::Context);
        let items = listed.0.iter().map(|word| word.item).max().unwrap_or(0);
        let is_job =
            |clause: &Clause| clause.slot().any(|word| ["employer", "occupation"].map(id_of).contains(&word.id));
        let is_fact = |clause: &&Clause| {
            let is_specific =
                clause.stated().any(|word| word.is_amount() || word.family().is_some() || word.class == Class::Slot);
            let is_item =
                clause.verb == Verb::None && clause.matter().weight() <= 4 && clause.marks == Marks::default();
            let is_own = clause.is_personal() && (clause.has(Mark::Mine) || clause.marks == Marks::default())
                || clause.has(Mark::Plan)
                || clause.verb == Verb::Uses;
            let is_same_job = is_job(clause) && is_job(self.old);
            !std::ptr::eq(*clause, self.old)
                && !is_same_job
                && clause.holds()
                && !clause.has(Mark::Comment)
                && (is_specific || is_item || is_own)
        };
        let is_list = items > 0 && (0..=items).any(|item| is_untouched(listed.that(|word| word.item == item)));
        is_list
            || self
                .earlier
                .clauses
                .iter()
                .filter(is_fact)
                .any(|clause| is_untouched(clause.matter().without(&self.old.all())))
    }

    /// Whether one is about the user, and the other about somebody or something else.
    fn differ_in_owner(&self) -> bool {
        let is_another = |clause: &Clause, other: &Clause| {
            let owner =
                clause.part(&[Part::Topic]).without(&other.all()).that(|word: &Word| word.class == Class::Plain);
            other.has(Mark::Mine) && !clause.has(Mark::Mine) && clause.verb != Verb::None && !owner.is_empty()
        };
        is_another(self.old, self.new) || is_another(self.new, self.old)
    }
}
