//! The int8 matrix product, where nearly all the time goes. Every kernel gives exactly the sums of `reference`, for
//! inputs and weights within the limits of `format.rs`.

mod portable;
#[cfg(target_arch = "wasm32")]
mod race;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Zeroable, cast, cast_slice};
use wide::{i8x16, i16x8, i32x4};

use super::format::{BLOCK, PANEL, RUN, STEP, WEIGHT_ZERO};

/// How many tokens a kernel takes at a time.
pub const TILE: usize = 4;

/// `STEP` inputs of each of `TILE` tokens, token by token.
pub type Inputs = i8x16;
/// `STEP` weights, from 0 to 127, for each of `PANEL` outputs, output by output.
pub type Step = [i8x16; PANEL / 4];
/// `BLOCK` outputs for each of `TILE` tokens.
pub type Sums = [[i32x4; BLOCK / 4]; TILE];

/// The inputs of `TILE` tokens. A kernel's totals start without what the weights' zero will add to them.
pub struct Tile {
    inputs: Vec<Inputs>,
    /// For a total in 32 bits, by token.
    starts: [i32; TILE],
    /// For the totals of each run in 16 bits, two to a token.
    #[cfg_attr(not(any(target_arch = "wasm32", target_arch = "x86_64")), expect(dead_code))]
    run_starts: Vec<[i32; TILE]>,
}

impl Tile {
    pub fn new(inputs: Vec<Inputs>) -> Self {
        let (less_zero, mut starts) = (i16x8::splat(-WEIGHT_ZERO as i16), i32x4::ZERO);
        let run_start = |run: &[i16x8]| {
            let sums = run.iter().fold(i16x8::ZERO, |sums, &pairs| sums + ((pairs << 8) >> 8) + (pairs >> 8));
            starts += sums.dot(less_zero);
            cast(sums * less_zero)
        };
        let run_starts = cast_slice(&inputs).chunks_exact(RUN).map(run_start).collect();
        Self { inputs, starts: cast(starts), run_starts }
    }
}

/// Multiplies a tile by a block of weights, less their zero: `BLOCK / PANEL` panels, each as long as the tile.
pub type Kernel = fn(tile: &Tile, block: &[Step], sums: &mut Sums);
pub type Named = (&'static str, Kernel);

const PORTABLE: Named = ("portable", portable::multiply);

/// The kernels that need more than `PORTABLE` does. Natively they are those that this processor runs, fastest first.
fn special() -> Vec<Named> {
    #[cfg(target_arch = "wasm32")]
    return vec![
        ("relaxed, wide", |tile, block, sums| {
            relaxed_kernel::relaxed_simd_wide(cast_slice(&tile.inputs), &tile.starts, block, sums)
        }),
        ("relaxed, narrow", |tile, block, sums| {
            relaxed_kernel::relaxed_simd_narrow(cast_slice(&tile.inputs), &tile.run_starts, block, RUN, sums)
        }),
    ];
    #[cfg(target_arch = "x86_64")]
    return x86::available();
    #[cfg(not(any(target_arch = "wasm32", target_arch = "x86_64")))]
    Vec::new()
}

/// Call this well before [`fastest`], or that would time code that the engine has not yet optimised.
pub fn warm_up() {
    #[cfg(target_arch = "wasm32")]
    race::warm_up(&special());
}

/// The fastest kernel that agrees with the reference here. Relaxed SIMD leaves engines some freedom, and a wrong
/// vector would be stored for good, so each load checks. This is also how the plain module passes over its emptied
/// kernels.
pub fn fastest() -> Option<Named> {
    let sound = Vec::from_iter(special().into_iter().filter(|&(_, kernel)| is_sound(kernel)));
    #[cfg(target_arch = "wasm32")]
    let best = race::winner(&sound);
    #[cfg(not(target_arch = "wasm32"))]
    let best = sound.first().copied();
    best.or_else(|| is_sound(PORTABLE.1).then_some(PORTABLE))
}

/// Tries the largest products, the largest sums of a run, and mixed values.
fn is_sound(kernel: Kernel) -> bool {
    let mixed = |at: usize| (at as u32).wrapping_mul(0x9e37_79b9).to_be_bytes()[0] as i8;
    let agrees_at_limits = |sign: i8| {
        agrees(kernel, RUN, |at| if at < TILE * STEP { 127 * sign } else { 0 }, |_| 63)
            && agrees(kernel, RUN, |_| 42 * sign, |_| 24)
    };
    agrees_at_limits(1) && agrees_at_limits(-1) && agrees(kernel, 2 * RUN, |at| mixed(at) / 3, |at| mixed(at) / 6)
}

/// `weight` is from -63 to 63.
fn agrees(kernel: Kernel, steps: usize, input: impl Fn(usize) -> i8, weight: impl Fn(usize) -> i8) -> bool {
    let tile: Vec<Inputs> =
        (0..steps).map(|at| i8x16::from_array(std::array::from_fn(|i| input(at * 16 + i)))).collect();
    let block: Vec<i8x16> = (0..steps * BLOCK / 4)
        .map(|at| i8x16::from_array(std::array::from_fn(|i| weight(at * 16 + i) + WEIGHT_ZERO as i8)))
        .collect();
    let mut sums = Sums::zeroed();
    kernel(&Tile::new(tile.clone()), cast_slice(&block), &mut sums);
    cast::<Sums, [[i32; BLOCK]; TILE]>(sums) == reference(cast_slice(&tile), cast_slice(&block))
}

fn reference(tile: &[[[i8; STEP]; TILE]], block: &[[[i8; STEP]; PANEL]]) -> [[i32; BLOCK]; TILE] {
    let sum = |token: usize, output: usize| {
        let panel = &block[output / PANEL * tile.len()..];
        let pairs = tile.iter().zip(panel).flat_map(|(inputs, step)| inputs[token].iter().zip(&step[output % PANEL]));
        pairs.map(|(&input, &weight)| i32::from(input) * (i32::from(weight) - WEIGHT_ZERO)).sum()
    };
    std::array::from_fn(|token| std::array::from_fn(|output| sum(token, output)))
}

#[cfg(test)]
mod tests {
    use wide::f32x4;

    use super::*;
    use crate::embed::format::{INPUTS, Limits, WEIGHTS};

    /// Rounds a row as the packer and the encoder do.
    fn rounded(row: &[f32], limits: Limits) -> Vec<i8> {
        let runs = row.as_chunks::<{ RUN * STEP }>().0.iter();
        let unit = runs.map(|&run| limits.unit(&cast::<_, [f32x4; RUN]>(run))).fold(0.0, f32::max);
        row.iter().map(|value| (value / unit).round() as i8).collect()
    }

    #[test]
    fn every_kernel_gives_the_sums_of_the_reference() {
        let mut random = fastrand::Rng::with_seed(1);
        for (name, kernel) in special().into_iter().chain([PORTABLE]) {
            assert!(is_sound(kernel), "{name}");
            for (steps, power) in [RUN, 6 * RUN, 24 * RUN].into_iter().flat_map(|steps| [0, 1, 9].map(|p| (steps, p))) {
                // A sum is largest where the inputs and the weights are the same row.
                let row = Vec::from_iter((0..steps * STEP).map(|_| (random.f32() * 2.0 - 1.0).powi(power)));
                let (inputs, weights) = (rounded(&row, INPUTS), rounded(&row, WEIGHTS));
                let sign = |at: usize| [1, -1, -1][at / STEP % TILE % 3];
                let input = |at: usize| inputs[at / (TILE * STEP) * STEP + at % STEP] * sign(at);
                let weight = |at: usize| weights[at / (PANEL * STEP) % steps * STEP + at % STEP];
                assert!(agrees(kernel, steps, input, weight), "{name}, {steps} steps, power {power}");
            }
        }
    }

    #[test]
    fn a_wrong_kernel_is_noticed() {
        assert!(!is_sound(|tile, block, sums| portable::multiply(
            &Tile::new(tile.inputs[1..].to_vec()),
            &block[4..],
            sums
        )));
    }
}
