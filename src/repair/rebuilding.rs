//! Making again what is derived: the indexes, the memories, and what each chat was sent.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use crate::{
    Error, Result,
    engine::{
        EXCERPT_INDEX, Engine, MEMORY_INDEX, MESSAGE_INDEX, marks,
        tables::{ACTIONS, MEMORIES, SENT, TOLD, TOMBSTONES, VERDICTS},
    },
    record::{Action, Deed, Id},
    search::{Attributes, Index},
    store::{Cursor, Store, Table, from_json},
};

impl<S: Store> Engine<S> {
    /// Returns if `error` came from a derived row, which is now sound, and otherwise gives it back.
    pub(in crate::engine) async fn repair_after(&mut self, error: Error) -> Result<()> {
        if !matches!(&error, Error::Damaged { key, .. } if is_derived(key)) {
            return Err(self.condition.noted(error));
        }
        let repair = async |engine: &mut Self| {
            engine.derive_again(false).await?;
            engine.condition.set_rebuilt(&error);
            Ok(())
        };
        self.overhaul(repair).await.map_err(|error| self.condition.noted(error))
    }

    /// Returns the keys of what was wrong. An index that is right is kept, since its vectors are slow to make,
    /// unless `reread` asks for every message to be read for memories again.
    pub(super) async fn derive_again(&mut self, reread: bool) -> Result<Vec<String>> {
        self.records.delete_all(&MEMORIES.key("")).await?;
        self.drop_unreadable(&TOLD).await?;
        // Only the model can make verdicts, and each is in two rows, so they stay or go together.
        let has_lost_verdicts = self.drop_unreadable(&VERDICTS).await?;
        if has_lost_verdicts {
            self.records.delete_all(&VERDICTS.key("")).await?;
        }
        self.rebuild().await?;
        self.complete_sent().await?;
        self.records.drop_idle_writes().await?;
        let written = self.records.batch.writes.keys();
        let mut wrong = Vec::from_iter(written.filter(|key| is_derived(key)).cloned());
        let indexes =
            [(MESSAGE_INDEX, &mut self.messages, u32::MAX), (MEMORY_INDEX, &mut self.memories, marks::UNJUDGED)];
        for (name, rebuilt, progress) in indexes {
            match Index::open(&self.records.store, name).await {
                Ok(stored)
                    if !reread && !has_lost_verdicts && entries(&stored, progress) == entries(rebuilt, progress) =>
                {
                    *rebuilt = stored
                }
                Ok(_) | Err(Error::Damaged { .. }) => wrong.push(format!("index/{name}/")),
                Err(error) => return Err(error),
            }
        }
        // Only the model can make excerpts, so sound ones are kept, and otherwise every message is read again.
        match Index::open(&self.records.store, EXCERPT_INDEX).await {
            Ok(stored) if stored.entries().all(|excerpt| self.is_in_place(&excerpt)) => self.excerpts = stored,
            Ok(_) | Err(Error::Damaged { .. }) => {
                for entry in Vec::from_iter(self.messages.entries()) {
                    self.messages.update(entry.id, |entry| entry.flags = marks::UNREAD);
                }
                wrong.push(format!("index/{EXCERPT_INDEX}/"));
            }
            Err(error) => return Err(error),
        }
        Ok(wrong)
    }

    /// Returns whether there were any such rows.
    async fn drop_unreadable<T: DeserializeOwned>(&mut self, table: &Table<T>) -> Result<bool> {
        let (mut cursor, mut has_any) = (Cursor::default(), false);
        while let Some(rows) = self.records.next_rows(&table.key(""), &mut cursor).await? {
            for (key, _) in rows.into_iter().filter(|(key, value)| from_json::<T>(key, value).is_err()) {
                self.records.batch.delete(key);
                has_any = true;
            }
        }
        Ok(has_any)
    }

    /// A row may also list statements that are gone, which does no harm.
    async fn complete_sent(&mut self) -> Result<()> {
        let (mut uses, mut cursor) = (BTreeMap::<Id, Vec<Action>>::new(), Cursor::default());
        while let Some(page) = self.records.next_page(&ACTIONS, &mut cursor).await? {
            for action in page.into_iter().flatten() {
                if let Deed::Use { conversation } = &action.deed {
                    uses.entry(Id::of_conversation(conversation)).or_default().push(action);
                }
            }
        }
        self.drop_unreadable(&SENT).await?;
        self.records.want(&SENT, uses.keys());
        self.records.want(&TOMBSTONES, uses.keys());
        for (chat, uses) in uses {
            let forgotten = self.records.get(&TOMBSTONES, chat).await?.and_then(|tombstone| tombstone.until);
            let mut sent = self.records.get(&SENT, chat).await?.unwrap_or_default();
            sent.extend(uses.iter().filter(|action| Some(action.at) > forgotten).map(|action| action.target));
            if !sent.is_empty() {
                self.records.put(&SENT, chat, &sent);
            }
        }
        Ok(())
    }
}

fn is_derived(key: &str) -> bool {
    MEMORIES.id_in(key).or(SENT.id_in(key)).or(TOLD.id_in(key)).or(VERDICTS.id_in(key)).is_some()
}

/// In an order that does not depend on history, and without the flags that record the background work's `progress`.
fn entries(index: &Index, progress: u32) -> Vec<Attributes> {
    let mut entries =
        Vec::from_iter(index.entries().map(|entry| Attributes { flags: entry.flags & !progress, ..entry }));
    entries.sort_unstable_by_key(|entry| entry.id);
    entries
}
