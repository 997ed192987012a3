mod nearest;
mod ranking;
mod storage;

use pollster::block_on;

use super::*;
use crate::store::{Batch, RamStore, Store};

fn id(number: usize) -> Id {
    Id::of(&[&number.to_le_bytes()])
}

/// An entry from the user, alone in its chat.
fn entry(number: usize, text: &str) -> Entry<'_> {
    let attributes = Attributes { id: id(number), chat: id(number), ..Attributes::default() };
    Entry { attributes, text, from_user: true, ..Entry::default() }
}

fn query(text: &str) -> Query<'_> {
    Query { text, vector: None, now: None, limit: 10, admits: &|_| true }
}

fn open(store: &RamStore) -> Index {
    block_on(Index::open(store, "test")).unwrap()
}

/// Commits what the index has staged, and says how many bytes that was.
fn commit(index: &mut Index, store: &RamStore) -> usize {
    let mut batch = Batch::default();
    index.stage(&mut batch);
    let bytes = batch.writes.values().flatten().map(Vec::len).sum();
    block_on(store.commit(block_on(store.revision()).unwrap(), batch)).unwrap();
    bytes
}

fn rows(store: &RamStore) -> Vec<(String, Vec<u8>)> {
    block_on(store.range("", "~", u32::MAX)).unwrap()
}

fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}
