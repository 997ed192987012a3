//! The one front door. Every call is one transaction: it catches up with other writers, and commits whole or not at all.

mod accounts;
mod alignment;
mod background;
mod editing;
mod finding;
mod forgetting;
mod marks;
mod observing;
mod past;
mod recalling;
mod tables;
mod topics;
mod transcripts;
mod transfer;
mod upkeep;

use std::{collections::BTreeSet, rc::Rc};

pub use accounts::Binding;
pub use background::{Backlog, Job};
pub use editing::RememberOptions;
pub use finding::{Found, ListOptions, SearchIn, SearchOptions};
pub use forgetting::{Forget, Forgotten};
pub use observing::Observed;
pub use past::HandOffOptions;
pub use recalling::RecallOptions;
use tables::{META, Meta};
pub use transfer::{ExportFormat, ImportReport};
pub use upkeep::Checkup;

use crate::{
    Error, Result,
    embed::Model,
    exchange::FORMAT,
    extract::Classifier,
    recall::Gate,
    record::{Id, Time},
    search::Index,
    store::{Records, Store},
};

const MESSAGE_INDEX: &str = "messages";
const MEMORY_INDEX: &str = "memories";
/// Each lost race means that another writer got through, so this is reached only under sustained pressure.
const MOST_ATTEMPTS: usize = 1000;

pub struct Engine<S> {
    records: Records<S>,
    /// The revision that `meta` and the indexes reflect. `None` when they must be loaded again.
    revision: Option<u64>,
    meta: Meta,
    messages: Index,
    /// One entry for each statement. Its marks say whether it heads a memory, and of what sort.
    memories: Index,
    /// Statements whose topics must be derived again before this transaction commits.
    unsettled: BTreeSet<Id>,
    brain: Option<Brain>,
    last_query: Option<(Id, Vec<f32>)>,
}

/// A model with what was fitted to it.
struct Brain {
    model: Rc<dyn Model>,
    classifier: Classifier,
    gate: Gate,
}

impl<S: Store> Engine<S> {
    /// Until [`Engine::use_model`], chats are stored and found by keyword, and nothing is extracted.
    pub async fn open(store: S) -> Result<Self> {
        let mut engine = Self {
            messages: Index::new(MESSAGE_INDEX),
            memories: Index::new(MEMORY_INDEX),
            records: Records::new(store),
            revision: None,
            meta: Meta::default(),
            unsettled: BTreeSet::new(),
            brain: None,
            last_query: None,
        };
        engine.catch_up().await?;
        Ok(engine)
    }

    pub fn use_model(&mut self, model: Rc<dyn Model>) -> Result<()> {
        self.brain = Some(Brain { classifier: Classifier::of(&*model)?, gate: Gate::of(&*model)?, model });
        self.last_query = None;
        self.align_vectors();
        Ok(())
    }

    fn brain(&self) -> Result<&Brain> {
        self.brain.as_ref().ok_or_else(|| Error::Model("it has not been loaded".to_owned()))
    }

    fn align_vectors(&mut self) {
        if let Some(Brain { model, .. }) = &self.brain {
            self.messages.use_model(model.tag(), model.centre());
            self.memories.use_model(model.tag(), model.centre());
        }
    }

    /// `None` until the model is up.
    fn embed(&self, text: &str, budget: usize) -> Result<Option<Vec<f32>>> {
        let vectors = self.brain.as_ref().map(|brain| brain.model.embed(&[text], budget)).transpose()?;
        Ok(vectors.and_then(|mut vectors| vectors.pop()))
    }

    async fn read<T>(&mut self, operation: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.catch_up().await?;
        let result = operation(self).await;
        self.records.take_batch();
        result
    }

    async fn write<T>(&mut self, now: Time, operation: impl AsyncFn(&mut Self) -> Result<T>) -> Result<T> {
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
    async fn catch_up(&mut self) -> Result<u64> {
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
