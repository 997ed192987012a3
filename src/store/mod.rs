//! An ordered key-value store with atomic, numbered commits. Everything above it is the same on every host.

#[cfg(any(test, feature = "conformance"))]
pub mod conformance;
#[cfg(target_arch = "wasm32")]
mod host;
#[cfg(target_arch = "wasm32")]
mod indexeddb;
mod ram;

use std::collections::BTreeMap;

#[cfg(target_arch = "wasm32")]
pub use host::HostStore;
#[cfg(target_arch = "wasm32")]
pub use indexeddb::IndexedDbStore;
pub use ram::RamStore;
use serde::Deserialize;

use crate::{Error, Result};

pub type Row = (String, Vec<u8>);

/// Keys are ASCII, so that every host orders them alike.
#[expect(async_fn_in_trait, reason = "an engine and its store stay on one thread")]
pub trait Store {
    /// How many commits there have been, by any writer. Fails once with [`Error::Conflict`] after it had to be
    /// opened anew: it may be another store now, whatever its revision.
    async fn revision(&self) -> Result<u64>;

    /// The value of each key, in the order asked.
    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>>;

    /// Up to `limit` rows with keys from `start` and before `end`, in order.
    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>>;

    /// Writes the whole batch durably or none of it, and raises the revision by one.
    /// Fails with [`Error::Conflict`] unless the store is still at `revision`.
    async fn commit(&self, revision: u64, batch: Batch) -> Result<()>;
}

#[derive(Debug, Default, Clone)]
pub struct Batch {
    /// `None` deletes the key.
    pub writes: BTreeMap<String, Option<Vec<u8>>>,
    /// Asks the host to leave no trace of the old values on disk.
    pub erases: bool,
}

impl Batch {
    pub fn put(&mut self, key: String, value: Vec<u8>) {
        self.writes.insert(key, Some(value));
    }

    pub fn delete(&mut self, key: String) {
        self.writes.insert(key, None);
    }
}

pub fn from_json<'a, T: Deserialize<'a>>(key: &str, value: &'a [u8]) -> Result<T> {
    serde_json::from_slice(value).map_err(|cause| Error::damaged(key, cause))
}
