//! Which chats have changed since a revision. It costs one small row a commit, and only while a link will read it.

use std::collections::BTreeSet;

use crate::{
    Result,
    engine::{
        Engine,
        tables::{ACTIONS, CHATS, PAGES, STATEMENTS, TOMBSTONES},
    },
    record::Id,
    store::{Cursor, Store, Table, from_json},
};

/// The chats that a commit changed, by the revision that it started from.
pub const JOURNAL: Table<BTreeSet<Id>> = Table::new("journal");

/// A link that falls this many commits behind goes through the whole store instead, so the journal stays short.
const FURTHEST_BEHIND: u64 = 100_000;

fn row_id(revision: u64) -> String {
    format!("{revision:016}")
}

impl<S: Store> Engine<S> {
    pub(in crate::engine) async fn note_changes(&mut self, revision: u64) -> Result<()> {
        let readers = self.meta.journal_readers.len();
        self.meta.journal_readers.retain(|_, read| revision.saturating_sub(*read) < FURTHEST_BEHIND);
        if self.meta.journal_readers.len() < readers {
            self.trim_journal().await?;
        }
        if !self.meta.journal_readers.is_empty() {
            let chats: BTreeSet<Id> = self.records.batch.writes.keys().filter_map(|key| self.chat_of(key)).collect();
            if !chats.is_empty() {
                self.records.put(&JOURNAL, row_id(revision), &chats);
            }
        }
        Ok(())
    }

    /// A statement that is gone has no chat to name, but then its chat's own row has changed.
    fn chat_of(&self, key: &str) -> Option<Id> {
        if let Some(statement) = STATEMENTS.id_in(key).or(ACTIONS.id_in(key)) {
            return Some(self.memories.get(statement.parse().ok()?)?.chat);
        }
        CHATS.id_in(key).or(PAGES.id_in(key)).or(TOMBSTONES.id_in(key))?.split('/').next()?.parse().ok()
    }

    pub(super) async fn changed_since(&mut self, revision: u64) -> Result<BTreeSet<Id>> {
        let rows = self.records.store.range(&JOURNAL.key(row_id(revision)), &JOURNAL.key('~'), u32::MAX).await?;
        let mut chats = BTreeSet::new();
        for (key, value) in &rows {
            chats.extend(from_json::<Vec<Id>>(key, value)?);
        }
        Ok(chats)
    }

    /// Every chat that is stored or was forgotten.
    pub(super) async fn every_chat(&mut self) -> Result<BTreeSet<Id>> {
        let mut chats = BTreeSet::new();
        for prefix in [CHATS.key(""), TOMBSTONES.key("")] {
            let mut cursor = Cursor::default();
            while let Some(rows) = self.records.next_rows(&prefix, &mut cursor).await? {
                chats.extend(rows.iter().filter_map(|(key, _)| self.chat_of(key)));
            }
        }
        Ok(chats)
    }

    /// Deletes the rows that every link has read.
    pub(super) async fn trim_journal(&mut self) -> Result<()> {
        let end = self.meta.journal_readers.values().min().map_or("~".to_owned(), |&read| row_id(read));
        for (key, _) in self.records.store.range(&JOURNAL.key(""), &JOURNAL.key(end), u32::MAX).await? {
            self.records.batch.delete(key);
        }
        Ok(())
    }
}
