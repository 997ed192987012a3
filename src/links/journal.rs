//! Which chats have changed since a revision. It costs one small row a commit, and only while a link will read it.

use std::collections::BTreeSet;

use crate::{
    Result,
    db::{
        Cursor, ReadTx, Table, WriteTx,
        tables::{ACTIONS, CHATS, PAGES, STATEMENTS, TOMBSTONES},
    },
    record::Id,
    search::Index,
    store::{Store, from_json},
};

/// The chats that a commit changed, by the revision that it started from.
pub const JOURNAL: Table<BTreeSet<Id>> = Table::new("journal");

/// A link that falls this many commits behind goes through the whole store instead, so the journal stays short.
const FURTHEST_BEHIND: u64 = 100_000;

fn row_id(revision: u64) -> String {
    format!("{revision:016}")
}

pub async fn note_changes(tx: &mut WriteTx<impl Store>, revision: u64) -> Result<()> {
    let readers = tx.meta.journal_readers.len();
    tx.meta_mut().journal_readers.retain(|_, read| revision.saturating_sub(*read) < FURTHEST_BEHIND);
    if tx.meta.journal_readers.len() < readers {
        trim_journal(tx).await?;
    }
    if !tx.meta.journal_readers.is_empty() {
        let chats: BTreeSet<Id> = tx.records.written_keys().filter_map(|key| chat_of(&tx.memories, key)).collect();
        if !chats.is_empty() {
            tx.put(&JOURNAL, row_id(revision), &chats);
        }
    }
    Ok(())
}

/// A statement that is gone has no chat to name, but then its chat's own row has changed.
fn chat_of(memories: &Index, key: &str) -> Option<Id> {
    if let Some(statement) = STATEMENTS.id_in(key).or(ACTIONS.id_in(key)) {
        return Some(memories.get(statement.parse().ok()?)?.chat);
    }
    CHATS.id_in(key).or(PAGES.id_in(key)).or(TOMBSTONES.id_in(key))?.split('/').next()?.parse().ok()
}

pub async fn changed_since(tx: &mut ReadTx<impl Store>, revision: u64) -> Result<BTreeSet<Id>> {
    let rows = tx.records.range(&JOURNAL.key(row_id(revision)), &JOURNAL.key('~'), u32::MAX).await?;
    let mut chats = BTreeSet::new();
    for (key, value) in &rows {
        chats.extend(from_json::<Vec<Id>>(key, value)?);
    }
    Ok(chats)
}

/// Every chat that is stored or was forgotten.
pub async fn every_chat(tx: &mut ReadTx<impl Store>) -> Result<BTreeSet<Id>> {
    let mut chats = BTreeSet::new();
    for prefix in [CHATS.key(""), TOMBSTONES.key("")] {
        let mut cursor = Cursor::default();
        while let Some(rows) = tx.records.next_rows(&prefix, &mut cursor).await? {
            chats.extend(rows.iter().filter_map(|(key, _)| chat_of(&tx.memories, key)));
        }
    }
    Ok(chats)
}

/// Deletes the rows that every link has read.
pub async fn trim_journal(tx: &mut WriteTx<impl Store>) -> Result<()> {
    let end = tx.meta.journal_readers.values().min().map_or("~".to_owned(), |&read| row_id(read));
    for (key, _) in tx.records.range(&JOURNAL.key(""), &JOURNAL.key(end), u32::MAX).await? {
        tx.delete_key(key);
    }
    Ok(())
}
