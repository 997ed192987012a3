//! The weekly review: the few memories that are worth a moment of the user's time.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{
    record::{Id, Kind, Memory, Status, Tier, shared},
    text::terms::terms,
};

/// More than this in a week goes unread. The rest wait their turn.
const ITEMS_A_REVIEW: usize = 15;
/// The share of their terms that two memories have in common when they look like one.
const ALIKE: f32 = 0.75;
/// How many memories that share a rare term are compared with each one.
const COMPARED: usize = 20;
const CHATS_FOR_CORE: usize = 3;

shared! {
    /// In order of urgency.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum ReviewReason {
        Conflict,
        /// Said in several chats, so perhaps worth offering to all.
        CoreCandidate,
        ToVerify,
        Duplicate,
    }

    pub struct ReviewItem {
        pub reason: ReviewReason,
        /// Two for a conflict or a duplicate, else one.
        pub memories: Vec<Memory>,
    }

    pub struct Review {
        pub items: Vec<ReviewItem>,
        /// Items left for a later review.
        pub waiting: u32,
    }
}

/// `memories` are aged, and active or pending.
pub fn review(memories: &[Memory]) -> Review {
    let live: Vec<&Memory> = memories.iter().filter(|memory| memory.tier != Tier::Temporary).collect();
    let active: Vec<&Memory> = live.iter().copied().filter(|memory| memory.status == Status::Active).collect();
    let doubted = active.iter().filter(|memory| memory.to_verify.is_some() && memory.against.is_empty());
    let candidates = live.iter().filter(|memory| is_core_candidate(memory));
    let mut found: Vec<(ReviewReason, Vec<&Memory>)> = (conflicts(&live)
        .map(|pair| (ReviewReason::Conflict, pair.to_vec())))
    .chain(candidates.map(|memory| (ReviewReason::CoreCandidate, vec![*memory])))
    .chain(doubted.map(|memory| (ReviewReason::ToVerify, vec![*memory])))
    .chain(duplicates(&active).into_iter().map(|pair| (ReviewReason::Duplicate, pair)))
    .collect();
    found.sort_by_key(|(reason, memories)| (*reason, std::cmp::Reverse((memories[0].used_at, memories[0].at))));
    let waiting = found.len().saturating_sub(ITEMS_A_REVIEW) as u32;
    let item = |(reason, memories): (_, Vec<&Memory>)| ReviewItem {
        reason,
        memories: memories.into_iter().cloned().collect(),
    };
    Review { items: found.into_iter().take(ITEMS_A_REVIEW).map(item).collect(), waiting }
}

/// Once the user has confirmed it and left it out of core, that is their answer.
fn is_core_candidate(memory: &Memory) -> bool {
    let chats: BTreeSet<_> = memory.evidence.iter().map(|evidence| &evidence.conversation).collect();
    matches!(memory.kind, Kind::Preference | Kind::Constraint)
        && memory.tier == Tier::Reference
        && memory.confirmed_at.is_none()
        && chats.len() >= CHATS_FOR_CORE
}

/// Each pair that disagrees, in the order of `memories`.
pub fn conflicts<'a>(memories: &[&'a Memory]) -> impl Iterator<Item = [&'a Memory; 2]> {
    let owners: FxHashMap<Id, usize> = memories
        .iter()
        .enumerate()
        .flat_map(|(owner, memory)| memory.statements().map(move |id| (id, owner)))
        .collect();
    let mut pairs = BTreeSet::new();
    for (own, memory) in memories.iter().enumerate() {
        let others = memory.against.iter().filter_map(|evidence| owners.get(&evidence.statement));
        pairs.extend(others.map(|&other| [own.min(other), own.max(other)]));
    }
    pairs.into_iter().map(|pair| pair.map(|index| memories[index]))
}

fn duplicates<'a>(memories: &[&'a Memory]) -> Vec<Vec<&'a Memory>> {
    let wordings: Vec<BTreeSet<String>> =
        memories.iter().map(|memory| terms(&memory.text).into_iter().collect()).collect();
    let mut holders: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut pairs = Vec::new();
    for (own, wording) in wordings.iter().enumerate() {
        let rarest = wording.iter().filter_map(|term| holders.get(term.as_str())).min_by_key(|holders| holders.len());
        let alike = |&&other: &&usize| {
            let (one, two) = (memories[own], memories[other]);
            let shared = wording.intersection(&wordings[other]).count();
            (&one.scope, &one.subject) == (&two.scope, &two.subject)
                && one.against.is_empty()
                // Confirming either one says that both are meant.
                && one.confirmed_at.max(two.confirmed_at) <= one.at.max(two.at)
                && shared as f32 >= ALIKE * (wording.len() + wordings[other].len() - shared) as f32
        };
        let twin = rarest.and_then(|holders| holders.iter().rev().take(COMPARED).find(alike));
        pairs.extend(twin.map(|&other| vec![memories[other], memories[own]]));
        wording.iter().for_each(|term| holders.entry(term).or_default().push(own));
    }
    pairs
}
