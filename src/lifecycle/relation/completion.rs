//! What can be told of a clause only once it is whole, and what it leaves to the clauses before it.

use std::mem::take;

use super::{
    clause::Clause,
    lexicon::{Class, Mark, Sort, Verb},
    words::{Part, Word},
};

pub fn complete(clause: &mut Clause, before: &mut [Clause], heading: &[Word]) {
    if !heading.is_empty() && clause.is_bare() && clause.stated().all(Word::is_specific) {
        clause.verb = Verb::Is;
        clause.words.iter_mut().for_each(|word| word.part = Part::Value);
    }
    put_slot_first(clause);
    find_labels(clause);
    if clause.has(Mark::Still) {
        clause.marks = clause.marks.without(&[Mark::Now]);
    }
    // With no other word to name it by, "the team" or 小说 is the subject.
    if heading.is_empty()
        && clause.part(&[Part::Topic]).that(|word| !word.is_amount()).is_empty()
        && !clause.is_personal()
    {
        let light = clause.words.iter_mut().filter(|word| word.part == Part::Topic && word.class == Class::Light);
        light
            .filter(|word| !word.marks.has_any(&[Mark::Recurring, Mark::Alone, Mark::Ongoing]))
            .for_each(|word| word.class = Class::Plain);
    }
    if let Some(previous) = before.last_mut() {
        contrast(previous, clause);
    }
    inherit(before, clause);
    if !clause.words.iter().any(|word| word.part == Part::Heading) {
        clause.words.splice(..0, heading.iter().copied());
    }
}

/// "Postgres is our database" is "our database is Postgres".
fn put_slot_first(clause: &mut Clause) {
    let (topic, value) = (clause.part(&[Part::Topic]), clause.part(&[Part::Value]));
    let names_slot = value.0.last().is_some_and(|last| last.class == Class::Slot) && !value.any(Word::is_specific);
    let is_reversed = names_slot && !topic.is_empty() && !topic.any(|word| word.class == Class::Slot);
    if clause.verb == Verb::Is && is_reversed && !clause.has(Mark::Vague) {
        for word in &mut clause.words {
            word.is_name |= word.part == Part::Topic;
            word.part = match word.part {
                Part::Topic => Part::Value,
                Part::Value => Part::Topic,
                part => part,
            };
        }
    }
}

/// "Monday's class is at nine" is about that class alone, but a day before a change only says when it came.
fn find_labels(clause: &mut Clause) {
    let is_change = clause.is_change();
    let value = clause.words.iter().position(|word| word.part == Part::Value);
    let Some(value) = value.filter(|_| !clause.is_personal() && clause.verb != Verb::None) else { return };
    for word in clause.words[..value].iter_mut().filter(|word| word.part != Part::Former) {
        word.is_label |= word.sort().is_some_and(|sort| !is_change || matches!(sort, Sort::Number | Sort::Stage(_)));
    }
}

/// A denial beside an assertion: "pnpm, not npm", "不是302，是305", "不接微信支付，改接支付宝".
fn contrast(previous: &mut Clause, clause: &mut Clause) {
    let is_choice = |clause: &Clause| clause.verb != Verb::None && !clause.is_personal();
    if clause.negated && !previous.negated && clause.verb == Verb::None && is_choice(previous) {
        let former =
            |word: Word| Word { part: if word.part == Part::Topic { Part::Former } else { word.part }, ..word };
        previous.words.extend(take(&mut clause.words).into_iter().map(former));
    } else if previous.negated && previous.holds() && !clause.negated && !clause.stated().is_empty() {
        let has_own_subject = !clause.part(&[Part::Topic]).is_empty();
        if !has_own_subject && (clause.verb == Verb::Becomes || is_choice(previous) && clause.verb == previous.verb) {
            previous.negated = false;
            previous.marks.add(Mark::Ended);
        }
    }
    clause
        .marks
        .add_if(Mark::Now, !previous.holds() && clause.holds() && is_choice(clause) && clause.verb == previous.verb);
}

/// "…but now I love her" takes its object from before, and "不用Vue了，改用React" its slot.
fn inherit(before: &[Clause], clause: &mut Clause) {
    let Some(previous) = before.last() else { return };
    let own = clause.matter();
    let has_predicate = clause.verb != Verb::None || clause.marks.has_any(&[Mark::Ongoing, Mark::Ended]);
    let inherited: Vec<Word> = if own.is_empty() && clause.amounts().is_empty() {
        let taste = before.iter().rfind(|earlier| earlier.verb == Verb::Likes).filter(|_| clause.verb == Verb::Likes);
        taste.unwrap_or(previous).matter().0.into_iter().copied().collect()
    } else if !own.any(|word| word.part == Part::Topic)
        && clause.verb != Verb::Likes
        && (has_predicate || own.is_empty())
    {
        let has_context = own.any(|word| word.part == Part::Context);
        let slot = previous.slot().that(|word| word.part != Part::Context || !has_context);
        slot.0.into_iter().map(|&word| Word { part: Part::Heading, ..word }).collect()
    } else {
        // "The fair opens today, and its size is…" is about that fair, and 老婆辞职了，现在在学校工作 about her.
        let has_owner = clause.has(Mark::Mine)
            || own.any(|word| word.class == Class::Person || word.part == Part::Topic && word.is_name);
        let is_actor = |word: &Word| {
            !has_owner
                && word.class == Class::Person
                && matches!(word.part, Part::Heading | Part::Topic)
                && clause.slot().any(|slot| slot.marks.has(Mark::Sole))
        };
        let owner = previous.matter().that(|word| clause.has(Mark::Comment) || is_actor(word)).without(&own);
        let owner = Vec::from_iter(owner.0.into_iter().map(|&word| Word { part: Part::Heading, ..word }));
        return drop(clause.words.splice(..0, owner));
    };
    clause.marks = clause.marks.without(&[Mark::Comment]);
    clause.words.splice(..0, inherited);
}

/// What is so now that a taste or a habit is over: who used to dislike opera likes it, and who quit coffee drinks none.
pub fn aftermath(clauses: &[Clause]) -> Vec<Clause> {
    let is_habit = |clause: &&Clause| {
        !clause.holds()
            && !clause.has(Mark::Plan)
            && clause.part(&[Part::Topic]).all(|word| word.class == Class::Person || word.is_character())
            && (clause.is_personal() || clause.has(Mark::Lasting))
    };
    let is_left_open = |ended: &&Clause| {
        let object = ended.object();
        !object.is_empty()
            && !clauses.iter().any(|other| other.holds() && other.is_personal() && other.object().meets(&object))
    };
    let reverse = |ended: &Clause| {
        let mut marks = ended.marks.without(&[Mark::Ended, Mark::Change, Mark::Now, Mark::Past]);
        marks.add(Mark::Implied);
        Clause { negated: !ended.negated, marks, ..ended.clone() }
    };
    clauses.iter().filter(is_habit).filter(is_left_open).map(reverse).collect()
}
