//! The model, once it is loaded, and the vectors that queries need.

use std::rc::Rc;

use super::flags;
use crate::{
    Error, Result,
    embed::{Model, PROMPT_TOKENS, Space},
    record::Id,
};

/// A query this short names a topic, and asks nothing.
const TOPIC_BYTES: usize = 16;

/// Until it has a model, every vector that it gives is `None`.
#[derive(Default)]
pub struct Embedder {
    loaded: Option<LoadedModel>,
    /// A draft is recalled again whenever an item is taken out or the store changes, so its vector is kept.
    last_query: Option<(Id, Vec<f32>)>,
}

pub struct LoadedModel {
    pub model: Rc<dyn Model>,
    /// The flags of a message that this model has read, and the tag of its verdicts.
    pub tag: u32,
}

impl Embedder {
    pub(super) fn new(model: Rc<dyn Model>) -> Self {
        Self { loaded: Some(LoadedModel { tag: flags::read_with(model.tag()), model }), last_query: None }
    }

    pub fn loaded(&self) -> Option<&LoadedModel> {
        self.loaded.as_ref()
    }

    pub fn require(&self) -> Result<&LoadedModel> {
        self.loaded().ok_or_else(|| Error::Model("it has not been loaded".to_owned()))
    }

    pub fn embed(&self, space: Space, text: &str, budget: usize) -> Result<Option<Vec<f32>>> {
        let vectors = self.loaded().map(|loaded| loaded.model.embed(space, &[text], budget)).transpose()?;
        Ok(vectors.and_then(|mut vectors| vectors.pop()))
    }

    /// What to search messages with.
    pub fn message_query(&self, text: &str) -> Result<Option<Vec<f32>>> {
        let vector = self.embed(Space::Meaning, text, PROMPT_TOKENS)?;
        Ok(self.loaded().zip(vector).map(|(loaded, vector)| loaded.model.aim(&vector)))
    }

    /// What to search memories and excerpts with, for a prompt.
    pub fn prompt_query(&mut self, text: &str) -> Result<Option<Vec<f32>>> {
        let key = Id::of(&[text.as_bytes()]);
        if self.last_query.as_ref().is_none_or(|(last, _)| *last != key) {
            self.last_query = self.embed(Space::Help, text, PROMPT_TOKENS)?.map(|vector| (key, vector));
        }
        Ok(self.last_query.as_ref().map(|(_, vector)| vector.clone()))
    }

    /// The same for a search. The tuned encoder takes a bare topic, such as "dog", for a prompt that needs nothing of
    /// the user's, so that is put as a question.
    pub fn search_query(&mut self, text: &str) -> Result<Option<Vec<f32>>> {
        let model = self.loaded().map(|loaded| &loaded.model);
        let is_tuned = model.is_some_and(|model| model.intent(model.centre(Space::Help)).is_some());
        if is_tuned && text.len() <= TOPIC_BYTES {
            return self.prompt_query(&format!("what did I say about {text}"));
        }
        self.prompt_query(text)
    }
}
