//! The int8 matrix product, where nearly all the time goes. Every kernel gives exactly the sums of `reference`.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Zeroable, cast, cast_slice};
use wide::{i8x16, i32x4};

use super::format::{BLOCK, PANEL, STEP};

/// How many tokens a kernel takes at a time.
pub const TILE: usize = 4;

/// `STEP` inputs of each of `TILE` tokens, token by token.
pub type Inputs = i8x16;
/// `STEP` weights, from 0 to 127, for each of `PANEL` outputs, output by output.
pub type Step = [i8x16; PANEL / 4];
/// `BLOCK` outputs for each of `TILE` tokens.
pub type Sums = [[i32x4; BLOCK / 4]; TILE];

/// Multiplies a tile of inputs by a block of weights: `BLOCK / PANEL` panels, each as long as the tile.
pub type Kernel = fn(tile: &[Inputs], block: &[Step], sums: &mut Sums);
pub type Named = (&'static str, Kernel);

/// The kernels that this build can run on this processor, fastest first.
fn available() -> Vec<Named> {
    #[cfg(target_arch = "wasm32")]
    let special: [Named; 1] =
        [("relaxed", |tile, block, sums| relaxed_kernel::relaxed_simd_kernel(cast_slice(tile), block, sums))];
    #[cfg(target_arch = "x86_64")]
    let special = x86::available();
    #[cfg(not(any(target_arch = "wasm32", target_arch = "x86_64")))]
    let special: [Named; 0] = [];
    special.into_iter().chain([("portable", portable::multiply as Kernel)]).collect()
}

/// The fastest kernel that agrees with the reference here. Relaxed SIMD leaves engines some freedom, and a wrong
/// vector would be stored for good, so each load checks, on extreme and on mixed values. This is also how the plain
/// module passes over its emptied relaxed kernel.
pub fn fastest() -> Option<Named> {
    let mixed = |index: usize| (index as u32).wrapping_mul(0x9e37_79b9).to_be_bytes()[0] as i8;
    available().into_iter().find(|&(_, kernel)| {
        agrees(kernel, 3, |_| -127, |_| 127) && agrees(kernel, 3, |_| 127, |_| 127) && agrees(kernel, 9, mixed, mixed)
    })
}

fn agrees(kernel: Kernel, steps: usize, input: impl Fn(usize) -> i8, weight: impl Fn(usize) -> i8) -> bool {
    let tile: Vec<Inputs> =
        (0..steps).map(|at| i8x16::from_array(std::array::from_fn(|i| input(at * 16 + i)))).collect();
    let block: Vec<i8x16> = (0..steps * BLOCK / 4)
        .map(|at| i8x16::from_array(std::array::from_fn(|i| weight(at * 16 + i) & 127)))
        .collect();
    let mut sums = Sums::zeroed();
    kernel(&tile, cast_slice(&block), &mut sums);
    cast::<Sums, [[i32; BLOCK]; TILE]>(sums) == reference(cast_slice(&tile), cast_slice(&block))
}

fn reference(tile: &[[[i8; STEP]; TILE]], block: &[[[i8; STEP]; PANEL]]) -> [[i32; BLOCK]; TILE] {
    let sum = |token: usize, output: usize| {
        let panel = &block[output / PANEL * tile.len()..];
        let pairs = tile.iter().zip(panel).flat_map(|(inputs, step)| inputs[token].iter().zip(&step[output % PANEL]));
        pairs.map(|(&input, &weight)| i32::from(input) * i32::from(weight)).sum()
    };
    std::array::from_fn(|token| std::array::from_fn(|output| sum(token, output)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_gives_the_sums_of_the_reference() {
        let mut random = fastrand::Rng::with_seed(1);
        let values: Vec<i8> = std::iter::repeat_with(|| random.i8(-127..=127)).take(1 << 17).collect();
        for (name, kernel) in available() {
            for steps in [1, 2, 7, 96, 384] {
                assert!(agrees(kernel, steps, |at| values[at], |at| values[at + 9999]), "{name}, {steps} steps");
                assert!(agrees(kernel, steps, |_| -127, |_| 127), "{name} saturates downwards");
                assert!(agrees(kernel, steps, |_| 127, |_| 127), "{name} saturates upwards");
            }
        }
    }

    #[test]
    fn a_wrong_kernel_is_noticed() {
        let skips_a_step: Kernel = |tile, block, sums| portable::multiply(&tile[1..], &block[4..], sums);
        assert!(!agrees(skips_a_step, 3, |_| 127, |_| 127));
    }
}
