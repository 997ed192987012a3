//! How likely a memory is to help a prompt. `tools/fit/gate/` fits the weights to a model.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Features, Match, Network, Prompt, Senses, Vocabulary, Wording, measure};
use crate::{Error, Result, embed::Model};

/// The log-odds from which earlier chats are looked through. It can be low, since a passage must still pass the gate.
const RESUMES: f32 = -1.25;

/// What goes by words is the same for every model, and has to work before any is up, so it is built in.
static BY_WORDS: LazyLock<KeywordGate> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../models/keyword-gate.json")).expect("the fitting tool wrote it")
});

#[derive(Debug, Serialize, Deserialize)]
pub struct KeywordGate {
    pub vocabulary: Vocabulary,
    pub wording: Wording,
    pub network: Network,
}

/// The contents of a pack's `gate.json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Gate {
    pub senses: Senses,
    pub network: Network,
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
        let gate: Self = serde_json::from_str(json)
            .map_err(|error| fault(format!("is damaged or out of date, so fit it again: {error}")))?;
        let fits = gate.senses.appeal.tastes.weights.len() == model.centre().len();
        fits.then_some(gate).ok_or_else(|| fault("was fitted to another model".to_owned()))
    }

    /// Whether, as the opening of a chat, a prompt takes up earlier work: "let's get back to the thesis",
    /// "清单的前五项做完了". Later in a chat the same words point to that chat itself.
    pub fn resumes(meaning: Option<(&Self, &[f32])>, prompt: &Prompt) -> bool {
        let [.., by_wording] = BY_WORDS.wording.appeal(prompt);
        let by_meaning = meaning.map_or(by_wording, |(gate, vector)| gate.senses.appeal.resumes.apply(vector));
        by_wording.midpoint(by_meaning) > RESUMES || prompt.says_it_resumes()
    }

    /// The probability that each match helps. Once the model is up, `meaning` is its gate, its centre and
    /// the prompt's vector.
    pub fn weigh(meaning: Option<(&Self, &[f32], &[f32])>, prompt: &Prompt, matches: &[Match]) -> Vec<f32> {
        if matches.is_empty() {
            return Vec::new();
        }
        let sense = meaning.map(|(gate, centre, vector)| gate.senses.read(vector, centre));
        let probability = |features: Features| match meaning {
            _ if features.is_foreign => 0.0,
            Some((gate, ..)) if features.of_meaning.is_some() => gate.network.probability(&features.values()),
            _ => BY_WORDS.network.probability(&features.values()),
        };
        measure(prompt, sense.as_ref(), matches, vocabulary(), &BY_WORDS.wording).into_iter().map(probability).collect()
    }
}

pub(super) fn vocabulary() -> &'static Vocabulary {
    &BY_WORDS.vocabulary
}
