//! `Linear(rows, weights, scales, biases, residual?)`: an int8 linear layer, with its activation and residual sum.
//! A gated layer adds its residual before the gate, which is where a low-rank adapter's output belongs.

use bytemuck::{Zeroable, cast};
use tract_onnx::tract_core::internal::{TractResult, bail, ensure};
use wide::{f32x4, i8x16, i16x8};

use super::math::{gelu, round, silu};
use super::{Definition, Operands, Operator};
use crate::embed::format::{BLOCK, INPUTS, PANEL, RUN, rotate};
use crate::embed::kernel::{Kernel, Step, Sums, TILE, Tile};
use crate::embed::weights::View;

/// One token's share of a block.
type Outputs = [f32x4; BLOCK / 4];

pub struct Linear {
    weights: View<Step>,
    scales: View<Outputs>,
    biases: View<Outputs>,
    activation: Activation,
    gated: bool,
    kernel: Kernel,
}

enum Activation {
    None,
    Gelu,
    Silu,
}

impl Linear {
    pub fn new(definition: &Definition, kernel: Kernel) -> TractResult<Self> {
        let (scales, biases) = (definition.weights(2)?, definition.weights(3)?);
        ensure!(scales.len() == biases.len(), "{} has the wrong number of biases", definition.node.name);
        let activation = match definition.node.get_attr_opt("activation")? {
            None => Activation::None,
            Some("gelu") => Activation::Gelu,
            Some("silu") => Activation::Silu,
            Some(other) => bail!("the graph has an unknown activation, {other}"),
        };
        let gated = definition.node.get_attr("gated")?;
        Ok(Self { weights: definition.weights(1)?, scales, biases, activation, gated, kernel })
    }

    /// Block by block, so that the weights cross from memory once. `activate` is applied while the sums are fresh.
    #[inline(always)]
    fn multiply(
        &self,
        input: &Quantised,
        before_gate: &[f32x4],
        output: &mut [f32x4],
        activate: impl Fn(f32x4) -> f32x4,
    ) {
        let width = output.len() / input.units.len();
        let mut sums = Sums::zeroed();
        let blocks = self.weights.chunks_exact(input.width * (BLOCK / PANEL));
        for (index, ((block, scales), biases)) in blocks.zip(&*self.scales).zip(&*self.biases).enumerate() {
            let tiles = input.tiles.iter().zip(input.units.chunks(TILE));
            for (number, ((tile, units), output)) in tiles.zip(output.chunks_mut(TILE * width)).enumerate() {
                (self.kernel)(tile, block, &mut sums);
                let rows = sums.iter().zip(units).zip(output.chunks_exact_mut(width));
                for (place, ((sums, &unit), row)) in (number * TILE..).zip(rows) {
                    let value = |at: usize| sums[at].round_float() * unit * scales[at] + biases[at];
                    if self.gated {
                        let added = before_gate.as_chunks::<{ BLOCK / 4 }>().0.get(place * self.scales.len() + index);
                        let value = |at: usize| added.map_or(value(at), |added| value(at) + added[at]);
                        for (at, output) in row.as_chunks_mut::<{ BLOCK / 8 }>().0[index].iter_mut().enumerate() {
                            *output = activate(value(at)) * value(at + BLOCK / 8);
                        }
                    } else {
                        for (at, output) in row.as_chunks_mut::<{ BLOCK / 4 }>().0[index].iter_mut().enumerate() {
                            *output = activate(value(at));
                        }
                    }
                }
            }
        }
    }
}

impl Operator for Linear {
    fn width(&self, input: usize) -> Option<usize> {
        let fits = input.is_multiple_of(RUN) && self.weights.len() == self.scales.len() * (BLOCK / PANEL) * input;
        fits.then_some(self.scales.len() * if self.gated { BLOCK / 8 } else { BLOCK / 4 })
    }

    fn apply(&self, operands: &Operands, output: &mut [f32x4]) {
        let input = Quantised::new(operands.rows, operands.width);
        let residual = operands.residual.unwrap_or_default();
        let (before_gate, residual) = if self.gated { (residual, &[][..]) } else { (&[][..], residual) };
        match self.activation {
            Activation::None => self.multiply(&input, before_gate, output, |x| x),
            Activation::Gelu => self.multiply(&input, before_gate, output, gelu),
            Activation::Silu => self.multiply(&input, before_gate, output, silu),
        }
        for (output, &residual) in output.iter_mut().zip(residual) {
            *output += residual;
        }
    }
}

/// Rows rotated and rounded to eight bits, each on its own scale, so that no text affects another.
struct Quantised {
    tiles: Vec<Tile>,
    /// What a step of each token's inputs is worth.
    units: Vec<f32x4>,
    width: usize,
}

impl Quantised {
    fn new(rows: &[f32x4], width: usize) -> Self {
        let mut units = Vec::with_capacity(rows.len() / width);
        let mut rotated = vec![[f32x4::ZERO; TILE]; width];
        let tile = |rows: &[f32x4]| {
            // Spare places in the last tile keep a factor of zero.
            let mut factors = [f32x4::ZERO; TILE];
            for (token, row) in (0..TILE).zip(rows.chunks_exact(width)) {
                let unit = rotate_row(row, token, &mut rotated);
                units.push(f32x4::splat(unit));
                factors[token] = f32x4::splat(1.0 / unit);
            }
            let step = |values: &[f32x4; TILE]| {
                let rounded = |token: usize| round(values[token] * factors[token]);
                let half = |first: usize| i16x8::from_i32x8_saturate(cast([rounded(first), rounded(first + 1)]));
                i8x16::from_i16x16_saturate(cast([half(0), half(2)]))
            };
            Tile::new(rotated.iter().map(step).collect())
        };
        Self { tiles: rows.chunks(TILE * width).map(tile).collect(), units, width }
    }
}

/// Rotates a row into its place in a tile, and returns the unit to round it to.
#[inline(always)]
fn rotate_row(row: &[f32x4], token: usize, tile: &mut [[f32x4; TILE]]) -> f32 {
    let mut unit = 0.0_f32;
    for (run, places) in row.as_chunks().0.iter().zip(tile.as_chunks_mut::<RUN>().0) {
        let run = rotate(run);
        for at in 0..RUN {
            places[at][token] = run[at];
        }
        unit = unit.max(INPUTS.unit(&run));
    }
    unit
}
