//! The small fitted functions that the gate is made of.

use serde::{Deserialize, Serialize};

use crate::search::dot;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Linear {
    pub weights: Vec<f32>,
    pub bias: f32,
}

/// One hidden layer of rectified units, giving log-odds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Network {
    /// The names of the features, in order.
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
