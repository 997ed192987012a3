//! Work moves on: a to-do is done, or the next phase begins.

use super::{
    Pair, Relation,
    clause::Clause,
    lexicon::{Class, Mark, Sort, Verb, id_of},
    words::{Fit, Part, Word, Words},
};
use crate::record::Kind;

/// Whether a clause says that something was done, in so many words or by its tense.
pub fn reports(clause: &Clause) -> bool {
    let is_real = !clause.negated && !clause.has(Mark::Plan);
    !clause.holds() || is_real && (clause.marks.has_any(&[Mark::Done, Mark::Past]) || clause.verb == Verb::Becomes)
}

/// Whether a clause says how far some work has come.
pub fn is_status(clause: &Clause) -> bool {
    clause.marks.has_any(&[Mark::Done, Mark::Ongoing])
        || clause.stage().is_some()
            && clause.amounts().all(|word| matches!(word.sort(), Some(Sort::Stage(_) | Sort::Day)))
            && (clause.has(Mark::Now) || clause.part(&[Part::Value]).any(|word| word.sort().is_some()))
}

/// Whose progress it is: the words around its stage, or else those before its verb.
pub fn work(clause: &Clause) -> Words<'_> {
    let words = clause.matter().that(|word| word.sort().is_none_or(|sort| sort == Sort::Number));
    match clause.stage() {
        Some(_) => {
            words.that(|word| word.part == Part::Heading).or(words.that(|word| word.part != Part::Value)).or(words)
        }
        None => words.that(|word| word.part == Part::Heading).or(words.that(|word| word.part == Part::Topic)),
    }
}

impl Pair<'_> {
    /// Whether the earlier clause is something still to come or under way.
    pub(super) fn is_pending(&self) -> bool {
        let Self { earlier, old, .. } = self;
        let is_dated = old.amounts().any(|word| word.sort() == Some(Sort::Day)) && !old.has(Mark::Past);
        let is_open = old.marks.has_any(&[Mark::Plan, Mark::Ongoing, Mark::Musing])
            || earlier.kind == Kind::Todo && !old.has(Mark::Comment);
        !old.has(Mark::Done) && (is_open || is_dated)
    }

    pub(super) fn finished(&self) -> Option<Relation> {
        let Self { old, new, .. } = self;
        if !self.is_pending()
            || !reports(new)
            || old.has(Mark::Recurring) && new.holds()
            || old.negated
            || old.verb == Verb::Likes
        {
            return None;
        }
        let is_due = |word: &Word| word.id == id_of("deadline");
        let (planned, done) = (
            old.task().that(|word| !is_due(word)),
            new.task().that(|word| !word.marks.has(Mark::Done) || old.task().has(word)),
        );
        let is_open = old.marks.has_any(&[Mark::Plan, Mark::Ongoing, Mark::Musing]) || self.earlier.kind == Kind::Todo;
        let is_explicit = new.has(Mark::Done) || !new.holds();
        // A birthday is not over because a present was bought, nor a moved date because it moved.
        if !is_open && (!is_explicit || old.is_single_valued() && !old.task().any(is_due))
            || new.verb == Verb::Becomes && old.verb != Verb::Becomes
            || new.verb == Verb::Likes
        {
            return None;
        }
        if old.stage().zip(new.stage()).is_some_and(|(one, other)| one.id != other.id)
            || old.stage().is_none() && new.stage().is_some()
            || new.amounts().any(|word| word.sort() == Some(Sort::Amount(id_of("%"))))
        {
            return None;
        }
        let (left, extra) = (planned.without_any_order(&new.all()), done.without_any_order(&old.all()));
        let shared = planned.weight() - left.weight();
        let is_aside = |words: &Words| words.all(|word| matches!(word.part, Part::Context | Part::Heading));
        let is_plain = |words: &Words| !words.any(|word| word.is_name || word.class == Class::Person);
        match Fit::of(&left.that(|word| word.class != Class::Setting), &extra.that(|word| word.class != Class::Setting))
        {
            _ if shared < 2 => None,
            Fit::Same => Some(Relation::Supersedes),
            Fit::Narrower if is_open && (is_aside(&extra) || shared >= 2 * extra.weight()) => {
                Some(Relation::Supersedes)
            }
            Fit::Narrower if is_open && shared >= 4 && shared >= extra.weight() => Some(Relation::Fits),
            Fit::Vaguer
                if is_aside(&left) && shared >= 4
                    || is_explicit && shared >= left.weight()
                    || shared >= 2 * left.weight() && shared > 3 && !is_verb(&planned, &left) =>
            {
                Some(Relation::Fits)
            }
            Fit::Different
                if is_explicit
                    && shared >= 6
                    && is_aside(&left)
                    && is_aside(&extra)
                    && is_plain(&left)
                    && is_plain(&extra)
                    && !left.any(Word::singles_out) =>
            {
                Some(Relation::Conflicts)
            }
            _ => None,
        }
    }

    /// "Phase one is done", then "we are in phase two".
    pub(super) fn advanced(&self) -> Option<Relation> {
        let Self { earlier, later, old, new } = self;
        if !is_status(old)
            || !is_status(new)
            || !new.holds()
            || new.negated
            || new.has(Mark::Also)
            || new.has(Mark::Plan)
        {
            return None;
        }
        let is_next = match (old.stage(), new.stage()) {
            (Some(one), Some(other)) => {
                one.class == other.class && (one.id != other.id || new.has(Mark::Done) && !old.has(Mark::Done))
            }
            _ => {
                old.has(Mark::Ongoing) && new.has(Mark::Ongoing) && (new.has(Mark::Now) || later.marks.has(Mark::Done))
            }
        };
        let (was, is) = (work(old), work(new));
        let (dropped, added) = (was.without(&later.words()), is.without(&earlier.words()));
        let has_common = is.weight() > added.weight();
        match Fit::of(&dropped, &added) {
            _ if !is_next => None,
            Fit::Same if has_common && new.stage().is_some() => Some(Relation::Supersedes),
            Fit::Same | Fit::Vaguer | Fit::Narrower if has_common => Some(Relation::Fits),
            _ => None,
        }
    }
}

/// Whether what is `left` undone is the task's first word, which says what to do.
fn is_verb(task: &Words, left: &Words) -> bool {
    task.0.iter().find(|word| word.part != Part::Heading).is_some_and(|first| left.has(first))
}
