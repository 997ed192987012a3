//! Looking things up: search, a memory's history, the profile.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    Engine,
    listing::Labels,
    marks::{self, ACTIVE, CORE, CURRENT},
    tables::{ACTIONS, CHATS, MEMORIES},
};
use crate::{
    Result,
    embed::PROMPT_TOKENS,
    lifecycle::{self, Profile},
    record::{Action, Conversation, Id, Kind, Memory, Role, Scope, Status, Tier, Time, shared},
    search::{Attributes, Hit, Query, Weights},
    store::Store,
    text::masking::mask,
};

const DEFAULT_RESULTS: u32 = 10;
/// A profile holds about twenty memories. It is chosen from this many: core, then strong, then new.
const PROFILE_CANDIDATES: usize = 300;
const SEARCHABLE: u32 = CURRENT | marks::status(Status::Archived);

shared! {
    #[derive(Copy, Eq, Default)]
    pub enum SearchIn {
        /// Active, pending and archived ones.
        #[default]
        Memories,
        Messages,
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
        /// A memory's id, or a message's.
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

    #[derive(Default)]
    #[serde(default, deny_unknown_fields, expecting = "an object of options")]
    pub struct ListOptions {
        /// Active, unless given.
        pub status: Option<Status>,
        pub kind: Option<Kind>,
        pub tier: Option<Tier>,
        /// All scopes, unless given.
        pub scope: Option<Scope>,
        /// Only what this scope may be sent: its own memories, and its account's account-wide ones.
        pub visible_from: Option<Scope>,
        pub subject: Option<String>,
        pub tag: Option<String>,
        /// Only what this chat said.
        pub conversation: Option<String>,
        pub limit: Option<u32>,
        pub offset: u32,
    }
}

impl<S: Store> Engine<S> {
    pub async fn search(&mut self, text: &str, options: &SearchOptions, now: Time) -> Result<Vec<Found>> {
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        let vector = self.embed_query(text)?;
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

    /// Each hit with its aged memory.
    pub(super) async fn memories_of(&mut self, hits: Vec<Hit>, now: Time) -> Result<Vec<(Hit, Memory)>> {
        self.records.want(&MEMORIES, hits.iter().map(|hit| hit.attributes.id));
        let mut pairs = Vec::with_capacity(hits.len());
        for hit in hits {
            let memory = self.records.get(&MEMORIES, hit.attributes.id).await?;
            pairs.extend(memory.map(|memory| (hit, self.aged(memory, now))));
        }
        Ok(pairs)
    }

    pub async fn get(&mut self, id: Id, now: Time) -> Result<Memory> {
        let memory = self.read(async |engine| engine.memory(id).await).await?;
        Ok(self.aged(memory, now))
    }

    /// Every memory of this one's topic, oldest first: what it replaced, what replaced it and what disagrees with it.
    pub async fn history(&mut self, id: Id, now: Time) -> Result<Vec<Memory>> {
        self.read(async |engine| {
            let head = engine.memory(id).await?.id;
            let mut memories = lifecycle::derive(&engine.topic(head).await?);
            // A merge joins memories of different topics.
            let mut next = 0;
            while let Some(memory) = memories.get(next) {
                for id in memory.replaces.iter().copied().chain(memory.replaced_by).collect::<Vec<_>>() {
                    if memories.iter().all(|known| known.statements().all(|statement| statement != id)) {
                        memories.extend(lifecycle::derive(&engine.topic(id).await?));
                    }
                }
                next += 1;
            }
            memories.sort_by_key(|memory| memory.at);
            Ok(memories.into_iter().map(|memory| engine.aged(memory, now)).collect())
        })
        .await
    }

    /// What the user did to a memory, oldest first.
    pub async fn actions(&mut self, id: Id) -> Result<Vec<Action>> {
        self.read(async |engine| {
            let statements = Vec::from_iter(engine.memory(id).await?.statements());
            let mut actions = engine.records.get_all(&ACTIONS, &statements).await?.concat();
            actions.sort_by_key(|action| action.clock);
            actions.dedup_by(|one, other| one.clock == other.clock && one.deed == other.deed);
            Ok(actions)
        })
        .await
    }

    pub async fn profile(&mut self, scope: &Scope, now: Time) -> Result<Profile> {
        let kinds = marks::kind(Kind::Fact) | marks::kind(Kind::Preference);
        let visible = marks::visible_from(scope);
        self.read(async |engine| {
            let wanted =
                |entry: &Attributes| visible(entry) && marks::has_all(entry, ACTIVE) && marks::has_any(entry, kinds);
            let mut ids = engine.select(None, wanted);
            let lacks = |id: &Id, flag| engine.memories.get(*id).is_none_or(|entry| !marks::has_all(&entry, flag));
            ids.sort_by_cached_key(|id| (lacks(id, CORE), lacks(id, marks::STRONG)));
            ids.truncate(PROFILE_CANDIDATES);
            Ok(lifecycle::profile(engine.load_memories(&ids, now).await?))
        })
        .await
    }

    /// The texts with personal details hidden as in a block, if the settings ask for that.
    pub async fn mask(&mut self, texts: &[String]) -> Result<Vec<String>> {
        let masking = self.settings().await?.shared.masking;
        Ok(texts.iter().map(|text| mask(text, &masking).into_owned()).collect())
    }

    pub async fn conversation(&mut self, id: &str) -> Result<Option<Conversation>> {
        let record = self.read(async |engine| engine.records.get(&CHATS, Id::of_conversation(id)).await).await?;
        Ok(record.map(|record| record.conversation))
    }

    /// The scopes that hold anything.
    pub async fn scopes(&mut self) -> Result<Vec<Scope>> {
        self.read(async |engine| {
            let mut seen = BTreeSet::new();
            let chats: Vec<Id> =
                engine.messages.entries().filter(|entry| seen.insert(entry.scope)).map(|entry| entry.chat).collect();
            let heads = engine.memories.entries().filter(|entry| entry.flags != 0 && seen.insert(entry.scope));
            let memories = Vec::from_iter(heads.map(|entry| entry.id));
            let mut scopes = BTreeSet::new();
            scopes
                .extend(engine.records.get_all(&CHATS, &chats).await?.into_iter().map(|chat| chat.conversation.scope));
            scopes.extend(engine.records.get_all(&MEMORIES, &memories).await?.into_iter().map(|memory| memory.scope));
            scopes.extend(engine.shelved(None).await?.into_iter().map(|chat| chat.scope));
            Ok(Vec::from_iter(scopes))
        })
        .await
    }

    /// The aged memories, active or pending, that have all of `flags`.
    pub(super) async fn current(&mut self, scope: Option<&Scope>, flags: u32, now: Time) -> Result<Vec<Memory>> {
        let ids = self.select(scope, |entry| marks::has_any(entry, CURRENT) && marks::has_all(entry, flags));
        self.load_memories(&ids, now).await
    }

    /// Ids from the memory index, newest first.
    pub(super) fn select(&self, scope: Option<&Scope>, wanted: impl Fn(&Attributes) -> bool) -> Vec<Id> {
        let scope = scope.map(Scope::key);
        let entries =
            self.memories.entries().filter(|entry| scope.is_none_or(|scope| entry.scope == scope) && wanted(entry));
        let mut order: Vec<_> = entries.map(|entry| (Reverse(entry.at), entry.id)).collect();
        order.sort_unstable();
        order.into_iter().map(|(_, id)| id).collect()
    }

    pub(super) async fn load_memories(&mut self, ids: &[Id], now: Time) -> Result<Vec<Memory>> {
        let memories = self.records.get_all(&MEMORIES, ids).await?;
        Ok(memories.into_iter().map(|memory| self.aged(memory, now)).collect())
    }

    pub(super) fn aged(&self, mut memory: Memory, now: Time) -> Memory {
        lifecycle::age(&mut memory, now, &self.meta.settings.ageing);
        memory
    }

    /// The last query's vector is kept: a draft is recalled again whenever an item is taken out or the store changes.
    pub(super) fn embed_query(&mut self, text: &str) -> Result<Option<Vec<f32>>> {
        let key = Id::of(&[text.as_bytes()]);
        if self.last_query.as_ref().is_none_or(|(last, _)| *last != key) {
            self.last_query = self.embed(text, PROMPT_TOKENS)?.map(|vector| (key, vector));
        }
        Ok(self.last_query.as_ref().map(|(_, vector)| vector.clone()))
    }
}
