//! Typed rows over a [`Store`]. Writes gather in one batch, and reads see them before they are committed.

use std::{borrow::Borrow, collections::BTreeSet, fmt::Display, marker::PhantomData};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Result,
    store::{Batch, Row, Store, from_json},
};

const ROWS_A_PAGE: u32 = 256;

/// The rows under one key prefix, all JSON of one type.
pub struct Table<T>(&'static str, PhantomData<T>);

impl<T> Table<T> {
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    pub fn key(&self, id: impl Display) -> String {
        format!("{}/{id}", self.0)
    }

    /// The id in a key of this table.
    pub fn id_in<'a>(&self, key: &'a str) -> Option<&'a str> {
        key.strip_prefix(self.0)?.strip_prefix('/')
    }
}

/// Outside `db` it can only be read. Writes go through [`WriteTx`](super::WriteTx).
pub struct Records<S> {
    pub(super) store: S,
    pub(super) batch: Batch,
    /// What this operation has read. A trip to IndexedDB costs far more than parsing a row again.
    seen: FxHashMap<String, Option<Vec<u8>>>,
    wanted: BTreeSet<String>,
}

/// A place in a pass over committed rows.
#[derive(Default, Clone)]
pub struct Cursor(String);

impl<S: Store> Records<S> {
    pub(super) fn new(store: S) -> Self {
        Self { store, batch: Batch::default(), seen: FxHashMap::default(), wanted: BTreeSet::new() }
    }

    /// Ends an operation, and gives up what it wrote.
    pub(super) fn take_batch(&mut self) -> Batch {
        self.seen = FxHashMap::default();
        self.wanted.clear();
        std::mem::take(&mut self.batch)
    }

    /// Has these rows come along on the next trip to the store, so that later reads of them need none.
    pub fn want<T>(&mut self, table: &Table<T>, ids: impl IntoIterator<Item: Display>) {
        self.wanted.extend(ids.into_iter().map(|id| table.key(id)));
    }

    /// Spares the trip for rows that the store is known not to have.
    pub fn know_absent<T>(&mut self, table: &Table<T>, ids: impl IntoIterator<Item: Display>) {
        self.seen.extend(ids.into_iter().map(|id| (table.key(id), None)));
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

    /// The rows that exist, as they were before this operation wrote anything.
    pub async fn committed<T: DeserializeOwned>(&mut self, table: &Table<T>, ids: &[impl Display]) -> Result<Vec<T>> {
        let keys = Vec::from_iter(ids.iter().map(|id| table.key(id)));
        let unknown = Vec::from_iter(keys.iter().filter(|key| !self.seen.contains_key(*key)).cloned());
        if !unknown.is_empty() {
            let values = self.store.get(&unknown).await?;
            self.seen.extend(unknown.into_iter().zip(values));
        }
        keys.iter().filter_map(|key| Some(from_json(key, self.seen[key].as_deref()?))).collect()
    }

    /// The ids of the rows of a table that this operation has put.
    pub fn written<T>(&self, table: &Table<T>) -> Vec<String> {
        let put = self.batch.writes.iter().filter(|(_, value)| value.is_some());
        put.filter_map(|(key, _)| table.id_in(key)).map(str::to_owned).collect()
    }

    /// The next committed rows as this operation leaves them, or `None` at the end. What was read before is let go,
    /// so a pass holds one page.
    pub async fn next_page<T: DeserializeOwned>(
        &mut self,
        table: &Table<T>,
        cursor: &mut Cursor,
    ) -> Result<Option<Vec<T>>> {
        let Some(rows) = self.next_rows(&table.key(""), cursor).await? else { return Ok(None) };
        rows.iter().map(|(key, value)| from_json(key, value)).collect::<Result<_>>().map(Some)
    }

    /// As [`next_page`](Self::next_page), for the rows whose keys start with `prefix`, unparsed.
    pub async fn next_rows(&mut self, prefix: &str, cursor: &mut Cursor) -> Result<Option<Vec<Row>>> {
        self.seen.clear();
        let start = prefix.to_owned().max(cursor.0.clone());
        let rows = self.store.range(&start, &format!("{prefix}~"), ROWS_A_PAGE).await?;
        let Some((last, _)) = rows.last() else { return Ok(None) };
        cursor.0 = format!("{last} ");
        let current = |(key, value): Row| {
            let value = self.batch.writes.get(&key).map_or(Some(value), Option::clone)?;
            Some((key, value))
        };
        Ok(Some(rows.into_iter().filter_map(current).collect()))
    }

    /// The keys that this operation has put or deleted.
    pub fn written_keys(&self) -> impl Iterator<Item = &String> {
        self.batch.writes.keys()
    }

    /// Committed rows, as [`Store::range`] gives them.
    pub async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        self.store.range(start, end, limit).await
    }

    pub async fn has_any<T>(&self, table: &Table<T>) -> Result<bool> {
        Ok(!self.store.range(&table.key(""), &table.key('~'), 1).await?.is_empty())
    }

    /// Deletes every committed row whose key starts with `prefix`.
    pub(super) async fn delete_all(&mut self, prefix: &str) -> Result<()> {
        let mut cursor = Cursor::default();
        while let Some(rows) = self.next_rows(prefix, &mut cursor).await? {
            rows.into_iter().for_each(|(key, _)| self.batch.delete(key));
        }
        Ok(())
    }

    /// Takes the writes that would change nothing out of the batch.
    pub(super) async fn drop_idle_writes(&mut self) -> Result<()> {
        for keys in Vec::from_iter(self.batch.writes.keys().cloned()).chunks(ROWS_A_PAGE as usize) {
            for (key, stored) in keys.iter().zip(self.store.get(keys).await?) {
                if self.batch.writes[key] == stored {
                    self.batch.writes.remove(key);
                }
            }
        }
        Ok(())
    }

    /// Does nothing if the row is known to hold this already.
    pub(super) fn put<T: Borrow<R>, R: Serialize + ?Sized>(&mut self, table: &Table<T>, id: impl Display, record: &R) {
        self.write(table.key(id), Some(serde_json::to_vec(record).expect("records have string keys only")));
    }

    pub(super) fn delete<T>(&mut self, table: &Table<T>, id: impl Display) {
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
