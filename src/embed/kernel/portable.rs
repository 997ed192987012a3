//! The kernel for plain `simd128`, and for any native processor: 16-bit dot products.

use bytemuck::cast;
use wide::{i16x8, i32x4};

use super::{Inputs, Step, Sums, TILE};

pub fn multiply(tile: &[Inputs], block: &[Step], sums: &mut Sums) {
    // Even and odd bytes are widened apart, which takes shifts and masks but no shuffle.
    let widen = |&inputs: &Inputs| {
        let pairs: i16x8 = cast(inputs);
        cast([(pairs << 8) >> 8, pairs >> 8])
    };
    let tile: Vec<[[i32; TILE]; 2]> = tile.iter().map(widen).collect();
    for (index, panel) in block.chunks_exact(tile.len()).enumerate() {
        for part in 0..4 {
            let mut totals = [i32x4::ZERO; TILE];
            for ([even_inputs, odd_inputs], step) in tile.iter().zip(panel) {
                let weights: i16x8 = cast(step[part]);
                let (even, odd) = (weights & i16x8::splat(0xff), weights >> 8);
                for token in 0..TILE {
                    totals[token] += even.dot(cast(i32x4::splat(even_inputs[token])))
                        + i16x8::dot(odd, cast(i32x4::splat(odd_inputs[token])));
                }
            }
            for (row, total) in sums.iter_mut().zip(totals) {
                row[index * 4 + part] = total;
            }
        }
    }
}
