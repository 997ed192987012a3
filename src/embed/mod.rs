//! Text to vectors, and what a tuned model says of a prompt and of a chat.

mod aim;
mod encoder;
pub mod format;
mod graph;
mod judgement;
mod kernel;
mod loader;
mod table;
mod tokenizer;
mod vector;
mod weights;

pub use encoder::Encoder;
pub use judgement::{Comparison, Judgement, pair};
pub use loader::Loader;
pub use vector::{dot, halfway};

use crate::Result;

/// The token budget for a stored passage or sentence.
pub const PASSAGE_TOKENS: usize = 128;
/// The token budget for a prompt, which somebody is waiting for.
pub const PROMPT_TOKENS: usize = 96;

/// What it means for two vectors to be near. A model that is not tuned has only the first, and gives it for both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    /// The texts are about the same thing. This is the model as published, which searches messages best.
    Meaning,
    /// One is a line that helps with the other, a prompt.
    Help,
}

/// What a prompt asks for, each as log-odds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Intent {
    /// Something about the user would change the answer.
    pub needs_memory: f32,
    /// It asks what was said in an earlier chat, or takes up that chat's work.
    pub looks_back: f32,
    /// "What do you know about me?"
    pub profile: f32,
    /// "What did we talk about this week?"
    pub recap: f32,
}

/// A sentence embedding model, with its tuned parts.
pub trait Model {
    /// Differs whenever vectors or judgements would.
    fn tag(&self) -> &str;

    /// The mean vector of ordinary text. Its length is the dimension.
    fn centre(&self, space: Space) -> &[f32];

    /// One vector of unit length for each text, whatever else is in the batch. A text longer than `budget` tokens
    /// keeps both of its ends, so the cost is bounded for any length.
    fn embed(&self, space: Space, texts: &[&str], budget: usize) -> Result<Vec<Vec<f32>>>;

    /// What to search [`Space::Meaning`] with: a query's vector, moved towards what bears on such a request.
    fn aim(&self, vector: &[f32]) -> Vec<f32>;

    /// What the prompt with this vector of [`Space::Help`] asks for. `None` if the model is not tuned.
    fn intent(&self, vector: &[f32]) -> Option<Intent>;

    /// Judges each token of part of a chat, in order. It gives nothing if there is no reader.
    fn read(&self, window: &str) -> Result<Vec<Judgement>>;

    /// For each text that [`pair`] made. With no reader, both halves always hold.
    fn compare(&self, pairs: &[String]) -> Result<Vec<Comparison>>;
}
