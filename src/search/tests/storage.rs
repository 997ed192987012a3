use std::{cell::Cell, collections::BTreeSet};

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64;

use super::*;
use crate::{Error, Result, store::Row};

const CENTRE: [f32; 24] = [0.1; 24];
const WORDS: [&str; 10] =
    ["kettle", "harbour", "violin", "迁移", "灰度", "maple", "rocket", "3.12", "lantern", "otter"];

fn vector_of(text: &str) -> Vec<f32> {
    let mut random = Rng::with_seed(xxh3_64(text.as_bytes()));
    unit(CENTRE.iter().map(|_| random.f32() - 0.3).collect())
}

/// An entry of the reference, which is a plain list.
#[derive(Clone)]
struct Kept {
    attributes: Attributes,
    text: String,
    key: u64,
    /// Where its passages with vectors start.
    embedded: BTreeSet<usize>,
}

impl Kept {
    fn insert_into(&self, index: &mut Index) {
        index.insert(&Entry { attributes: self.attributes, keys: &[self.key], ..entry(0, &self.text) });
    }
}

struct Writer {
    index: Index,
    expected: Vec<Kept>,
    revision: u64,
    /// Passages handed out earlier, with their entries' text at the time.
    handed_out: Vec<(Passage, String)>,
}

impl Writer {
    fn open(store: &RamStore, committed: &[Kept]) -> Self {
        let mut index = open(store);
        index.use_model("model", &CENTRE);
        Self {
            index,
            expected: committed.to_vec(),
            revision: block_on(store.revision()).unwrap(),
            handed_out: Vec::new(),
        }
    }

    fn refresh(&mut self, store: &RamStore, committed: &[Kept]) {
        block_on(self.index.refresh(store)).unwrap();
        self.expected = committed.to_vec();
        self.revision = block_on(store.revision()).unwrap();
    }

    fn kept(&mut self, id: Id) -> Option<&mut Kept> {
        self.expected.iter_mut().find(|kept| kept.attributes.id == id)
    }

    fn change(&mut self, random: &mut Rng) {
        let chosen = id(random.usize(..60));
        match random.u8(..10) {
            0..4 if self.kept(chosen).is_none() => {
                let length = if random.u8(..6) == 0 { 200 } else { random.usize(..6) };
                let text = (0..length).map(|_| WORDS[random.usize(..WORDS.len())]).collect::<Vec<_>>().join(" ");
                let (chat, position, at) =
                    (id(random.usize(..5)), random.u32(..9), random.bool().then(|| random.i64(..99)));
                let attributes = Attributes { id: chosen, chat, position, at, scope: random.u64(..2), flags: 0 };
                let kept = Kept { attributes, text, key: random.u64(..4), embedded: BTreeSet::new() };
                kept.insert_into(&mut self.index);
                self.expected.push(kept);
            }
            0..6 => {
                let (flags, scope) = (random.u32(..3), random.u64(..2));
                let change = |attributes: &mut Attributes| (attributes.flags, attributes.scope) = (flags, scope);
                self.index.update(chosen, change);
                self.kept(chosen).into_iter().for_each(|kept| change(&mut kept.attributes));
            }
            6 => {
                self.index.remove(chosen);
                self.expected.retain(|kept| kept.attributes.id != chosen);
            }
            7 => {
                for passage in self.index.unembedded().take(4).collect::<Vec<_>>() {
                    let text = self.kept(passage.attributes.id).unwrap().text.clone();
                    self.handed_out.push((passage, text));
                }
            }
            _ => {
                for (passage, text) in std::mem::take(&mut self.handed_out) {
                    self.index.set_vector(&passage, &vector_of(&text[passage.bytes.clone()]));
                    if let Some(kept) = self.kept(passage.attributes.id).filter(|kept| kept.text == text) {
                        kept.embedded.insert(passage.bytes.start);
                    }
                }
            }
        }
    }

    /// The index must agree with the list, and rank as a new index of one scope's entries alone does.
    fn check(&self, random: &mut Rng) {
        let listed = |keep: &dyn Fn(&Kept) -> bool| -> Vec<_> {
            self.expected.iter().filter(|kept| keep(kept)).map(|kept| kept.attributes).collect()
        };
        let (chosen, key, word) = (id(random.usize(..60)), random.u64(..4), WORDS[random.usize(..WORDS.len())]);
        assert_eq!(self.index.entries().collect::<Vec<_>>(), listed(&|_| true));
        assert_eq!(self.index.with_key(key), listed(&|kept| kept.key == key));
        assert_eq!(self.index.get(chosen), listed(&|kept| kept.attributes.id == chosen).pop());

        let hits = self.index.search(&Query { limit: usize::MAX, ..query(word) }, &Weights::MEMORIES);
        let holders = listed(&|kept| kept.text.contains(word));
        assert_eq!(hits.len(), holders.len());
        assert!(hits.iter().all(|hit| holders.contains(&hit.attributes)));

        let mut fresh = Self::open(&RamStore::default(), &[]).index;
        let in_scope = |attributes: &Attributes| attributes.scope == 0;
        for kept in self.expected.iter().filter(|kept| in_scope(&kept.attributes)) {
            kept.insert_into(&mut fresh);
            let due = |passage: &Passage| {
                passage.attributes == kept.attributes && kept.embedded.contains(&passage.bytes.start)
            };
            for passage in fresh.unembedded().filter(due).collect::<Vec<_>>() {
                fresh.set_vector(&passage, &vector_of(&kept.text[passage.bytes.clone()]));
            }
        }
        let waiting: Vec<_> = self.index.unembedded().collect();
        assert_eq!(waiting.len(), self.index.unembedded_count());
        assert!(waiting.is_sorted_by(|one, other| one.attributes.at >= other.attributes.at));
        assert!(waiting.into_iter().filter(|passage| in_scope(&passage.attributes)).eq(fresh.unembedded()));
        let (text, vector) = (format!("{word} lantren"), vector_of(word));
        let hybrid = Query { vector: Some(&vector), admits: &in_scope, ..query(&text) };
        assert_eq!(self.index.search(&hybrid, &Weights::MESSAGES), fresh.search(&hybrid, &Weights::MESSAGES));
    }
}

#[test]
fn two_writers_with_failed_commits_always_agree_with_a_plain_list() {
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let (store, mut committed) = (RamStore::default(), Vec::new());
        let mut writers = [Writer::open(&store, &[]), Writer::open(&store, &[])];
        for step in 0..500 {
            let writer = &mut writers[(step / 25 + usize::from(random.u8(..8) == 0)) % 2];
            match random.u8(..40) {
                0 => *writer = Writer::open(&store, &committed),
                1 => writer.refresh(&store, &committed),
                2..14 => {
                    let mut batch = Batch::default();
                    writer.index.stage(&mut batch);
                    if random.u8(..8) > 0 && block_on(store.commit(writer.revision, batch)).is_ok() {
                        writer.revision += 1;
                        committed = writer.expected.clone();
                    } else {
                        writer.refresh(&store, &committed);
                    }
                }
                _ => (0..3).for_each(|_| writer.change(&mut random)),
            }
            writer.check(&mut random);
        }
        let mut last = Writer::open(&store, &committed).index;
        Vec::from_iter(last.entries()).into_iter().for_each(|entry| last.remove(entry.id));
        commit(&mut last, &store);
        assert_eq!(rows(&store).len(), 1, "only the manifest is left");
    }
}

/// An embedded index of `count` entries, committed 200 at a time.
fn filled(store: &RamStore, count: usize) -> Index {
    let mut index = open(store);
    index.use_model("model", &CENTRE);
    for number in 0..count {
        index.insert(&entry(number, &format!("{} note {number}", WORDS[number % WORDS.len()])));
        if number % 200 == 199 || number + 1 == count {
            for passage in index.unembedded().collect::<Vec<_>>() {
                index.set_vector(&passage, &vector_of(&passage.attributes.id.to_string()));
            }
            commit(&mut index, store);
        }
    }
    index
}

#[test]
fn a_removed_entry_leaves_the_store_as_if_it_had_never_been_there() {
    let (store, untouched) = (RamStore::default(), RamStore::default());
    let (mut index, mut other) = (filled(&store, 50), filled(&untouched, 50));
    index.insert(&Entry { context: "Clinic", speaker: Some("Ada"), keys: &[7], ..entry(99, "a private diagnosis") });
    (100..500)
        .for_each(|number| [&mut index, &mut other].into_iter().for_each(|index| index.insert(&entry(number, "note"))));
    let passage = index.unembedded().find(|passage| passage.attributes.id == id(99)).unwrap();
    index.set_vector(&passage, &vector_of("private"));
    commit(&mut index, &store);
    commit(&mut other, &untouched);
    index.update(id(99), |attributes| attributes.flags = 1);
    commit(&mut index, &store);
    assert_ne!(rows(&store), rows(&untouched));
    index.remove(id(99));
    commit(&mut index, &store);
    assert_eq!(rows(&store), rows(&untouched));
}

/// Counts the bytes that are read, and can let another writer in after the first read.
struct Watched<'a> {
    store: &'a RamStore,
    read: Cell<usize>,
    interruption: Cell<Option<Batch>>,
}

impl Store for Watched<'_> {
    async fn revision(&self) -> Result<u64> {
        self.store.revision().await
    }

    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let values = self.store.get(keys).await?;
        self.read.update(|read| read + values.iter().flatten().map(Vec::len).sum::<usize>());
        if let Some(batch) = self.interruption.take() {
            self.commit(self.revision().await?, batch).await?;
        }
        Ok(values)
    }

    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        self.store.range(start, end, limit).await
    }

    async fn commit(&self, revision: u64, batch: Batch) -> Result<()> {
        self.store.commit(revision, batch).await
    }
}

#[test]
fn a_large_index_is_few_values_and_a_small_change_writes_and_reads_little() {
    let store = RamStore::default();
    let mut index = filled(&store, 30_100);
    assert!(rows(&store).len() < 30);
    let mut reader = open(&store);
    assert_eq!(commit(&mut index, &store), 0);

    index.insert(&entry(40_000, "one more"));
    index.update(id(5), |attributes| attributes.flags = 9);
    assert!(commit(&mut index, &store) < 1000);
    let watched = Watched { store: &store, read: Cell::new(0), interruption: Cell::new(None) };
    block_on(reader.refresh(&watched)).unwrap();
    assert!(watched.read.get() < 1000);
    assert!(reader.entries().eq(index.entries()));
    assert_eq!(reader.search(&query("note 29999"), &Weights::MESSAGES)[0].attributes.id, id(29_999));
}

#[test]
fn opening_survives_another_writer_replacing_a_segment_meanwhile() {
    let store = RamStore::default();
    let mut index = filled(&store, 10);
    index.remove(id(3));
    let mut batch = Batch::default();
    index.stage(&mut batch);
    let watched = Watched { store: &store, read: Cell::new(0), interruption: Cell::new(Some(batch)) };
    assert_eq!(block_on(Index::open(&watched, "test")).unwrap().entries().count(), 9);
}

#[test]
fn any_damaged_value_is_reported_and_a_reset_clears_it() {
    for damaged in 0..3 {
        let store = RamStore::default();
        filled(&store, 10);
        let (key, mut value) = rows(&store).swap_remove(damaged);
        value[9] ^= 1;
        let mut batch = Batch::default();
        batch.put(key.clone(), value);
        block_on(store.commit(1, batch)).unwrap();
        assert!(matches!(block_on(Index::open(&store, "test")), Err(Error::Damaged { key: at, .. }) if at == key));

        let mut index = block_on(Index::reset(&store, "test")).unwrap();
        index.insert(&entry(0, "again"));
        commit(&mut index, &store);
        assert_eq!((rows(&store).len(), open(&store).entries().count()), (2, 1));
    }
}

#[test]
fn vectors_of_another_model_are_dropped_and_never_taken() {
    let store = RamStore::default();
    filled(&store, 10);
    let mut index = open(&store);
    index.use_model("model", &CENTRE);
    assert_eq!(index.unembedded_count(), 0);
    index.insert(&entry(10, "late"));
    let late = index.unembedded().next().unwrap();
    index.use_model("another", &CENTRE[..8]);
    index.set_vector(&late, &[0.5; 8]);
    commit(&mut index, &store);
    assert_eq!(open(&store).unembedded_count(), 11);
}
