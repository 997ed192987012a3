//! An index with one stored value damaged, under checksums that are right for the damage.

use std::sync::LazyLock;

use aforesaid::{
    record::Id,
    search::{Attributes, Entry, Index, Query, Weights},
    store::{Batch, RamStore, Row, Store},
};
use pollster::block_on as wait;
use xxhash_rust::xxh3::xxh3_64;

use super::damage::damage;

const TEXTS: [&str; 5] = ["the blog runs on Hugo", "周会定在周一", "Hugo builds are slow", "figs", "blog 周会"];
const CENTRE: [f32; 8] = [0.1; 8];

/// Two segments, and layers of vectors and of changed attributes. The manifest comes last.
static SOUND: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let (store, mut index) = (RamStore::default(), Index::new("test"));
    for texts in [&TEXTS[..4], &TEXTS[4..]] {
        texts.iter().for_each(|text| insert(&mut index, text));
        embed(&mut index, 4);
        commit(&store, &mut index);
    }
    index.update(Id::of_conversation(TEXTS[0]), |entry| entry.flags = 1);
    commit(&store, &mut index);
    wait(store.range("", "~", u32::MAX)).unwrap()
});

pub fn check(which: usize, script: &[u8]) {
    let mut rows = SOUND.clone();
    let (last, which) = (rows.len() - 1, which % rows.len());
    let (old, value) = (xxh3_64(&rows[which].1), damage(&rows[which].1, script));
    let new = xxh3_64(&value);
    rows[which] = (rows[which].0.replace(&format!("{old:016x}"), &format!("{new:016x}")), value);
    let manifest = &mut rows[last].1;
    if let Some(at) = manifest.windows(8).position(|name| name == old.to_le_bytes()) {
        manifest[at..][..8].copy_from_slice(&new.to_le_bytes());
    }
    if let Some((body, checksum)) = manifest.split_last_chunk_mut() {
        *checksum = xxh3_64(body).to_le_bytes();
    }

    let (store, mut batch) = (RamStore::default(), Batch::default());
    rows.into_iter().for_each(|(key, value)| batch.put(key, value));
    wait(store.commit(0, batch)).unwrap();
    match wait(Index::open(&store, "test")) {
        Ok(index) => exercise(&store, index),
        Err(error) => assert_eq!(error.code(), "store_damaged"),
    }
}

fn exercise(store: &RamStore, mut index: Index) {
    index.use_model("model", &CENTRE);
    index.with_key(7);
    index.unembedded_count();
    search(&index);
    insert(&mut index, "one more");
    embed(&mut index, 9);
    index.remove(Id::of_conversation(TEXTS[1]));
    commit(store, &mut index);
    search(&index);
}

fn search(index: &Index) {
    let query = Query { text: "hugo blgo 周会", vector: Some(&vector(2)), now: None, limit: 5, admits: &|_| true };
    index.search(&query, &Weights::MESSAGES).iter().for_each(|hit| drop(index.near(hit.attributes.id, 0.0, |_| true)));
}

fn insert(index: &mut Index, text: &str) {
    let attributes = Attributes { id: Id::of_conversation(text), at: Some(text.len() as i64), ..Attributes::default() };
    index.insert(&Entry { attributes, text, context: "notes", speaker: Some("Ada"), from_user: true, keys: &[7] });
}

fn embed(index: &mut Index, count: usize) {
    index.use_model("model", &CENTRE);
    for (number, passage) in Vec::from_iter(index.unembedded().take(count)).iter().enumerate() {
        index.set_vector(passage, &vector(number));
    }
}

fn vector(number: usize) -> [f32; 8] {
    std::array::from_fn(|at| f32::from(at == number % 8))
}

fn commit(store: &RamStore, index: &mut Index) {
    let mut batch = Batch::default();
    index.stage(&mut batch);
    wait(store.commit(wait(store.revision()).unwrap(), batch)).unwrap();
}
