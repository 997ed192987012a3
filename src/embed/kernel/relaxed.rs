//! The kernel for relaxed SIMD, whose dot product is one instruction on current x86 and Arm processors.

use std::arch::wasm32::{i32x4_relaxed_dot_i8x16_i7x16_add as dot_add, i32x4_splat};

use bytemuck::{cast, cast_slice};

use super::{Inputs, Step, Sums, TILE};

/// Eight running totals are what fits x86's registers. A larger tile, or an unrolled loop, spills and is slower.
#[target_feature(enable = "relaxed-simd")]
pub fn multiply(tile: &[Inputs], block: &[Step], sums: &mut Sums) {
    let tile: &[[i32; TILE]] = cast_slice(tile);
    for (index, panel) in block.chunks_exact(tile.len()).enumerate() {
        for part in [0, 2] {
            let mut totals = [[i32x4_splat(0); 2]; TILE];
            for (inputs, step) in tile.iter().zip(panel) {
                let (first, second) = (cast(step[part]), cast(step[part + 1]));
                for token in 0..TILE {
                    let input = i32x4_splat(inputs[token]);
                    totals[token] = [dot_add(input, first, totals[token][0]), dot_add(input, second, totals[token][1])];
                }
            }
            for (row, [first, second]) in sums.iter_mut().zip(totals) {
                row[index * 4 + part] = cast(first);
                row[index * 4 + part + 1] = cast(second);
            }
        }
    }
}
