//! What a vector says besides how near it is to another: what sort of prompt it is, and which areas it is about.
//! "Where should I stay in Porto?" is not near "I am a light sleeper", but both lean towards lodging.

use serde::{Deserialize, Serialize};

use super::gate::{Linear, Network, dot};
use crate::record::Kind;

/// How sharply a text is assigned to its nearest areas.
const SHARPNESS: f32 = 20.0;
/// Below this, one small chance of sharing an area is as good as another.
const LEAST_SHARE: f32 = 1e-3;

/// From a prompt's vector to the log-odds that memories help it: "what should I cook", but not "who was Li Bai".
/// Closeness in meaning says little until this is known.
#[derive(Debug, Serialize, Deserialize)]
pub struct Appeal {
    pub any: Network,
    /// That tastes and limits help it, and that the user's other affairs do.
    pub tastes: Linear,
    pub affairs: Linear,
}

impl Appeal {
    pub fn is_taste(kind: Kind) -> bool {
        matches!(kind, Kind::Preference | Kind::Constraint)
    }
}

/// Areas such as eating, lodging and releasing software, each a direction from the model's centre.
#[derive(Debug, Serialize, Deserialize)]
pub struct Areas(pub Vec<Vec<f32>>);

impl Areas {
    /// How a text divides among them, and its cosine to the nearest. `offset` is its vector less the centre.
    fn shares(&self, offset: &[f32]) -> (Vec<f32>, f32) {
        let length = dot(offset, offset).sqrt().max(f32::EPSILON);
        let cosines: Vec<f32> = self.0.iter().map(|direction| dot(direction, offset) / length).collect();
        let odds: Vec<f32> = cosines.iter().map(|cosine| (SHARPNESS * cosine).exp()).collect();
        let sum: f32 = odds.iter().sum();
        (odds.iter().map(|odds| odds / sum).collect(), cosines.into_iter().fold(0.0, f32::max))
    }
}

/// Where a text stands among the areas, as seen from a prompt.
#[derive(Clone, Copy)]
pub struct Leaning {
    /// The log of the chance that both are about the same area.
    pub same_area: f32,
    /// How plainly it is about any one. "Glad that's sorted" is about none.
    pub definiteness: f32,
}

/// What a prompt's vector says.
pub struct Sense<'a> {
    pub(super) appeal: f32,
    tastes: f32,
    affairs: f32,
    areas: &'a Areas,
    shares: Vec<f32>,
}

impl<'a> Sense<'a> {
    pub fn new(vector: &[f32], centre: &[f32], appeal: &Appeal, areas: &'a Areas) -> Self {
        let (tastes, affairs) = (appeal.tastes.apply(vector), appeal.affairs.apply(vector));
        let offset: Vec<f32> = vector.iter().zip(centre).map(|(value, centre)| value - centre).collect();
        Self { appeal: appeal.any.apply(vector), tastes, affairs, areas, shares: areas.shares(&offset).0 }
    }

    pub(super) fn appeal_to(&self, kind: Kind) -> f32 {
        if Appeal::is_taste(kind) { self.tastes } else { self.affairs }
    }

    pub(super) fn leaning(&self, offset: &[f32]) -> Leaning {
        let (shares, definiteness) = self.areas.shares(offset);
        Leaning { same_area: (dot(&self.shares, &shares) + LEAST_SHARE).ln(), definiteness }
    }

    /// Near 1 when the prompt is plainly about one area.
    pub(super) fn focus(&self) -> f32 {
        dot(&self.shares, &self.shares)
    }
}
