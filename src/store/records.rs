//! Typed rows over a [`Store`]. Writes gather in one batch, and reads see them before they are committed.

use std::{borrow::Borrow, collections::BTreeSet, fmt::Display, marker::PhantomData};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Batch, Store, from_json};
use crate::Result;

const ROWS_A_PAGE: u32 = 256;

/// The rows under one key prefix, all JSON of one type.
pub struct Table<T>(&'static str, PhantomData<T>);

impl<T> Table<T> {
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    fn key(&self, id: impl Display) -> String {
        format!("{}/{id}", self.0)
    }
}

pub struct Records<S> {
    pub store: S,
    pub batch: Batch,
    /// What this operation has read. A trip to IndexedDB costs far more than parsing a row again.
    seen: FxHashMap<String, Option<Vec<u8>>>,
    wanted: BTreeSet<String>,
}

/// A place in a pass over a table's committed rows.
#[derive(Default)]
pub struct Cursor(String);

impl<S: Store> Records<S> {
    pub fn new(store: S) -> Self {
        Self { store, batch: Batch::default(), seen: FxHashMap::default(), wanted: BTreeSet::new() }
    }

    /// Ends an operation, and gives up what it wrote.
    pub fn take_batch(&mut self) -> Batch {
        self.seen = FxHashMap::default();
        self.wanted.clear();
        std::mem::take(&mut self.batch)
    }

    /// Has these rows come along on the next trip to the store, so that later reads of them need none.
    pub fn want<T>(&mut self, table: &Table<T>, ids: impl IntoIterator<Item: Display>) {
        self.wanted.extend(ids.into_iter().map(|id| table.key(id)));
    }

    pub async fn get<T: DeserializeOwned>(&mut self, table: &Table<T>, id: impl Display) -> Result<Option<T>> {
        self.get_as(table, id).await
    }

    /// Reads a row as another type, to parse only the part that is needed.
    pub async fn get_as<'a, T, View: Deserialize<'a>>(
        &'a mut self,
        table: &Table<T>,
        id: impl Display,
    ) -> Result<Option<View>> {
        let key = table.key(id);
        let is_unknown = |key: &String| !self.seen.contains_key(key) && !self.batch.writes.contains_key(key);
        if is_unknown(&key) {
            self.wanted.insert(key.clone());
            let keys: Vec<String> = std::mem::take(&mut self.wanted).into_iter().filter(is_unknown).collect();
            let values = self.store.get(&keys).await?;
            self.seen.extend(keys.into_iter().zip(values));
        }
        let value = self.batch.writes.get(&key).or(self.seen.get(&key)).and_then(Option::as_deref);
        value.map(|value| from_json(&key, value)).transpose()
    }

    /// The rows that exist, in the order asked.
    pub async fn get_all<T: DeserializeOwned>(&mut self, table: &Table<T>, ids: &[impl Display]) -> Result<Vec<T>> {
        self.want(table, ids);
        let mut rows = Vec::with_capacity(ids.len());
        for id in ids {
            rows.extend(self.get(table, id).await?);
        }
        Ok(rows)
    }

    /// The next committed rows, or `None` at the end. What was read before is let go, so a pass holds one page.
    pub async fn next_page<T: DeserializeOwned>(
        &mut self,
        table: &Table<T>,
        cursor: &mut Cursor,
    ) -> Result<Option<Vec<T>>> {
        self.seen.clear();
        let start = table.key("").max(format!("{} ", cursor.0));
        let rows = self.store.range(&start, &table.key('~'), ROWS_A_PAGE).await?;
        let Some((last, _)) = rows.last() else { return Ok(None) };
        cursor.0.clone_from(last);
        rows.iter().map(|(key, value)| from_json(key, value)).collect::<Result<_>>().map(Some)
    }

    /// Does nothing if the row is known to hold this already.
    pub fn put<T: Borrow<R>, R: Serialize + ?Sized>(&mut self, table: &Table<T>, id: impl Display, record: &R) {
        self.write(table.key(id), Some(serde_json::to_vec(record).expect("records have string keys only")));
    }

    pub fn delete<T>(&mut self, table: &Table<T>, id: impl Display) {
        self.write(table.key(id), None);
    }

    fn write(&mut self, key: String, value: Option<Vec<u8>>) {
        if self.seen.get(&key) == Some(&value) {
            self.batch.writes.remove(&key);
        } else {
            self.batch.writes.insert(key, value);
        }
    }
}
