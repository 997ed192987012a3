//! A prompt as the model has read it.

use crate::{
    recall::{Prompt, Ranking},
    record::Time,
    search::{Attributes, Query},
};

/// A prompt with its vector, once the model is up.
pub struct RecallRequest {
    pub prompt: Prompt,
    pub vector: Option<Vec<f32>>,
    /// Only a prompt that looks back searches messages, which takes a vector of another space.
    pub for_messages: Option<Vec<f32>>,
    pub ranking: Ranking,
    pub now: Time,
}

impl RecallRequest {
    pub fn query<'a>(&'a self, limit: usize, admits: &'a dyn Fn(&Attributes) -> bool) -> Query<'a> {
        Query { text: &self.prompt.query, vector: self.vector.as_deref(), now: Some(self.now), limit, admits }
    }
}
