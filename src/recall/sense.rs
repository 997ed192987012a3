//! What a vector says besides how near it is to another: which areas of life it is about.
//! "Where should I stay in Porto?" is not near "I am a light sleeper", but both lean towards lodging.

use serde::{Deserialize, Serialize};

use super::gate::dot;

/// How sharply a text is assigned to its nearest areas.
const SHARPNESS: f32 = 20.0;

/// Areas such as eating, lodging and releasing software, each a direction from the model's centre.
#[derive(Debug, Serialize, Deserialize)]
pub struct Areas(pub Vec<Vec<f32>>);

impl Areas {
    /// How a text divides among them. `offset` is its vector less the centre.
    fn shares(&self, offset: &[f32]) -> Vec<f32> {
        let scale = SHARPNESS / dot(offset, offset).sqrt().max(f32::EPSILON);
        let mut shares: Vec<f32> = self.0.iter().map(|direction| (scale * dot(direction, offset)).exp()).collect();
        let sum: f32 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= sum);
        shares
    }
}

/// What a prompt's vector says.
pub struct Sense<'a> {
    /// The log-odds that it is of a sort which memories help.
    pub(super) appeal: f32,
    areas: &'a Areas,
    shares: Vec<f32>,
}

impl<'a> Sense<'a> {
    pub fn new(vector: &[f32], centre: &[f32], appeal: f32, areas: &'a Areas) -> Self {
        let offset: Vec<f32> = vector.iter().zip(centre).map(|(value, centre)| value - centre).collect();
        Self { appeal, areas, shares: areas.shares(&offset) }
    }

    /// The chance that the prompt and a text are about the same area.
    pub(super) fn same_area(&self, offset: &[f32]) -> f32 {
        dot(&self.shares, &self.areas.shares(offset))
    }

    /// Near 1 when the prompt is plainly about one area.
    pub(super) fn focus(&self) -> f32 {
        dot(&self.shares, &self.shares)
    }
}
