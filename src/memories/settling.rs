//! Deriving the memories of every topic that a transaction has touched.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    actions,
    lookup::{self, ACTIVE_CORE},
    topics,
};
use crate::{
    Result,
    db::{ReadTx, WriteTx, flags, tables::MEMORIES},
    lifecycle::{CORE_LIMIT, derive},
    record::{Deed, Edit, Id, Memory, Scope, Statement, Tier, Time},
    search::Attributes,
    store::Store,
};

/// Derives every unsettled topic again, and keeps each scope's core within its limit.
pub async fn settle(tx: &mut WriteTx<impl Store>, now: Time) -> Result<()> {
    for scope in derive_unsettled(tx).await? {
        let mut core = lookup::core_of(&tx.memories, &scope);
        core.sort_by_key(|entry| (entry.at, entry.id));
        for newcomer in core.iter().skip(CORE_LIMIT) {
            let demotion = Edit { tier: Some(Tier::Reference), ..Edit::default() };
            actions::append(tx, &[newcomer.id], Deed::Upkeep(demotion), now).await?;
        }
    }
    derive_unsettled(tx).await.map(drop)
}

/// Returns the scopes whose core grew.
pub async fn derive_unsettled(tx: &mut WriteTx<impl Store>) -> Result<FxHashSet<Scope>> {
    let mut grown = FxHashSet::default();
    let ReadTx { records, unsettled, .. } = &mut **tx;
    records.want(&MEMORIES, unsettled.iter());
    while let Some(seed) = tx.unsettled_mut().pop_first() {
        let topic = topics::load(tx, seed).await?;
        let memories: FxHashMap<Id, Memory> = derive(&topic).into_iter().map(|memory| (memory.id, memory)).collect();
        tx.records.want(&MEMORIES, topic.iter().map(|claim| claim.statement.id));
        for Statement { id, at, .. } in topic.iter().map(|claim| &claim.statement) {
            tx.unsettled_mut().remove(id);
            tx.cards.drop_card(*id);
            let memory = memories.get(id);
            match memory {
                Some(memory) => tx.put(&MEMORIES, id, memory),
                None => tx.delete(&MEMORIES, id),
            }
            let Some(old) = tx.memories.get(*id) else { continue };
            let at = memory.map_or(*at, |memory| memory.at).map(|at| at.millis());
            let new = Attributes { flags: memory.map_or(0, flags::of) | old.flags & flags::UNJUDGED, at, ..old };
            if new != old {
                tx.memories_mut().update(*id, |entry| *entry = new);
                grown.extend(memory.filter(|_| flags::has_all(&new, ACTIVE_CORE)).map(|memory| memory.scope.clone()));
            }
        }
    }
    Ok(grown)
}

/// A memory as it is once the transaction is settled.
pub async fn settled(tx: &mut WriteTx<impl Store>, id: Id, now: Time) -> Result<Memory> {
    settle(tx, now).await?;
    let memory = lookup::require(tx, id).await?;
    Ok(lookup::aged(&tx.meta, memory, now))
}
