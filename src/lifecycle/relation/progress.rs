//! Work moves on: a to-do is done, or the next phase begins.

use super::{
    Relation,
    clause::Clause,
    lexicon::{Class, Mark, Sort, Verb, id_of},
    pair::Pair,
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
    let is_at_stage =
        clause.has(Mark::Now) && clause.stage().is_some() || clause.part(&[Part::Value]).any(Word::is_stage);
    clause.marks.has_any(&[Mark::Done, Mark::Ongoing])
        || is_at_stage && clause.amounts().all(|word| word.is_stage() || word.is_day())
}

/// Whose progress it is: the words around its stage, or else those before its verb.
pub fn work(clause: &Clause) -> Words<'_> {
    let words =
        clause.matter().that(|word| word.sort().is_none_or(|sort| sort == Sort::Number) && !word.marks.has(Mark::Done));
    let named = words.that(|word| word.part == Part::Heading).or(words.that(|word| word.part == Part::Topic));
    if clause.stage().is_some() { named.or(words) } else { named }
}

/// Whether a clause is a task, or something under way.
pub fn is_open(clause: &Clause, kind: Kind) -> bool {
    kind == Kind::Todo && !clause.has(Mark::Comment) || clause.marks.has_any(&[Mark::Plan, Mark::Ongoing, Mark::Musing])
}

/// Whether it is that, or an event still to come.
pub fn is_pending(clause: &Clause, kind: Kind) -> bool {
    let is_dated = clause.amounts().any(Word::is_day) && !clause.has(Mark::Past);
    !clause.has(Mark::Done) && (is_open(clause, kind) || is_dated)
}

impl Pair<'_> {
    pub fn finished(&self) -> Option<Relation> {
        let Self { old, new, .. } = self;
        if !self.can_finish() {
            return None;
        }
        let planned = old.task().that(|word| !word.is_deadline());
        let done = new.task().that(|word| !word.marks.has(Mark::Done) || planned.has(word));
        let (left, extra) = (planned.without_any_order(&new.all()), done.without_any_order(&old.all()));
        let shared = planned.weight() - left.weight();
        let is_explicit = new.has(Mark::Done) || !new.holds();
        let is_aside = |words: &Words| words.all(|word| matches!(word.part, Part::Context | Part::Heading));
        let is_other = |word: &Word| word.is_label || word.class == Class::Person;
        let opening = planned.0.iter().find(|word| word.part != Part::Heading);
        // 买机票 and 机票订好了 differ in their verbs alone.
        let differ_in_verbs = left.weight() <= 2
            && extra.weight() <= 2
            && left.all(Word::is_character)
            && extra.all(Word::is_character)
            && opening.is_some_and(|first| left.has(first))
            && done.0.last().is_some_and(|last| extra.has(last))
            && done.0.first().is_some_and(|first| !extra.has(first));
        match (left.is_empty(), extra.is_empty()) {
            _ if shared < 2 || extra.any(is_other) || left.any(|word| word.is_label) => None,
            (true, true) => Some(Relation::Supersedes),
            (true, false) if !is_open(old, self.earlier.kind) => None,
            (true, false)
                if is_aside(&extra)
                    || shared >= 2 * extra.weight() && extra.all(|word| !word.is_head || word.is_character()) =>
            {
                Some(Relation::Supersedes)
            }
            (true, false) => (shared >= 4 && shared >= extra.weight() && is_explicit).then_some(Relation::Fits),
            (false, true) if is_explicit => (shared >= 4 || shared >= left.weight()).then_some(Relation::Fits),
            (false, true) => (shared >= 3
                && (opening.is_some_and(|first| !left.has(first)) || left.all(Word::is_character)))
            .then_some(Relation::Fits),
            (false, false) => (is_explicit && differ_in_verbs).then_some(Relation::Fits),
        }
    }

    fn can_finish(&self) -> bool {
        let Self { old, new, .. } = self;
        let is_explicit = new.has(Mark::Done) || !new.holds();
        // A birthday is not over because a present was bought, nor an event because it moved.
        let is_due = old.task().any(Word::is_deadline);
        let can_end = is_open(old, self.earlier.kind) || is_explicit && (is_due || !old.is_single_valued());
        let is_move = new.verb == Verb::Becomes
            && old.verb != Verb::Becomes
            && !is_explicit
            && !old.all().meets(&new.part(&[Part::Verb]));
        let is_habit = old.has(Mark::Recurring) && new.holds();
        let is_partial = new.stage().is_some_and(|stage| !old.all().has(stage))
            || new.amounts().any(|word| word.sort() == Some(Sort::Amount(id_of("%"))));
        let is_taste = old.verb == Verb::Likes || new.verb == Verb::Likes;
        is_pending(old, self.earlier.kind)
            && reports(new)
            && can_end
            && !(old.negated || is_move || is_habit || is_partial || is_taste)
    }

    /// "Phase one is done", then "we are in phase two".
    pub fn advanced(&self) -> Option<Relation> {
        let Self { earlier, later, old, new } = self;
        let is_under_way = old.has(Mark::Ongoing) || earlier.kind == Kind::Progress && !old.has(Mark::Done);
        let is_next = match (old.stage(), new.stage()) {
            (Some(one), Some(other)) => {
                is_status(old)
                    && one.class == other.class
                    && (one.id != other.id || new.has(Mark::Done) && !old.has(Mark::Done))
            }
            _ => is_under_way && new.has(Mark::Ongoing) && later.marks.has_any(&[Mark::Now, Mark::Done]),
        };
        if !is_next || !is_status(new) || !new.holds() || new.negated || new.marks.has_any(&[Mark::Also, Mark::Plan]) {
            return None;
        }
        let (was, is) = (work(old), work(new));
        let (dropped, added) = (was.without(&later.words()), is.without(&earlier.words()));
        match Fit::of(&dropped, &added) {
            Fit::Same | Fit::Vaguer if is.is_empty() && old.stage().is_some() && new.stage().is_some() => {
                Some(Relation::Fits)
            }
            _ if is.weight() < added.weight() + 2 => None,
            Fit::Same if new.stage().is_some() => Some(Relation::Supersedes),
            Fit::Same | Fit::Vaguer | Fit::Narrower => Some(Relation::Fits),
            Fit::Different => None,
        }
    }
}
