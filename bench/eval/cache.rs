//! The real model, with its vectors kept on disk between runs.

use std::{
    cell::RefCell,
    fs::{self, File},
    io::Write,
    path::Path,
};

use aforesaid::{
    Error,
    embed::{Encoder, Model},
    record::Id,
};
use rustc_hash::FxHashMap;

pub struct Cached {
    encoder: Encoder,
    vectors: RefCell<FxHashMap<Id, Vec<f32>>>,
    /// Rows of a key and its vector. Each is appended in one write, so several runs can share the file.
    file: File,
}

impl Cached {
    pub fn open(pack: &Path, folder: &Path) -> anyhow::Result<Self> {
        let encoder = Encoder::open(pack)?;
        fs::create_dir_all(folder)?;
        let path = folder.join(format!("{}.bin", Id::of(&[encoder.tag().as_bytes()])));
        let file = File::options().create(true).append(true).open(&path)?;
        let rows = fs::read(&path)?;
        let rows =
            rows.chunks_exact(size_of::<Id>() + size_of_val(encoder.centre())).map(|row| row.split_at(size_of::<Id>()));
        let vectors =
            rows.map(|(key, vector)| (bytemuck::pod_read_unaligned(key), bytemuck::pod_collect_to_vec(vector)));
        Ok(Self { vectors: RefCell::new(vectors.collect()), encoder, file })
    }
}

impl Model for Cached {
    fn tag(&self) -> &str {
        self.encoder.tag()
    }

    fn centre(&self) -> &[f32] {
        self.encoder.centre()
    }

    fn fitted(&self, name: &str) -> Option<&str> {
        self.encoder.fitted(name)
    }

    fn embed(&self, texts: &[&str], budget: usize) -> aforesaid::Result<Vec<Vec<f32>>> {
        let embed = |text: &&str| {
            let key = Id::of(&[text.as_bytes(), &(budget as u32).to_le_bytes()]);
            if let Some(vector) = self.vectors.borrow().get(&key) {
                return Ok(vector.clone());
            }
            let vector = self.encoder.embed(&[text], budget)?.remove(0);
            let row = [bytemuck::bytes_of(&key), bytemuck::cast_slice(&vector)].concat();
            (&self.file).write_all(&row).map_err(|error| Error::Storage(format!("the vector cache: {error}")))?;
            self.vectors.borrow_mut().insert(key, vector.clone());
            Ok(vector)
        };
        texts.iter().map(embed).collect()
    }
}
