//! A segment is stored as a base, which never changes, and layers: the vectors and the changed attributes since.

use std::{collections::BTreeMap, mem};

use super::{
    Attributes,
    codec::{Reader, Writer},
    segment::{Segment, Stored},
    vectors::Vectors,
};

/// A stored value's checksum, which is also its name.
pub type File = u64;

/// A layer absorbs the one below once it is this share of its size, so a segment has few, and few bytes are rewritten.
const GROWTH: usize = 3;

#[derive(Default)]
pub struct Layers {
    /// `None` until the segment is staged as it now is.
    base: Option<File>,
    stored: Vec<(File, Layer)>,
    unstaged: Layer,
}

#[derive(Default)]
struct Layer {
    first_slot: usize,
    /// The rows it changed, with their attributes below it, for going back.
    before: BTreeMap<u16, Attributes>,
}

/// A stored layer, read but not yet applied.
pub struct Patch {
    rows: Vec<u16>,
    attributes: Vec<Stored>,
    vectors: Vectors,
}

impl Patch {
    pub fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self { rows: reader.array()?, attributes: reader.array()?, vectors: Vectors::read(reader)? })
    }
}

impl Layers {
    pub fn on(base: File) -> Self {
        Self { base: Some(base), ..Self::default() }
    }

    /// The base, then the layers from the bottom up.
    pub fn files(&self) -> impl Iterator<Item = File> {
        self.base.into_iter().chain(self.stored.iter().map(|&(file, _)| file))
    }
}

impl Segment {
    pub fn set_attributes(&mut self, row: usize, attributes: Attributes) {
        let before = mem::replace(&mut self.attributes[row], attributes);
        if before != attributes {
            self.layers.unstaged.before.entry(row as u16).or_insert(before);
        }
    }

    pub fn drop_vectors(&mut self) {
        if self.vectors.len() > 0 {
            self.truncate_vectors(0);
            self.vectors = Vectors::default();
            self.layers = Layers::default();
        }
    }

    /// Hands `put` the values that the store lacks.
    pub fn stage(&mut self, put: &mut impl FnMut(Writer) -> File) {
        if self.layers.base.is_none() {
            let mut writer = Writer::default();
            self.write(&mut writer);
            self.layers = Layers::on(put(writer));
        }
        let end = self.vectors.len();
        let size = |layer: &Layer, end: usize| end - layer.first_slot + layer.before.len();
        if size(&self.layers.unstaged, end) == 0 {
            return;
        }
        let mut layer = self.close_layer();
        while let Some((_, below)) =
            self.layers.stored.pop_if(|(_, below)| size(below, layer.first_slot) <= GROWTH * size(&layer, end))
        {
            layer.first_slot = below.first_slot;
            layer.before.extend(below.before);
        }
        let rows: Vec<u16> = layer.before.keys().copied().collect();
        let mut writer = Writer::default();
        writer.array(&rows);
        writer.array(&rows.iter().map(|&row| Stored::from(&self.attributes[usize::from(row)])).collect::<Vec<_>>());
        self.vectors.write(layer.first_slot, &mut writer);
        self.layers.stored.push((put(writer), layer));
    }

    /// Goes back to how it was with only its first `files` stored values.
    pub fn roll_back(&mut self, files: usize) {
        let mut undone: Vec<Layer> = self.layers.stored.drain(files - 1..).map(|(_, layer)| layer).collect();
        undone.push(mem::take(&mut self.layers.unstaged));
        self.truncate_vectors(undone[0].first_slot);
        self.layers.unstaged.first_slot = self.vectors.len();
        for (row, attributes) in undone.into_iter().rev().flat_map(|layer| layer.before) {
            self.attributes[usize::from(row)] = attributes;
        }
        if mem::take(&mut self.removals) > 0 {
            self.removed.fill(false);
        }
    }

    /// What does not fit this segment is left out. Its passages then wait for their vectors again.
    pub fn apply(&mut self, file: File, patch: Patch) {
        let rows = self.rows.len();
        for (row, stored) in patch.rows.into_iter().zip(patch.attributes).filter(|(row, _)| usize::from(*row) < rows) {
            self.set_attributes(row.into(), stored.into());
        }
        if self.awaits(&patch.vectors) {
            self.vectors.append(patch.vectors);
        }
        self.assign_slots(self.layers.unstaged.first_slot);
        let layer = self.close_layer();
        self.layers.stored.push((file, layer));
    }

    fn close_layer(&mut self) -> Layer {
        mem::replace(&mut self.layers.unstaged, Layer { first_slot: self.vectors.len(), before: BTreeMap::new() })
    }
}
