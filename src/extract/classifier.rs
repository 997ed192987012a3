//! Multinomial logistic regression over a claim's embedding and cues. `tools/fit` makes the weights.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Cues;
use crate::{Error, Result, embed::Model, record::Kind};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Classifier {
    pub classes: Vec<Class>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Class {
    /// `None` is the class of what is not worth keeping.
    pub kind: Option<Kind>,
    pub bias: f32,
    pub cues: BTreeMap<String, f32>,
    pub weights: Vec<f32>,
}

pub struct Verdict {
    /// The probability that the claim is worth keeping, as any kind.
    pub keep: f32,
    pub kind: Kind,
}

impl Classifier {
    pub fn of(model: &dyn Model) -> Result<Self> {
        let fault = |cause: &dyn std::fmt::Display| Error::Model(format!("its classifier.json {cause}"));
        let fitted = model.fitted("classifier").ok_or_else(|| fault(&"is missing: pack the model again"))?;
        let classifier: Self = serde_json::from_str(fitted).map_err(|error| fault(&format!("is damaged: {error}")))?;
        if classifier.classes.iter().any(|class| class.weights.len() != model.centre().len()) {
            return Err(fault(&"was fitted for a model of another width"));
        }
        Ok(classifier)
    }

    pub fn weigh(&self, vector: &[f32], cues: &Cues) -> Verdict {
        let logit = |class: &Class| {
            let from_cues: f32 = cues.labels().iter().filter_map(|&label| class.cues.get(label)).sum();
            class.bias + from_cues + class.weights.iter().zip(vector).map(|(weight, value)| weight * value).sum::<f32>()
        };
        let odds: Vec<_> = self.classes.iter().map(|class| (class.kind, f64::from(logit(class)).exp())).collect();
        let kept = || odds.iter().filter_map(|&(kind, odds)| Some((kind?, odds)));
        let keep = kept().map(|(_, odds)| odds).sum::<f64>() / odds.iter().map(|(_, odds)| odds).sum::<f64>();
        let likeliest = kept().max_by(|one, other| one.1.total_cmp(&other.1));
        Verdict { keep: keep as f32, kind: likeliest.map_or(Kind::Fact, |(kind, _)| kind) }
    }
}
