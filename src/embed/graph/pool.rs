//! `Pool(rows, lengths)`: one row for each text, its first or the mean of all.

use tract_onnx::tract_core::internal::TractResult;
use wide::f32x4;

use super::{Definition, Operands, Operator};

pub struct Pool {
    first_only: bool,
}

impl Pool {
    pub fn new(definition: &Definition) -> TractResult<Self> {
        Ok(Self { first_only: definition.node.get_attr("first_only")? })
    }
}

impl Operator for Pool {
    fn width(&self, input: usize) -> Option<usize> {
        Some(input)
    }

    fn pools(&self) -> bool {
        true
    }

    fn apply(&self, operands: &Operands, output: &mut [f32x4]) {
        let width = operands.width;
        for (text, output) in operands.texts().zip(output.chunks_exact_mut(width)) {
            let rows = if self.first_only { &text[..width] } else { text };
            let share = 1.0 / (rows.len() / width) as f32;
            for row in rows.chunks_exact(width) {
                output.iter_mut().zip(row).for_each(|(total, &x)| *total += x * share);
            }
        }
    }
}
