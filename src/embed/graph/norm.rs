//! `Norm(rows, gains, biases)`: layer normalisation.

use tract_onnx::tract_core::internal::TractResult;
use wide::f32x4;

use super::math::sum_lanes;
use super::{Definition, Operands, Operator};
use crate::embed::weights::View;

pub struct Norm {
    gains: View<f32x4>,
    biases: View<f32x4>,
    epsilon: f32,
}

impl Norm {
    pub fn new(definition: &Definition) -> TractResult<Self> {
        let epsilon = definition.node.get_attr("epsilon")?;
        Ok(Self { gains: definition.weights(1)?, biases: definition.weights(2)?, epsilon })
    }
}

impl Operator for Norm {
    fn width(&self, input: usize) -> Option<usize> {
        (input.is_multiple_of(4) && input == self.gains.len() && input == self.biases.len()).then_some(input)
    }

    fn apply(&self, &Operands { rows, width, .. }: &Operands, output: &mut [f32x4]) {
        let (gains, biases) = (&*self.gains, &*self.biases);
        for (row, output) in rows.chunks_exact(width).zip(output.chunks_exact_mut(width)) {
            let centre = f32x4::splat(mean(row, |x| x));
            let scale = f32x4::splat(1.0 / (mean(row, |x| (x - centre) * (x - centre)) + self.epsilon).sqrt());
            for (((output, &x), &gain), &bias) in output.iter_mut().zip(row).zip(gains).zip(biases) {
                *output = (x - centre) * scale * gain + bias;
            }
        }
    }
}

#[inline(always)]
fn mean(row: &[f32x4], term: impl Fn(f32x4) -> f32x4) -> f32 {
    let sums = row.as_chunks().0.iter().map(|&[a, b, c, d]| (term(a) + term(b)) + (term(c) + term(d)));
    sum_lanes(sums.fold(f32x4::ZERO, |total, sum| total + sum)) / (row.len() * 4) as f32
}
