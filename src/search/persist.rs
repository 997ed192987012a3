//! The index in a store: immutable values named by their checksums, and a manifest that lists them.

use std::{collections::BTreeSet, mem, ops::Range, slice};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Index,
    codec::{Reader, Writer},
    layers::{File, Layers, Patch},
    postings::CAPACITY,
    segment::Segment,
};
use crate::{
    Error, Result,
    store::{Batch, Store},
};

/// Raise this when the layout, the terms, the passages, an entry's keys or flags, or the way that memories are derived
/// change. The engine then derives all of them again. `tests/engine/derived.rs` fails until it is raised.
const VERSION: u32 = 3;
/// The cause given for such an index. Nothing is wrong with the store.
pub const OTHER_VERSION: &str = "it is from another version";
/// Segments merge once they are this many times the largest of them.
const FAN_IN: usize = 6;

#[derive(Default, PartialEq)]
struct Manifest {
    model: u64,
    /// Each segment's files.
    segments: Vec<Vec<File>>,
}

impl Manifest {
    fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.value(VERSION);
        writer.value(self.model);
        self.segments.iter().for_each(|files| writer.array(files));
        writer.value(xxh3_64(&writer.0));
        writer.0
    }

    /// Its version, and a reader at the rest.
    fn open(value: &[u8]) -> Option<(u32, Reader<'_>)> {
        let (body, checksum) = value.split_last_chunk()?;
        let mut reader = Reader(body);
        (xxh3_64(body) == u64::from_le_bytes(*checksum)).then_some((reader.value()?, reader))
    }

    fn decode(mut reader: Reader) -> Option<Self> {
        let mut manifest = Self { model: reader.value()?, segments: Vec::new() };
        while !reader.0.is_empty() {
            manifest.segments.push(reader.array().filter(|files| !files.is_empty())?);
        }
        Some(manifest)
    }

    fn files(&self) -> BTreeSet<File> {
        self.segments.iter().flatten().copied().collect()
    }
}

/// Where an index is stored, and what is there once the last stage is committed.
pub struct Location {
    prefix: String,
    manifest: Manifest,
    /// The keys of an index that was reset.
    abandoned: Vec<String>,
}

impl Location {
    fn new(name: &str) -> Self {
        Self { prefix: format!("index/{name}/"), manifest: Manifest::default(), abandoned: Vec::new() }
    }

    fn key(&self, file: File) -> String {
        format!("{}{file:016x}", self.prefix)
    }

    fn manifest_key(&self) -> String {
        format!("{}manifest", self.prefix)
    }

    async fn read_manifest(&self, store: &impl Store) -> Result<Manifest> {
        let key = self.manifest_key();
        let Some(value) = store.get(slice::from_ref(&key)).await?.pop().flatten() else {
            // The first commit writes the manifest with the first values.
            let is_new = store.range(&self.prefix, &key, 1).await?.is_empty();
            return if is_new { Ok(Manifest::default()) } else { Err(Error::damaged(&key, "it is missing")) };
        };
        match Manifest::open(&value) {
            Some((version, _)) if version != VERSION => Err(Error::damaged(&key, OTHER_VERSION)),
            opened => {
                opened.and_then(|(_, rest)| Manifest::decode(rest)).ok_or_else(|| Error::damaged(&key, "it is corrupt"))
            }
        }
    }

    fn decode<T>(&self, file: File, value: Option<Vec<u8>>, read: fn(&mut Reader) -> Option<T>) -> Result<T> {
        let value = value.ok_or_else(|| Error::damaged(&self.key(file), "it is missing"))?;
        let decoded = if xxh3_64(&value) == file { read(&mut Reader(&value)) } else { None };
        decoded.ok_or_else(|| Error::damaged(&self.key(file), "it does not match its checksum"))
    }
}

/// A listed segment, with whatever had to be read for it.
enum Fetched {
    New(Box<Segment>),
    /// We hold the segment of this number, and agree with the store on its first `shared` files.
    Held {
        number: usize,
        shared: usize,
        patches: Vec<(File, Patch)>,
    },
}

impl Index {
    /// An empty index, which [`refresh`](Self::refresh) fills.
    pub fn new(name: &str) -> Self {
        Self::empty(Location::new(name))
    }

    pub async fn open(store: &impl Store, name: &str) -> Result<Self> {
        let mut index = Self::new(name);
        index.refresh(store).await?;
        Ok(index)
    }

    /// An empty index, whose next [`stage`](Self::stage) deletes the old one.
    pub async fn reset(store: &impl Store, name: &str) -> Result<Self> {
        let mut location = Location::new(name);
        let (mut start, end) = (location.prefix.clone(), format!("{}~", location.prefix));
        // A range brings its values, which are large.
        while let rows = store.range(&start, &end, 8).await?
            && let Some((last, _)) = rows.last()
        {
            start = format!("{last} ");
            location.abandoned.extend(rows.into_iter().map(|(key, _)| key));
        }
        Ok(Self::empty(location))
    }

    /// Becomes what the store holds, reading only what differs. If it fails, nothing has changed.
    /// A value that is corrupt or from another version gives [`Error::Damaged`].
    pub async fn refresh(&mut self, store: &impl Store) -> Result<()> {
        let mut manifest = self.location.read_manifest(store).await?;
        let fetched = loop {
            match self.fetch(store, &manifest).await {
                Ok(fetched) => break fetched,
                // Another writer may have merged a listed value away while we read.
                Err(error) => {
                    if mem::replace(&mut manifest, self.location.read_manifest(store).await?) == manifest {
                        return Err(error);
                    }
                }
            }
        };
        let mut held: Vec<Option<Segment>> = self.segments.drain(..).map(Some).collect();
        self.segments.extend(fetched.into_iter().filter_map(|fetched| match fetched {
            Fetched::New(segment) => Some(*segment),
            Fetched::Held { number, shared, patches } => {
                let mut segment = held[number].take()?;
                segment.roll_back(shared);
                patches.into_iter().for_each(|(file, patch)| segment.apply(file, patch));
                Some(segment)
            }
        }));
        self.model = manifest.model;
        self.location.manifest = manifest;
        self.location.abandoned.clear();
        self.drop_foreign_vectors();
        Ok(())
    }

    /// Reads a segment at a time, so that no more than one is in memory twice.
    async fn fetch(&self, store: &impl Store, manifest: &Manifest) -> Result<Vec<Fetched>> {
        let mut fetched = Vec::new();
        for files in &manifest.segments {
            let agreed = |segment: &Segment| {
                segment.layers.files().zip(files).take_while(|(ours, theirs)| ours == *theirs).count()
            };
            let held = self.segments.iter().map(agreed).enumerate().find(|&(_, shared)| shared > 0);
            let missing = &files[held.map_or(0, |(_, shared)| shared)..];
            let keys: Vec<String> = missing.iter().map(|&file| self.location.key(file)).collect();
            let mut values = if keys.is_empty() { Vec::new() } else { store.get(&keys).await? }.into_iter();
            let patch = |(&file, value)| Ok((file, self.location.decode(file, value, Patch::read)?));
            fetched.push(if let Some((number, shared)) = held {
                Fetched::Held { number, shared, patches: missing.iter().zip(values).map(patch).collect::<Result<_>>()? }
            } else {
                let mut segment = self.location.decode(files[0], values.next().flatten(), Segment::read)?;
                segment.layers = Layers::on(files[0]);
                for layer in files[1..].iter().zip(values) {
                    let (file, patch) = patch(layer)?;
                    segment.apply(file, patch);
                }
                Fetched::New(Box::new(segment))
            });
        }
        Ok(fetched)
    }

    /// Adds what changed since the last stage. If the batch is not committed, call [`refresh`](Self::refresh).
    pub fn stage(&mut self, batch: &mut Batch) {
        self.segments.retain(|segment| segment.removals < segment.rows.len());
        // One merge a stage bounds the pause, and is enough, as a stage seldom adds more than one segment.
        if let Some(run) = due_merge(&self.segments.iter().map(|segment| segment.spans.len()).collect::<Vec<_>>()) {
            let merged = Segment::merge(&self.segments[run.clone()]);
            self.segments.splice(run, [merged]);
        }
        self.location.abandoned.drain(..).for_each(|key| batch.delete(key));
        for segment in &mut self.segments {
            if segment.is_growing() || segment.removals > 0 {
                *segment = Segment::merge(slice::from_ref(segment));
            }
            segment.stage(&mut |Writer(value)| {
                let file = xxh3_64(&value);
                batch.put(self.location.key(file), value);
                file
            });
        }
        let segments: Vec<_> = self.segments.iter().map(|segment| segment.layers.files().collect()).collect();
        let manifest = Manifest { model: self.model, segments };
        if manifest.segments != self.location.manifest.segments {
            self.location
                .manifest
                .files()
                .difference(&manifest.files())
                .for_each(|&file| batch.delete(self.location.key(file)));
            batch.put(self.location.manifest_key(), manifest.encode());
            self.location.manifest = manifest;
        }
    }
}

/// The first run of neighbours that is worth merging: many of a size, or as many as will ever fit together.
fn due_merge(sizes: &[usize]) -> Option<Range<usize>> {
    (0..sizes.len()).find_map(|start| {
        let (mut end, mut total, mut largest) = (start, 0, 0);
        while let Some(&size) = sizes.get(end).filter(|&&size| total + size <= CAPACITY) {
            (end, total, largest) = (end + 1, total + size, largest.max(size));
        }
        (end - start > 1 && (end < sizes.len() || total >= FAN_IN * largest)).then_some(start..end)
    })
}
