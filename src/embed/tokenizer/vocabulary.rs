//! A hash table of tokens, built by the packer and read in place.

use tract_onnx::tract_core::internal::{TractResult, ensure};

use crate::embed::format::{EMPTY_SLOT, probe};
use crate::embed::weights::{View, Weights};

pub struct Vocabulary {
    /// Token `id` is spelled `text[bounds[id]..bounds[id + 1]]`.
    text: View<u8>,
    bounds: View<u32>,
    slots: View<u32>,
}

impl Vocabulary {
    pub fn new(weights: &Weights) -> TractResult<Self> {
        let slots = weights.view("vocabulary.slots")?;
        ensure!(!slots.is_empty(), "the vocabulary is empty");
        Ok(Self { text: weights.view("vocabulary.text")?, bounds: weights.view("vocabulary.bounds")?, slots })
    }

    pub fn id(&self, token: &str) -> Option<u32> {
        let slots = &*self.slots;
        probe(token, slots.len())
            .map(|slot| slots[slot])
            .take_while(|&id| id != EMPTY_SLOT)
            .find(|&id| entry(&self.text, &self.bounds, id) == token.as_bytes())
    }

    pub fn characters(&self, id: u32) -> usize {
        str::from_utf8(entry(&self.text, &self.bounds, id)).map_or(0, |token| token.chars().count())
    }
}

/// One of many lists that lie end to end. It is checked here, since checking them all would slow every start.
pub fn entry<'a, T>(items: &'a [T], bounds: &[u32], id: u32) -> &'a [T] {
    match bounds.get(id as usize..) {
        Some(&[start, end, ..]) => items.get(start as usize..end as usize).unwrap_or_default(),
        _ => &[],
    }
}
