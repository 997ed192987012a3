//! What a prompt's wording says of its need for memories. This lies in the small words that search leaves out:
//! "for me", "what did we", "explain", "什么是".

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Prompt;
use crate::text::{is_han, terms::fold};

/// Weights come in threes, for the log-odds that tastes and limits help, that the user's other affairs do, and that
/// it takes up earlier work.
#[derive(Debug, Serialize, Deserialize)]
pub struct Wording {
    pub bias: [f32; 3],
    pub weights: BTreeMap<String, [f32; 3]>,
}

impl Wording {
    /// Its words or characters and their pairs, and what each counts for, which is less in a long prompt.
    pub fn grams(prompt: &Prompt) -> (BTreeSet<String>, f32) {
        let folded = fold(&prompt.own);
        let runs = folded.split(|one: char| !one.is_alphanumeric());
        let pieces = runs.flat_map(|run| run.split_inclusive(is_han)).filter(|piece| !piece.is_empty());
        let (mut grams, mut before) = (BTreeSet::new(), "^");
        for piece in pieces {
            grams.extend([piece.to_owned(), format!("{before} {piece}")]);
            before = piece;
        }
        let value = (grams.len().max(1) as f32).sqrt().recip();
        (grams, value)
    }

    pub(super) fn appeal(&self, prompt: &Prompt) -> [f32; 3] {
        let (grams, value) = Self::grams(prompt);
        let weights = grams.iter().filter_map(|gram| self.weights.get(gram));
        weights.fold(self.bias, |sums, weights| [0, 1, 2].map(|sort| sums[sort] + value * weights[sort]))
    }
}
