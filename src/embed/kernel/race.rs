//! Times kernels against each other, since wasm cannot ask which instructions the processor has.

use std::hint::black_box;

use bytemuck::Zeroable;
use js_sys::Date;

use super::{Inputs, Kernel, Named, Step, Sums, Tile};
use crate::embed::format::{BLOCK, PANEL};

/// As in a layer of 384 inputs.
const STEPS: usize = 96;
/// Enough for an engine to start optimising a kernel, which it does on another thread.
const CALLS_TO_WARM_UP: usize = 120;
/// Ends a lap where the clock is coarse or has been stopped.
const MOST_CALLS_A_LAP: usize = 4000;
/// The best lap counts, since the thread may be paused in any.
const LAPS: usize = 3;

pub fn warm_up(kernels: &[Named]) {
    let mut call = caller();
    for &(_, kernel) in kernels {
        (0..CALLS_TO_WARM_UP).for_each(|_| call(kernel));
    }
}

/// The kernel that makes the most calls in one tick of the clock. The earlier wins a tie.
pub fn winner(kernels: &[Named]) -> Option<Named> {
    let &[first, _, ..] = kernels else { return kernels.first().copied() };
    let mut call = caller();
    let mut lap = |(_, kernel): Named| {
        let start = Date::now();
        (0..MOST_CALLS_A_LAP).take_while(|_| Date::now() == start).map(|_| call(kernel)).count()
    };
    // This one only runs up to the start of a tick.
    lap(first);
    let laps = kernels.iter().cycle().take(LAPS * kernels.len()).map(|&kernel| (kernel, lap(kernel)));
    laps.min_by_key(|&(_, calls)| std::cmp::Reverse(calls)).map(|(kernel, _)| kernel)
}

fn caller() -> impl FnMut(Kernel) {
    let (tile, block) = (Tile::new(vec![Inputs::zeroed(); STEPS]), vec![Step::zeroed(); STEPS * BLOCK / PANEL]);
    let mut sums = Sums::zeroed();
    move |kernel| kernel(&tile, &block, black_box(&mut sums))
}
