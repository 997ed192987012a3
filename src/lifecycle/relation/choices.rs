//! The same slot gets another value, which need not name the old one: "I live in Ghent", then "I moved to Lille".

use super::{
    Relation,
    clause::Clause,
    endings,
    lexicon::{Class, Mark, Verb, id_of},
    pair::Pair,
    words::{Part, Word, Words},
};
use crate::record::Kind;

/// A longer value, by [`Words::weight`], is a description and not a name.
const LONGEST_NAME: usize = 8;

/// The choice that a clause names, as "the database is Postgres" does and "the database is slow" does not.
pub fn chosen(clause: &Clause) -> Option<Words<'_>> {
    let value = clause.value().that(|word| !word.is_amount());
    let members = value.that(is_member);
    let describes = value.any(|word| word.marks.has_any(&[Mark::Vague, Mark::Past]))
        || clause.has(Mark::Vague) && value.all(Word::is_character)
        || value.weight() > LONGEST_NAME;
    let chosen = match clause.verb {
        Verb::Is if describes && !value.any(Word::is_specific) => return None,
        Verb::Likes if !clause.has(Mark::Sole) => members,
        // "Always answer in English".
        Verb::None => clause.matter().that(|word| is_member(word) && word.part != Part::Heading),
        Verb::Does => clause.matter().that(is_member).or(value),
        _ => members.or(value),
    };
    (!clause.negated && !chosen.is_empty()).then_some(chosen)
}

fn is_member(word: &Word) -> bool {
    word.family().is_some()
}

/// What a clause has chosen, and what for.
struct Choice<'a> {
    clause: &'a Clause,
    value: Words<'a>,
    slot: Words<'a>,
}

impl<'a> Choice<'a> {
    fn of(clause: &'a Clause) -> Option<Self> {
        let value = chosen(clause)?;
        // In "short answers" and 英文邮件 the rest of the value says what is chosen for.
        let words = if clause.verb == Verb::Likes { clause.matter() } else { clause.slot() };
        Some(Self { clause, slot: words.without(&value), value })
    }

    fn is_known(&self) -> bool {
        self.value.any(is_member)
    }

    /// Whether the value is surely a name, and not a word such as "annoying".
    fn is_named(&self) -> bool {
        self.clause.verb != Verb::Is
            || self.value.any(|word| word.is_specific() || word.is_character())
            || self.slot.any(|word| word.marks.has(Mark::Sole))
    }

    /// Whether a slot word is the one that this value is known to fill.
    fn fills(&self, slot: &Word) -> bool {
        self.value.any(|word| word.family() == Some(slot.id))
    }
}

impl Pair<'_> {
    pub fn new_choice(&self) -> Option<Relation> {
        let (was, is) = (Choice::of(self.old)?, Choice::of(self.new)?);
        if !self.can_replace() || was.value.is_within(&is.value) || is.value.is_within(&was.value) {
            return None;
        }
        let is_family = was.value.shares_family(&is.value);
        let [old_slot, new_slot] = [&was, &is].map(|choice| choice.slot.that(|word| !(is_family && was.fills(word))));
        let is_foreign = was.is_known() && is.is_known() && !is_family;
        if self.new.verb == Verb::Becomes && !is_foreign && was.value.is_within(&self.later.words()) {
            return self.left_behind(&was, &is, &old_slot, &new_slot);
        }
        // "The site's font changed" is nothing to "the site runs on WordPress".
        let is_other_aspect =
            new_slot.without(&self.old.all()).any(|word| word.class == Class::Slot && !was.fills(word));
        let agreement = self.slots_agree(&old_slot, &new_slot, is_family)?;
        let strength = match () {
            () if is_other_aspect && was.is_known() && !is_family => return None,
            () if is_other_aspect && !is_family && !self.old.is_single_valued() => Relation::Conflicts,
            () if self.old.is_single_valued()
                && (is_family || self.old.verb != Verb::Does)
                && (self.new.is_single_valued() || was.slot.any(|word| is.fills(word))) =>
            {
                self.in_one_slot(&was, &is, is_family)?
            }
            () if is_family => {
                self.in_one_family(!old_slot.is_empty() || !was.slot.is_empty() && !is.slot.is_empty())?
            }
            () if is_foreign || self.old.is_personal() || self.new.is_personal() || self.names_what_ends() => {
                return None;
            }
            () if !was.is_named() || !is.is_named() => return None,
            () if self.new.has(Mark::Change) || self.new.has(Mark::Now) && self.old.verb == self.new.verb => {
                Relation::Fits
            }
            () => return None,
        };
        Some(strength.min(agreement))
    }

    /// The old value is named beside the change: 把Jest换成Vitest, "Jest is slow, so we switched to Vitest".
    fn left_behind(&self, was: &Choice, is: &Choice, old_slot: &Words, new_slot: &Words) -> Option<Relation> {
        // What is said of the old value is no part of the slot.
        let is_remark = was.value.is_within(&self.new.part(&[Part::Heading]));
        let is_own = |word: &Word| !is_remark || word.part != Part::Heading || word.singles_out() || word.is_name;
        let own_slot = new_slot.without(&was.value).that(is_own);
        let agreement = self.slots_agree(old_slot, &own_slot, true)?;
        let is_replaced = was.value.is_within(&self.new.part(&[Part::Topic, Part::Former]));
        match () {
            () if was.value.meets(&self.new.part(&[Part::Context])) || self.later.marks.has(Mark::Still) => None,
            () if is_replaced => Some(agreement),
            () if was.is_known() != is.is_known() && own_slot.is_empty() => Some(Relation::Conflicts),
            () => Some(agreement.min(Relation::Fits)),
        }
    }

    /// Both fill a slot that has one value at a time.
    fn in_one_slot(&self, was: &Choice, is: &Choice, is_family: bool) -> Option<Relation> {
        let is_home = is.slot.any(|word| word.id == id_of("residence"));
        let is_stack = |choice: &Choice| {
            choice.value.any(|word| ["backend", "programming"].map(|name| Some(id_of(name))).contains(&word.family()))
        };
        match () {
            () if is_family => Some(Relation::Supersedes),
            () if is_home && is.is_known() => None,
            // A front end has both a framework and a bundler, but a back end in Go is no longer in Django.
            () if was.is_known() && is.is_known() && !(is_stack(was) && is_stack(is) && self.new.is_change()) => None,
            () if self.new.has(Mark::Change) => Some(Relation::Supersedes),
            // "My car is a Civic", "my car is blue".
            () if was.is_named() && !is.is_named() || is.value.any(|word| word.family() == Some(id_of("colour"))) => {
                None
            }
            () if self.new.has(Mark::Now) => Some(Relation::Supersedes),
            // Brooklyn is in New York, and Berlin in Germany. Only places of one size surely rule each other out.
            () if is_home && self.earlier.home != self.later.home => Some(Relation::Conflicts),
            () if is.slot.any(|word| word.id == id_of("goal")) => None,
            () if is.is_named() && was.is_known() == is.is_known() && self.new.verb == Verb::Is => {
                Some(Relation::Supersedes)
            }
            () => Some(Relation::Conflicts),
        }
    }

    /// Both are alternatives, such as two editors, in a slot that might hold several.
    fn in_one_family(&self, has_slot: bool) -> Option<Relation> {
        let Self { earlier, old, new, .. } = self;
        let is_choosing = matches!(new.verb, Verb::Is | Verb::Uses | Verb::Becomes) || new.has(Mark::Sole);
        let is_rival = old.has(Mark::Sole) && new.has(Mark::Sole) || has_slot && is_choosing && !old.is_personal();
        match () {
            () if self.names_what_ends() && !has_slot => None,
            () if new.has(Mark::Change) => Some(Relation::Supersedes),
            // "I like Rust now" takes nothing from liking Go.
            () if !is_choosing => None,
            () if new.has(Mark::Now) => Some(if has_slot { Relation::Supersedes } else { Relation::Fits }),
            () if is_rival && earlier.kind == Kind::Option => Some(Relation::Supersedes),
            () => is_rival.then_some(Relation::Conflicts),
        }
    }

    /// A statement that says what it replaces is not taken to replace something else.
    fn names_what_ends(&self) -> bool {
        self.later.clauses.iter().any(|clause| !endings::outdated(clause).is_empty())
    }
}
