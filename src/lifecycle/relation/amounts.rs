//! The same thing gets another day, time or amount: "the standup is at 9:15", then "at 10:45".

use super::{
    Relation,
    clause::Clause,
    lexicon::{Class, Mark, Sort, Verb},
    pair::Pair,
    words::{Part, Word},
};

/// Whether a clause sets an amount, as "the rent is 900" does and "I ran 5 km" does not.
pub fn sets_amount(clause: &Clause) -> bool {
    let value = clause.part(&[Part::Value]);
    let is_version = value.any(|word| word.family().is_some());
    let is_assigned = match clause.verb {
        Verb::Is => is_version || value.0.first().is_some_and(|first| first.is_amount()) && !clause.slot().is_empty(),
        Verb::Uses => is_version,
        verb => verb == Verb::Becomes,
    };
    let is_habit = clause.has(Mark::Recurring) && clause.amounts().all(|word| !word.is_day());
    let names_slot = clause.matter().any(|word| word.class == Class::Slot && word.part != Part::Context);
    let is_report =
        clause.marks.has_any(&[Mark::Past, Mark::Done]) && clause.verb == Verb::None && !clause.has(Mark::Sole);
    !clause.amounts().is_empty() && !is_report && (is_assigned || is_habit || names_slot || clause.has(Mark::Sole))
}

impl Pair<'_> {
    pub fn new_amount(&self) -> Option<Relation> {
        let Self { old, new, .. } = self;
        let (was, is) = (old.amounts(), new.amounts());
        let fresh = is.without(&was).that(|word| !word.is_stage());
        let stale = was.without(&is).that(|word| fresh.any(|other| word.competes_with(other)));
        if stale.is_empty() || !self.can_replace() {
            return None;
        }
        // What was spent or run on one day is not undone on the next.
        let is_log = |clause: &Clause| clause.marks.has_any(&[Mark::Past, Mark::Done]) && clause.verb == Verb::None;
        let is_one_day = was.any(Word::is_day) && !is.any(Word::is_day) && !sets_amount(old) && old.verb != Verb::None;
        let is_change = new.has(Mark::Change) && !(is_log(old) && old.has(Mark::Done))
            || new.has(Mark::Now) && !is_log(old) && !is_log(new) && !is_one_day;
        if !(is_change || sets_amount(old) && sets_amount(new)) {
            return None;
        }
        let relation = self.slots_agree(&old.matter(), &new.matter(), false)?;
        let differs_twice = !is_change && stale.any(Word::is_day) && !stale.all(Word::is_day);
        match () {
            () if new.part(&[Part::Former]).meets(&stale) => Some(Relation::Supersedes),
            // Two days' takings.
            () if differs_twice && stale.any(|word| !word.is_day() && word.sort() != Some(Sort::Time)) => None,
            // Perhaps two classes a week.
            () if differs_twice && !old.is_single_valued() => Some(Relation::Conflicts),
            () => Some(relation),
        }
    }
}
