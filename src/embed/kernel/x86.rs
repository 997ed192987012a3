//! Native kernels for x86-64, which tests and the evaluation run on.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use super::{Named, Step, Sums, TILE, Tile};
use crate::embed::format::RUN;

pub fn available() -> Vec<Named> {
    let mut kernels = Vec::<Named>::new();
    if is_x86_feature_detected!("avx512vnni") {
        // SAFETY: the processor has the feature, as was just checked.
        kernels.push(("avx512", |tile, block, sums| unsafe { avx512(tile, block, sums) }));
    }
    if is_x86_feature_detected!("avx2") {
        // SAFETY: as above.
        kernels.push(("avx2", |tile, block, sums| unsafe { avx2(tile, block, sums) }));
    }
    kernels
}

#[target_feature(enable = "avx512vnni")]
fn avx512(Tile { inputs, starts, .. }: &Tile, block: &[Step], sums: &mut Sums) {
    let tile: &[[i32; TILE]] = cast_slice(inputs);
    let panel = |index: usize| &block[index * tile.len()..][..tile.len()];
    let (a, b, c, d) = (panel(0), panel(1), panel(2), panel(3));
    let mut totals = starts.map(|start| [_mm512_set1_epi32(start); 4]);
    for (at, inputs) in tile.iter().enumerate() {
        let weights: [__m512i; 4] = [cast(a[at]), cast(b[at]), cast(c[at]), cast(d[at])];
        for token in 0..TILE {
            let input = _mm512_set1_epi32(inputs[token]);
            let [a, b, c, d] = totals[token];
            totals[token] = [
                _mm512_dpbusd_epi32(a, weights[0], input),
                _mm512_dpbusd_epi32(b, weights[1], input),
                _mm512_dpbusd_epi32(c, weights[2], input),
                _mm512_dpbusd_epi32(d, weights[3], input),
            ];
        }
    }
    *sums = cast(totals);
}

/// Adds up each run in 16 bits, as the narrow kernel for relaxed SIMD does.
#[target_feature(enable = "avx2")]
fn avx2(Tile { inputs: tile, run_starts, .. }: &Tile, block: &[Step], sums: &mut Sums) {
    let mut wide = [[_mm256_setzero_si256(); 8]; TILE];
    for (number, (run, starts)) in tile.chunks_exact(RUN).zip(run_starts).enumerate() {
        // Unrolled, the loop would spill its totals.
        let run: &[[i32; TILE]] = cast_slice(std::hint::black_box(run));
        for index in 0..4 {
            let mut totals = starts.map(|start| [_mm256_set1_epi32(start); 2]);
            for (inputs, &step) in run.iter().zip(&block[index * tile.len() + number * RUN..]) {
                let [first, second]: [__m256i; 2] = cast(step);
                for token in 0..TILE {
                    let input = _mm256_set1_epi32(inputs[token]);
                    let add = |total, weights| _mm256_add_epi16(total, _mm256_maddubs_epi16(weights, input));
                    totals[token] = [add(totals[token][0], first), add(totals[token][1], second)];
                }
            }
            for (row, totals) in wide.iter_mut().zip(totals) {
                for (sum, total) in row[index * 2..].iter_mut().zip(totals) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(total, _mm256_set1_epi16(1)));
                }
            }
        }
    }
    *sums = cast(wide);
}
