//! What waits for the user's word, the most useful first.

use rustc_hash::FxHashSet;

use super::cards;
use crate::{
    Result,
    db::{
        ReadTx,
        flags::{self, CURRENT},
    },
    lifecycle,
    memories::lookup,
    record::{Id, Kind, Memory, Scope, Status, Tier, Time, shared},
    search::Attributes,
    store::Store,
};

const DEFAULT_ITEMS: u32 = 20;

shared! {
    #[derive(Default)]
    #[serde(default, deny_unknown_fields, expecting = "an object of options")]
    pub struct ReviewOptions {
        /// All scopes, unless given.
        pub scope: Option<Scope>,
        /// For each of the three lists.
        pub limit: Option<u32>,
    }

    pub struct ToReview {
        pub pending: Vec<Memory>,
        /// The older of each pair comes first.
        pub conflicts: Vec<(Memory, Memory)>,
        pub to_verify: Vec<Memory>,
        pub counts: ReviewCounts,
        /// The last health check.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub checked_at: Option<Time>,
    }

    pub struct ReviewCounts {
        pub pending: u32,
        pub conflicts: u32,
        pub to_verify: u32,
    }
}

pub async fn review(tx: &mut ReadTx<impl Store>, options: &ReviewOptions, now: Time) -> Result<ToReview> {
    let limit = options.limit.unwrap_or(DEFAULT_ITEMS) as usize;
    let is_live =
        |entry: &Attributes| flags::has_any(entry, CURRENT) && !flags::has_all(entry, flags::tier(Tier::Temporary));
    let mut ids = lookup::select(&tx.memories, options.scope.as_ref(), is_live);
    cards::load(tx, &ids, now).await?;
    ids.sort_by_cached_key(|id| tx.memories.get(*id).map(|entry| least_useful_last(&entry)));
    let [mut disputed, mut pending, mut doubted] = [const { Vec::<Id>::new() }; 3];
    for (id, card) in ids.iter().filter_map(|id| Some((*id, tx.cards.card(*id)?))) {
        let is_pending = |entry| flags::has_all(&entry, flags::status(Status::Pending));
        if card.is_disputed {
            disputed.push(id);
        } else if tx.memories.get(id).is_some_and(is_pending) {
            pending.push(id);
        } else if card.is_doubted {
            doubted.push(id);
        }
    }
    let conflicts = conflicting_pairs(tx, &disputed, now).await?;
    let counts = ReviewCounts {
        pending: pending.len() as u32,
        conflicts: conflicts.len() as u32,
        to_verify: doubted.len() as u32,
    };
    Ok(ToReview {
        pending: lookup::load(tx, &pending[..limit.min(pending.len())], now).await?,
        conflicts: conflicts.into_iter().take(limit).collect(),
        to_verify: lookup::load(tx, &doubted[..limit.min(doubted.len())], now).await?,
        counts,
        checked_at: tx.meta.checked_at,
    })
}

async fn conflicting_pairs(tx: &mut ReadTx<impl Store>, disputed: &[Id], now: Time) -> Result<Vec<(Memory, Memory)>> {
    let mut memories = lookup::load(tx, disputed, now).await?;
    // A memory that the user stood by disputes nothing, though another may still dispute it.
    let others: Vec<Id> = memories.iter().flat_map(|memory| &memory.against).map(|said| said.statement).collect();
    let mut known: FxHashSet<Id> = memories.iter().flat_map(Memory::statements).collect();
    for id in others {
        if !known.contains(&id)
            && let Some(other) = lookup::find(tx, id).await?
        {
            known.extend(other.statements());
            memories.push(lookup::aged(&tx.meta, other, now));
        }
    }
    let in_order = |[one, other]: [&Memory; 2]| {
        if one.at <= other.at { (one.clone(), other.clone()) } else { (other.clone(), one.clone()) }
    };
    Ok(lifecycle::conflicts(&Vec::from_iter(&memories)).map(in_order).collect())
}

/// What was repeated comes first, then what lasts and shapes answers. Within each, the order stays newest first.
fn least_useful_last(entry: &Attributes) -> [bool; 3] {
    let shapes_answers = [Kind::Constraint, Kind::Preference, Kind::Decision].map(flags::kind).iter().sum();
    [
        !flags::has_all(entry, flags::STRONG),
        flags::has_all(entry, flags::PERISHABLE),
        !flags::has_any(entry, shapes_answers),
    ]
}
