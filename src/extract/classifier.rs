//! Logistic regression over a claim's embedding and wording. `tools/fit` makes the weights.
//!
//! An embedding says mostly what a sentence is about. Whether it is worth keeping lies as much in its small words.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Cues;
use crate::{
    Error, Result,
    embed::{Model, Space},
    record::Kind,
    search::dot,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Classifier {
    /// The log-odds that a claim is worth keeping.
    pub keep: Scorer,
    /// The kind that scores highest is taken when no cue names one.
    pub kinds: BTreeMap<Kind, Scorer>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scorer {
    pub bias: f32,
    /// A weight for each dimension of the embedding.
    pub vector: Vec<f32>,
    /// Weights for [`Cues::features`].
    pub features: BTreeMap<String, f32>,
}

impl Classifier {
    pub fn of(model: &dyn Model) -> Result<Self> {
        let fault = |cause: String| Error::Model(format!("its classifier.json {cause}"));
        let fitted = model.fitted("classifier").ok_or_else(|| fault("is missing: pack the model again".into()))?;
        let classifier: Self = serde_json::from_str(fitted).map_err(|error| fault(format!("is damaged: {error}")))?;
        if classifier.keep.vector.len() != model.centre(Space::Meaning).len() {
            return Err(fault("was fitted for a model of another width".into()));
        }
        Ok(classifier)
    }

    pub(super) fn kind(&self, vector: &[f32], cues: &Cues) -> Kind {
        let scores = self.kinds.iter().map(|(&kind, scorer)| (kind, scorer.score(vector, cues)));
        scores.max_by(|one, other| one.1.total_cmp(&other.1)).map_or(Kind::Fact, |(kind, _)| kind)
    }
}

impl Scorer {
    pub fn score(&self, vector: &[f32], cues: &Cues) -> f32 {
        let from_wording: f32 = cues.features().filter_map(|feature| self.features.get(feature)).sum();
        self.bias + from_wording + dot(&self.vector, vector)
    }
}
