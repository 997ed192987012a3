//! The real model, with its results kept on disk between runs.

use std::{
    cell::{Cell, RefCell},
    fs::{self, File},
    io::Write,
    path::Path,
};

use aforesaid::{
    Error,
    embed::{Comparison, Encoder, Intent, Judgement, Model, Space},
    record::Id,
};
use bytemuck::{bytes_of, cast_slice, cast_vec, pod_collect_to_vec, pod_read_unaligned};
use rustc_hash::FxHashMap;

/// Each part of the model is known by what it gives for this, so that a new reader leaves the vectors valid.
const PROBE: &str = "Which part is this? 这是哪一部分？";

pub struct Cached {
    encoder: Encoder,
    /// By [`Space`].
    vectors: [Results; 2],
    reader: Results,
    /// Turned off where no score depends on the reader, which is the larger cost.
    pub reads: Cell<bool>,
}

struct Results {
    known: RefCell<FxHashMap<Id, Vec<f32>>>,
    /// Rows of a key, a length and that many values. Each is appended in one write, so several runs can share the file.
    file: File,
}

impl Cached {
    pub fn open(pack: &Path, folder: &Path) -> anyhow::Result<Self> {
        let encoder = Encoder::open(pack)?;
        fs::create_dir_all(folder)?;
        let open = |probed: &[f32]| Results::open(&folder.join(format!("{}.rows", Id::of(&[cast_slice(probed)]))));
        let vectors = |space| open(&encoder.embed(space, &[PROBE], PROBE.len())?.concat());
        let (vectors, reader) =
            ([vectors(Space::Meaning)?, vectors(Space::Help)?], open(cast_slice(&encoder.read(PROBE)?))?);
        Ok(Self { encoder, vectors, reader, reads: Cell::new(true) })
    }
}

impl Results {
    fn open(path: &Path) -> anyhow::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        let (rows, mut known) = (fs::read(path)?, FxHashMap::default());
        let mut rows = &rows[..];
        while let Some(key) = rows.split_off(..size_of::<Id>())
            && let Some(length) = rows.split_off(..size_of::<usize>()).map(pod_read_unaligned::<usize>)
            && let Some(values) = rows.split_off(..length * size_of::<f32>())
        {
            known.insert(pod_read_unaligned(key), pod_collect_to_vec(values));
        }
        Ok(Self { known: RefCell::new(known), file })
    }

    fn get(&self, key: Id, compute: impl FnOnce() -> aforesaid::Result<Vec<f32>>) -> aforesaid::Result<Vec<f32>> {
        if let Some(values) = self.known.borrow().get(&key) {
            return Ok(values.clone());
        }
        let values = compute()?;
        let row = [bytes_of(&key), bytes_of(&values.len()), cast_slice(&values)].concat();
        (&self.file).write_all(&row).map_err(|error| Error::Storage(format!("the vector cache: {error}")))?;
        self.known.borrow_mut().insert(key, values.clone());
        Ok(values)
    }
}

impl Model for Cached {
    fn tag(&self) -> &str {
        self.encoder.tag()
    }

    fn centre(&self, space: Space) -> &[f32] {
        self.encoder.centre(space)
    }

    fn compare(&self, pairs: &[String]) -> aforesaid::Result<Vec<Comparison>> {
        let compare = |pair: &String| {
            if !self.reads.get() {
                return Ok(Comparison::default());
            }
            let compare = || Ok(cast_vec(self.encoder.compare(std::slice::from_ref(pair))?));
            Ok(pod_read_unaligned(cast_slice(&self.reader.get(Id::of(&[b"pair", pair.as_bytes()]), compare)?)))
        };
        pairs.iter().map(compare).collect()
    }

    fn aim(&self, vector: &[f32]) -> Vec<f32> {
        self.encoder.aim(vector)
    }

    fn intent(&self, vector: &[f32]) -> Option<Intent> {
        self.encoder.intent(vector)
    }

    fn embed(&self, space: Space, texts: &[&str], budget: usize) -> aforesaid::Result<Vec<Vec<f32>>> {
        let embed = |text: &&str| {
            let key = Id::of(&[text.as_bytes(), &(budget as u32).to_le_bytes(), &[space as u8]]);
            self.vectors[space as usize].get(key, || Ok(self.encoder.embed(space, &[text], budget)?.remove(0)))
        };
        texts.iter().map(embed).collect()
    }

    fn read(&self, window: &str) -> aforesaid::Result<Vec<Judgement>> {
        if !self.reads.get() {
            return Ok(Vec::new());
        }
        let values = self.reader.get(Id::of(&[window.as_bytes()]), || Ok(cast_vec(self.encoder.read(window)?)))?;
        Ok(pod_collect_to_vec(&values))
    }
}
