//! Text to vectors.

mod encoder;
pub mod format;
mod graph;
mod kernel;
mod loader;
mod table;
mod tokenizer;
mod weights;

pub use encoder::Encoder;
pub use loader::Loader;

use crate::Result;

/// The token budget for a stored passage or sentence.
pub const PASSAGE_TOKENS: usize = 128;
/// The token budget for a prompt, which somebody is waiting for.
pub const PROMPT_TOKENS: usize = 96;

/// A sentence embedding model, with what was fitted to it.
pub trait Model {
    /// Differs whenever vectors would.
    fn tag(&self) -> &str;

    /// The mean vector of ordinary text. Its length is the dimension.
    fn centre(&self) -> &[f32];

    /// One vector of unit length for each text, whatever else is in the batch. A text longer than `budget` tokens
    /// keeps both of its ends, so the cost is bounded for any length.
    fn embed(&self, texts: &[&str], budget: usize) -> Result<Vec<Vec<f32>>>;

    /// The pack's `<name>.json`: "classifier" or "gate".
    fn fitted(&self, name: &str) -> Option<&str>;
}
