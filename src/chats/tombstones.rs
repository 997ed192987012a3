//! Keeping tombstones, and erasing what they cover.

use super::{alignment::Arrival, transcripts};
use crate::{
    Result,
    db::{
        Cursor, ReadTx, Table, WriteTx,
        tables::{MENTIONING, SENT, STATEMENTS, SUMMARISED, TOLD, TOMBSTONES, TRACED},
    },
    memories::statements::{self, Change},
    record::{Id, Tombstone},
    store::Store,
};

/// An empty one, if the chat has none.
pub async fn load(tx: &mut ReadTx<impl Store>, key: Id) -> Result<Tombstone> {
    Ok(tx.records.get(&TOMBSTONES, key).await?.unwrap_or(Tombstone::of(key)))
}

/// Adds to the stored tombstone, erases nothing, and returns the whole.
pub async fn add(tx: &mut WriteTx<impl Store>, new: Tombstone) -> Result<Tombstone> {
    let key = new.conversation;
    let old = load(tx, key).await?;
    let mut tombstone = old.clone();
    tombstone.absorb(new);
    tx.put(&TOMBSTONES, key, &tombstone);
    let lists = |one: &Tombstone| [one.trace.is_some(), one.mentions.on().next().is_some()];
    for (list, (was, is)) in [TRACED, MENTIONING].iter().zip(lists(&old).into_iter().zip(lists(&tombstone))) {
        match (was, is) {
            (_, true) => tx.put(list, key, &key),
            (true, false) => tx.delete(list, key),
            (false, false) => {}
        }
    }
    Ok(tombstone)
}

/// The tombstones of one of those lists, as it was last committed.
pub async fn listed_in(tx: &mut ReadTx<impl Store>, list: &Table<Id>) -> Result<Vec<Tombstone>> {
    let (mut tombstones, mut cursor) = (Vec::new(), Cursor::default());
    while let Some(keys) = tx.records.next_page(list, &mut cursor).await? {
        tombstones.extend(tx.records.get_all(&TOMBSTONES, &keys).await?);
    }
    Ok(tombstones)
}

/// For what the user forgets now, which comes after any lifting of a bar, whatever the clocks say.
pub async fn apply_new(tx: &mut WriteTx<impl Store>, mut new: Tombstone) -> Result<()> {
    let lifted = load(tx, new.conversation).await?.lifted;
    new.until = new.until.map(|until| lifted.map_or(until, |lifted| until.max(lifted.next_second())));
    apply(tx, new).await
}

/// Keeps a tombstone, and erases all that it covers.
pub async fn apply(tx: &mut WriteTx<impl Store>, new: Tombstone) -> Result<()> {
    let key = new.conversation;
    let tombstone = add(tx, new).await?;
    let Some(before) = transcripts::load(tx, key).await? else { return Ok(()) };
    let mut after = before.clone();
    after.messages.retain(|message| !Arrival::stored(message.clone()).is_barred_by(&tombstone));
    after.erase(&tombstone);
    if after.messages.is_empty() {
        tx.delete(&SENT, key);
        tx.delete(&TOLD, key);
        tx.delete(&SUMMARISED, key);
    }
    let statements = tx.records.get_all(&STATEMENTS, &before.record.statements).await?;
    let erased: Vec<Id> = statements
        .iter()
        .filter(|statement| tombstone.covers(&statement.source))
        .map(|statement| statement.id)
        .collect();
    statements::remove(tx, &erased).await?;
    after.record.statements.retain(|id| !erased.contains(id));
    let title = before.record.conversation.title.as_ref().filter(|_| tombstone.title);
    let mut headed = statements;
    headed.retain_mut(|statement| {
        !erased.contains(&statement.id) && title.is_some_and(|title| statement.drop_heading(title))
    });
    let ids = Vec::from_iter(headed.iter().map(|statement| statement.id));
    statements::change(tx, &ids, Change::Wording, async |tx| {
        headed.iter().for_each(|statement| tx.put(&STATEMENTS, statement.id, statement));
        Ok(())
    })
    .await?;
    if after != before {
        tx.erase_on_disk();
    }
    transcripts::save(tx, &before, after).await
}
