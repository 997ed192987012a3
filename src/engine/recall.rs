//! Finding what bears on a prompt or a query.

use super::Engine;
use crate::{
    Result,
    memories::found::Found,
    recall::{HandOff, Recall},
    record::Time,
    retrieval::{
        past::{self, HandOffOptions},
        recalling::{self, RecallOptions},
        searching::{self, SearchOptions},
    },
    store::Store,
};

impl<S: Store> Engine<S> {
    /// Changes nothing.
    pub async fn recall(&mut self, prompt: &str, options: &RecallOptions, now: Time) -> Result<Recall> {
        recalling::recall(&mut self.db, prompt, options, now).await
    }

    pub async fn search(&mut self, text: &str, options: &SearchOptions, now: Time) -> Result<Vec<Found>> {
        searching::search(&mut self.db, text, options, now).await
    }

    /// A brief for continuing a chat in a new one: its purpose, decisions, open to-dos and last turns. Changes nothing.
    pub async fn hand_off(&mut self, conversation: &str, options: &HandOffOptions, now: Time) -> Result<HandOff> {
        self.read(async |tx| past::hand_off(tx, conversation, options, now).await).await
    }
}
