//! Looking after the store: settings, and rebuilding what is derived.

use super::{EXCERPT_INDEX, Engine, MEMORY_INDEX, MESSAGE_INDEX, transcripts::Transcript};
use crate::{
    Result,
    record::{Configuration, Time},
    search::Index,
    store::{Cursor, Store},
};

impl<S: Store> Engine<S> {
    pub async fn settings(&mut self) -> Result<Configuration> {
        self.read(async |engine| Ok(engine.configuration())).await
    }

    /// Changes the settings that `changes` names, as a JSON merge patch does: null restores a default.
    pub async fn configure(&mut self, changes: &serde_json::Value, now: Time) -> Result<Configuration> {
        let configure = async |engine: &mut Self| {
            let Configuration { shared, device } = engine.configuration().with(changes)?;
            if device.summariser != engine.meta.device.summariser {
                engine.meta.summarising_since = Some(now);
            }
            (engine.meta.settings, engine.meta.device) = (shared, device);
            Ok(engine.configuration())
        };
        let configuration = self.write(now, configure).await?;
        if changes.get("retention").is_some() {
            self.apply_retention(now).await?;
        }
        Ok(configuration)
    }

    fn configuration(&self) -> Configuration {
        Configuration { shared: self.meta.settings.clone(), device: self.meta.device.clone() }
    }

    /// Indexes everything afresh. Every message is then unread, and the background work does the rest.
    pub(super) async fn rebuild(&mut self) -> Result<()> {
        self.messages = Index::reset(&self.records.store, MESSAGE_INDEX).await?;
        self.memories = Index::reset(&self.records.store, MEMORY_INDEX).await?;
        self.excerpts = Index::reset(&self.records.store, EXCERPT_INDEX).await?;
        let mut cursor = Cursor::default();
        while let Some(page) = self.next_chats(&mut cursor).await? {
            for transcript in page {
                let nothing = Transcript::new(transcript.record.conversation.clone());
                self.index_messages(&nothing, &transcript);
                self.shelve(&nothing, &transcript);
                self.index_statements(&transcript.record.statements).await?;
            }
        }
        self.derive_unsettled().await.map(drop)
    }
}
