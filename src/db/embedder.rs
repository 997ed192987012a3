//! The model, once it is loaded, and the vectors that queries need.

use std::rc::Rc;

use super::flags;
use crate::{
    Error, Result,
    embed::{Model, PROMPT_TOKENS, Space, halfway},
    record::Id,
};

/// A query this short names a topic, and asks nothing.
const TOPIC_BYTES: usize = 16;
/// A search or a recall embeds its query in at most this many ways.
const QUERIES_KEPT: usize = 2;

/// Until it has a model, every vector that it gives is `None`.
#[derive(Default)]
pub struct Embedder {
    loaded: Option<LoadedModel>,
    /// A draft is recalled again whenever an item is taken out or the store changes, so its vectors are kept.
    last_queries: Vec<((Space, Id), Vec<f32>)>,
}

pub struct LoadedModel {
    pub model: Rc<dyn Model>,
    /// The flags of a message that this model has read, and the tag of its verdicts.
    pub tag: u32,
}

impl Embedder {
    pub(super) fn new(model: Rc<dyn Model>) -> Self {
        Self { loaded: Some(LoadedModel { tag: flags::read_with(model.tag()), model }), last_queries: Vec::new() }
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
    pub fn message_query(&mut self, text: &str) -> Result<Option<Vec<f32>>> {
        let vector = self.query(Space::Meaning, text)?;
        Ok(self.loaded().zip(vector).map(|(loaded, vector)| loaded.model.aim(&vector)))
    }

    /// What to search memories and excerpts with, for a prompt.
    pub fn prompt_query(&mut self, text: &str) -> Result<Option<Vec<f32>>> {
        self.query(Space::Help, text)
    }

    /// The same for a search. The tuned encoder takes a bare topic, such as "dog", for a prompt that needs nothing of
    /// the user's, so that is also put as a question.
    pub fn search_query(&mut self, text: &str) -> Result<Option<Vec<f32>>> {
        let model = self.loaded().map(|loaded| &loaded.model);
        let is_tuned = model.is_some_and(|model| model.intent(model.centre(Space::Help)).is_some());
        let bare = self.prompt_query(text)?;
        if !is_tuned || text.len() > TOPIC_BYTES {
            return Ok(bare);
        }
        let asked = self.prompt_query(&format!("what did I say about {text}"))?;
        Ok(bare.zip(asked).map(|(bare, asked)| halfway(bare, &asked)))
    }

    fn query(&mut self, space: Space, text: &str) -> Result<Option<Vec<f32>>> {
        let key = (space, Id::of(&[text.as_bytes()]));
        if let Some((_, vector)) = self.last_queries.iter().find(|(known, _)| *known == key) {
            return Ok(Some(vector.clone()));
        }
        let vector = self.embed(space, text, PROMPT_TOKENS)?;
        self.last_queries.splice(..0, vector.clone().map(|vector| (key, vector)));
        self.last_queries.truncate(QUERIES_KEPT);
        Ok(vector)
    }
}
