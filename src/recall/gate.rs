//! How likely a memory is to help a prompt. `tools/fit/gate/` fits the weights to a model.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::{Appeal, Areas, Features, Match, Prompt, Sense, Vocabulary, measure};
use crate::{Error, Result, embed::Model};

/// What goes by words is the same for every model, and has to work before any is up, so it is built in.
static BY_WORDS: LazyLock<KeywordGate> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../models/keyword-gate.json")).expect("the fitting tool wrote it")
});

#[derive(Debug, Serialize, Deserialize)]
pub struct KeywordGate {
    pub vocabulary: Vocabulary,
    pub network: Network,
}

/// The contents of a pack's `gate.json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Gate {
    pub appeal: Appeal,
    pub areas: Areas,
    pub network: Network,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Linear {
    pub weights: Vec<f32>,
    pub bias: f32,
}

/// One hidden layer of rectified units, giving log-odds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Network {
    /// The names of the features, for whoever reads the file.
    pub inputs: Vec<String>,
    pub hidden: Vec<Linear>,
    pub output: Linear,
}

impl Linear {
    pub fn apply(&self, values: &[f32]) -> f32 {
        self.bias + dot(&self.weights, values)
    }
}

impl Network {
    pub fn apply(&self, values: &[f32]) -> f32 {
        self.output.apply(&Vec::from_iter(self.hidden.iter().map(|unit| unit.apply(values).max(0.0))))
    }

    pub fn probability(&self, values: &[f32]) -> f32 {
        1.0 / (1.0 + (-self.apply(values)).exp())
    }
}

impl Features {
    /// The inputs of a pack's network or, with no vectors, of the keyword gate's.
    pub fn values(&self) -> Vec<f32> {
        self.of_words.iter().chain(self.of_meaning.iter().flatten()).map(|(_, value)| *value).collect()
    }
}

impl Gate {
    /// How many hits of a search are weighed.
    pub const MATCHES: usize = 16;

    pub fn of(model: &dyn Model) -> Result<Self> {
        let fault = |cause: String| Error::Model(format!("its gate.json {cause}"));
        let json = model.fitted("gate").ok_or_else(|| fault("is missing".to_owned()))?;
        let gate: Self = serde_json::from_str(json).map_err(|error| fault(format!("is damaged: {error}")))?;
        let fits = gate.appeal.tastes.weights.len() == model.centre().len();
        fits.then_some(gate).ok_or_else(|| fault("was fitted to another model".to_owned()))
    }

    /// The probability that each match helps. Once the model is up, `meaning` is its gate, its centre and
    /// the prompt's vector.
    pub fn weigh(meaning: Option<(&Self, &[f32], &[f32])>, prompt: &Prompt, matches: &[Match]) -> Vec<f32> {
        if matches.is_empty() {
            return Vec::new();
        }
        let sense = meaning.map(|(gate, centre, vector)| Sense::new(vector, centre, &gate.appeal, &gate.areas));
        let probability = |features: Features| match meaning {
            _ if features.is_foreign => 0.0,
            Some((gate, ..)) if features.of_meaning.is_some() => gate.network.probability(&features.values()),
            _ => BY_WORDS.network.probability(&features.values()),
        };
        measure(prompt, sense.as_ref(), matches, vocabulary()).into_iter().map(probability).collect()
    }
}

pub(super) fn vocabulary() -> &'static Vocabulary {
    &BY_WORDS.vocabulary
}

pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    let ((lanes, rest), (other_lanes, other_rest)) = (one.as_chunks::<4>(), other.as_chunks::<4>());
    let sums = lanes
        .iter()
        .zip(other_lanes)
        .fold(f32x4::ZERO, |sums, (&one, &other)| sums + f32x4::from(one) * f32x4::from(other));
    sums.reduce_add() + rest.iter().zip(other_rest).map(|(one, other)| one * other).sum::<f32>()
}
