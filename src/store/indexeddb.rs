//! The browser's store. Every trap of IndexedDB is dealt with here.

use std::{cell::RefCell, future::IntoFuture};

use futures_util::future::{Either, join, join_all, select};
use gloo::timers::future::TimeoutFuture;
use idb::{Database, KeyRange, ObjectStore, Transaction, builder::ObjectStoreBuilder};
use js_sys::{Function, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DomException, Event, IdbDatabase, IdbTransaction};

use super::{
    Batch, Row, Store,
    host::{bytes, to_row},
};
use crate::{Error, Result};

/// Of the object stores. What is in the rows has its own format number.
const VERSION: u32 = 1;
const ROWS: &str = "rows";
/// Every other key is a string, so a number is outside all their ranges.
const REVISION_KEY: u32 = 0;
/// An open that waits behind another tab's blocked upgrade or deletion gets no event at all.
const OPEN_TIMEOUT_MILLIS: u32 = 20_000;

#[wasm_bindgen]
extern "C" {
    /// Neither idb nor the stable part of web-sys passes a transaction's options.
    #[wasm_bindgen(extends = IdbDatabase)]
    type Connection;

    #[wasm_bindgen(method, catch)]
    fn transaction(this: &Connection, name: &str, mode: &str, options: &JsValue) -> Result<IdbTransaction, JsValue>;
}

pub struct IndexedDbStore {
    name: String,
    connection: RefCell<Connection>,
}

impl IndexedDbStore {
    pub async fn open(name: &str) -> Result<Self> {
        Ok(Self { name: name.to_owned(), connection: connect(name).await?.into() })
    }

    fn begin(&self, mode: &str) -> Result<(IdbTransaction, ObjectStore)> {
        // By default a browser reports a commit before it is on the disk.
        let options = js_sys::Object::new();
        Reflect::set(&options, &"durability".into(), &"strict".into()).map_err(failure)?;
        let transaction = self.connection.borrow().transaction(ROWS, mode, &options).map_err(failure)?;
        Ok((transaction.clone(), Transaction::from(transaction).object_store(ROWS)?))
    }
}

async fn connect(name: &str) -> Result<Connection> {
    let builder = Database::builder(name).version(VERSION).add_object_store(ObjectStoreBuilder::new(ROWS));
    let database = match select(Box::pin(builder.build()), TimeoutFuture::new(OPEN_TIMEOUT_MILLIS)).await {
        Either::Left((database, _)) => IdbDatabase::from(database?),
        Either::Right((_, opening)) => {
            // An open cannot be called off, and the connection that it makes would block others in its turn.
            spawn_local(async { opening.await.iter().for_each(Database::close) });
            return Err(Error::Storage(format!("{name:?} did not open: close the other tabs that use it")));
        }
    };
    // With no Rust in the handler, it gives way to an upgrade or a deletion even after a panic.
    let close: Function = Reflect::get(&database, &"close".into()).map_err(failure)?.unchecked_into();
    database.set_onversionchange(Some(close.bind0(&database).unchecked_ref()));
    Ok(database.unchecked_into())
}

// Requests are always awaited to their end: idb frees the handlers of one that is dropped, and its event then throws.
impl Store for IndexedDbStore {
    async fn revision(&self) -> Result<u64> {
        // The browser closes a connection when the site's data is cleared, and we do for an upgrade or a deletion.
        let Ok((_, rows)) = self.begin("readonly") else {
            self.connection.replace(connect(&self.name).await?).close();
            return Err(Error::Conflict);
        };
        read_revision(&rows).await
    }

    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let (_, rows) = self.begin("readonly")?;
        let values = join_all(keys.iter().map(async |key| rows.get(JsValue::from(key))?.await)).await;
        values.into_iter().map(|value| Ok(value?.and_then(bytes))).collect()
    }

    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        let (_, rows) = self.begin("readonly")?;
        let range = || KeyRange::bound(&start.into(), &end.into(), None, Some(true)).map(|range| Some(range.into()));
        let (keys, values) = (rows.get_all_keys(range()?, Some(limit))?, rows.get_all(range()?, Some(limit))?);
        let (keys, values) = join(keys.into_future(), values.into_future()).await;
        Ok(keys?.into_iter().zip(values?).map(|(key, value)| to_row(key, value)).collect())
    }

    async fn commit(&self, revision: u64, batch: Batch) -> Result<()> {
        // Copied first: a transaction that is left, as by running out of memory, commits what it has queued.
        let copy = |(key, value): (String, Option<Vec<u8>>)| (key.into(), value.map(|value| Uint8Array::from(&*value)));
        let writes: Vec<_> = batch.writes.into_iter().map(copy).collect();
        let (transaction, rows) = self.begin("readwrite")?;
        let ended = JsFuture::from(Promise::new(&mut |resolve, _| {
            transaction.set_oncomplete(Some(&resolve));
            transaction.set_onabort(Some(&resolve));
        }));
        let queued = queue(&rows, revision, &writes).await;
        if queued.is_err() {
            // This fails only if it is aborted already.
            transaction.abort().ok();
        }
        let end: Event = ended.await.map_err(failure)?.unchecked_into();
        queued?;
        match transaction.error() {
            _ if end.type_() == "complete" => Ok(()),
            Some(cause) => Err(failure(cause.into())),
            None => Err(Error::Storage("the browser aborted the write".to_owned())),
        }
    }
}

async fn read_revision(rows: &ObjectStore) -> Result<u64> {
    let revision = rows.get(JsValue::from(REVISION_KEY))?.await?;
    Ok(revision.and_then(|revision| revision.as_f64()).unwrap_or_default() as u64)
}

async fn queue(rows: &ObjectStore, revision: u64, writes: &[(JsValue, Option<Uint8Array>)]) -> Result<()> {
    if read_revision(rows).await? != revision {
        return Err(Error::Conflict);
    }
    for (key, value) in writes {
        match value {
            Some(value) => drop(rows.put(value, Some(key))?),
            None => drop(rows.delete(key.clone())?),
        }
    }
    rows.put(&((revision + 1) as f64).into(), Some(&REVISION_KEY.into()))?;
    Ok(())
}

impl Drop for IndexedDbStore {
    fn drop(&mut self) {
        self.connection.get_mut().close();
    }
}

fn failure(cause: JsValue) -> Error {
    let cause: DomException = cause.unchecked_into();
    match cause.name().as_str() {
        "QuotaExceededError" => Error::Full,
        "VersionError" => Error::Newer,
        name => Error::Storage(format!("{name}: {}", cause.message())),
    }
}

impl From<idb::Error> for Error {
    fn from(error: idb::Error) -> Self {
        match error {
            idb::Error::DomException(cause) => failure(cause.into()),
            other => Self::Storage(other.to_string()),
        }
    }
}
