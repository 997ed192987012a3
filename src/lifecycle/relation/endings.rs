//! The later statement names what is over: "instead of MySQL", "不喝咖啡了", or the plain opposite.

use super::{
    Pair, Relation,
    clause::Clause,
    lexicon::{Class, Mark, Sort, Verb},
    words::{Fit, Part, Word, Words},
};
use crate::record::Kind;

/// What a clause puts an end to. "I prefer tea over coffee" ends nothing, unless it is news.
pub fn outdated(clause: &Clause) -> Words<'_> {
    let named = |part| clause.part(&[part]).that(|word| !word.is_amount());
    match () {
        () if !clause.holds() => clause.object(),
        () if clause.is_change() => named(Part::Former).or(named(Part::Lesser)),
        () => named(Part::Former),
    }
}

impl Pair<'_> {
    pub(super) fn ended(&self) -> Option<Relation> {
        let Self { old, new, .. } = self;
        let outdated = outdated(new);
        let outdated = outdated.that(|word| word.class != Class::Slot).or(outdated);
        let last = outdated.0.last()?;
        let is_same_way = old.negated == (new.negated && !new.holds());
        let is_kept = self.later.clauses.iter().any(|clause| {
            clause.holds()
                && clause.negated == old.negated
                && !clause.has(Mark::Comment)
                && clause.verb != Verb::None
                && outdated.is_within(&clause.value())
        });
        if !is_same_way || is_kept || old.has(Mark::Done) || self.differ_in_owner() || self.differ_in_medium(&outdated)
        {
            return None;
        }
        if !outdated.is_within(&old.task()) {
            // "No more iced coffee" may or may not be the end of "I like coffee".
            let object = old.object();
            let is_wider = old.is_personal()
                && object.0.last().is_some_and(|own| own.id == last.id)
                && object.is_within(&outdated);
            return is_wider.then_some(Relation::Conflicts);
        }
        let found = old.task().0.into_iter().rfind(|word| word.id == last.id)?;
        let mentioned = self.later.words();
        let rest = old.matter().without(&mentioned);
        let is_object = found.part == Part::Value && (found.is_head || old.verb == Verb::Uses);
        let strength = match old.verb {
            _ if rest.is_empty() && self.agree_in_verb() => Relation::Supersedes,
            Verb::Likes | Verb::Does | Verb::Uses | Verb::Becomes if is_object && self.agree_in_verb() => {
                Relation::Supersedes
            }
            Verb::Is if is_object && !new.is_personal() && (old.is_single_valued() || found.family().is_some()) => {
                self.left_a_place()?
            }
            _ if new.verb == Verb::Likes => {
                (self.earlier.kind == Kind::Preference && found.is_head).then_some(Relation::Fits)?
            }
            // A cancelled event, or a thing sold, takes its details with it.
            _ if new.verb == Verb::None && found.is_head && self.is_pending() => Relation::Fits,
            _ if found.is_head && !old.is_personal() && rest.weight() <= outdated.weight() => Relation::Fits,
            _ if found.is_head && !old.is_personal() && rest.weight() <= 2 * outdated.weight() => Relation::Conflicts,
            _ => return None,
        };
        Some(strength.min(self.same_circumstances(&outdated)?))
    }

    /// "I like jazz" and then "I hate jazz", or "I eat no meat" and then "I eat meat again".
    pub(super) fn reversed(&self) -> Option<Relation> {
        let Self { old, new, .. } = self;
        if !new.holds() || old.has(Mark::Plan) != new.has(Mark::Plan) || self.differ_in_owner() {
            return None;
        }
        let (was, is) = (old.object(), new.object());
        let passed_over = old.part(&[Part::Lesser, Part::Former]);
        let is_opposite = old.negated != new.negated;
        if new.has(Mark::Hedge) && new.verb == Verb::Likes {
            let is_other_choice = !old.negated
                && old.marks.has_any(&[Mark::Sole, Mark::Recurring])
                && was.shares_family(&is)
                && !was.meets(&is);
            let was_refused = !is.is_empty()
                && (is.is_within(&passed_over) || is_opposite && (is.is_within(&was) || was.is_within(&is)));
            return self
                .same_circumstances(&is)
                .filter(|_| is_other_choice || was_refused)
                .map(|_| Relation::Conflicts);
        }
        let is_swap =
            !is_opposite && !is.is_empty() && is.is_within(&passed_over) && was.meets(&new.part(&[Part::Lesser]));
        let is_denial = is_opposite
            && !is.is_empty()
            && is.is_within(&old.task())
            && was.is_within(&new.task())
            && !self.differ_in_medium(&is);
        if !(is_swap
            || is_denial
                && self.agree_in_verb()
                && new.amounts().that(|word| word.sort() != Some(Sort::Day)).is_within(&old.all()))
        {
            return None;
        }
        // One can like what one does not eat.
        let is_clear = old.verb == new.verb || new.is_change();
        let strength = match self.same_circumstances(&is)? {
            Relation::Supersedes if is_clear => Relation::Supersedes,
            Relation::Fits if is_clear && new.is_change() => Relation::Fits,
            Relation::Conflicts if !new.is_change() => return None,
            _ => Relation::Conflicts,
        };
        Some(strength)
    }

    /// How far the rest of both clauses, less `thing`, says that they are about the same case.
    fn same_circumstances(&self, thing: &Words) -> Option<Relation> {
        let Self { earlier, later, old, new } = self;
        let is_implied = |word: &Word| word.class == Class::Slot && thing.any(|own| own.family() == Some(word.id));
        let around = |clause: &'_ Clause, other: &Words| -> Vec<Word> {
            let times = clause.amounts().that(|word| word.sort() == Some(Sort::Time));
            let words = clause
                .slot()
                .0
                .into_iter()
                .chain(times.0)
                .filter(|word| !thing.has(word) && !other.has(word) && !is_implied(word));
            words.copied().collect()
        };
        let (dropped, added) = (around(old, &later.words()), around(new, &earlier.words()));
        let (dropped, added) = (Words(dropped.iter().collect()), Words(added.iter().collect()));
        match Fit::of(&dropped, &added) {
            Fit::Same => Some(Relation::Supersedes),
            // To give a thing up is to give it up at every hour.
            Fit::Vaguer if old.is_personal() && !dropped.any(|word| word.part == Part::Heading) => {
                Some(Relation::Supersedes)
            }
            Fit::Vaguer => Some(Relation::Fits),
            Fit::Narrower if added.all(|word| word.part == Part::Heading || word.class == Class::Slot) => {
                Some(Relation::Fits)
            }
            Fit::Narrower => Some(Relation::Conflicts),
            Fit::Different => None,
        }
    }

    /// To stop playing tennis is not to stop watching it, and to stop liking a tool is not to stop using it.
    fn agree_in_verb(&self) -> bool {
        let (was, is) = (self.old.part(&[Part::Verb]), self.new.part(&[Part::Verb]));
        match (self.old.verb, self.new.verb) {
            (Verb::Uses | Verb::Is | Verb::Becomes, Verb::Likes) => self.earlier.kind == Kind::Preference,
            (Verb::Likes | Verb::Does, Verb::Likes | Verb::Does) => was.is_empty() || is.is_empty() || was.meets(&is),
            _ => true,
        }
    }

    /// To stop using a firm's product is not to leave the firm.
    fn left_a_place(&self) -> Option<Relation> {
        let is_tool = self.old.value().any(|word| word.family().is_some());
        (is_tool || self.new.verb != Verb::Uses || self.old.slot().meets(&self.new.all()))
            .then_some(Relation::Supersedes)
    }

    /// Horror films are not horror novels, but a person's films are their acting.
    fn differ_in_medium(&self, thing: &Words) -> bool {
        let [was, is] = [self.old, self.new].map(|clause| clause.all().that(|word| word.marks.has(Mark::Medium)));
        !was.is_empty() && !is.is_empty() && !was.meets(&is) && !thing.any(|word| word.is_name)
    }
}
