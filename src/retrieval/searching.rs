//! Searching memories and messages.

use super::{
    Engine,
    listing::Labels,
    marks::{self, CURRENT},
    tables::{CHATS, MEMORIES},
};
use crate::{
    Result,
    embed::{PROMPT_TOKENS, Space},
    recall::Standing,
    record::{Id, Kind, Memory, Role, Scope, Status, Time, shared},
    search::{Attributes, Hit, Query, Weights},
    store::Store,
};

const DEFAULT_RESULTS: u32 = 10;
/// A query this short names a topic, and asks nothing.
const TOPIC_BYTES: usize = 16;
const SEARCHABLE: u32 = CURRENT | marks::status(Status::Archived);

shared! {
    #[derive(Copy, Eq, Default)]
    pub enum SearchIn {
        /// Active, pending and archived ones.
        #[default]
        Memories,
        Messages,
        /// What a block could quote: the user's own words, and those of Claude's that they accepted.
        Excerpts,
    }

    #[derive(Default)]
    #[serde(default, deny_unknown_fields, expecting = "an object of options")]
    pub struct SearchOptions {
        #[serde(rename = "in")]
        pub within: SearchIn,
        pub scope: Scope,
        /// Searches every scope, for a person looking through their own store.
        pub all_scopes: bool,
        /// Only what was said strictly before this time.
        pub before: Option<Time>,
        /// These four narrow a search of memories, as they do a list.
        pub status: Option<Status>,
        pub kind: Option<Kind>,
        pub subject: Option<String>,
        pub tag: Option<String>,
        pub limit: Option<u32>,
    }

    pub struct Found {
        /// A memory's id, a message's or an excerpt's.
        pub id: String,
        pub conversation: String,
        pub text: String,
        /// Orders the results of one search. It has no scale of its own.
        pub score: f32,
        pub at: Option<Time>,
        /// Of a message.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub role: Option<Role>,
        /// Of a message's chat.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub title: Option<String>,
        /// The part of a long message that matched.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub passage: Option<String>,
        /// Of a memory.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub status: Option<Status>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub memory: Option<Box<Memory>>,
    }
}

impl<S: Store> Engine<S> {
    pub async fn search(&mut self, text: &str, options: &SearchOptions, now: Time) -> Result<Vec<Found>> {
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        let vector = if options.within == SearchIn::Messages {
            self.message_query(text)?
        } else {
            self.embed_query(&self.as_question(text))?
        };
        self.read(async |engine| engine.find(text, vector.as_deref(), options, now).await).await
    }

    pub(super) async fn find(
        &mut self,
        text: &str,
        vector: Option<&[f32]>,
        options: &SearchOptions,
        now: Time,
    ) -> Result<Vec<Found>> {
        let (visible, before) = (marks::visible_from(&options.scope), options.before.map(Time::millis));
        let in_memories = options.within == SearchIn::Memories;
        let (statuses, kind) = (options.status.map_or(SEARCHABLE, marks::status), options.kind.map_or(0, marks::kind));
        let labels = Labels::new(options.subject.as_deref(), options.tag.as_deref());
        if in_memories && !labels.is_empty() {
            self.read_cards(&self.select(None, |entry| marks::has_any(entry, statuses)), now).await?;
        }
        let catalogue = &self.catalogue;
        let is_wanted = |entry: &Attributes| {
            marks::has_any(entry, statuses) && marks::has_all(entry, kind) && labels.fit(catalogue, entry.id)
        };
        let admits = |entry: &Attributes| {
            (options.all_scopes || visible(entry))
                && (before.is_none() || entry.at < before)
                && (!in_memories || is_wanted(entry))
        };
        let limit = options.limit.unwrap_or(DEFAULT_RESULTS) as usize;
        let query = Query { text, vector, now: options.before.or(Some(now)), limit, admits: &admits };
        if in_memories {
            let hits = self.memories.search(&query, &Weights::MEMORIES);
            let found = self.memories_of(hits, now).await?.into_iter().map(|(hit, memory)| Found {
                id: memory.id.to_string(),
                conversation: memory.conversation().to_owned(),
                text: memory.text.clone(),
                score: hit.score,
                at: memory.at,
                role: None,
                passage: None,
                title: None,
                status: Some(memory.status),
                memory: Some(memory.into()),
            });
            return Ok(found.collect());
        }
        if options.within == SearchIn::Excerpts {
            let admits = |entry: &Attributes| !marks::has_all(entry, marks::FOREIGN) && admits(entry);
            let hits = self.excerpts.search(&Query { admits: &admits, ..query }, &Weights::MEMORIES);
            return self.found_excerpts(hits).await;
        }
        let hits = self.messages.search(&query, &Weights::MESSAGES);
        self.found_messages(hits).await
    }

    pub(super) async fn found_messages(&mut self, hits: Vec<Hit>) -> Result<Vec<Found>> {
        let entries: Vec<Attributes> = hits.iter().map(|hit| hit.attributes).collect();
        self.records.want(&CHATS, entries.iter().map(|entry| entry.chat));
        let messages = self.messages_of(&entries).await?;
        let mut found = Vec::with_capacity(hits.len());
        for (hit, message) in hits.into_iter().zip(messages) {
            let Some((message, chat)) = message.zip(self.records.get(&CHATS, hit.attributes.chat).await?) else {
                continue;
            };
            found.push(Found {
                id: message.id(),
                conversation: chat.conversation.id,
                passage: message.text.get(hit.bytes).filter(|part| part.len() < message.text.len()).map(str::to_owned),
                text: message.text,
                score: hit.score,
                at: message.at,
                role: Some(message.role),
                title: chat.conversation.title,
                status: None,
                memory: None,
            });
        }
        Ok(found)
    }

    async fn found_excerpts(&mut self, hits: Vec<Hit>) -> Result<Vec<Found>> {
        let entries: Vec<Attributes> = hits.iter().map(|hit| hit.attributes).collect();
        self.records.want(&CHATS, entries.iter().map(|entry| entry.chat));
        let mut found = Vec::with_capacity(hits.len());
        for (hit, message) in hits.iter().zip(self.messages_of(&entries).await?) {
            let Some(message) = message else { continue };
            let quoted = self.quote(&hit.attributes, &message, &Standing::default()).await?;
            found.extend(quoted.map(|(chat, title, quote)| Found {
                id: hit.attributes.id.to_string(),
                conversation: chat.id,
                text: quote.text,
                score: hit.score,
                at: message.at,
                role: Some(message.role),
                title,
                passage: None,
                status: None,
                memory: None,
            }));
        }
        Ok(found)
    }

    /// Each hit with its aged memory.
    async fn memories_of(&mut self, hits: Vec<Hit>, now: Time) -> Result<Vec<(Hit, Memory)>> {
        self.records.want(&MEMORIES, hits.iter().map(|hit| hit.attributes.id));
        let mut pairs = Vec::with_capacity(hits.len());
        for hit in hits {
            let memory = self.records.get(&MEMORIES, hit.attributes.id).await?;
            pairs.extend(memory.map(|memory| (hit, self.aged(memory, now))));
        }
        Ok(pairs)
    }

    /// The tuned encoder takes a bare topic, such as "dog", for a prompt that needs nothing of the user's.
    fn as_question(&self, text: &str) -> String {
        let model = self.brain.as_ref().map(|brain| &brain.model);
        let is_tuned = model.is_some_and(|model| model.intent(model.centre(Space::Help)).is_some());
        if is_tuned && text.len() <= TOPIC_BYTES { format!("what did I say about {text}") } else { text.to_owned() }
    }

    /// What to search messages with.
    pub(super) fn message_query(&self, text: &str) -> Result<Option<Vec<f32>>> {
        let vector = self.embed(Space::Meaning, text, PROMPT_TOKENS)?;
        Ok(self.brain.as_ref().zip(vector).map(|(brain, vector)| brain.model.aim(&vector)))
    }

    /// The last query's vector is kept: a draft is recalled again whenever an item is taken out or the store changes.
    pub(super) fn embed_query(&mut self, text: &str) -> Result<Option<Vec<f32>>> {
        let key = Id::of(&[text.as_bytes()]);
        if self.last_query.as_ref().is_none_or(|(last, _)| *last != key) {
            self.last_query = self.embed(Space::Help, text, PROMPT_TOKENS)?.map(|vector| (key, vector));
        }
        Ok(self.last_query.as_ref().map(|(_, vector)| vector.clone()))
    }
}
