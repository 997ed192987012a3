//! The kernel for relaxed SIMD, whose dot product is one instruction on current x86 and Arm processors.
//!
//! An engine without relaxed SIMD refuses any module that has it, so `tools/lib/plain-wasm.mjs` finds this function by
//! name and empties it to make the plain module. It has a crate to itself because LLVM, once allowed these instructions
//! in one function, uses them in whatever is compiled with it.
#![cfg(target_arch = "wasm32")]

use std::arch::wasm32::{i32x4_relaxed_dot_i8x16_i7x16_add as dot_add, i32x4_splat};

use wide::{i8x16, i32x4};

/// Eight running totals are what fits x86's registers. A larger tile, or an unrolled loop, spills and is slower.
#[target_feature(enable = "relaxed-simd")]
#[unsafe(no_mangle)]
#[inline(never)]
pub fn relaxed_simd_kernel(tile: &[[i32; 4]], block: &[[i8x16; 4]], sums: &mut [[i32x4; 16]; 4]) {
    for (index, panel) in block.chunks_exact(tile.len()).enumerate() {
        for part in [0, 2] {
            let mut totals = [[i32x4_splat(0); 2]; 4];
            for (inputs, step) in tile.iter().zip(panel) {
                let (first, second) = (step[part].into(), step[part + 1].into());
                for token in 0..4 {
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
