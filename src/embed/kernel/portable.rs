//! The kernel for plain `simd128`, and for any native processor: 16-bit dot products.
//!
//! Even and odd bytes are widened apart, which takes a shift or a mask but no shuffle. Each gets a pass of its own, so
//! that eight running totals still fit in registers.

use bytemuck::cast;
use wide::{i16x8, i32x4};

use super::{Step, Sums, TILE, Tile};

/// Two 16-bit inputs for each token.
type Pairs = [i32; TILE];

pub fn multiply(Tile { inputs: tile, starts, .. }: &Tile, block: &[Step], sums: &mut Sums) {
    let even: Vec<Pairs> = tile.iter().map(|&inputs| cast((cast::<_, i16x8>(inputs) << 8) >> 8)).collect();
    let odd: Vec<Pairs> = tile.iter().map(|&inputs| cast(cast::<_, i16x8>(inputs) >> 8)).collect();
    for (index, panel) in block.chunks_exact(tile.len()).enumerate() {
        for part in [0, 2] {
            let mut totals = starts.map(|start| [i32x4::splat(start); 2]);
            accumulate(&mut totals, &even, panel, part, |weights| weights & i16x8::splat(0xff));
            accumulate(&mut totals, &odd, panel, part, |weights| weights >> 8);
            for (row, [first, second]) in sums.iter_mut().zip(totals) {
                row[index * 4 + part] = first;
                row[index * 4 + part + 1] = second;
            }
        }
    }
}

#[inline(always)]
fn accumulate(
    totals: &mut [[i32x4; 2]; TILE],
    tile: &[Pairs],
    panel: &[Step],
    part: usize,
    widen: impl Fn(i16x8) -> i16x8,
) {
    for (inputs, step) in tile.iter().zip(panel) {
        let (first, second) = (widen(cast(step[part])), widen(cast(step[part + 1])));
        for token in 0..TILE {
            let input: i16x8 = cast(i32x4::splat(inputs[token]));
            totals[token] = [totals[token][0] + first.dot(input), totals[token][1] + second.dot(input)];
        }
    }
}
