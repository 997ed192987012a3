//! The kernels for relaxed SIMD. Which is faster depends on the processor, so `race.rs` times both.
//!
//! An engine without relaxed SIMD refuses any module that has it, so `tools/lib/plain-wasm.mjs` finds these functions by
//! name and empties them to make the plain module. They have a crate to themselves because LLVM, once allowed these
//! instructions in one function, uses them in whatever is compiled with it.
//!
//! Eight running totals are what fits x86's registers. A larger tile, or an unrolled loop, spills and is slower.
#![cfg(target_arch = "wasm32")]

use std::arch::wasm32::{
    i16x8_add, i16x8_relaxed_dot_i8x16_i7x16 as dot, i16x8_splat, i32x4_dot_i16x8,
    i32x4_relaxed_dot_i8x16_i7x16_add as dot_add, i32x4_splat,
};

use wide::{i8x16, i32x4};

/// Adds up in 32 bits, which is one instruction a product with VNNI and on current Arm processors.
#[target_feature(enable = "relaxed-simd")]
#[unsafe(no_mangle)]
#[inline(never)]
pub fn relaxed_simd_wide(tile: &[[i32; 4]], starts: &[i32; 4], block: &[[i8x16; 4]], sums: &mut [[i32x4; 16]; 4]) {
    for (index, panel) in block.chunks_exact(tile.len()).enumerate() {
        for part in [0, 2] {
            let mut totals = starts.map(|start| [i32x4_splat(start); 2]);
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

/// Adds up each run in 16 bits, which halves the multiplications without VNNI. `run` is an argument so that LLVM
/// cannot unroll its loop.
#[target_feature(enable = "relaxed-simd")]
#[unsafe(no_mangle)]
#[inline(never)]
pub fn relaxed_simd_narrow(
    tile: &[[i32; 4]],
    run_starts: &[[i32; 4]],
    block: &[[i8x16; 4]],
    run: usize,
    sums: &mut [[i32x4; 16]; 4],
) {
    *sums = [[i32x4::ZERO; 16]; 4];
    for (number, (steps, starts)) in tile.chunks_exact(run).zip(run_starts).enumerate() {
        for index in 0..4 {
            let panel = &block[index * tile.len() + number * run..][..run];
            for part in [0, 2] {
                let mut totals = starts.map(|start| [i32x4_splat(start); 2]);
                for (inputs, step) in steps.iter().zip(panel) {
                    let (first, second) = (step[part].into(), step[part + 1].into());
                    for token in 0..4 {
                        let (input, [one, other]) = (i32x4_splat(inputs[token]), totals[token]);
                        totals[token] = [i16x8_add(one, dot(input, first)), i16x8_add(other, dot(input, second))];
                    }
                }
                for (row, [first, second]) in sums.iter_mut().zip(totals) {
                    row[index * 4 + part] += i32x4::from(i32x4_dot_i16x8(first, i16x8_splat(1)));
                    row[index * 4 + part + 1] += i32x4::from(i32x4_dot_i16x8(second, i16x8_splat(1)));
                }
            }
        }
    }
}
