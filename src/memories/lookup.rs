//! Reading memories: by id, from the index, and through what replaced them.

use std::cmp::Reverse;

use super::topics;
use crate::{
    Error, Result,
    db::{
        ReadTx,
        flags::{self, CURRENT},
        tables::{MEMORIES, Meta, VERDICTS},
    },
    lifecycle::{self, derive},
    record::{Id, Memory, Scope, Status, Tier, Time},
    search::{Attributes, Index},
    store::Store,
};

pub const ACTIVE_CORE: u32 = flags::status(Status::Active) | flags::tier(Tier::Core);

/// The memory that a statement belongs to, as it stands in this transaction.
pub async fn require(tx: &mut ReadTx<impl Store>, id: Id) -> Result<Memory> {
    find(tx, id).await?.ok_or_else(|| Error::NotFound(format!("there is no memory with the id {id}")))
}

pub async fn find(tx: &mut ReadTx<impl Store>, id: Id) -> Result<Option<Memory>> {
    if let Some(memory) = tx.records.get(&MEMORIES, id).await?.filter(|_| tx.unsettled.is_empty()) {
        return Ok(Some(memory));
    }
    // An import can bring an earlier statement, which then heads the memory. Its old id goes on working.
    let memories = derive(&topics::load(tx, id).await?);
    Ok(memories.into_iter().find(|memory| memory.statements().any(|statement| statement == id)))
}

pub fn core_of(memories: &Index, scope: &Scope) -> Vec<Attributes> {
    let scope = scope.key();
    memories.entries().filter(|entry| entry.scope == scope && flags::has_all(entry, ACTIVE_CORE)).collect()
}

/// The aged memories, active or pending.
pub async fn current_in(tx: &mut ReadTx<impl Store>, scope: &Scope, now: Time) -> Result<Vec<Memory>> {
    let ids = select(&tx.memories, Some(scope), |entry| flags::has_any(entry, CURRENT));
    load(tx, &ids, now).await
}

/// Ids from the memory index, newest first.
pub fn select(memories: &Index, scope: Option<&Scope>, wanted: impl Fn(&Attributes) -> bool) -> Vec<Id> {
    let scope = scope.map(Scope::key);
    let entries = memories.entries().filter(|entry| scope.is_none_or(|scope| entry.scope == scope) && wanted(entry));
    let mut order: Vec<_> = entries.map(|entry| (Reverse(entry.at), entry.id)).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, id)| id).collect()
}

pub async fn load(tx: &mut ReadTx<impl Store>, ids: &[Id], now: Time) -> Result<Vec<Memory>> {
    let memories = tx.records.get_all(&MEMORIES, ids).await?;
    Ok(memories.into_iter().map(|memory| aged(&tx.meta, memory, now)).collect())
}

pub fn aged(meta: &Meta, mut memory: Memory, now: Time) -> Memory {
    lifecycle::age(&mut memory, now, &meta.settings.ageing);
    memory
}

/// A statement's memory, or the last of those that replaced it.
pub async fn latest(tx: &mut ReadTx<impl Store>, id: Id) -> Result<Option<Memory>> {
    let (mut memory, mut passed) = (find(tx, id).await?, std::collections::BTreeSet::from([id]));
    while let Some(next) =
        memory.as_ref().filter(|old| old.status == Status::Superseded).and_then(|old| old.replaced_by)
        && passed.insert(next)
    {
        memory = find(tx, next).await?;
    }
    Ok(memory)
}

/// The current memories that were said after this one and may have changed it, as they stand.
/// Once the user has stood by it, what was said until then holds beside it.
pub async fn tied_after(tx: &mut ReadTx<impl Store>, memory: &Memory) -> Result<Vec<Memory>> {
    let rows = tx.records.get_all(&VERDICTS, &Vec::from_iter(memory.statements())).await?;
    let tied = rows.iter().flat_map(|verdicts| &verdicts.later).filter(|verdict| verdict.ties());
    let tied = Vec::from_iter(tied.map(|verdict| verdict.other));
    tx.records.want(&MEMORIES, &tied);
    tx.records.want(&VERDICTS, &tied);
    let mut later: Vec<Memory> = Vec::new();
    for id in tied {
        let is_news = |other: &Memory| {
            other.is_current() && other.id != memory.id && other.at >= memory.at.max(memory.confirmed_at)
        };
        let other = latest(tx, id).await?.filter(is_news);
        later.extend(other.filter(|other| later.iter().all(|known| known.id != other.id)));
    }
    Ok(later)
}
