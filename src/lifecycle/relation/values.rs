//! The later statement gives the same thing another value, without having to name the old one.

use super::{
    Pair, Relation,
    clause::Clause,
    lexicon::{Class, Mark, Sort, Verb, id_of},
    words::{Fit, Part, Word, Words},
};
use crate::record::Kind;

/// A longer value, by [`Words::weight`], is a description and not a name.
const LONGEST_NAME: usize = 8;

/// Whether a clause sets an amount, as "the rent is 900" does and "I ran 5 km" does not.
pub fn sets_amount(clause: &Clause) -> bool {
    let is_slot = |word: &Word| word.class == Class::Slot && word.part != Part::Context;
    let is_assigned = match clause.verb {
        Verb::Is => {
            clause.part(&[Part::Value]).0.first().is_some_and(|first| first.is_amount()) && !clause.has(Mark::Vague)
        }
        Verb::Uses => clause.value().any(|word| word.family().is_some()),
        verb => verb == Verb::Becomes,
    };
    let is_habit = clause.has(Mark::Recurring) && clause.amounts().all(|word| word.sort() != Some(Sort::Day));
    let is_report = clause.marks.has_any(&[Mark::Past, Mark::Done]) && clause.verb == Verb::None;
    !clause.amounts().is_empty()
        && !is_report
        && (is_assigned || is_habit || clause.has(Mark::Sole) || clause.matter().any(is_slot))
}

/// Whether a clause names a choice, as "the database is Postgres" does and "the database is slow" does not.
pub fn names_choice(clause: &Clause) -> bool {
    let value = clause.value().that(|word| !word.is_amount());
    let is_known = value.any(|word| word.family().is_some() || word.is_name);
    let describes = value.any(|word| word.marks.has_any(&[Mark::Vague, Mark::Past]))
        || clause.has(Mark::Vague) && value.all(|word| word.neighbours.is_some());
    let is_choice = match clause.verb {
        Verb::Uses | Verb::Becomes => true,
        Verb::Is => is_known || !describes && value.weight() <= LONGEST_NAME,
        Verb::Likes => clause.has(Mark::Sole) || value.any(|word| word.family().is_some()),
        _ => true,
    };
    is_choice && !clause.negated && !chosen(clause).is_empty()
}

/// The value of a clause, which is a member of a family wherever that stands: "always answer in English".
pub fn chosen(clause: &Clause) -> Words<'_> {
    let members = clause.matter().that(|word| word.family().is_some() && word.part != Part::Heading);
    let value = clause.value().that(|word| !word.is_amount());
    match clause.verb {
        Verb::None | Verb::Does => members,
        _ => value.that(|word| word.family().is_some()).or(value),
    }
}

fn compete(one: &Word, other: &Word) -> bool {
    match (one.sort(), other.sort()) {
        (Some(Sort::Number), Some(sort)) | (Some(sort), Some(Sort::Number)) => {
            matches!(sort, Sort::Number | Sort::Amount(_) | Sort::Time)
        }
        (one, other) => one == other,
    }
}

impl Pair<'_> {
    /// "The standup is at 9:15", then "at 10:45".
    pub(super) fn new_amount(&self) -> Option<Relation> {
        let Self { old, new, .. } = self;
        let (was, is) = (old.amounts(), new.amounts());
        let fresh = is.without(&was).that(|word| word.sort().is_some_and(|sort| !matches!(sort, Sort::Stage(_))));
        let stale = was.without(&is).that(|word| fresh.any(|other| compete(word, other)));
        if stale.is_empty() || !self.can_replace() || old.has(Mark::Done) && !sets_amount(old) {
            return None;
        }
        let named = new.part(&[Part::Former]).that(Word::is_amount);
        let is_named = named.meets(&stale);
        let is_log = old.verb == Verb::None && old.has(Mark::Past) && !self.is_pending();
        let is_change =
            new.has(Mark::Change) || new.has(Mark::Now) && !is_log && !(new.verb == Verb::None && new.has(Mark::Past));
        if !(is_change || sets_amount(old) && sets_amount(new)) {
            return None;
        }
        let relation = self.fit(&old.matter(), &new.matter(), false)?;
        // Two classes a week, or two days' takings, differ in more than one thing.
        let differs_twice =
            stale.any(|word| word.sort() == Some(Sort::Day)) && stale.any(|word| word.sort() != Some(Sort::Day));
        match () {
            () if is_named => Some(Relation::Supersedes),
            () if differs_twice
                && !is_change
                && !stale.all(|word| matches!(word.sort(), Some(Sort::Day | Sort::Time))) =>
            {
                None
            }
            () if differs_twice && !is_change && !old.is_single_valued() => Some(Relation::Conflicts),
            () => Some(relation),
        }
    }

    /// "I live in Ghent", then "I moved to Lille".
    pub(super) fn new_value(&self) -> Option<Relation> {
        let Self { earlier, old, new, .. } = self;
        if !names_choice(old) || !names_choice(new) || !self.can_replace() {
            return None;
        }
        let (was, is) = (chosen(old), chosen(new));
        if was.is_within(&is) || is.is_within(&was) {
            return None;
        }
        let is_family = was.shares_family(&is);
        let is_known = |words: &Words| words.any(|word| word.family().is_some());
        let around = |clause: &'_ Clause, value: &Words| -> Vec<Word> {
            let rest = if is_family { clause.matter() } else { clause.slot() };
            let is_implied = |word: &Word| {
                was.any(|own| own.family() == Some(word.id)) || is.any(|own| own.family() == Some(word.id))
            };
            let is_detail =
                |word: &Word| word.part == Part::Value && word.class != Class::Slot && clause.verb != Verb::Likes;
            rest.without(value)
                .that(|word| !(is_family && (is_implied(word) || is_detail(word))))
                .0
                .into_iter()
                .copied()
                .collect()
        };
        let (old_slot, new_slot) = (around(old, &was), around(new, &is));
        let (old_slot, new_slot) = (Words(old_slot.iter().collect()), Words(new_slot.iter().collect()));
        // "Switched Jest to Vitest" and "把Jest换成Vitest" have the old value where a slot would be.
        if new.verb == Verb::Becomes && was.is_within(&new.part(&[Part::Topic])) {
            return self.fit(&old_slot, &new_slot.without(&was), true);
        }
        let is_single = old.is_single_valued()
            && (new.is_single_valued() || old_slot.any(|word| is.any(|own| own.family() == Some(word.id))));
        let is_home = |slot: &Words| slot.any(|word| word.id == id_of("residence"));
        let names_another =
            !super::endings::outdated(new).is_empty() || self.later.clauses.iter().any(|clause| !clause.holds());
        let is_foreign = is_known(&was) && is_known(&is) && !is_family || is_home(&new_slot) && is_known(&is);
        if is_foreign && !(is_single && new.has(Mark::Change) && !is_home(&new_slot))
            || old.is_personal() != new.is_personal() && !is_family && new.verb != Verb::Becomes
        {
            return None;
        }
        let fit = self.fit(&old_slot, &new_slot, is_family)?;
        let is_named = |clause: &Clause, value: &Words| {
            clause.verb != Verb::Is
                || value.any(|word| word.is_name || word.family().is_some() || word.neighbours.is_some())
        };
        let is_personal_aspect = old.has(Mark::Mine) && new.has(Mark::Mine);
        let strength = match () {
            () if is_single && (new.is_change() || is_personal_aspect || is_named(old, &was) && is_named(new, &is)) => {
                Relation::Supersedes
            }
            () if is_single => Relation::Conflicts,
            // "I like Rust now" takes nothing from liking Go.
            () if new.is_personal() && !new.marks.has_any(&[Mark::Sole, Mark::Change]) => return None,
            () if names_another && !is_family => return None,
            () if is_family && new.is_change() && !(names_another && old_slot.is_empty()) => {
                if new.has(Mark::Change) || !old_slot.is_empty() { Relation::Supersedes } else { Relation::Fits }
            }
            () if is_family
                && (!old_slot.is_empty() && !old.is_personal() && old.verb != Verb::None
                    || old.has(Mark::Sole) && new.has(Mark::Sole)) =>
            {
                if earlier.kind == Kind::Option {
                    Relation::Supersedes
                } else {
                    Relation::Conflicts
                }
            }
            () if new.is_change()
                && !old.is_personal()
                && is_named(old, &was)
                && is_named(new, &is)
                && (new.has(Mark::Change) || old.verb == new.verb) =>
            {
                Relation::Fits
            }
            () => return None,
        };
        Some(strength.min(fit))
    }

    /// "No wait, it's cashews" replaces something like it in the same chat, even where both could hold.
    pub(super) fn corrected(&self) -> Option<Relation> {
        let Self { earlier, later, old, new } = self;
        if !later.is_correction() || earlier.chat != later.chat || new.has(Mark::Also) {
            return None;
        }
        let (was, is) = (old.stated(), new.stated());
        let (dropped, added) = (was.without(&is), is.without(&was));
        let shared = is.weight() - added.weight();
        let is_same_sort =
            dropped.any(|word| word.is_amount() && added.any(|other| other.is_amount() && compete(word, other)));
        let is_alike = match added.all(Word::is_amount) {
            true => is_same_sort,
            false => {
                dropped.shares_family(&added)
                    || earlier.topic.is_some() && earlier.topic == later.topic
                    || old.verb == new.verb
                        && !dropped.all(Word::is_amount)
                        && (shared >= added.weight() || old.is_personal())
            }
        };
        (is_alike && !dropped.is_empty() && !added.is_empty()).then_some(Relation::Fits)
    }

    fn can_replace(&self) -> bool {
        let Self { old, new, .. } = self;
        let adds = new.has(Mark::Also) && !new.has(Mark::Change);
        new.holds() && old.negated == new.negated && !adds && !self.differ_in_owner()
    }

    /// How sure it is that two slots are one. `is_implied` when the values themselves say what the slot is.
    fn fit(&self, old_slot: &Words, new_slot: &Words, is_implied: bool) -> Option<Relation> {
        let (dropped, added) = (old_slot.without(&self.new.stated()), new_slot.without(&self.old.stated()));
        // "The essay moved to Friday" and "the essay's deadline is Monday" are about one day.
        let is_understood = |word: &Word| word.id == id_of("deadline") && new_slot.weight() > added.weight();
        let (dropped, added) = (dropped.that(|word| !is_understood(word)), added.that(|word| !is_understood(word)));
        let has_common = new_slot.weight() > added.weight();
        let is_change = self.new.is_change();
        let is_heading = |words: &Words| words.all(|word| word.part == Part::Heading);
        match Fit::of(&dropped, &added) {
            _ if !has_common && !is_implied => None,
            Fit::Same => Some(Relation::Supersedes),
            Fit::Vaguer if is_change => Some(Relation::Fits),
            Fit::Narrower if is_change && (is_heading(&added) || added.all(|word| word.class == Class::Slot)) => {
                Some(Relation::Fits)
            }
            Fit::Narrower if is_change && has_common => Some(Relation::Conflicts),
            _ => None,
        }
    }
}
