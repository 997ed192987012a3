//! The later statement names what is over: "instead of MySQL", "不喝咖啡了", or the plain opposite.

use super::{
    Relation,
    clause::Clause,
    lexicon::{Class, Mark, Sort, Verb},
    pair::Pair,
    progress,
    words::{Fit, Part, Word, Words},
};
use crate::record::Kind;

/// The things that a clause puts an end to. "I prefer tea over coffee" ends nothing, unless it is news.
pub fn outdated(clause: &Clause) -> Vec<Words<'_>> {
    let named = |part| clause.part(&[part]).that(|word| !word.is_amount());
    let words = match () {
        () if !clause.holds() => clause.object(),
        () if clause.is_change() => named(Part::Former).or(named(Part::Lesser)),
        () => named(Part::Former),
    };
    let things = words.0.chunk_by(|one, other| one.item == other.item).map(|item| Words(item.to_vec()));
    things.map(|thing| thing.that(|word| word.class != Class::Slot).or(thing)).collect()
}

impl Pair<'_> {
    pub fn ended(&self) -> Option<Relation> {
        let Self { old, new, .. } = self;
        let is_same_way = old.negated == (new.negated && !new.holds());
        if !is_same_way || old.has(Mark::Done) || self.differ_in_owner() {
            return None;
        }
        outdated(new).iter().filter_map(|thing| self.ends(thing)).max()
    }

    fn ends(&self, thing: &Words) -> Option<Relation> {
        let Self { earlier, later, old, new } = self;
        let is_kept = |clause: &Clause| {
            let is_said = clause.holds() && clause.verb != Verb::None && !clause.has(Mark::Comment);
            is_said && clause.negated == old.negated && thing.is_within(&clause.value())
        };
        if later.clauses.iter().any(is_kept) {
            return None;
        }
        let last = thing.0.last()?;
        let found = old.task().0.into_iter().rfind(|word| word.id == last.id)?;
        if !thing.without_any_order(&old.task()).is_empty() || !thing.meets(&old.task()) {
            return self.ends_a_part(thing, found);
        }
        let rest = old.matter().without(&later.words());
        let is_replaced = new.verb == Verb::Becomes
            || later.marks.has(Mark::Change)
            || later.clauses.iter().any(|clause| clause.verb == Verb::Becomes);
        let is_object = old.object().has(found) && (found.is_head || found.is_name || old.verb == Verb::Uses);
        let strength = match old.verb {
            _ if !self.agree_in_verb() => return None,
            _ if rest.is_empty() => Relation::Supersedes,
            Verb::Likes | Verb::Does | Verb::Uses | Verb::Becomes if is_object => Relation::Supersedes,
            Verb::Is if is_object && !new.is_personal() && (old.is_single_valued() || found.family().is_some()) => {
                self.leaves(found).then_some(Relation::Supersedes)?
            }
            _ if new.verb == Verb::Likes => {
                (earlier.kind == Kind::Preference && found.is_head).then_some(Relation::Fits)?
            }
            _ if old.is_personal() => return None,
            _ if is_replaced
                && (found.part != Part::Topic
                    || old.verb == Verb::None
                        && !rest.is_empty()
                        && old.slot().without(thing).meets(&later.words())) =>
            {
                Relation::Fits
            }
            _ if !found.is_head => return None,
            // A cancelled event takes its details with it.
            _ if new.verb == Verb::None && progress::is_pending(old, self.earlier.kind) => Relation::Fits,
            _ if old.verb == Verb::Is
                && (found.part == Part::Value || !old.value().that(Word::is_specific).is_empty())
                && rest.weight() <= thing.weight() =>
            {
                Relation::Fits
            }
            _ if old.verb == Verb::Is => return None,
            _ if rest.weight() <= thing.weight() => Relation::Fits,
            _ if rest.weight() <= 2 * thing.weight() => Relation::Conflicts,
            _ => return None,
        };
        Some(strength.min(self.same_circumstances(thing)?))
    }

    /// A surname stands for the whole name. But "no more iced coffee" may or may not be the end of "I like coffee".
    fn ends_a_part(&self, thing: &Words, found: &Word) -> Option<Relation> {
        let object = self.old.object();
        let is_full_name =
            thing.all(|word| word.is_name) && found.is_name && object.that(|word| word.is_name).is_within(thing);
        match () {
            () if !self.old.is_personal() || !object.has(found) || !self.agree_in_verb() => None,
            () if is_full_name => Some(Relation::Fits),
            () => object.is_within(thing).then_some(Relation::Conflicts),
        }
    }

    /// "I like jazz" and then "I hate jazz", or "I eat no meat" and then "I eat meat again".
    pub fn reversed(&self) -> Option<Relation> {
        let Self { old, new, .. } = self;
        let (was, is) = (old.object(), new.object());
        if !new.holds() || is.is_empty() || old.has(Mark::Plan) != new.has(Mark::Plan) || self.differ_in_owner() {
            return None;
        }
        let was_passed_over = is.is_within(&old.part(&[Part::Lesser, Part::Former]));
        let is_opposite = old.negated != new.negated;
        if new.has(Mark::Hedge) && new.verb == Verb::Likes {
            let was_firm = !old.negated && old.marks.has_any(&[Mark::Sole, Mark::Recurring]);
            let is_other_choice = was_firm && was.shares_family(&is) && !was.meets(&is);
            let was_refused = was_passed_over || is_opposite && (is.is_within(&was) || was.is_within(&is));
            return self
                .same_circumstances(&is)
                .filter(|_| is_other_choice || was_refused)
                .and(Some(Relation::Conflicts));
        }
        let is_swap = !is_opposite && was_passed_over && was.meets(&new.part(&[Part::Lesser]));
        // In a longer statement, a bare opposite is more often a turn of phrase.
        let is_plain =
            new.is_change() || new.is_personal() || self.earlier.clauses.len() + self.later.clauses.len() <= 3;
        let is_denial = is_opposite
            && is_plain
            && old.can_be_denied()
            && new.can_be_denied()
            && is.is_within(&old.task())
            && was.is_within(&new.task())
            && new.amounts().that(|word| !word.is_day()).is_within(&old.all())
            && self.agree_in_verb()
            && !old.stated().without(&new.all()).any(|word| word.is_name && word.part == Part::Context)
            && !(old.has(Mark::Implied)
                && new.verb != Verb::Likes
                && new.marks.has_any(&[Mark::Done, Mark::Past])
                && !new.is_change());
        // One can like what one does not eat.
        let is_clear = old.verb == new.verb || new.is_change();
        match self.same_circumstances(&is).filter(|_| is_swap || is_denial)? {
            Relation::Supersedes if is_clear => Some(Relation::Supersedes),
            Relation::Fits if new.is_change() => Some(Relation::Fits),
            Relation::Conflicts if !new.is_change() => None,
            _ => Some(Relation::Conflicts),
        }
    }

    /// How far the rest of both clauses, less `thing`, says that they are about the same case.
    fn same_circumstances(&self, thing: &Words) -> Option<Relation> {
        let Self { earlier, later, old, new } = self;
        let (was, is) = (circumstances(old, thing), circumstances(new, thing));
        let (dropped, added) = (was.without(&later.words()), is.without(&earlier.words()));
        let has_common = is.weight() > added.weight();
        let is_background = added.all(|word| word.part == Part::Heading || word.class == Class::Slot);
        // "Our team's code" and "the code repository" add to one thing. "The Heron code" and "the Egret code" are two.
        let comes_after = |words: &Words, extra: &Words| {
            words.0.first().is_some_and(|first| !extra.has(first))
                && extra.all(|word| word.part == Part::Topic && !word.singles_out() && !word.is_name)
        };
        match Fit::of(&dropped, &added) {
            Fit::Same => Some(Relation::Supersedes),
            // To give a thing up is to give it up at every hour.
            Fit::Vaguer if old.is_personal() && !dropped.any(|word| word.part == Part::Heading) => {
                Some(Relation::Supersedes)
            }
            Fit::Vaguer => Some(Relation::Fits),
            Fit::Narrower if is_background || has_common && added.all(|word| word.part == Part::Topic) => {
                Some(Relation::Fits)
            }
            Fit::Narrower => Some(Relation::Conflicts),
            Fit::Different if has_common && comes_after(&is, &added) != comes_after(&was, &dropped) => {
                (!dropped.any(Word::singles_out) && !added.any(Word::singles_out)).then_some(Relation::Fits)
            }
            Fit::Different => None,
        }
    }

    /// To stop playing tennis is not to stop watching it, and to stop liking a tool is not to stop using it.
    fn agree_in_verb(&self) -> bool {
        let (was, is) = (self.old.part(&[Part::Verb]), self.new.part(&[Part::Verb]));
        match (self.old.verb, self.new.verb) {
            (Verb::Uses | Verb::Is | Verb::Becomes, Verb::Likes) => self.earlier.kind == Kind::Preference,
            (Verb::Likes, Verb::Likes) if self.old.object().any(|word| word.is_name) => true,
            (Verb::Likes | Verb::Does, Verb::Likes | Verb::Does) => was.is_empty() || is.is_empty() || was.meets(&is),
            _ => true,
        }
    }

    /// To stop using a firm's product is not to leave the firm.
    fn leaves(&self, value: &Word) -> bool {
        let is_personal = self.old.slot().any(|word| word.marks.has(Mark::Sole));
        value.family().is_some() || self.new.verb != Verb::Uses || !is_personal
    }
}

/// Whose, where and when a clause is, apart from `thing` and the slot that it is known to fill.
fn circumstances<'a>(clause: &'a Clause, thing: &Words) -> Words<'a> {
    let is_when = |word: &Word| word.sort() == Some(Sort::Time) || word.marks.has(Mark::Weekday);
    let mut words = clause.slot().without(thing).that(|word| !thing.any(|own| own.family() == Some(word.id)));
    words.0.extend(clause.amounts().that(is_when).0);
    words
}
