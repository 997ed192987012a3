//! Keeping a store whole: loading it, verifying it, repairing what is derived, and saying what happened.

#[path = "loading.rs"]
mod loading;
#[path = "../db/notices.rs"]
mod notices;
#[path = "rebuilding.rs"]
mod repair;
#[path = "../jobs/skipping.rs"]
mod skipping;
#[path = "survey.rs"]
mod survey;

pub(super) use notices::Condition;
pub use notices::{Notice, NoticeKind};

use super::{EXCERPT_INDEX, Engine, MEMORY_INDEX, MESSAGE_INDEX, tables::META, transaction::MOST_ATTEMPTS};
use crate::{Error, Result, record::shared, search::Index, store::Store};

shared! {
    #[derive(Default)]
    pub struct Verified {
        /// What the store holds that is sound. A note counts as no chat.
        pub chats: u32,
        pub messages: u32,
        pub memories: u32,
        /// The keys of what was derived wrongly, and has been made again.
        pub rebuilt: Vec<String>,
        /// Records that cannot be read, or that belong to one that cannot.
        pub damaged: Vec<Damage>,
    }

    pub struct Damage {
        pub key: String,
        pub cause: String,
    }
}

impl<S: Store> Engine<S> {
    /// Reads every record, derives everything again, and replaces what differs. Nothing else has a copy of a damaged
    /// record, so unless `discard` says to remove those, a store that has any is left as it is.
    pub async fn verify(&mut self, discard: bool) -> Result<Verified> {
        let report = self
            .overhaul(async |engine| {
                let (revision, mut report) = (engine.condition.last_revision, engine.survey().await?);
                // Rows from both sides of another writer's commit look damaged.
                if !report.damaged.is_empty() && engine.store_revision().await? != revision {
                    return Err(Error::Conflict);
                }
                if !report.damaged.is_empty() && discard {
                    engine.reread_folders().await?;
                }
                if report.damaged.is_empty() || discard {
                    report.rebuilt = engine.derive_again(!report.damaged.is_empty()).await?;
                    report.memories =
                        engine.memories.entries().filter(|entry| super::marks::is_head(entry)).count() as u32;
                } else {
                    engine.records.take_batch();
                }
                Ok(report)
            })
            .await?;
        let left = report.damaged.first().filter(|_| !discard);
        self.condition.set(NoticeKind::Damaged, left.map(|Damage { key, cause }| Error::damaged(key, cause)));
        Ok(report)
    }

    /// A second engine, to verify on while this one goes on answering. `share` gives it its way to the same store.
    pub fn verifier(&self, share: impl FnOnce(&S) -> S) -> Self {
        Self::unloaded(share(&self.records.store))
    }

    /// Takes over what a verifier found.
    pub fn heed(&mut self, verifier: &Self) {
        self.condition.set(NoticeKind::Damaged, verifier.condition.damage());
        self.revision = None;
    }

    /// Empties the store, of tombstones and settings too, so that a backup restores whole.
    pub async fn clear(&mut self) -> Result<()> {
        self.overhaul(async |engine| {
            engine.condition.dismiss();
            engine.records.delete_all("").await?;
            engine.records.batch.erases = true;
            engine.meta = Default::default();
            engine.records.put(&META, "", &engine.meta);
            Ok(())
        })
        .await
    }

    /// A transaction that relies on nothing being readable. It starts with empty indexes.
    async fn overhaul<T>(&mut self, operation: impl AsyncFn(&mut Self) -> Result<T>) -> Result<T> {
        for _ in 0..MOST_ATTEMPTS {
            let revision = self.store_revision().await?;
            [self.messages, self.memories, self.excerpts] =
                [MESSAGE_INDEX, MEMORY_INDEX, EXCERPT_INDEX].map(Index::new);
            let result = match self.load_meta().await {
                Ok(()) | Err(Error::Damaged { .. }) => operation(self).await,
                Err(error) => Err(error),
            };
            let committed = if result.is_ok() { self.commit(revision).await } else { Ok(()) };
            self.roll_back();
            let lost_a_race = result.is_err() && self.store_revision().await? != revision;
            if !lost_a_race && committed != Err(Error::Conflict) {
                return committed.and(result);
            }
        }
        Err(Error::Conflict)
    }
}
