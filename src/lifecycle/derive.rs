//! Reconciling one topic: repeats merge, a clear change retires what it replaces, and anything unclear keeps both.

use super::{Claim, Relation, sayings::Sayings};
use crate::record::{Memory, Status, Trigger};

/// The memories of a topic, oldest first. A topic is a set of claims that relate to none outside it.
pub fn derive(topic: &[Claim]) -> Vec<Memory> {
    let groups = group_repeats(topic);
    let mut memories: Vec<Memory> = groups.iter().map(Sayings::memory).collect();
    let mut disputes = Vec::new();
    for (own, sayings) in groups.iter().enumerate() {
        for (other, claim, relation) in challenges(sayings, &groups) {
            let memory = &mut memories[own];
            if relation == Relation::Conflicts || !retires(claim, &groups[other], sayings) {
                disputes.push((own, other, claim));
                disputes.push((other, own, sayings.latest()));
            } else if memory.is_current() && claim.statement.trigger == Trigger::Retraction {
                memory.status = Status::Dismissed;
            } else if memory.is_current() || (memory.status == Status::Superseded && memory.replaced_by.is_none()) {
                memory.status = Status::Superseded;
                memory.replaced_by = Some(groups[other].id());
                memories[other].replaces.push(sayings.id());
            }
        }
    }
    for (own, other, claim) in disputes {
        let settled = groups[own].vouched_at().is_some_and(|at| claim.statement.at <= Some(at));
        if memories[own].is_current() && memories[other].is_current() && groups[other].is_memory() && !settled {
            let evidence = claim.evidence();
            if !memories[own].against.contains(&evidence) {
                memories[own].against.push(evidence);
            }
        }
    }
    memories.into_iter().zip(&groups).filter_map(|(memory, sayings)| sayings.is_memory().then_some(memory)).collect()
}

fn group_repeats(topic: &[Claim]) -> Vec<Sayings<'_>> {
    let mut claims: Vec<&Claim> = topic.iter().collect();
    claims.sort_by_key(|claim| claim.order());
    let mut groups: Vec<Vec<&Claim>> = Vec::new();
    for claim in claims {
        let is_retraction = |claim: &Claim| claim.statement.trigger == Trigger::Retraction;
        // Against the group's first wording only, so that a chain of near repeats cannot drift to another fact.
        let repeats = |group: &&mut Vec<&Claim>| {
            is_retraction(group[0]) == is_retraction(claim) && group[0].relation(claim) == Some(Relation::Repeats)
        };
        match groups.iter_mut().find(repeats) {
            Some(group) => group.push(claim),
            None => groups.push(vec![claim]),
        }
    }
    groups.into_iter().map(Sayings::new).collect()
}

/// What was said against `sayings` since it was last said, oldest first, with the group that said it.
fn challenges<'a>(sayings: &Sayings, groups: &[Sayings<'a>]) -> Vec<(usize, &'a Claim, Relation)> {
    let others = groups.iter().enumerate().filter(|(_, other)| other.id() != sayings.id());
    let claims = others.flat_map(|(group, other)| other.claims.iter().map(move |claim| (group, *claim)));
    let mut challenges: Vec<_> = claims
        .filter(|(_, claim)| claim.order() > sayings.latest().order())
        .filter_map(|(group, claim)| {
            let has = |relation| sayings.claims.iter().any(|own| own.relation(claim) == Some(relation));
            let relation = [Relation::Supersedes, Relation::Conflicts].into_iter().find(|relation| has(*relation))?;
            Some((group, claim, relation))
        })
        .collect();
    challenges.sort_by_key(|(_, claim, _)| claim.order());
    challenges
}

/// When unsure, never retire.
fn retires(claim: &Claim, challenger: &Sayings, sayings: &Sayings) -> bool {
    let asked_to_forget = claim.statement.trigger == Trigger::Retraction;
    let overruled = sayings.vouched_at().is_some_and(|at| claim.statement.at <= Some(at));
    claim.follows(sayings.latest())
        && (challenger.is_sure() || !sayings.is_sure())
        && (asked_to_forget || !sayings.is_pinned())
        && !overruled
}
