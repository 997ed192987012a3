//! Arithmetic on a single vector.

use wide::f32x4;

pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    let ((lanes, rest), (other_lanes, other_rest)) = (one.as_chunks::<4>(), other.as_chunks::<4>());
    let sums = lanes
        .iter()
        .zip(other_lanes)
        .fold(f32x4::ZERO, |sums, (&one, &other)| sums + f32x4::from(one) * f32x4::from(other));
    sums.reduce_add() + rest.iter().zip(other_rest).map(|(one, other)| one * other).sum::<f32>()
}

pub fn unit_length(vector: &[f32]) -> Vec<f32> {
    let length = dot(vector, vector).sqrt();
    vector.iter().map(|value| value / length).collect()
}

/// The direction between two vectors of unit length.
pub fn halfway(mut one: Vec<f32>, other: &[f32]) -> Vec<f32> {
    add(&mut one, other, 1.0);
    unit_length(&one)
}

pub fn add(sums: &mut [f32], values: &[f32], times: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += times * value);
}
