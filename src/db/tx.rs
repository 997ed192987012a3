//! What an operation is given. Only a [`WriteTx`] can change anything that is stored, so a write inside a read does
//! not compile.

use std::{
    borrow::Borrow,
    collections::BTreeSet,
    fmt::Display,
    ops::{Deref, DerefMut},
};

use serde::Serialize;

use super::{
    cards::Cards,
    embedder::Embedder,
    notices::Faults,
    records::{Records, Table},
    screens::Screens,
    tables::{META, Meta},
};
use crate::{Result, record::Id, search::Index, store::Store};

/// A field that can be borrowed beside the others, and changed only through a [`WriteTx`].
pub struct ReadOnly<T>(pub(super) T);

/// It is passed as `&mut` because reading fills caches.
pub struct ReadTx<S> {
    pub records: Records<S>,
    pub meta: ReadOnly<Meta>,
    pub messages: ReadOnly<Index>,
    /// One entry for each statement. Its flags say whether it heads a memory, and of what sort.
    pub memories: ReadOnly<Index>,
    /// What the reader found in each message: its excerpts, and its foreign spans, which have no text.
    pub excerpts: ReadOnly<Index>,
    /// Statements whose topics must be derived again before this transaction commits.
    pub unsettled: ReadOnly<BTreeSet<Id>>,
    pub cards: Cards,
    pub embedder: Embedder,
    pub(super) revision: Option<u64>,
}

/// It serves wherever a [`ReadTx`] does, and its reads see its own writes.
pub struct WriteTx<S> {
    pub(super) read: ReadTx<S>,
    pub(super) faults: Faults,
    pub screens: Screens,
}

impl<S> ReadTx<S> {
    /// The revision that `meta` and the indexes reflect. `None` when they must be loaded again.
    pub fn revision(&self) -> Option<u64> {
        self.revision
    }
}

impl<S: Store> WriteTx<S> {
    pub fn put<T: Borrow<R>, R: Serialize + ?Sized>(&mut self, table: &Table<T>, id: impl Display, record: &R) {
        self.records.put(table, id, record);
    }

    /// An ordinary write does this by itself if `meta` has changed.
    pub fn put_meta(&mut self) {
        self.read.records.put(&META, "", &self.read.meta.0);
    }

    pub fn delete<T>(&mut self, table: &Table<T>, id: impl Display) {
        self.records.delete(table, id);
    }

    pub fn delete_key(&mut self, key: String) {
        self.records.batch.delete(key);
    }

    /// Deletes every committed row whose key starts with `prefix`.
    pub async fn delete_all(&mut self, prefix: &str) -> Result<()> {
        self.records.delete_all(prefix).await
    }

    /// Takes back the writes that would change nothing.
    pub async fn drop_idle_writes(&mut self) -> Result<()> {
        self.records.drop_idle_writes().await
    }

    /// Asks the host to leave no trace on disk of the values that this transaction replaces.
    pub fn erase_on_disk(&mut self) {
        self.records.batch.erases = true;
    }

    /// For opening an index as it was last committed.
    pub fn store(&self) -> &S {
        &self.records.store
    }

    pub fn meta_mut(&mut self) -> &mut Meta {
        &mut self.meta.0
    }

    pub fn messages_mut(&mut self) -> &mut Index {
        &mut self.messages.0
    }

    pub fn memories_mut(&mut self) -> &mut Index {
        &mut self.memories.0
    }

    pub fn excerpts_mut(&mut self) -> &mut Index {
        &mut self.excerpts.0
    }

    pub fn unsettled_mut(&mut self) -> &mut BTreeSet<Id> {
        &mut self.unsettled.0
    }

    pub fn faults_mut(&mut self) -> &mut Faults {
        &mut self.faults
    }
}

impl<T> Deref for ReadOnly<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<S> Deref for WriteTx<S> {
    type Target = ReadTx<S>;

    fn deref(&self) -> &ReadTx<S> {
        &self.read
    }
}

impl<S> DerefMut for WriteTx<S> {
    fn deref_mut(&mut self) -> &mut ReadTx<S> {
        &mut self.read
    }
}
