//! What `training/` made of a model: a low-rank difference and a head, for the encoder and the reader, and the aim.

use std::iter::repeat;
use std::path::Path;

use anyhow::Result;

use crate::source::Tensors;

/// The encoder's head was trained on vectors of this length.
const HEAD_SCALE: f32 = 10.0;

pub struct Tuning {
    pub encoder: Tensors,
    pub reader: Tensors,
    pub aim: Tensors,
}

impl Tuning {
    pub fn open(folder: &Path) -> Result<Self> {
        let open = |name| Tensors::open(folder.join(name));
        Ok(Self {
            encoder: open("encoder.safetensors")?,
            reader: open("reader.safetensors")?,
            aim: open("aim.safetensors")?,
        })
    }

    /// For vectors of unit length, with each row's bias after it.
    pub fn intents(&self) -> Result<Vec<f32>> {
        let (weights, biases) = (self.encoder.get("head.weight")?, self.encoder.get("head.bias")?);
        let rows = weights.chunks(weights.len() / biases.len()).zip(biases);
        Ok(rows.flat_map(|(row, bias)| row.iter().map(|weight| weight * HEAD_SCALE).chain([bias])).collect())
    }

    /// The reader leaves out the model's last layers.
    pub fn reader_layers(&self) -> Result<usize> {
        let names = self.reader.names()?;
        Ok(names.iter().filter_map(|name| Some(name.split('.').nth(1)?.parse::<usize>().ok()? + 1)).max().unwrap_or(0))
    }
}

/// The difference of one linear layer, which is `up` times `down`.
pub struct Adapter {
    up: Vec<f32>,
    down: Vec<f32>,
    inputs: usize,
}

impl Adapter {
    /// `None` if the layer was not tuned.
    pub fn of(tensors: &Tensors, layer: &str, inputs: usize) -> Result<Option<Self>> {
        let Some(up) = tensors.optional(&format!("{layer}.up"))? else { return Ok(None) };
        Ok(Some(Self { up, down: tensors.get(&format!("{layer}.down"))?, inputs }))
    }

    fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.up.chunks(self.down.len() / self.inputs)
    }

    pub fn add_to(&self, weights: &mut [f32]) {
        for (row, factors) in weights.chunks_mut(self.inputs).zip(self.rows()) {
            for (factor, direction) in factors.iter().zip(self.down.chunks(self.inputs)) {
                row.iter_mut().zip(direction).for_each(|(weight, step)| *weight += factor * step);
            }
        }
    }

    /// `down` and `up`, padded with zeros to this rank.
    pub fn widened(&self, rank: usize) -> (Vec<f32>, Vec<f32>) {
        let padded = |values: &[f32], length| Vec::from_iter(values.iter().copied().chain(repeat(0.0)).take(length));
        (padded(&self.down, rank * self.inputs), self.rows().flat_map(|row| padded(row, rank)).collect())
    }
}
