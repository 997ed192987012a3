//! Bringing what is held in RAM up to the store, whatever format or state that is in.

use serde::Deserialize;

use super::NoticeKind;
use crate::{
    Error, Result,
    engine::{
        Engine,
        tables::{MEMORIES, META, STATEMENTS},
        transaction::MOST_ATTEMPTS,
    },
    exchange::FORMAT,
    record::Memory,
    search::OTHER_VERSION,
    store::{Cursor, Store},
};

impl<S: Store> Engine<S> {
    /// Returns the revision that it reached.
    pub(in crate::engine) async fn catch_up(&mut self) -> Result<u64> {
        for _ in 0..MOST_ATTEMPTS {
            let revision = self.store_revision().await?;
            if self.revision == Some(revision) {
                return Ok(revision);
            }
            self.revision = Some(revision);
            if let Err(error) = Box::pin(self.load(revision)).await {
                self.roll_back();
                if self.store_revision().await? == revision {
                    return Err(self.condition.noted(error));
                }
            }
        }
        Err(Error::Conflict)
    }

    /// A damaged record keeps no store from opening, or nothing could verify it.
    pub(in crate::engine) async fn catch_up_if_sound(&mut self) -> Result<()> {
        match self.catch_up().await {
            Ok(_) | Err(Error::Damaged { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Nothing may be written on top of a repair that is only in RAM.
    pub(in crate::engine) async fn catch_up_to_write(&mut self) -> Result<u64> {
        if self.condition.unsaved_repair.is_some() {
            self.revision = None;
        }
        let revision = self.catch_up().await?;
        self.condition.unsaved_repair.clone().map_or(Ok(revision), Err)
    }

    pub(in crate::engine) async fn store_revision(&mut self) -> Result<u64> {
        let revision = match self.records.store.revision().await {
            Err(Error::Conflict) => {
                self.revision = None;
                self.records.store.revision().await
            }
            read => read,
        }?;
        if std::mem::replace(&mut self.condition.last_revision, revision) > revision {
            let message = "the store was deleted or cleared while it was open: import a backup to restore it";
            self.condition.set(NoticeKind::Cleared, Some(message));
        }
        Ok(revision)
    }

    async fn load(&mut self, revision: u64) -> Result<()> {
        self.condition.unsaved_repair = None;
        self.load_meta().await?;
        let is_rebuilt = match self.load_indexes().await {
            Err(error @ Error::Damaged { .. }) if self.store_revision().await? == revision => {
                let old = self.memories_of_older_format().await?;
                self.derive_again(false).await?;
                for memory in &old {
                    self.presume_verdicts(memory).await?;
                }
                self.derive_unsettled().await?;
                if !matches!(&error, Error::Damaged { cause, .. } if cause == OTHER_VERSION) {
                    self.condition.set_rebuilt(&error);
                }
                true
            }
            loaded => loaded.map(|()| false)?,
        };
        let is_redacted = self.redact_again().await?;
        if is_redacted {
            self.note_changes(revision).await?;
        }
        if is_rebuilt || is_redacted {
            // A store that cannot be written, as on a full disk, can still be read and exported.
            match self.commit(revision).await {
                Err(Error::Conflict) => return Err(Error::Conflict),
                Err(error) => (self.revision, self.condition.unsaved_repair) = (Some(revision), Some(error)),
                Ok(()) => {}
            }
        }
        self.align_vectors();
        Ok(())
    }

    /// Those that can be read. They are all that such a store knows of what replaced what.
    async fn memories_of_older_format(&mut self) -> Result<Vec<Memory>> {
        let (mut memories, mut cursor) = (Vec::new(), Cursor::default());
        while self.meta.format < FORMAT
            && let Some(rows) = self.records.next_rows(&MEMORIES.key(""), &mut cursor).await?
        {
            memories.extend(rows.iter().filter_map(|(_, row)| serde_json::from_slice::<Memory>(row).ok()));
        }
        Ok(memories)
    }

    async fn load_indexes(&mut self) -> Result<()> {
        self.messages.refresh(&self.records.store).await?;
        self.memories.refresh(&self.records.store).await?;
        self.excerpts.refresh(&self.records.store).await?;
        if self.memories.entries().next().is_none() && self.records.has_any(&STATEMENTS).await? {
            return Err(Error::damaged("index/", "it is missing"));
        }
        Ok(())
    }

    pub(super) async fn load_meta(&mut self) -> Result<()> {
        /// A newer format may have changed all the rest.
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        self.meta = Default::default();
        if self.records.get_as(&META, "").await?.is_some_and(|Versioned { format }| format > FORMAT) {
            return Err(Error::Newer);
        }
        self.meta = self.records.get(&META, "").await?.unwrap_or_default();
        self.records.take_batch();
        Ok(())
    }

    /// Each format reads the records of those before it, so migrating is raising the number, in the first commit that
    /// could add anything. Before format 3, this row also had the names of forgotten scopes.
    pub(in crate::engine) fn stage_format(&mut self) {
        if self.meta.format < FORMAT {
            self.meta.format = FORMAT;
            self.records.batch.erases = true;
            self.records.put(&META, "", &self.meta);
        }
    }
}
