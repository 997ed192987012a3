//! Native kernels for x86-64, which tests, fitting and evaluation run on.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use super::{Inputs, Named, Step, Sums, TILE};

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
fn avx512(tile: &[Inputs], block: &[Step], sums: &mut Sums) {
    let tile: &[[i32; TILE]] = cast_slice(tile);
    let panel = |index: usize| &block[index * tile.len()..][..tile.len()];
    let (a, b, c, d) = (panel(0), panel(1), panel(2), panel(3));
    let mut totals = [[_mm512_setzero_si512(); 4]; TILE];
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

#[target_feature(enable = "avx2")]
fn avx2(tile: &[Inputs], block: &[Step], sums: &mut Sums) {
    let tile: &[[i32; TILE]] = cast_slice(tile);
    // Seven-bit weights keep each pair of products within 16 bits.
    let dot_add = |total, weights, input| {
        _mm256_add_epi32(total, _mm256_madd_epi16(_mm256_maddubs_epi16(weights, input), _mm256_set1_epi16(1)))
    };
    for (index, panel) in block.chunks_exact(tile.len()).enumerate() {
        let mut totals = [[_mm256_setzero_si256(); 2]; TILE];
        for (inputs, &step) in tile.iter().zip(panel) {
            let [first, second]: [__m256i; 2] = cast(step);
            for token in 0..TILE {
                let input = _mm256_set1_epi32(inputs[token]);
                totals[token] = [dot_add(totals[token][0], first, input), dot_add(totals[token][1], second, input)];
            }
        }
        for (row, total) in sums.iter_mut().zip(totals) {
            row.as_chunks_mut::<4>().0[index] = cast(total);
        }
    }
}
