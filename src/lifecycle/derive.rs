//! Reconciling one topic: repeats merge, a clear change retires what it replaces, and anything unclear keeps both.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Claim, Relation, sayings::Sayings};
use crate::{
    record::{Deed, Memory, Status, Trigger},
    text::Language,
};

/// A change that fits more memories than this is too vague to ask about.
const MOST_ASKED_ABOUT: usize = 3;

/// A claim, with the index of the group of repeats that it is in.
type Said<'a> = (usize, &'a Claim);

/// What became of a group since it was last said.
#[derive(Default, Clone)]
struct Fate<'a> {
    ended_by: Option<Said<'a>>,
    disputed_by: Vec<Said<'a>>,
    /// It was a guess, until it clearly ended a sure memory.
    is_borne_out: bool,
}

/// The memories of a topic, oldest first. A topic is a set of claims that relate to none outside it.
pub fn derive(topic: &[Claim]) -> Vec<Memory> {
    let (groups, timeline) = group_repeats(topic);
    let fates = replay(&groups, &timeline);
    let mut memories: Vec<Memory> = groups.iter().map(memory).collect();
    for (own, fate) in fates.iter().enumerate() {
        let memory = &mut memories[own];
        if fate.is_borne_out && memory.status == Status::Pending {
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
    memories.into_iter().zip(&groups).filter_map(|(memory, sayings)| sayings.is_memory().then_some(memory)).collect()
}

/// "Shorter" is proposed as "Keep answers short".
fn memory(sayings: &Sayings) -> Memory {
    let mut memory = sayings.memory();
    let is_reworded = |claim: &Claim| {
        claim.actions.iter().any(|action| matches!(&action.deed, Deed::Edit(edit) if edit.text.is_some()))
    };
    if sayings.claims.iter().all(|claim| claim.statement.trigger == Trigger::Instruction && !is_reworded(claim)) {
        memory.text = match (sayings.latest().frame.as_preference(), Language::of(&memory.text)) {
            (Some(preference), _) => preference.to_owned(),
            (None, Language::English) => format!("When you answer: {}", memory.text),
            (None, Language::Chinese) => format!("回答时：{}", memory.text),
        };
    }
    memory
}

/// The groups, and every claim in the order it was said.
fn group_repeats(topic: &[Claim]) -> (Vec<Sayings<'_>>, Vec<Said<'_>>) {
    let mut claims: Vec<&Claim> = topic.iter().collect();
    claims.sort_by_key(|claim| claim.order());
    let (mut groups, mut timeline) = (Vec::<Vec<&Claim>>::new(), Vec::new());
    let mut alike: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for claim in claims {
        let alike = alike.entry(claim.frame.likeness()).or_default();
        // Against the group's first wording only, so that a chain of near repeats cannot drift to another fact.
        let repeated = alike.iter().copied().find(|&group| groups[group][0].relation(claim) == Some(Relation::Repeats));
        let group = repeated.unwrap_or_else(|| {
            alike.push(groups.len());
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[group].push(claim);
        timeline.push((group, claim));
    }
    (groups.into_iter().map(Sayings::new).collect(), timeline)
}

/// Plays the claims in order, each against the groups that stood when it was said.
fn replay<'a>(groups: &[Sayings<'a>], timeline: &[Said<'a>]) -> Vec<Fate<'a>> {
    let mut fates = vec![Fate::default(); groups.len()];
    let mut last_said: Vec<&Claim> = groups.iter().map(|sayings| sayings.claims[0]).collect();
    let mut standing = BTreeSet::new();
    for &(own, claim) in timeline.iter().filter(|(own, claim)| groups[*own].counts(claim)) {
        standing.remove(&own);
        let challenged = standing.iter().filter_map(|&other: &usize| {
            let relation =
                [groups[other].claims[0], last_said[other]].map(|said| said.relation(claim)).into_iter().max()??;
            (relation != Relation::Repeats).then_some((other, relation))
        });
        for (other, relation) in single_out(claim, challenged.collect(), &last_said) {
            let is_weighty =
                groups[own].is_sure() || (!claim.is_hearsay() && (!groups[other].is_sure() || claim.frame.is_news()));
            if relation == Relation::Supersedes && is_weighty && can_retire(claim, last_said[other], &groups[other]) {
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

/// Decides which of the groups that merely fit a claim it means: none if it clearly replaces another, the last one
/// said if it is a correction, and otherwise the only one. Among several, the user is asked.
fn single_out(claim: &Claim, mut challenged: Vec<(usize, Relation)>, last_said: &[&Claim]) -> Vec<(usize, Relation)> {
    let fitting: Vec<usize> =
        challenged.extract_if(.., |(_, relation)| *relation == Relation::Fits).map(|(group, _)| group).collect();
    if challenged.iter().any(|(_, relation)| *relation == Relation::Supersedes) {
        return challenged;
    }
    let in_chat = fitting.iter().filter(|&&group| last_said[group].order().1 == claim.order().1);
    let corrected = in_chat.max_by_key(|&&group| last_said[group].order()).filter(|_| claim.frame.is_correction());
    match (corrected, &fitting[..]) {
        (Some(&meant), _) | (None, &[meant]) => challenged.push((meant, Relation::Supersedes)),
        (None, several) if several.len() > MOST_ASKED_ABOUT => {}
        (None, several) => challenged.extend(several.iter().map(|&group| (group, Relation::Conflicts))),
    }
    challenged
}

/// When unsure, never retire.
fn can_retire(claim: &Claim, said: &Claim, sayings: &Sayings) -> bool {
    let asked_to_forget = claim.statement.trigger == Trigger::Retraction;
    claim.follows(said) && (asked_to_forget || !sayings.is_pinned()) && !is_overruled(claim, sayings)
}

/// Whether the user has stood by `sayings` since the claim was made.
fn is_overruled(claim: &Claim, sayings: &Sayings) -> bool {
    sayings.vouched_at().is_some_and(|at| claim.statement.at <= Some(at))
}
