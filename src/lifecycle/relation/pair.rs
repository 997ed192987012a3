//! A clause of an earlier statement against one of a later, and the doubts that hold for every kind of change.

use super::{
    Frame, Relation,
    clause::Clause,
    lexicon::{Class, Mark, Marks, Verb, id_of, is_everyday},
    progress,
    words::{Fit, Part, Word, Words},
};

/// The longest item of a list, by [`Words::weight`].
const LONGEST_ITEM: usize = 4;

/// Two statements are long from this weight on, taken together.
const LONG_PAIR: usize = 20;

pub struct Pair<'a> {
    pub earlier: &'a Frame,
    pub later: &'a Frame,
    pub old: &'a Clause,
    pub new: &'a Clause,
}

impl Pair<'_> {
    pub fn relation(&self) -> Option<Relation> {
        let Self { earlier, old, new, .. } = self;
        if new.has(Mark::Musing) || new.has(Mark::Comment) && !new.is_change() && !progress::reports(new) {
            return None;
        }
        if !earlier.claims(old) || self.differ_in_sort() || self.meet_by_chance() {
            return None;
        }
        let by_name = [self.ended(), self.reversed(), self.finished()];
        let [ended, reversed, finished] =
            by_name.map(|relation| relation.filter(|_| !self.share_only_everyday_words()));
        let changes = [ended, reversed, self.new_amount(), self.new_choice(), self.corrected()];
        let is_only_planned = new.has(Mark::Plan)
            && new.holds()
            && new.verb == Verb::Becomes
            && !new.has(Mark::Lasting)
            && !new.amounts().any(Word::is_day);
        let changed = match changes.into_iter().max().flatten() {
            Some(_) if self.is_exception() && (old.has(Mark::Recurring) || old.is_personal()) => None,
            Some(_) if self.is_exception() || is_only_planned => Some(Relation::Conflicts),
            changed => changed,
        };
        let relation = changed.max(finished).max(self.advanced())?;
        let is_unsure = new.has(Mark::Hedge) || self.would_lose_more();
        Some(if is_unsure { Relation::Conflicts } else { relation })
    }

    /// "Forget that I like jazz" means that liking, and "forget what I said about the van" all about the van.
    pub fn withdrawn(&self) -> Option<Relation> {
        let Self { old, new, .. } = self;
        let (said, meant) = (old.task(), new.task());
        let rest = said.without(&meant);
        let is_about = new.verb == Verb::None && !new.has(Mark::Mine);
        let is_alike = old.negated == new.negated
            && (new.verb != Verb::Likes || old.verb == Verb::Likes)
            && !rest.any(|word| word.singles_out() && word.part != Part::Value)
            && !self.differ_in_owner();
        let is_named = !meant.is_empty() && meant.is_within(&said) && new.amounts().is_within(&old.all());
        let relation = if is_about || rest.is_empty() { Relation::Supersedes } else { Relation::Fits };
        (is_named && (is_about || is_alike)).then_some(relation)
    }

    /// "No wait, it's cashews" replaces something like it in the same chat, even where both could hold.
    fn corrected(&self) -> Option<Relation> {
        let Self { earlier, later, old, new } = self;
        if !later.is_correction() || earlier.chat != later.chat || new.has(Mark::Also) {
            return None;
        }
        let (was, is) = (old.stated(), new.stated());
        let (dropped, added) = (was.without(&is), is.without(&was));
        let is_alike = if added.all(Word::is_amount) {
            dropped.any(|word| added.any(|other| word.competes_with(other)))
        } else {
            let is_parallel = old.verb == new.verb && (is.weight() >= 2 * added.weight() || old.is_personal());
            let is_same_topic = earlier.topic.is_some() && earlier.topic == later.topic;
            dropped.shares_family(&added) || (is_same_topic || is_parallel) && !dropped.all(Word::is_amount)
        };
        is_alike.then_some(Relation::Fits)
    }

    /// "Tomorrow the standup is at eleven" leaves the other days as they were.
    fn is_exception(&self) -> bool {
        let Self { later, old, new, .. } = self;
        let is_standing = old.has(Mark::Recurring) || old.is_personal();
        let is_single = progress::is_open(old, self.earlier.kind)
            || old.all().any(|word| word.is_day() && !word.marks.has(Mark::Weekday));
        let names_a_day = is_standing
            && !new.has(Mark::Past)
            && new
                .part(&[Part::Topic])
                .any(|word| word.is_day() && !word.marks.has_any(&[Mark::Weekday, Mark::Recurring]));
        (later.marks.has(Mark::Passing) || names_a_day)
            && !later.marks.has(Mark::Lasting)
            && (is_standing || !is_single)
    }

    /// Two long statements that have one ordinary word in common are about different things.
    fn meet_by_chance(&self) -> bool {
        let [was, is] = [self.earlier, self.later]
            .map(|frame| frame.words().that(|word| !word.is_amount() && word.class != Class::Light));
        let shared = self.old.task().that(|word| is.has(word));
        let is_ordinary = !shared.is_empty()
            && shared.weight() <= 2
            && shared.all(|word| word.class == Class::Plain && !word.is_name);
        let is_chosen = self.old.is_personal() && self.old.object().meets(&shared);
        is_ordinary && !is_chosen && was.weight() + is.weight() > LONG_PAIR
    }

    /// "It went well" does not finish "I have to go", but "I no longer work" does end "I work".
    fn share_only_everyday_words(&self) -> bool {
        let (was, is) = (self.old.task(), self.later.words());
        let says_more = !self.earlier.words().that(|word| word.class != Class::Light).is_within(&is)
            || !self.later.words().that(|word| word.class != Class::Light).is_within(&self.earlier.words());
        let shared = was.that(|word| is.has(word));
        says_more && !shared.is_empty() && shared.all(|word| is_everyday(word.id) && !word.is_name)
    }

    /// Horror films are not horror novels, the app is not the site, and the weekly call is not the monthly one.
    /// But a person's films are their acting.
    fn differ_in_sort(&self) -> bool {
        let is_of_a_person = self.new.verb == Verb::Likes && self.new.object().any(|word| word.is_name);
        let is_new_period =
            self.new.is_change() && self.new.all().any(|word| word.marks.has(Mark::Period) && word.part != Part::Topic);
        let differ = |mark| {
            let [was, is] = [self.old, self.new].map(|clause| clause.all().that(|word| word.marks.has(mark)));
            !was.is_empty() && !is.is_empty() && !was.meets(&is)
        };
        differ(Mark::Medium) && !is_of_a_person || differ(Mark::Period) && !is_new_period
    }

    /// Whether the earlier statement also says something that the later leaves alone.
    fn would_lose_more(&self) -> bool {
        let Self { earlier, later, old, .. } = self;
        let mentioned = later.words();
        let is_untouched =
            |words: Words| !words.is_empty() && !words.meets(&mentioned) && !words.shares_family(&mentioned);
        let listed = old.matter().that(|word| matches!(word.part, Part::Topic | Part::Value));
        let is_list = listed.any(|word| word.item > 0)
            && listed.any(|word| is_untouched(listed.that(|other| other.item == word.item)));
        let is_job =
            |clause: &Clause| clause.slot().any(|word| word.id == id_of("employer") || word.id == id_of("occupation"));
        let others = earlier.clauses.iter().filter(|other| is_fact(other) && !(is_job(other) && is_job(old)));
        is_list || others.map(|other| other.matter().without(&old.all())).any(is_untouched)
    }

    /// Whether one is about the user, and the other about somebody or something else.
    pub fn differ_in_owner(&self) -> bool {
        let is_another = |clause: &Clause, other: &Clause| {
            let owner = clause.part(&[Part::Topic]).without(&other.all());
            let is_personal = other.is_personal() || other.slot().any(|word| word.marks.has(Mark::Sole));
            let is_named = clause.verb != Verb::None
                && owner.any(|word| word.class == Class::Plain && (is_personal || word.is_name));
            other.has(Mark::Mine)
                && !clause.has(Mark::Mine)
                && (is_named || clause.has(Mark::Comment) && !other.slot().any(is_person))
        };
        is_another(self.old, self.new) || is_another(self.new, self.old)
    }

    /// Whether the later clause can give the earlier one's slot another value, and does not just add one.
    pub fn can_replace(&self) -> bool {
        let Self { old, new, .. } = self;
        let adds = new.has(Mark::Also) && !new.has(Mark::Change);
        new.holds() && old.negated == new.negated && !adds && !old.has(Mark::Implied) && !self.differ_in_owner()
    }

    /// How sure it is that two slots are one. `is_implied` when the values themselves say what the slot is.
    pub fn slots_agree(&self, old_slot: &Words, new_slot: &Words, is_implied: bool) -> Option<Relation> {
        let (dropped, added) = (old_slot.without(&self.new.all()), new_slot.without(&self.old.all()));
        // "Her lesson" may be my daughter's.
        let by_pronoun = self.new.has(Mark::Comment) && dropped.any(is_person);
        let dropped = dropped.that(|word| !(by_pronoun && is_person(word)));
        let has_common = new_slot.weight() > added.weight();
        let [dropped, added] = [dropped, added].map(|words| words.that(|word| !has_common || !word.is_understood()));
        let is_goal = |word: &Word| word.id == id_of("goal");
        let is_background = added.all(|word| word.part == Part::Heading || word.class == Class::Slot);
        match Fit::of(&dropped, &added) {
            _ if !has_common && !is_implied => None,
            // A target weight is not a weight.
            _ if dropped.any(is_goal) != added.any(is_goal)
                && new_slot.without(&added).any(|word| word.class == Class::Slot) =>
            {
                None
            }
            Fit::Same if by_pronoun => self.new.is_change().then_some(Relation::Fits),
            Fit::Same => Some(Relation::Supersedes),
            _ if !self.new.is_change() => None,
            Fit::Vaguer => Some(Relation::Fits),
            Fit::Narrower if is_background => Some(Relation::Fits),
            Fit::Narrower if has_common => Some(Relation::Conflicts),
            _ => None,
        }
    }
}

fn is_person(word: &Word) -> bool {
    word.class == Class::Person
}

/// Whether a clause is worth keeping by itself, and is not a remark on another.
fn is_fact(clause: &Clause) -> bool {
    let is_unmarked = clause.marks == Marks::default();
    let is_specific = clause.stated().any(|word| word.is_amount() || word.family().is_some())
        || clause.is_single_valued() && clause.verb == Verb::Is;
    let is_item = clause.verb == Verb::None && is_unmarked && clause.matter().weight() <= LONGEST_ITEM;
    let is_own = clause.is_personal() && !clause.has(Mark::Past) && (clause.has(Mark::Mine) || is_unmarked)
        || clause.has(Mark::Plan)
        || clause.verb == Verb::Uses;
    clause.holds()
        && !clause.marks.has_any(&[Mark::Comment, Mark::Reason, Mark::Implied])
        && (is_specific || is_item || is_own)
}
