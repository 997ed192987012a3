//! Rewording, moving or forgetting a memory must not bring back the one that it replaced.

use std::collections::BTreeSet;

use super::{actions, lookup, topics};
use crate::{
    Result,
    db::{ReadTx, WriteTx, tables::ACTIONS},
    lifecycle::derive,
    record::{Action, Clock, Deed, Edit, Id, Memory, Time},
    store::Store,
};

/// Makes a change to these statements. What was retired in their topics stays retired, apart from `except`.
pub async fn preserve<S: Store, T>(
    tx: &mut WriteTx<S>,
    ids: &[Id],
    except: Option<Id>,
    now: Time,
    change: impl AsyncFnOnce(&mut WriteTx<S>) -> Result<T>,
) -> Result<T> {
    let mut retired = around(tx, ids).await?;
    retired.retain(|old| Some(old.id) != except);
    let outcome = change(tx).await?;
    keep(tx, &retired, now).await?;
    Ok(outcome)
}

/// The retired memories of these statements' topics.
async fn around(tx: &mut ReadTx<impl Store>, ids: &[Id]) -> Result<Vec<Memory>> {
    let (mut retired, mut reached) = (Vec::new(), BTreeSet::new());
    for &id in ids {
        if !reached.contains(&id) {
            let topic = topics::load(tx, id).await?;
            reached.extend(topic.iter().map(|claim| claim.statement.id));
            retired.extend(derive(&topic).into_iter().filter(|memory| !memory.is_current()));
        }
    }
    Ok(retired)
}

/// Retires again those of these memories that have become current.
pub async fn keep(tx: &mut WriteTx<impl Store>, retired: &[Memory], now: Time) -> Result<()> {
    let (mut current, mut reached) = (BTreeSet::new(), BTreeSet::new());
    for old in retired {
        if !reached.contains(&old.id) {
            let topic = topics::load(tx, old.id).await?;
            reached.extend(topic.iter().map(|claim| claim.statement.id));
            current.extend(derive(&topic).iter().filter(|memory| memory.is_current()).flat_map(Memory::statements));
        }
    }
    for old in retired.iter().filter(|old| current.contains(&old.id)) {
        actions::retire(tx, old.id, old.status, now).await?;
    }
    Ok(())
}

/// As [`keep`], but dated as early as will do: what the user has done since, on any device, comes after it.
pub async fn keep_since(tx: &mut WriteTx<impl Store>, old: &Memory, at: Time) -> Result<()> {
    let Some(revived) = lookup::find(tx, old.id).await?.filter(Memory::is_current) else { return Ok(()) };
    let actions = tx.records.get_all(&ACTIONS, &Vec::from_iter(revived.statements())).await?.concat();
    let last = actions.iter().filter(|one| one.deed.sets_status()).map(|one| one.clock).max().unwrap_or_default();
    let clock = Clock { count: last.count.saturating_add(1), ..last };
    let deed = Deed::Upkeep(Edit { status: Some(old.status), ..Edit::default() });
    actions::add(tx, old.id, vec![Action { target: old.id, clock, at, deed }]).await
}
