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

/// Takes in memories one at a time, since there may be very many.
#[derive(Default)]
pub struct Reviewer {
    live: Vec<Memory>,
    /// The terms of each of those, if it is active.
    wordings: Vec<BTreeSet<String>>,
    holders: FxHashMap<String, Vec<usize>>,
    duplicates: Vec<[usize; 2]>,
}

impl Reviewer {
    /// `memory` is aged, and active or pending.
    pub fn add(&mut self, memory: Memory) {
        if memory.tier == Tier::Temporary {
            return;
        }
        let wording = if memory.status == Status::Active { terms(&memory.text) } else { Vec::new() };
        let (wording, own) = (BTreeSet::from_iter(wording), self.live.len());
        self.duplicates.extend(self.twin_of(&memory, &wording).map(|other| [other, own]));
        wording.iter().for_each(|term| self.holders.entry(term.clone()).or_default().push(own));
        self.wordings.push(wording);
        self.live.push(memory);
    }

    pub fn review(&self) -> Review {
        let live = Vec::from_iter(&self.live);
        let is_doubted =
            |one: &&&Memory| one.status == Status::Active && one.to_verify.is_some() && one.against.is_empty();
        let candidates = live.iter().filter(|memory| is_core_candidate(memory));
        let mut found: Vec<(ReviewReason, Vec<&Memory>)> = (conflicts(&live)
            .map(|pair| (ReviewReason::Conflict, pair.to_vec())))
        .chain(candidates.map(|memory| (ReviewReason::CoreCandidate, vec![*memory])))
        .chain(live.iter().filter(is_doubted).map(|memory| (ReviewReason::ToVerify, vec![*memory])))
        .chain(self.duplicates.iter().map(|pair| (ReviewReason::Duplicate, pair.map(|one| live[one]).to_vec())))
        .collect();
        found.sort_by_key(|(reason, memories)| (*reason, std::cmp::Reverse((memories[0].used_at, memories[0].at))));
        let waiting = found.len().saturating_sub(ITEMS_A_REVIEW) as u32;
        let item = |(reason, memories): (_, Vec<&Memory>)| ReviewItem {
            reason,
            memories: memories.into_iter().cloned().collect(),
        };
        Review { items: found.into_iter().take(ITEMS_A_REVIEW).map(item).collect(), waiting }
    }

    fn twin_of(&self, one: &Memory, wording: &BTreeSet<String>) -> Option<usize> {
        let rarest = wording.iter().filter_map(|term| self.holders.get(term)).min_by_key(|holders| holders.len())?;
        rarest.iter().rev().take(COMPARED).copied().find(|&other| {
            let (two, theirs) = (&self.live[other], &self.wordings[other]);
            let shared = wording.intersection(theirs).count();
            (&one.scope, &one.subject) == (&two.scope, &two.subject)
                && one.against.is_empty()
                // Confirming either one says that both are meant.
                && one.confirmed_at.max(two.confirmed_at) <= one.at.max(two.at)
                && shared as f32 >= ALIKE * (wording.len() + theirs.len() - shared) as f32
        })
    }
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
