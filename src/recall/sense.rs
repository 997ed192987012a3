//! What a vector says besides how near it is to another: what sort of prompt it is, and which areas it is about.
//! "Where should I stay in Porto?" is not near "I am a light sleeper", but both lean towards lodging.

use serde::{Deserialize, Serialize};

use super::{Linear, Network};
use crate::{record::Kind, search::dot};

/// How sharply a text is assigned to its nearest areas.
const SHARPNESS: f32 = 20.0;
/// Below this, one small chance of sharing an area is as good as another.
const LEAST_SHARE: f32 = 1e-3;
/// How far a query is moved towards its areas.
const TOWARDS_AREAS: f32 = 0.4;

/// All that is fitted to a model's vectors.
#[derive(Debug, Serialize, Deserialize)]
pub struct Senses {
    pub appeal: Appeal,
    pub areas: Areas,
    pub aim: Aim,
}

impl Senses {
    pub fn read(&self, vector: &[f32], centre: &[f32]) -> Sense<'_> {
        let (Self { appeal, areas, .. }, (direction, _)) = (self, direction(vector, centre));
        let (tastes, affairs) = (appeal.tastes.apply(vector), appeal.affairs.apply(vector));
        Sense {
            appeal: appeal.any.apply(vector),
            tastes,
            affairs,
            areas,
            shares: areas.shares(&direction).0,
            direction,
        }
    }

    /// The vector to search with: a request's own, moved towards where what bears on such a request lies.
    pub fn aimed(&self, vector: &[f32], centre: &[f32]) -> Vec<f32> {
        let (direction, length) = direction(vector, centre);
        let mut aimed = self.areas.lean(&direction);
        for Turn { from, to } in &self.aim.0 {
            add(&mut aimed, to, dot(from, &direction));
        }
        let mut vector = centre.to_vec();
        add(&mut vector, &aimed, length / dot(&aimed, &aimed).sqrt().max(f32::EPSILON));
        vector
    }
}

/// What a request for dinner has of one direction, a note on an allergy has of another.
#[derive(Debug, Serialize, Deserialize)]
pub struct Aim(pub Vec<Turn>);

#[derive(Debug, Serialize, Deserialize)]
pub struct Turn {
    pub from: Vec<f32>,
    pub to: Vec<f32>,
}

/// A vector less the centre: at unit length, and its length.
pub fn direction(vector: &[f32], centre: &[f32]) -> (Vec<f32>, f32) {
    let offset: Vec<f32> = vector.iter().zip(centre).map(|(value, centre)| value - centre).collect();
    let length = dot(&offset, &offset).sqrt().max(f32::EPSILON);
    (offset.iter().map(|value| value / length).collect(), length)
}

pub fn add(sums: &mut [f32], values: &[f32], times: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += times * value);
}

/// From a prompt's vector to the log-odds that memories help it: "what should I cook", but not "who was Li Bai".
/// Closeness in meaning says little until this is known.
#[derive(Debug, Serialize, Deserialize)]
pub struct Appeal {
    pub any: Network,
    /// That tastes and limits help it, and that the user's other affairs do.
    pub tastes: Linear,
    pub affairs: Linear,
    /// That it takes up earlier work.
    pub resumes: Linear,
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
    /// A direction, moved towards the areas that it is about.
    pub fn lean(&self, direction: &[f32]) -> Vec<f32> {
        let mut leaning = direction.to_vec();
        for (area, share) in self.0.iter().zip(self.shares(direction).0) {
            add(&mut leaning, area, TOWARDS_AREAS * share);
        }
        leaning
    }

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
    pub(super) direction: Vec<f32>,
}

impl Sense<'_> {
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
