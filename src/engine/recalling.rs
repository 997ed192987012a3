//! Gathering what `recall` chooses from, and noticing when its block comes back.

use serde::Deserialize;

use super::{
    Engine, marks,
    tables::{CHATS, SENT},
};
use crate::{
    Result,
    recall::{self, Candidate, Recall},
    record::{Id, Memory, Scope, Settings, Status, Tier, Time},
    search::{Attributes, Query, Weights},
    store::Store,
    text::{
        Language,
        block::{self, Line},
        canonical::canonical,
    },
};

const CANDIDATES: usize = 20;

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "an object of options")]
pub struct RecallOptions {
    /// The chat's scope if it is known, else `default`, unless given.
    pub scope: Option<Scope>,
    /// The chat that the prompt is for. It gets each memory once, and none that was said in it.
    pub conversation: Option<String>,
    pub now: Option<Time>,
    pub max_tokens: Option<u32>,
    /// Memories that the user has taken out.
    pub exclude: Vec<Id>,
    /// The chat's last turns, oldest first.
    pub recent: Vec<String>,
}

impl<S: Store> Engine<S> {
    /// Changes nothing.
    pub async fn recall(&mut self, prompt: &str, options: &RecallOptions, now: Time) -> Result<Recall> {
        let now = options.now.unwrap_or(now);
        let prompt = block::strip(prompt).text;
        if prompt.trim().is_empty() {
            return Ok(Recall::default());
        }
        let vector = self.embed_query(&prompt)?;
        self.read(async |engine| {
            let (mut scope, mut sent) = (options.scope.clone(), Default::default());
            if let Some(chat) = options.conversation.as_deref().map(Id::of_conversation) {
                engine.records.want(&SENT, [chat]);
                scope = scope.or(engine.records.get(&CHATS, chat).await?.map(|chat| chat.conversation.scope));
                sent = engine.records.get(&SENT, chat).await?.unwrap_or_default();
            }
            let visible = marks::visible_from(&scope.unwrap_or_default());
            let statuses = marks::status(Status::Active) | marks::status(Status::Pending);
            let admits = |entry: &Attributes| {
                visible(entry) && marks::has_all(entry, marks::tier(Tier::Reference)) && marks::has_any(entry, statuses)
            };
            let query =
                Query { text: &prompt, vector: vector.as_deref(), now: Some(now), limit: CANDIDATES, admits: &admits };
            let hits = engine.memories.search(&query, &Weights::MEMORIES);
            let active_core = marks::status(Status::Active) | marks::tier(Tier::Core);
            let core = engine.select(None, |entry| marks::has_all(entry, active_core) && visible(entry));
            let found = engine.memories_of(hits, now).await?.into_iter();
            let mut candidates: Vec<Candidate> = found
                .map(|(hit, memory)| Candidate { memory, probability: recall::probability(&hit.signals) })
                .collect();
            let core = engine.load_memories(&core, now).await?;
            candidates.extend(core.into_iter().map(|memory| Candidate { memory, probability: 1.0 }));
            let is_known = |memory: &Memory| {
                memory.evidence.iter().any(|evidence| {
                    Some(&evidence.conversation) == options.conversation.as_ref()
                        || sent.contains(&evidence.statement)
                        || options.exclude.contains(&evidence.statement)
                })
            };
            candidates.retain(|candidate| !is_known(&candidate.memory));
            let settings = &engine.meta.settings;
            let settings =
                Settings { max_tokens: options.max_tokens.unwrap_or(settings.max_tokens), ..settings.clone() };
            Ok(recall::compose(candidates, &settings, Language::of(&prompt)))
        })
        .await
    }

    /// A memory counts as sent to a chat when its line comes back in one of that chat's messages.
    pub(super) async fn mark_lines_used(&mut self, lines: &[Line], chat: &str, scope: &Scope, now: Time) -> Result<()> {
        let visible = marks::visible_from(scope);
        let admits = |entry: &Attributes| entry.flags != 0 && visible(entry);
        for line in lines {
            let query = Query { text: &line.text, vector: None, now: None, limit: CANDIDATES, admits: &admits };
            let hits = self.memories.search(&query, &Weights::MEMORIES);
            let wording = canonical(&line.text);
            let is_written = |memory: &Memory| {
                canonical(&block::flatten(&recall::line_of(memory, &self.meta.settings).text)) == wording
            };
            let ids: Vec<Id> = hits.iter().map(|hit| hit.attributes.id).collect();
            let memories = self.records.get_all(&super::tables::MEMORIES, &ids).await?;
            if let Some(memory) = memories.iter().find(|memory| is_written(memory)) {
                self.record_use(memory, chat, now).await?;
            }
        }
        Ok(())
    }
}
