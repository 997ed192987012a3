//! Functions of four values at a time, accurate to well within what int8 loses.

use std::f32::consts::LOG2_E;

use bytemuck::cast;
use wide::{f32x4, i32x4};

/// Adding this leaves a small number's nearest integer in the low bits of the sum.
const ROUNDER: f32x4 = f32x4::from_array([12_582_912.0; 4]);

#[inline(always)]
pub fn round(x: f32x4) -> i32x4 {
    cast::<_, i32x4>(x + ROUNDER) - cast::<_, i32x4>(ROUNDER)
}

/// 2 to the power of `x`, which is held within ±60 so that nothing after it meets a slow subnormal number.
#[inline(always)]
pub fn exp2(x: f32x4) -> f32x4 {
    let x = x.fast_max(f32x4::splat(-60.0)).fast_min(f32x4::splat(60.0));
    let rounded = x + ROUNDER;
    let rest = x - (rounded - ROUNDER);
    let power = ((rest * 0.055_008_93 + 0.242_210_96) * rest + 0.693_282_9) * rest + 1.0;
    cast(cast::<_, i32x4>(power) + (cast::<_, i32x4>(rounded) << 23))
}

#[inline(always)]
pub fn silu(x: f32x4) -> f32x4 {
    x / (exp2(x * -LOG2_E) + 1.0)
}

/// In its tanh form.
#[inline(always)]
pub fn gelu(x: f32x4) -> f32x4 {
    x / (exp2(x * (x * x * (-0.071_354_81 * LOG2_E) - 1.595_769 * LOG2_E)) + 1.0)
}

/// In a fixed order, which the library's own sum does not promise.
#[inline(always)]
pub fn sum_lanes(x: f32x4) -> f32 {
    let [a, b, c, d] = x.to_array();
    (a + b) + (c + d)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(function: fn(f32x4) -> f32x4, x: f32) -> f32 {
        function(f32x4::splat(x)).to_array()[0]
    }

    #[test]
    fn powers_of_two_are_right_to_four_digits() {
        for x in (-5000..5000).map(|step| step as f32 / 97.0) {
            assert!((at(exp2, x) / x.exp2() - 1.0).abs() < 1.1e-4, "at {x}");
        }
    }

    #[test]
    fn activations_follow_their_definitions_and_stay_finite() {
        // x Φ(x), from a table of the normal distribution.
        for (x, exact) in [(-3.0, -0.004_05), (-1.0, -0.158_66), (0.0, 0.0), (0.5, 0.345_73), (2.0, 1.954_5)] {
            assert!((at(gelu, x) - exact).abs() < 5e-4, "gelu at {x}");
            assert!((at(silu, x) - x / (1.0 + f32::exp(-x))).abs() < 1e-4, "silu at {x}");
        }
        for activation in [gelu, silu] {
            assert_eq!(at(activation, 1e6), 1e6);
            assert!(at(activation, -1e6).abs() < 1e-9);
        }
    }
}
