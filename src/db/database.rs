//! What outlives a transaction: the store, and the copy in RAM of its `meta` row and indexes.

use std::{ops::Deref, rc::Rc};

use serde::Deserialize;

use super::{
    cards::Cards,
    embedder::{Embedder, LoadedModel},
    notices::{Faults, Notice, NoticeKind},
    records::Records,
    screens::Screens,
    tables::{META, Meta, STATEMENTS},
    tx::{ReadOnly, ReadTx, WriteTx},
};
use crate::{
    Error, Result,
    embed::{Model, Space},
    exchange::FORMAT,
    search::Index,
    store::Store,
};

pub const MESSAGE_INDEX: &str = "messages";
pub const MEMORY_INDEX: &str = "memories";
pub const EXCERPT_INDEX: &str = "excerpts";

/// `transaction` runs operations on it. Between those it shows what was last loaded or committed.
pub struct Database<S>(WriteTx<S>);

impl<S: Store> Database<S> {
    /// Nothing is loaded yet.
    pub fn new(store: S) -> Self {
        let read = ReadTx {
            records: Records::new(store),
            meta: ReadOnly(Meta::default()),
            messages: ReadOnly(Index::new(MESSAGE_INDEX)),
            memories: ReadOnly(Index::new(MEMORY_INDEX)),
            excerpts: ReadOnly(Index::new(EXCERPT_INDEX)),
            unsettled: ReadOnly(Default::default()),
            cards: Cards::default(),
            embedder: Embedder::default(),
            revision: None,
        };
        Self(WriteTx { read, faults: Faults::default(), screens: Screens::default() })
    }

    /// For `transaction` and `repair`, which commit or roll back what is done with it.
    pub fn tx(&mut self) -> &mut WriteTx<S> {
        &mut self.0
    }

    pub fn store(&self) -> &S {
        self.0.store()
    }

    pub fn faults(&self) -> &Faults {
        &self.0.faults
    }

    pub fn faults_mut(&mut self) -> &mut Faults {
        &mut self.0.faults
    }

    pub fn embedder_mut(&mut self) -> &mut Embedder {
        &mut self.0.embedder
    }

    pub async fn notices(&self) -> Result<Vec<Notice>> {
        self.0.faults.notices(self.store()).await
    }

    pub fn use_model(&mut self, model: Rc<dyn Model>) {
        self.0.embedder = Embedder::new(model);
        self.align_vectors();
    }

    /// Drops the vectors of any other model than the loaded one, and the cards.
    pub fn align_vectors(&mut self) {
        let ReadTx { messages, memories, excerpts, cards, embedder, .. } = &mut self.0.read;
        *cards = Cards::default();
        if let Some(LoadedModel { model, .. }) = embedder.loaded() {
            messages.0.use_model(model.tag(), model.centre(Space::Meaning));
            memories.0.use_model(model.tag(), model.centre(Space::Help));
            excerpts.0.use_model(model.tag(), model.centre(Space::Help));
        }
    }

    /// `None` has the next transaction load everything again.
    pub fn set_revision(&mut self, revision: Option<u64>) {
        self.0.revision = revision;
    }

    /// Asks the store, and notices if it was wiped.
    pub async fn store_revision(&mut self) -> Result<u64> {
        let revision = match self.store().revision().await {
            Err(Error::Conflict) => {
                self.set_revision(None);
                self.store().revision().await
            }
            read => read,
        }?;
        if std::mem::replace(&mut self.0.faults.last_revision, revision) > revision {
            let message = "the store was deleted or cleared while it was open: import a backup to restore it";
            self.0.faults.set(NoticeKind::Cleared, Some(message));
        }
        Ok(revision)
    }

    pub async fn load_meta(&mut self) -> Result<()> {
        /// A newer format may have changed all the rest.
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let ReadTx { records, meta, .. } = &mut self.0.read;
        meta.0 = Meta::default();
        if records.get_as(&META, "").await?.is_some_and(|Versioned { format }| format > FORMAT) {
            return Err(Error::Newer);
        }
        meta.0 = records.get(&META, "").await?.unwrap_or_default();
        self.discard_rows();
        Ok(())
    }

    pub async fn load_indexes(&mut self) -> Result<()> {
        let ReadTx { records, messages, memories, excerpts, .. } = &mut self.0.read;
        messages.0.refresh(&records.store).await?;
        memories.0.refresh(&records.store).await?;
        excerpts.0.refresh(&records.store).await?;
        if memories.entries().next().is_none() && records.has_any(&STATEMENTS).await? {
            return Err(Error::damaged("index/", "it is missing"));
        }
        Ok(())
    }

    /// In RAM alone.
    pub fn empty_indexes(&mut self) {
        let ReadTx { messages, memories, excerpts, .. } = &mut self.0.read;
        [messages.0, memories.0, excerpts.0] = [MESSAGE_INDEX, MEMORY_INDEX, EXCERPT_INDEX].map(Index::new);
    }

    /// Fails with [`Error::Conflict`] unless the store is still at `revision`.
    pub async fn commit(&mut self, revision: u64) -> Result<()> {
        let WriteTx { read: ReadTx { records, meta, messages, memories, excerpts, .. }, faults, .. } = &mut self.0;
        for index in [messages, memories, excerpts] {
            index.0.stage(&mut records.batch);
        }
        if records.batch.writes.is_empty() {
            self.discard_rows();
            return Ok(());
        }
        // Each format reads the records of those before it, so migrating is raising the number, in the first commit
        // that could add anything. Before format 3, this row also had the names of forgotten scopes.
        if meta.format < FORMAT {
            meta.0.format = FORMAT;
            records.batch.erases = true;
            records.put(&META, "", &meta.0);
        }
        faults.stage(records);
        let batch = records.take_batch();
        let committed = records.store.commit(revision, batch).await;
        faults.after_commit(revision, &committed);
        self.set_revision(committed.is_ok().then_some(revision + 1));
        committed
    }

    /// Lets go of the rows that were read or written since the last commit.
    pub fn discard_rows(&mut self) {
        self.0.records.take_batch();
    }

    pub fn roll_back(&mut self) {
        self.discard_rows();
        self.0.unsettled.0.clear();
        self.set_revision(None);
    }
}

impl<S> Deref for Database<S> {
    type Target = ReadTx<S>;

    fn deref(&self) -> &ReadTx<S> {
        &self.0
    }
}
