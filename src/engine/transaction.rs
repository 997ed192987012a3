//! Every call is one transaction: it catches up with other writers, and commits whole or not at all.

use super::{Engine, tables::META};
use crate::{Error, Result, exchange::FORMAT, record::Time, store::Store};

/// Each lost race means that another writer got through, so this is reached only under sustained pressure.
const MOST_ATTEMPTS: usize = 1000;

impl<S: Store> Engine<S> {
    pub(super) async fn read<T>(&mut self, operation: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.read_once(operation).await
    }

    /// For an operation that hands out its result as it goes, and so cannot be done again.
    pub(super) async fn read_once<T>(&mut self, operation: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.catch_up().await?;
        let result = operation(self).await;
        self.records.take_batch();
        result
    }

    pub(super) async fn write<T>(&mut self, now: Time, operation: impl AsyncFn(&mut Self) -> Result<T>) -> Result<T> {
        for _ in 0..MOST_ATTEMPTS {
            let revision = self.catch_up().await?;
            let result = self.attempt(revision, now, &operation).await;
            if result.is_ok() {
                return result;
            }
            self.roll_back();
            // Any failure may come from reading in the middle of another writer's commits.
            if self.records.store.revision().await? == revision {
                return result;
            }
        }
        Err(Error::Conflict)
    }

    async fn attempt<T>(
        &mut self,
        revision: u64,
        now: Time,
        operation: impl AsyncFn(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let meta = self.meta.clone();
        let value = operation(self).await?;
        self.settle(now).await?;
        if !self.records.batch.writes.is_empty() {
            self.meta.checked_at.get_or_insert(now);
        }
        self.note_changes(revision).await?;
        if self.meta != meta {
            self.records.put(&META, "", &self.meta);
        }
        self.commit(revision).await?;
        Ok(value)
    }

    async fn commit(&mut self, revision: u64) -> Result<()> {
        let mut batch = self.records.take_batch();
        self.messages.stage(&mut batch);
        self.memories.stage(&mut batch);
        if !batch.writes.is_empty() {
            self.records.store.commit(revision, batch).await?;
            self.revision = Some(revision + 1);
        }
        Ok(())
    }

    fn roll_back(&mut self) {
        self.records.take_batch();
        self.unsettled.clear();
        self.revision = None;
    }

    /// Brings what is held in RAM up to the store's revision, and returns that.
    pub(super) async fn catch_up(&mut self) -> Result<u64> {
        for _ in 0..MOST_ATTEMPTS {
            let revision = self.records.store.revision().await?;
            if self.revision == Some(revision) {
                return Ok(revision);
            }
            self.revision = Some(revision);
            if let Err(error) = self.load(revision).await {
                self.roll_back();
                if self.records.store.revision().await? == revision {
                    return Err(error);
                }
            }
        }
        Err(Error::Conflict)
    }

    async fn load(&mut self, revision: u64) -> Result<()> {
        self.meta = self.records.get(&META, "").await?.unwrap_or_default();
        self.records.take_batch();
        if self.meta.format > FORMAT {
            return Err(Error::Storage(format!("it has format {}, from a newer Aforesaid", self.meta.format)));
        }
        let store = &self.records.store;
        match self.messages.refresh(store).await.and(self.memories.refresh(store).await) {
            Err(Error::Damaged { .. }) if store.revision().await? == revision => {
                self.rebuild().await?;
                self.commit(revision).await?;
            }
            loaded => loaded?,
        }
        self.align_vectors();
        Ok(())
    }
}
