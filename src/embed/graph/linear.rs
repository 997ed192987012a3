//! `Linear(rows, weights, scales, biases, residual?)`: an int8 linear layer, with its activation and residual sum.
//! A gated layer adds its residual before the gate, which is where a low-rank adapter's output belongs.

use bytemuck::{Zeroable, cast};
use tract_onnx::tract_core::internal::{TractResult, bail, ensure};
use wide::{f32x4, i8x16, i16x8, i32x4};

use super::math::{gelu, round, silu};
use super::{Definition, Operands, Operator};
use crate::embed::format::{BLOCK, INPUTS, PANEL, RUN, WEIGHT_ZERO, rotate};
use crate::embed::kernel::{Inputs, Kernel, Step, Sums, TILE};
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
        let width = output.len() / input.tokens.len();
        let mut sums = Sums::zeroed();
        let blocks = self.weights.chunks_exact(input.width * (BLOCK / PANEL));
        for (index, ((block, scales), biases)) in blocks.zip(&*self.scales).zip(&*self.biases).enumerate() {
            let tiles = input.tiles.chunks_exact(input.width).zip(input.tokens.chunks(TILE));
            for (number, ((tile, tokens), output)) in tiles.zip(output.chunks_mut(TILE * width)).enumerate() {
                (self.kernel)(tile, block, &mut sums);
                let rows = sums.iter().zip(tokens).zip(output.chunks_exact_mut(width));
                for (place, ((sums, token), row)) in (number * TILE..).zip(rows) {
                    let value =
                        |at: usize| (sums[at] - token.excess).round_float() * token.scale * scales[at] + biases[at];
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
    tiles: Vec<Inputs>,
    tokens: Vec<Token>,
    width: usize,
}

struct Token {
    scale: f32x4,
    /// What the weights' zero adds to each of the token's sums.
    excess: i32x4,
}

impl Quantised {
    fn new(rows: &[f32x4], width: usize) -> Self {
        let count = rows.len() / width;
        let mut tiles = vec![Inputs::zeroed(); count.div_ceil(TILE) * width];
        let mut tokens = Vec::with_capacity(count);
        let mut rotated = vec![[f32x4::ZERO; TILE]; width];
        for (rows, tile) in rows.chunks(TILE * width).zip(tiles.chunks_exact_mut(width)) {
            // Spare places in the last tile keep a factor of zero.
            let mut units = [0.0; TILE];
            let mut factors = [f32x4::ZERO; TILE];
            for (token, row) in (0..TILE).zip(rows.chunks_exact(width)) {
                units[token] = rotate_row(row, token, &mut rotated);
                factors[token] = f32x4::splat(1.0 / units[token]);
            }
            let mut totals = [i32x4::ZERO; TILE];
            for (inputs, values) in tile.iter_mut().zip(&rotated) {
                let rounded = |token: usize| round(values[token] * factors[token]);
                let [a, b, c, d] = [rounded(0), rounded(1), rounded(2), rounded(3)];
                totals = [totals[0] + a, totals[1] + b, totals[2] + c, totals[3] + d];
                let halves = [i16x8::from_i32x8_saturate(cast([a, b])), i16x8::from_i32x8_saturate(cast([c, d]))];
                *inputs = i8x16::from_i16x16_saturate(cast(halves));
            }
            tokens.extend(units.into_iter().zip(totals).take(rows.len() / width).map(|(unit, total)| Token {
                scale: f32x4::splat(unit),
                excess: i32x4::splat(total.reduce_add().wrapping_mul(WEIGHT_ZERO)),
            }));
        }
        Self { tiles, tokens, width }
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
