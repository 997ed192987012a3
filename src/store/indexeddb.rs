//! The browser's store. Every trap of rexie is dealt with here.

use std::pin::pin;

use futures_util::future::{Either, select, try_join, try_join_all};
use gloo::timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use rexie::{KeyRange, ObjectStore, Rexie, TransactionMode};
use wasm_bindgen::JsValue;

use super::{
    Batch, Row, Store,
    host::{bytes, to_row},
};
use crate::{Error, Result};

const ROWS: &str = "rows";
/// Every other key is a string, so a number is outside all their ranges.
const REVISION_KEY: u32 = 0;
/// rexie has no "blocked" event, so an open that another tab blocks would never end.
const OPEN_TIMEOUT_MILLIS: u32 = 20_000;

/// `None` only while it is being dropped: closing takes the connection by value.
pub struct IndexedDbStore(Option<Rexie>);

impl IndexedDbStore {
    pub async fn open(name: &str) -> Result<Self> {
        let opening = pin!(Rexie::builder(name).version(1).add_object_store(ObjectStore::new(ROWS)).build());
        match select(opening, TimeoutFuture::new(OPEN_TIMEOUT_MILLIS)).await {
            Either::Left((database, _)) => Ok(Self(Some(database?))),
            Either::Right(_) => Err(Error::Storage(format!("{name:?} did not open: another tab may be blocking it"))),
        }
    }

    fn begin(&self, mode: TransactionMode) -> Result<(rexie::Transaction, rexie::Store)> {
        let transaction = self.0.as_ref().expect("open until dropped").transaction(&[ROWS], mode)?;
        let rows = transaction.store(ROWS)?;
        Ok((transaction, rows))
    }
}

impl Store for IndexedDbStore {
    async fn revision(&self) -> Result<u64> {
        let (_transaction, rows) = self.begin(TransactionMode::ReadOnly)?;
        read_revision(&rows).await
    }

    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let (_transaction, rows) = self.begin(TransactionMode::ReadOnly)?;
        let values = try_join_all(keys.iter().map(|key| rows.get(key.into()))).await?;
        Ok(values.into_iter().map(|value| value.and_then(bytes)).collect())
    }

    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        let (_transaction, rows) = self.begin(TransactionMode::ReadOnly)?;
        let range = || KeyRange::bound(&start.into(), &end.into(), None, Some(true)).map_err(rexie::Error::from);
        let (keys, values) =
            try_join(rows.get_all_keys(Some(range()?), Some(limit)), rows.get_all(Some(range()?), Some(limit))).await?;
        Ok(keys.into_iter().zip(values).map(|(key, value)| to_row(key, value)).collect())
    }

    async fn commit(&self, revision: u64, batch: Batch) -> Result<()> {
        let (transaction, rows) = self.begin(TransactionMode::ReadWrite)?;
        if let Err(error) = write(&rows, revision, batch).await {
            // Dropping the transaction would commit what is queued. Aborting fails only if it is aborted already.
            transaction.abort().await.ok();
            return Err(error);
        }
        transaction.commit().await?;
        Ok(())
    }
}

async fn read_revision(rows: &rexie::Store) -> Result<u64> {
    Ok(rows.get(REVISION_KEY.into()).await?.and_then(|revision| revision.as_f64()).unwrap_or_default() as u64)
}

async fn write(rows: &rexie::Store, revision: u64, batch: Batch) -> Result<()> {
    if read_revision(rows).await? != revision {
        return Err(Error::Conflict);
    }
    let mut puts = vec![(JsValue::from((revision + 1) as f64), Some(REVISION_KEY.into()))];
    let mut deletes = Vec::new();
    for (key, value) in batch.writes {
        match value {
            Some(value) => puts.push((Uint8Array::from(&*value).into(), Some(key.into()))),
            None => deletes.push(rows.delete(key.into())),
        }
    }
    try_join(rows.put_all(puts.into_iter()), try_join_all(deletes)).await?;
    Ok(())
}

impl Drop for IndexedDbStore {
    fn drop(&mut self) {
        if let Some(database) = self.0.take() {
            database.close();
        }
    }
}

impl From<rexie::Error> for Error {
    /// rexie prints every failure as "idb error"; the cause is its source.
    fn from(error: rexie::Error) -> Self {
        Self::Storage(std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string))
    }
}
