//! The kernel for relaxed SIMD, whose dot product is one instruction on current x86 and Arm processors.
//!
//! An engine without relaxed SIMD refuses any module that has it. So no other function may use it, and this one is
//! exported: `tools/lib/plain-wasm.mjs` finds it by name, and empties it to make the plain module.
#![allow(unsafe_code)]

use std::arch::wasm32::{i32x4_relaxed_dot_i8x16_i7x16_add as dot_add, i32x4_splat};

use bytemuck::cast_slice;

use super::{Inputs, Step, Sums, TILE};

/// Eight running totals are what fits x86's registers. A larger tile, or an unrolled loop, spills and is slower.
#[target_feature(enable = "relaxed-simd")]
#[unsafe(no_mangle)]
#[inline(never)]
pub fn relaxed_simd_kernel(tile: &[Inputs], block: &[Step], sums: &mut Sums) {
    let tile: &[[i32; TILE]] = cast_slice(tile);
    for (index, panel) in block.chunks_exact(tile.len()).enumerate() {
        for part in [0, 2] {
            let mut totals = [[i32x4_splat(0); 2]; TILE];
            for (inputs, step) in tile.iter().zip(panel) {
                let (first, second) = (step[part].into(), step[part + 1].into());
                for token in 0..TILE {
                    let input = i32x4_splat(inputs[token]);
                    totals[token] = [dot_add(input, first, totals[token][0]), dot_add(input, second, totals[token][1])];
                }
            }
            for (row, [first, second]) in sums.iter_mut().zip(totals) {
                row[index * 4 + part] = first.into();
                row[index * 4 + part + 1] = second.into();
            }
        }
    }
}
