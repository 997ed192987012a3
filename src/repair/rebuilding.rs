//! Making again what is derived: the indexes, the memories, and what each chat was sent.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use crate::{
    Error, Result,
    chats::{
        excerpts,
        transcripts::{self, Transcript},
    },
    db::{
        Cursor, EXCERPT_INDEX, MEMORY_INDEX, MESSAGE_INDEX, Table, WriteTx, flags,
        tables::{ACTIONS, MEMORIES, SENT, TOLD, TOMBSTONES, VERDICTS},
    },
    memories::{settling, statements},
    record::{Action, Deed, Id},
    search::{Attributes, Index},
    store::{Store, from_json},
};

/// Returns the keys of what was wrong. An index that is right is kept, since its vectors are slow to make,
/// unless `reread` asks for every message to be read for memories again.
pub async fn derive_again(tx: &mut WriteTx<impl Store>, reread: bool) -> Result<Vec<String>> {
    tx.delete_all(&MEMORIES.key("")).await?;
    drop_unreadable(tx, &TOLD).await?;
    // Only the model can make verdicts, and each is in two rows, so they stay or go together.
    let has_lost_verdicts = drop_unreadable(tx, &VERDICTS).await?;
    if has_lost_verdicts {
        tx.delete_all(&VERDICTS.key("")).await?;
    }
    rebuild(tx).await?;
    complete_sent(tx).await?;
    tx.drop_idle_writes().await?;
    let written = tx.records.written_keys();
    let mut wrong = Vec::from_iter(written.filter(|key| is_derived(key)).cloned());
    for (name, progress) in [(MESSAGE_INDEX, u32::MAX), (MEMORY_INDEX, flags::UNJUDGED)] {
        let stored = Index::open(tx.store(), name).await;
        let rebuilt = if name == MESSAGE_INDEX { tx.messages_mut() } else { tx.memories_mut() };
        match stored {
            Ok(stored) if !reread && !has_lost_verdicts && entries(&stored, progress) == entries(rebuilt, progress) => {
                *rebuilt = stored
            }
            Ok(_) | Err(Error::Damaged { .. }) => wrong.push(format!("index/{name}/")),
            Err(error) => return Err(error),
        }
    }
    // Only the model can make excerpts, so sound ones are kept, and otherwise every message is read again.
    match Index::open(tx.store(), EXCERPT_INDEX).await {
        Ok(stored) if stored.entries().all(|excerpt| excerpts::is_in_place(&tx.messages, &excerpt)) => {
            *tx.excerpts_mut() = stored
        }
        Ok(_) | Err(Error::Damaged { .. }) => {
            for entry in Vec::from_iter(tx.messages.entries()) {
                tx.messages_mut().update(entry.id, |entry| entry.flags = flags::UNREAD);
            }
            wrong.push(format!("index/{EXCERPT_INDEX}/"));
        }
        Err(error) => return Err(error),
    }
    Ok(wrong)
}

/// Returns whether there were any such rows.
async fn drop_unreadable<T: DeserializeOwned>(tx: &mut WriteTx<impl Store>, table: &Table<T>) -> Result<bool> {
    let (mut cursor, mut has_any) = (Cursor::default(), false);
    while let Some(rows) = tx.records.next_rows(&table.key(""), &mut cursor).await? {
        for (key, _) in rows.into_iter().filter(|(key, value)| from_json::<T>(key, value).is_err()) {
            tx.delete_key(key);
            has_any = true;
        }
    }
    Ok(has_any)
}

/// A row may also list statements that are gone, which does no harm.
async fn complete_sent(tx: &mut WriteTx<impl Store>) -> Result<()> {
    let (mut uses, mut cursor) = (BTreeMap::<Id, Vec<Action>>::new(), Cursor::default());
    while let Some(page) = tx.records.next_page(&ACTIONS, &mut cursor).await? {
        for action in page.into_iter().flatten() {
            if let Deed::Use { conversation } = &action.deed {
                uses.entry(Id::of_conversation(conversation)).or_default().push(action);
            }
        }
    }
    drop_unreadable(tx, &SENT).await?;
    tx.records.want(&SENT, uses.keys());
    tx.records.want(&TOMBSTONES, uses.keys());
    for (chat, uses) in uses {
        let forgotten = tx.records.get(&TOMBSTONES, chat).await?.and_then(|tombstone| tombstone.until);
        let mut sent = tx.records.get(&SENT, chat).await?.unwrap_or_default();
        sent.extend(uses.iter().filter(|action| Some(action.at) > forgotten).map(|action| action.target));
        if !sent.is_empty() {
            tx.put(&SENT, chat, &sent);
        }
    }
    Ok(())
}

pub fn is_derived(key: &str) -> bool {
    MEMORIES.id_in(key).or(SENT.id_in(key)).or(TOLD.id_in(key)).or(VERDICTS.id_in(key)).is_some()
}

/// In an order that does not depend on history, and without the flags that record the background work's `progress`.
fn entries(index: &Index, progress: u32) -> Vec<Attributes> {
    let mut entries =
        Vec::from_iter(index.entries().map(|entry| Attributes { flags: entry.flags & !progress, ..entry }));
    entries.sort_unstable_by_key(|entry| entry.id);
    entries
}

/// Indexes everything afresh. Every message is then unread, and the background work does the rest.
async fn rebuild(tx: &mut WriteTx<impl Store>) -> Result<()> {
    *tx.messages_mut() = Index::reset(tx.store(), MESSAGE_INDEX).await?;
    *tx.memories_mut() = Index::reset(tx.store(), MEMORY_INDEX).await?;
    *tx.excerpts_mut() = Index::reset(tx.store(), EXCERPT_INDEX).await?;
    let mut cursor = Cursor::default();
    while let Some(page) = transcripts::next_page(tx, &mut cursor).await? {
        for transcript in page {
            let nothing = Transcript::new(transcript.record.conversation.clone());
            transcripts::index_messages(tx, &nothing, &transcript);
            transcripts::list_if_unindexed(tx, &nothing, &transcript);
            statements::index_again(tx, &transcript.record.statements).await?;
        }
    }
    settling::derive_unsettled(tx).await.map(drop)
}
