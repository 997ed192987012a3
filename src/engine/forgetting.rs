//! The one thing that erases. It goes through tombstones, so that a merge can do the same on another device.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::{
    Engine,
    alignment::Arrival,
    chats::no_such_chat,
    searching::{Found, SearchIn, SearchOptions},
    tables::{ACTIONS, CHATS, MEMORIES, SENT, STATEMENTS, SUMMARISED, TOLD, TOMBSTONES},
};
use crate::{
    Result,
    lifecycle::Likeness,
    record::{Deed, Id, Memory, Scope, Statement, Time, Tombstone, shared},
    store::{Cursor, Store},
};

/// How many of the forgotten memories are searched for afterwards.
const MOST_SEARCHED_FOR: usize = 50;

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(target_arch = "wasm32", tsify(type = "{ memory: Id } | { conversation: string } | { scope: Scope }"))]
#[serde(try_from = "Named")]
pub enum Forget {
    Memory(Id),
    Conversation(String),
    /// That scope alone: an account's projects are scopes of their own.
    Scope(Scope),
}

/// serde's own reading of an enum explains neither `{}` nor an object that names two things.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with one of `memory`, `conversation`, `scope`")]
struct Named {
    memory: Option<Id>,
    conversation: Option<String>,
    scope: Option<Scope>,
}

impl TryFrom<Named> for Forget {
    type Error = &'static str;

    fn try_from(named: Named) -> Result<Self, Self::Error> {
        match (named.memory, named.conversation, named.scope) {
            (Some(id), None, None) => Ok(Self::Memory(id)),
            (None, Some(id), None) => Ok(Self::Conversation(id)),
            (None, None, Some(scope)) => Ok(Self::Scope(scope)),
            _ => Err("expected exactly one of `memory`, `conversation`, `scope`"),
        }
    }
}

shared! {
    pub struct Forgotten {
        /// How many memories are gone.
        pub memories: u32,
        /// The chats that were sent them. Those blocks stay where they were sent.
        pub sent_to: Vec<String>,
        /// Stored text that still looks like one of them.
        pub lookalikes: Vec<Found>,
    }
}

impl<S: Store> Engine<S> {
    pub async fn forget(&mut self, what: &Forget, now: Time) -> Result<Forgotten> {
        self.write(now, async |engine| {
            let (tombstones, statements) = engine.plan(what, now).await?;
            let mut memories = engine.records.get_all(&MEMORIES, &statements).await?;
            let sent_to = engine.chats_sent(&statements).await?;
            // Nothing is left of a scope that could come back.
            let retired =
                if matches!(what, Forget::Scope(_)) { Vec::new() } else { engine.retired_around(&statements).await? };
            // All at once, or a topic would be followed again for each chat that has a part in it.
            engine.unindex_statements(&statements).await?;
            for tombstone in tombstones {
                engine.bury(tombstone).await?;
            }
            engine.keep_retired(&retired, now).await?;
            engine.settle(now).await?;
            // What was also said in another chat is still a memory.
            let survives = |memory: &Memory| memory.statements().any(|id| engine.memories.get(id).is_some());
            let gone = memories.iter().filter(|memory| !survives(memory)).count() as u32;
            memories.truncate(MOST_SEARCHED_FOR);
            Ok(Forgotten {
                memories: gone,
                sent_to: Vec::from_iter(sent_to),
                lookalikes: engine.lookalikes(&memories, now).await?,
            })
        })
        .await
    }

    /// The tombstones that forget `what`, and the statements that they take.
    async fn plan(&mut self, what: &Forget, now: Time) -> Result<(Vec<Tombstone>, Vec<Id>)> {
        let (mut tombstones, mut statements) = (Vec::new(), Vec::new());
        let (chats, memories) = match what {
            Forget::Memory(id) => (Vec::new(), self.with_merged(*id).await?),
            Forget::Conversation(id) => {
                let key = Id::of_conversation(id);
                self.records.get(&CHATS, key).await?.ok_or_else(|| no_such_chat(id))?;
                (vec![key], Vec::new())
            }
            Forget::Scope(scope) => {
                self.meta.forgotten_scopes.insert(scope.clone(), now);
                self.meta.settings.scope_names.remove(scope);
                let chats = self.chats_in(scope).await?;
                let moved_in = self.select(Some(scope), |entry| super::marks::is_head(entry) && !chats.contains(&entry.chat));
                (Vec::from_iter(chats), self.records.get_all(&MEMORIES, &moved_in).await?)
            }
        };
        for memory in &memories {
            statements.extend(memory.statements());
            tombstones.extend(self.traces(memory, now).await?);
        }
        chats.iter().for_each(|&chat| self.want_chat(chat));
        for chat in chats {
            let Some(transcript) = self.transcript(chat).await? else { continue };
            // Messages may be dated ahead of this device's clock.
            let until = transcript.messages.iter().map(|message| message.at).fold(Some(now), Option::max);
            let messages = transcript.messages.iter().map(|message| message.key).collect();
            tombstones.push(Tombstone { conversation: chat, until, messages, title: true, spans: BTreeSet::new() });
            statements.extend(transcript.record.statements);
        }
        Ok((tombstones, statements))
    }

    /// A memory, and those that the user merged into it: they are the same thing in other words.
    async fn with_merged(&mut self, id: Id) -> Result<Vec<Memory>> {
        let (mut memories, mut next) = (vec![self.memory(id).await?], 0);
        while let Some(memory) = memories.get(next) {
            let own = Vec::from_iter(memory.statements());
            let actions = self.records.get_all(&ACTIONS, &own).await?.into_iter().flatten();
            let merged = |deed| if let Deed::Merge { from, .. } = deed { from } else { Vec::new() };
            for id in Vec::from_iter(actions.flat_map(|action| merged(action.deed))) {
                let is_merged = |other: &Memory| other.replaced_by.is_some_and(|into| own.contains(&into));
                let other = self.find_memory(id).await?.filter(|other| is_merged(other) && !memories.contains(other));
                memories.extend(other);
            }
            next += 1;
        }
        Ok(memories)
    }

    pub(super) async fn chats_in(&mut self, scope: &Scope) -> Result<BTreeSet<Id>> {
        let (mut chats, mut cursor) = (BTreeSet::new(), Cursor::default());
        while let Some(page) = self.records.next_page(&CHATS, &mut cursor).await? {
            chats.extend(
                page.iter().filter(|chat| chat.conversation.scope == *scope).map(|chat| chat.conversation.key()),
            );
        }
        Ok(chats)
    }

    /// A tombstone for each chat that said the memory or was sent it.
    async fn traces(&mut self, memory: &Memory, now: Time) -> Result<Vec<Tombstone>> {
        let ids: Vec<Id> = memory.statements().collect();
        let mut chats = self.chats_sent(&ids).await?;
        chats.extend(memory.evidence.iter().map(|evidence| evidence.conversation.clone()));
        let likeness = Likeness::of(memory);
        let mut tombstones = Vec::new();
        for key in chats.iter().map(|chat| Id::of_conversation(chat)) {
            let Some(transcript) = self.transcript(key).await? else { continue };
            let statements = self.records.get_all(&STATEMENTS, &transcript.record.statements).await?;
            let (own, others): (Vec<Statement>, _) =
                statements.into_iter().partition(|statement| ids.contains(&statement.id));
            let conversation = &transcript.record.conversation;
            let mut tombstone = Tombstone { conversation: key, ..Tombstone::default() };
            if conversation.origin.is_note() {
                tombstone.until = transcript.messages[0].at.max(Some(now));
            } else {
                tombstone.spans = likeness.traces(&transcript.messages, &own, &others);
                tombstone.title = conversation.title.as_deref().is_some_and(|title| likeness.is_in(title));
            }
            tombstones.push(tombstone);
        }
        Ok(tombstones)
    }

    async fn chats_sent(&mut self, statements: &[Id]) -> Result<BTreeSet<String>> {
        let actions = self.records.get_all(&ACTIONS, statements).await?.into_iter().flatten();
        let chat = |deed| if let Deed::Use { conversation } = deed { Some(conversation) } else { None };
        Ok(actions.filter_map(|action| chat(action.deed)).collect())
    }

    /// Keeps a tombstone, and erases all that it and its scope's cover.
    pub(super) async fn bury(&mut self, new: Tombstone) -> Result<()> {
        let key = new.conversation;
        let mut tombstone = self
            .records
            .get(&TOMBSTONES, key)
            .await?
            .unwrap_or(Tombstone { conversation: key, ..Tombstone::default() });
        tombstone.absorb(new);
        self.records.put(&TOMBSTONES, key, &tombstone);
        self.records.batch.erases = true;
        let Some(before) = self.transcript(key).await? else { return Ok(()) };
        let mut after = before.clone();
        after
            .messages
            .retain(|message| !self.is_forgotten(&Arrival::stored(message.clone()), &before.record, &tombstone));
        after.erase(&tombstone);
        if after.messages.is_empty() {
            self.records.delete(&SENT, key);
            self.records.delete(&TOLD, key);
            self.records.delete(&SUMMARISED, key);
        }
        let statements = self.records.get_all(&STATEMENTS, &before.record.statements).await?;
        let erased: Vec<Id> = statements
            .iter()
            .filter(|statement| tombstone.covers(&statement.source))
            .map(|statement| statement.id)
            .collect();
        self.remove_statements(&erased).await?;
        after.record.statements.retain(|id| !erased.contains(id));
        self.save(&before, after).await
    }

    async fn lookalikes(&mut self, memories: &[Memory], now: Time) -> Result<Vec<Found>> {
        let mut lookalikes: Vec<Found> = Vec::new();
        for memory in memories {
            let likeness = Likeness::of(memory);
            for within in [SearchIn::Memories, SearchIn::Messages] {
                let options = SearchOptions { within, scope: memory.scope.clone(), ..SearchOptions::default() };
                for found in self.find(&memory.text, None, &options, now).await? {
                    let is_new =
                        lookalikes.iter().all(|old| (&old.id, &old.conversation) != (&found.id, &found.conversation));
                    if is_new && likeness.is_in(found.passage.as_ref().unwrap_or(&found.text)) {
                        lookalikes.push(found);
                    }
                }
            }
        }
        Ok(lookalikes)
    }
}
