//! Looking after the store: the health check, settings, and rebuilding what is derived.

use super::{EXCERPT_INDEX, Engine, MEMORY_INDEX, MESSAGE_INDEX, marks, transcripts::Transcript};
use crate::{
    Result,
    lifecycle::{self, Review},
    record::{Configuration, Deed, Memory, Scope, Status, Tier, Time, shared},
    search::Index,
    store::{Cursor, Store},
};

const DAYS_BETWEEN_CHECKS: f64 = 7.0;

shared! {
    pub struct Checkup {
        /// Stale progress, to-dos and options, now in the temporary tier.
        pub demoted: Vec<Memory>,
        /// Plans whose day has passed, now archived.
        pub expired: Vec<Memory>,
        pub review: Review,
    }
}

impl<S: Store> Engine<S> {
    /// The health check, of one scope or all. It deletes nothing.
    pub async fn check(&mut self, scope: Option<&Scope>, now: Time) -> Result<Checkup> {
        self.write(now, async |engine| {
            let (demoted, expired) = engine.tidy(scope, now).await?;
            engine.settle(now).await?;
            let [demoted, expired] =
                [demoted, expired].map(|memories| Vec::from_iter(memories.iter().map(|memory| memory.id)));
            Ok(Checkup {
                demoted: engine.load_memories(&demoted, now).await?,
                expired: engine.load_memories(&expired, now).await?,
                review: lifecycle::review(&engine.current(scope, 0, now).await?),
            })
        })
        .await
    }

    pub(super) fn is_check_due(&self, now: Time) -> bool {
        self.meta.checked_at.is_some_and(|last| now.days_since(last) >= DAYS_BETWEEN_CHECKS)
    }

    pub(super) async fn tidy_if_due(&mut self, now: Time) -> Result<()> {
        if self.is_check_due(now) {
            self.write(now, async |engine| engine.tidy(None, now).await).await?;
        }
        Ok(())
    }

    /// Returns the memories that it demoted, and those that it archived.
    async fn tidy(&mut self, scope: Option<&Scope>, now: Time) -> Result<(Vec<Memory>, Vec<Memory>)> {
        let mut stale = self.current(scope, marks::PERISHABLE | marks::tier(Tier::Reference), now).await?;
        let expired: Vec<Memory> =
            stale.extract_if(.., |memory| lifecycle::has_expired(memory, now) && !memory.pinned).collect();
        stale.retain(|memory| lifecycle::is_stale(memory, now));
        for memory in &stale {
            self.act(&[memory.id], Deed::Demote, now).await?;
        }
        for memory in &expired {
            self.set_status(memory.id, Status::Archived, now).await?;
        }
        if scope.is_none() {
            self.meta.checked_at = Some(now);
        }
        Ok((stale, expired))
    }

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
