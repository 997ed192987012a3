//! Reconciling one topic: repeats merge, a clear change retires what it replaces, and anything unclear keeps both.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Claim, Relation, occurrences::Occurrences};
use crate::{
    record::{Deed, Id, Memory, Status, Trigger},
    text::{Language, terms::fold},
};

/// A claim, with the index of the group of repeats that it is in.
type Said<'a> = (usize, &'a Claim);

/// What became of a group since it was last said.
#[derive(Default, Clone)]
struct Fate<'a> {
    ended_by: Option<Said<'a>>,
    disputed_by: Vec<Said<'a>>,
    /// It was a guess, until it surely ended a sure memory.
    is_borne_out: bool,
}

/// The memories of a topic, oldest first. A topic is a set of claims that relate to none outside it.
pub fn derive(topic: &[Claim]) -> Vec<Memory> {
    let (groups, timeline) = group_repeats(topic);
    let fates = replay(&groups, &timeline);
    let mut memories: Vec<Memory> = groups.iter().map(memory).collect();
    for (own, fate) in fates.iter().enumerate() {
        let memory = &mut memories[own];
        if fate.is_borne_out && memory.status == Status::Pending && !groups[own].has_set_status() {
            memory.status = Status::Active;
        }
        let Some((other, claim)) = fate.ended_by else { continue };
        if memory.is_current() && claim.statement.trigger == Trigger::Retraction {
            memory.status = Status::Dismissed;
        } else if groups[other].is_memory() && (memory.is_current() || memory.status == Status::Superseded) {
            memory.status = Status::Superseded;
            memory.replaced_by = Some(groups[other].id());
            memories[other].replaces.push(groups[own].id());
        }
    }
    let disputes =
        fates.iter().enumerate().flat_map(|(own, fate)| fate.disputed_by.iter().map(move |said| (own, *said)));
    let both_ways =
        disputes.flat_map(|(own, (other, claim))| [(own, other, claim), (other, own, groups[own].latest())]);
    for (own, other, claim) in both_ways {
        let is_open = memories[own].is_current() && memories[other].is_current() && groups[other].is_memory();
        if is_open && !is_overruled(claim, &groups[own]) && !memories[own].against.contains(&claim.evidence()) {
            memories[own].against.push(claim.evidence());
        }
    }
    let unsaid = topic.iter().filter(|claim| claim.is_unsaid()).map(|claim| memory(&Occurrences::new(vec![claim])));
    let said =
        memories.into_iter().zip(&groups).filter_map(|(memory, occurrences)| occurrences.is_memory().then_some(memory));
    said.chain(unsaid).collect()
}

/// "Shorter" is proposed as "When you answer: shorter".
fn memory(occurrences: &Occurrences) -> Memory {
    let mut memory = occurrences.memory();
    let is_reworded = |claim: &Claim| {
        claim.actions.iter().any(|action| matches!(&action.deed, Deed::Edit(edit) if edit.text.is_some()))
    };
    if occurrences.claims.iter().all(|claim| claim.statement.trigger == Trigger::Instruction && !is_reworded(claim)) {
        memory.text.insert_str(0, Language::of(&memory.text).pick(["When you answer: ", "回答时：", "回答時："]));
    }
    memory
}

/// The groups, and every claim in the order it was said.
fn group_repeats(topic: &[Claim]) -> (Vec<Occurrences<'_>>, Vec<Said<'_>>) {
    let mut claims: Vec<&Claim> = topic.iter().filter(|claim| !claim.is_unsaid()).collect();
    claims.sort_by_key(|claim| claim.order());
    let (mut groups, mut timeline) = (Vec::<Vec<&Claim>>::new(), Vec::new());
    let (mut by_wording, mut wordings) = (FxHashMap::<u64, usize>::default(), FxHashMap::<Id, u64>::default());
    for claim in claims {
        // Of the group's first wording only, so that a chain of near repeats cannot drift to another fact.
        let repeats = claim.verdicts.earlier.iter().filter(|verdict| verdict.relation == Some(Relation::Repeats));
        let repeated = repeats
            .filter_map(|verdict| wordings.get(&verdict.other))
            .find_map(|wording| Some(by_wording[wording]).filter(|&group| groups[group][0].wording == *wording));
        let group = *by_wording.entry(claim.wording).or_insert_with(|| {
            repeated.unwrap_or_else(|| {
                groups.push(Vec::new());
                groups.len() - 1
            })
        });
        wordings.insert(claim.statement.id, claim.wording);
        groups[group].push(claim);
        timeline.push((group, claim));
    }
    (groups.into_iter().map(Occurrences::new).collect(), timeline)
}

/// Plays the claims in order, each against the groups that stood when it was said.
fn replay<'a>(groups: &[Occurrences<'a>], timeline: &[Said<'a>]) -> Vec<Fate<'a>> {
    let mut fates = vec![Fate::default(); groups.len()];
    let mut last_said: Vec<&Claim> = groups.iter().map(|occurrences| occurrences.claims[0]).collect();
    let mut standing = BTreeSet::new();
    let group_of = FxHashMap::from_iter(timeline.iter().map(|&(group, claim)| (claim.statement.id, group)));
    for &(own, claim) in timeline.iter().filter(|(own, claim)| groups[*own].counts(claim)) {
        standing.remove(&own);
        let changes = claim.verdicts.earlier.iter().filter(|verdict| verdict.joins() && verdict.ties());
        let changed = changes.filter_map(|verdict| Some((*group_of.get(&verdict.other)?, verdict.relation?)));
        let mut challenged = Vec::from_iter(changed.filter(|(other, _)| standing.contains(other)));
        challenged.retain(|_| !groups[own].is_set_aside());
        // "Forget that …" means one memory, and verdicts come nearest first.
        if claim.statement.trigger == Trigger::Retraction {
            challenged.truncate(1);
        }
        challenged.sort_by_key(|&(other, relation)| (other, std::cmp::Reverse(relation)));
        challenged.dedup_by_key(|(other, _)| *other);
        let is_vague = is_vague(claim, &challenged, &last_said);
        for (other, relation) in challenged {
            let is_weighty = groups[own].is_sure() || !claim.is_hearsay();
            let is_sure = relation == Relation::Supersedes && is_weighty && !is_vague;
            if is_sure && can_retire(claim, last_said[other], &groups[other]) {
                fates[own].is_borne_out |= groups[other].is_sure() || fates[other].is_borne_out;
                fates[other].ended_by = Some((own, claim));
                standing.remove(&other);
            } else {
                fates[other].disputed_by.push((own, claim));
            }
        }
        if claim.order() <= groups[own].latest().order() {
            (fates[own].ended_by, last_said[own]) = (None, claim);
            fates[own].disputed_by.clear();
        }
        if fates[own].ended_by.is_none() && claim.statement.trigger != Trigger::Retraction {
            standing.insert(own);
        }
    }
    fates
}

/// Whether a change names no subject, and would retire the memories of several: the user is asked which is meant.
fn is_vague(claim: &Claim, challenged: &[(usize, Relation)], last_said: &[&Claim]) -> bool {
    let retired = challenged.iter().filter(|(_, relation)| *relation == Relation::Supersedes);
    let subjects = retired.filter_map(|&(group, _)| last_said[group].statement.subject.as_deref().map(fold));
    let (subjects, said) = (BTreeSet::from_iter(subjects), fold(&claim.compared()));
    subjects.len() > 1 && !subjects.iter().any(|subject| said.contains(subject))
}

/// When unsure, never retire.
fn can_retire(claim: &Claim, said: &Claim, occurrences: &Occurrences) -> bool {
    let asked_to_forget = claim.statement.trigger == Trigger::Retraction;
    let has_the_say = !claim.statement.by_assistant || occurrences.is_the_assistants();
    claim.follows(said)
        && has_the_say
        && (asked_to_forget || !occurrences.is_pinned())
        && !is_overruled(claim, occurrences)
}

/// Whether the user has stood by `occurrences` since the claim was made.
fn is_overruled(claim: &Claim, occurrences: &Occurrences) -> bool {
    occurrences.vouched_at().is_some_and(|at| claim.statement.at <= Some(at))
}
