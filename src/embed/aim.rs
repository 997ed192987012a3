//! Moves a query's published vector towards what bears on such a request. `training/tune/aim.py` fits it.

use tract_onnx::tract_core::internal::TractResult;

use super::format::AIM;
use super::vector::{add, dot, unit_length};
use super::weights::{View, Weights};

/// How sharply a query is assigned to its nearest areas, and how far it is moved towards them.
const SHARPNESS: f32 = 20.0;
const TOWARDS_AREAS: f32 = 0.4;

pub struct Aim {
    /// Areas such as eating and lodging, each a direction from the centre.
    areas: View<f32>,
    /// Pairs of a direction to measure, and one to move along by that much.
    moves: View<f32>,
}

impl Aim {
    pub fn new(weights: &Weights) -> TractResult<Self> {
        Ok(Self { areas: weights.view(AIM[0])?, moves: weights.view(AIM[1])? })
    }

    /// The result is as far from the centre as the vector was.
    pub fn apply(&self, vector: &[f32], centre: &[f32]) -> Vec<f32> {
        let (width, mut offset) = (vector.len(), vector.to_vec());
        add(&mut offset, centre, -1.0);
        let direction = unit_length(&offset);
        let odds = Vec::from_iter(self.areas.chunks_exact(width).map(|area| (SHARPNESS * dot(area, &direction)).exp()));
        let (sum, mut aimed) = (odds.iter().sum::<f32>(), direction.clone());
        for (area, odds) in self.areas.chunks_exact(width).zip(odds) {
            add(&mut aimed, area, TOWARDS_AREAS * odds / sum);
        }
        for (from, to) in self.moves.chunks_exact(2 * width).map(|pair| pair.split_at(width)) {
            add(&mut aimed, to, dot(from, &direction));
        }
        let mut moved = centre.to_vec();
        add(&mut moved, &unit_length(&aimed), dot(&offset, &offset).sqrt());
        moved
    }
}
