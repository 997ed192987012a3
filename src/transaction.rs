//! Every call is one transaction: it catches up with other writers, and commits whole or not at all.

use super::{
    Engine,
    tables::{META, Meta},
};
use crate::{Error, Result, record::Time, store::Store};

/// Each lost race means that another writer got through, so this is reached only under sustained pressure.
pub(super) const MOST_ATTEMPTS: usize = 1000;

impl<S: Store> Engine<S> {
    pub(super) async fn read<T>(&mut self, operation: impl AsyncFn(&mut Self) -> Result<T>) -> Result<T> {
        for _ in 0..MOST_ATTEMPTS {
            let revision = self.catch_up().await?;
            let result = operation(self).await;
            self.records.take_batch();
            match result {
                Err(error) => self.recover(revision, error).await?,
                done => return done,
            }
        }
        Err(Error::Conflict)
    }

    /// For an operation that hands out its result as it goes, and so cannot be done again.
    pub(super) async fn read_once<T>(&mut self, operation: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let revision = self.catch_up().await?;
        let result = operation(self).await;
        self.records.take_batch();
        let Err(error) = result else { return result };
        self.recover(revision, error.clone()).await?;
        Err(Error::Storage(format!("it changed, or was repaired, while it was read: try again ({error})")))
    }

    pub(super) async fn write<T>(&mut self, now: Time, operation: impl AsyncFn(&mut Self) -> Result<T>) -> Result<T> {
        for _ in 0..MOST_ATTEMPTS {
            let revision = self.catch_up_to_write().await?;
            let meta = self.meta.clone();
            let result = match operation(self).await {
                Ok(value) => self.conclude(revision, &meta, now).await.map(|()| value),
                failed => failed,
            };
            let error = match result {
                Ok(value) => match self.commit(revision).await {
                    Err(Error::Conflict) => Error::Conflict,
                    // After any other failure the write may have gone through, and must not be done twice.
                    committed => return committed.map(|()| value),
                },
                Err(error) => error,
            };
            self.roll_back();
            self.recover(revision, error).await?;
        }
        Err(Error::Conflict)
    }

    /// Adds what follows from an operation's writes. `meta` is as it was before.
    async fn conclude(&mut self, revision: u64, meta: &Meta, now: Time) -> Result<()> {
        self.settle(now).await?;
        if !self.records.batch.writes.is_empty() {
            self.meta.checked_at.get_or_insert(now);
        }
        self.note_changes(revision).await?;
        if self.meta != *meta {
            self.records.put(&META, "", &self.meta);
        }
        Ok(())
    }

    pub(super) async fn commit(&mut self, revision: u64) -> Result<()> {
        self.messages.stage(&mut self.records.batch);
        self.memories.stage(&mut self.records.batch);
        self.excerpts.stage(&mut self.records.batch);
        if self.records.batch.writes.is_empty() {
            self.records.take_batch();
            return Ok(());
        }
        self.stage_format();
        self.stage_notices();
        let batch = self.records.take_batch();
        let committed = self.records.store.commit(revision, batch).await;
        self.revision = committed.is_ok().then_some(revision + 1);
        self.condition.after_commit(revision, &committed);
        committed
    }

    pub(super) fn roll_back(&mut self) {
        self.records.take_batch();
        self.unsettled.clear();
        self.revision = None;
    }

    /// Returns if a failed operation is worth doing again, and otherwise gives its error back.
    async fn recover(&mut self, revision: u64, error: Error) -> Result<()> {
        // Any failure may come from reading in the middle of another writer's commits.
        if self.store_revision().await? != revision || error == Error::Conflict {
            return Ok(());
        }
        Box::pin(self.repair_after(error)).await
    }
}
