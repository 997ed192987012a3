//! Looking up a memory, its history, the profile and the scopes.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    Engine,
    marks::{self, ACTIVE, CORE, CURRENT},
    tables::{CHATS, MEMORIES, VERDICTS},
};
use crate::{
    Result,
    lifecycle::{self, Profile},
    record::{Action, Conversation, Id, Kind, Memory, Scope, Time},
    search::Attributes,
    store::Store,
    text::{
        masking::mask,
        secrets::{may_hold_secret, without_doubtful},
    },
};

/// A profile holds about twenty memories. It is chosen from this many: core, then about the user, then strong, then new.
const PROFILE_CANDIDATES: usize = 300;

impl<S: Store> Engine<S> {
    pub async fn get(&mut self, id: Id, now: Time) -> Result<Memory> {
        let memory = self.read(async |engine| engine.memory(id).await).await?;
        Ok(self.aged(memory, now))
    }

    /// Every memory of this one's topic, oldest first: what it replaced, what replaced it, and what is tied to it.
    pub async fn history(&mut self, id: Id, now: Time) -> Result<Vec<Memory>> {
        self.read(async |engine| {
            let own = engine.memory(id).await?;
            let rows = engine.records.get_all(&VERDICTS, &Vec::from_iter(own.statements())).await?;
            let verdicts = rows.iter().flat_map(|verdicts| verdicts.earlier.iter().chain(&verdicts.later));
            let mut seeds = Vec::from_iter(verdicts.filter(|verdict| verdict.ties()).map(|verdict| verdict.other));
            seeds.push(own.id);
            let (mut memories, mut reached) = (Vec::<Memory>::new(), BTreeSet::new());
            while let Some(seed) = seeds.pop() {
                if !reached.contains(&seed) {
                    let topic = engine.topic(seed).await?;
                    reached.extend(topic.iter().map(|claim| claim.statement.id));
                    for memory in lifecycle::derive(&topic) {
                        // A merge joins memories of different topics.
                        seeds.extend(memory.replaces.iter().chain(&memory.replaced_by));
                        memories.push(memory);
                    }
                }
            }
            memories.sort_by_key(|memory| memory.at);
            for memory in memories.iter_mut().filter(|memory| memory.is_current()) {
                let later = Vec::from_iter(engine.tied_after(memory).await?.iter().map(|later| later.id));
                memory.tied_to = (!later.is_empty()).then_some(later);
            }
            Ok(memories.into_iter().map(|memory| engine.aged(memory, now)).collect())
        })
        .await
    }

    /// What was done to a memory and not undone, oldest first.
    pub async fn actions(&mut self, id: Id) -> Result<Vec<Action>> {
        self.read(async |engine| {
            let statements = Vec::from_iter(engine.memory(id).await?.statements());
            let mut actions = engine.actions_on(&statements).await?;
            actions.sort_by_key(|action| action.clock);
            actions.dedup_by(|one, other| one.clock == other.clock && one.deed == other.deed);
            Ok(actions)
        })
        .await
    }

    pub async fn profile(&mut self, scope: &Scope, now: Time) -> Result<Profile> {
        let kinds = marks::kind(Kind::Fact) | marks::kind(Kind::Preference) | marks::ABOUT_ME;
        let visible = marks::visible_from(scope);
        self.read(async |engine| {
            let wanted =
                |entry: &Attributes| visible(entry) && marks::has_all(entry, ACTIVE) && marks::has_any(entry, kinds);
            let mut ids = engine.select(None, wanted);
            let lacks = |id: &Id, flag| engine.memories.get(*id).is_none_or(|entry| !marks::has_all(&entry, flag));
            ids.sort_by_cached_key(|id| (lacks(id, CORE), lacks(id, marks::ABOUT_ME), lacks(id, marks::STRONG)));
            ids.truncate(PROFILE_CANDIDATES);
            let mut memories = engine.load_memories(&ids, now).await?;
            memories.retain(|memory| !may_hold_secret(&memory.text));
            for Memory { text, subject, topic, .. } in &mut memories {
                for text in [text].into_iter().chain(subject).chain(topic) {
                    *text = mask(text, &engine.meta.settings.masking).into_owned();
                }
            }
            Ok(lifecycle::profile(memories))
        })
        .await
    }

    /// The texts without any word that may be a secret, and with personal details hidden if the settings ask for that.
    pub async fn mask(&mut self, texts: &[String]) -> Result<Vec<String>> {
        let masking = self.settings().await?.shared.masking;
        Ok(texts.iter().map(|text| mask(&without_doubtful(text), &masking).into_owned()).collect())
    }

    pub async fn conversation(&mut self, id: &str) -> Result<Option<Conversation>> {
        self.read(async |engine| match engine.records.get(&CHATS, Id::of_conversation(id)).await? {
            Some(record) => engine.titled(record.conversation).await.map(Some),
            None => Ok(None),
        })
        .await
    }

    /// The scopes that hold anything.
    pub async fn scopes(&mut self) -> Result<Vec<Scope>> {
        self.read(async |engine| {
            let mut seen = BTreeSet::new();
            let chats: Vec<Id> =
                engine.messages.entries().filter(|entry| seen.insert(entry.scope)).map(|entry| entry.chat).collect();
            let heads = engine.memories.entries().filter(|entry| marks::is_head(entry) && seen.insert(entry.scope));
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

    /// The aged memories, active or pending.
    pub(super) async fn current(&mut self, scope: &Scope, now: Time) -> Result<Vec<Memory>> {
        let ids = self.select(Some(scope), |entry| marks::has_any(entry, CURRENT));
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
}
