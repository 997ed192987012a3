//! Takes a pack as it arrives, checking it on the way.

use serde::Deserialize;
use simd_adler32::Adler32;

use super::format::{ALIGNMENT, FileCheck, GRAPH_FILE, MANIFEST_FILE, Manifest, VERSION, WEIGHTS_FILE};
use super::{Encoder, kernel};
use crate::{Error, Result};

pub struct Loader {
    manifest: Manifest,
    graph: Vec<u8>,
    /// Padding up to `start`, then the weights so far. It is allocated once, since wasm memory never shrinks.
    weights: Vec<u8>,
    start: usize,
    checksum: Adler32,
}

impl Loader {
    pub fn new(manifest: &[u8], graph: Vec<u8>) -> Result<Self> {
        let manifest = read_manifest(manifest)?;
        verify(GRAPH_FILE, &FileCheck::of(&graph), &manifest.graph)?;
        kernel::warm_up();
        let mut weights = Vec::<u8>::new();
        weights
            .try_reserve_exact(manifest.weights.bytes.saturating_add(ALIGNMENT))
            .map_err(|_| Error::Model(format!("there is no memory for its {} bytes", manifest.weights.bytes)))?;
        let start = weights.as_ptr().align_offset(ALIGNMENT);
        weights.resize(start, 0);
        Ok(Self { manifest, graph, weights, start, checksum: Adler32::new() })
    }

    /// Has `fill` write the next `length` bytes of the weights, straight into their final place.
    pub fn append(&mut self, length: usize, fill: impl FnOnce(&mut [u8])) -> Result<()> {
        let filled = self.weights.len();
        if length > self.manifest.weights.bytes - (filled - self.start) {
            return Err(Error::Model(format!("{WEIGHTS_FILE} is longer than {MANIFEST_FILE} says")));
        }
        self.weights.resize(filled + length, 0);
        fill(&mut self.weights[filled..]);
        self.checksum.write(&self.weights[filled..]);
        Ok(())
    }

    pub fn finish(self) -> Result<Encoder> {
        let found = FileCheck { bytes: self.weights.len() - self.start, adler32: self.checksum.finish() };
        verify(WEIGHTS_FILE, &found, &self.manifest.weights)?;
        Encoder::assemble(self.manifest.tag, &self.graph, self.weights, self.start)
            .map_err(|cause| Error::Model(format!("{cause:#}")))
    }
}

fn read_manifest(json: &[u8]) -> Result<Manifest> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let damaged = |cause| Error::Model(format!("{MANIFEST_FILE} is damaged: {cause}"));
    let Versioned { format } = serde_json::from_slice(json).map_err(damaged)?;
    if format != VERSION {
        return Err(Error::Model(format!("the pack has format {format}, not {VERSION}: pack the model again")));
    }
    serde_json::from_slice(json).map_err(damaged)
}

fn verify(file: &str, found: &FileCheck, expected: &FileCheck) -> Result<()> {
    if found.bytes < expected.bytes {
        return Err(Error::Model(format!("{file} is truncated: it has {} of {} bytes", found.bytes, expected.bytes)));
    }
    if found != expected {
        return Err(Error::Model(format!("{file} is damaged: its checksum is wrong")));
    }
    Ok(())
}

#[cfg(not(target_arch = "wasm32"))]
impl Encoder {
    /// Opens the pack in a folder.
    pub fn open(folder: &std::path::Path) -> Result<Self> {
        use std::fs;
        use std::io::{BufRead, BufReader};

        let unreadable = |file| move |cause| Error::Model(format!("{}: {cause}", folder.join(file).display()));
        let read = |file| fs::read(folder.join(file)).map_err(unreadable(file));
        let mut loader = Loader::new(&read(MANIFEST_FILE)?, read(GRAPH_FILE)?)?;
        let file = fs::File::open(folder.join(WEIGHTS_FILE)).map_err(unreadable(WEIGHTS_FILE))?;
        let mut weights = BufReader::with_capacity(1 << 18, file);
        while let chunk @ [_, ..] = weights.fill_buf().map_err(unreadable(WEIGHTS_FILE))? {
            let length = chunk.len();
            loader.append(length, |place| place.copy_from_slice(chunk))?;
            weights.consume(length);
        }
        loader.finish()
    }
}
