//! The one thing that erases. It goes through tombstones, so that a merge can do the same on another device.

#[path = "bars.rs"]
mod bars;
#[path = "../chats/tombstones.rs"]
mod burying;
#[path = "mentions.rs"]
mod mentions;
#[path = "scopes.rs"]
mod scopes;

use std::collections::BTreeSet;

pub(super) use bars::Traces;
pub use mentions::Mention;
pub use scopes::ScopeForgetting;
use serde::Deserialize;

use super::{
    Engine,
    chats::no_such_chat,
    searching::Found,
    tables::{ACTIONS, CHATS, MEMORIES},
};
use crate::{
    Result,
    lifecycle::{Likeness, Nearness, echoes},
    record::{Deed, Id, Memory, Scope, Status, Time, Tombstone, Why, shared},
    store::Store,
};

/// How many of a forgotten chat's memories are looked for elsewhere.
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
        /// Stored text that still mentions one of them. It is not sent until the user keeps it: see `mentions`.
        pub lookalikes: Vec<Found>,
    }
}

#[derive(Default)]
struct Plan {
    tombstones: Vec<Tombstone>,
    /// Those that the tombstones take.
    statements: Vec<Id>,
}

impl<S: Store> Engine<S> {
    pub async fn forget(&mut self, what: &Forget, now: Time) -> Result<Forgotten> {
        match what {
            Forget::Memory(id) => self.write(now, async |engine| engine.forget_memory(*id, now).await).await,
            Forget::Conversation(id) => self.write(now, async |engine| engine.forget_chat(id, now).await).await,
            Forget::Scope(scope) => {
                let mut work = ScopeForgetting::new(scope.clone());
                loop {
                    if let Some(forgotten) = self.forget_some(&mut work, now).await? {
                        return Ok(forgotten);
                    }
                }
            }
        }
    }

    async fn forget_memory(&mut self, id: Id, now: Time) -> Result<Forgotten> {
        let (mut plan, mut known) = (Plan::default(), Vec::new());
        for memory in self.with_merged(id).await? {
            let likeness = self.likeness(&memory).await?;
            self.plan_memory(&mut plan, &memory, &likeness, now).await?;
            known.push((memory, likeness));
        }
        let retired = self.retired_around(&plan.statements).await?;
        let (forgotten, _) = self.carry_out(plan, now).await?;
        self.keep_retired(&retired, now).await?;
        Ok(Forgotten { lookalikes: self.pursue(&known, None, now).await?, ..forgotten })
    }

    async fn forget_chat(&mut self, id: &str, now: Time) -> Result<Forgotten> {
        let (key, mut plan) = (Id::of_conversation(id), Plan::default());
        self.records.get(&CHATS, key).await?.ok_or_else(|| no_such_chat(id))?;
        self.plan_chats(&mut plan, &[key], now).await?;
        let retired = self.retired_around(&plan.statements).await?;
        let (forgotten, gone) = self.carry_out(plan, now).await?;
        self.keep_retired(&retired, now).await?;
        // The user forgot the chat, and not all that it names, so only what says its memories again is pursued.
        let gone = gone.into_iter().filter(|memory| memory.status == Status::Active).take(MOST_SEARCHED_FOR);
        let known = Vec::from_iter(gone.map(|memory| (memory.clone(), Likeness::of_repeats(&memory))));
        Ok(Forgotten { lookalikes: self.pursue(&known, Some(key), now).await?, ..forgotten })
    }

    /// Also returns the memories that are gone.
    async fn carry_out(&mut self, mut plan: Plan, now: Time) -> Result<(Forgotten, Vec<Memory>)> {
        plan.statements.sort();
        plan.statements.dedup();
        let mut memories = self.records.get_all(&MEMORIES, &plan.statements).await?;
        let sent_to = Vec::from_iter(self.chats_sent(&plan.statements).await?);
        // All at once, or a topic would be followed again for each chat that has a part in it.
        self.unindex_statements(&plan.statements).await?;
        for tombstone in plan.tombstones {
            self.bury_anew(tombstone).await?;
        }
        self.settle(now).await?;
        // What was also said in another chat is still a memory.
        memories.retain(|memory| memory.statements().all(|id| self.memories.get(id).is_none()));
        Ok((Forgotten { memories: memories.len() as u32, sent_to, lookalikes: Vec::new() }, memories))
    }

    /// Bars forgotten memories from imports, withholds what still mentions them, and returns that.
    async fn pursue(&mut self, known: &[(Memory, Likeness)], chat: Option<Id>, now: Time) -> Result<Vec<Found>> {
        let mut mentions: Vec<Found> = Vec::new();
        for (memory, likeness) in known {
            if let trace @ Some(_) = likeness.trace(chat) {
                let key = Id::of(&[b"trace", memory.id.to_string().as_bytes()]);
                self.bury_anew(Tombstone { trace, until: Some(now), ..Tombstone::of(key) }).await?;
            }
            for found in self.withhold_mentions(memory, likeness, now).await? {
                let is_new = mentions.iter().all(|old| (&old.id, &old.text) != (&found.id, &found.text));
                mentions.extend(is_new.then_some(found));
            }
        }
        Ok(mentions)
    }

    async fn plan_chats(&mut self, plan: &mut Plan, chats: &[Id], now: Time) -> Result<()> {
        for &chat in chats {
            let Some(transcript) = self.transcript(chat).await? else { continue };
            // Messages may be dated ahead of this device's clock.
            let until = transcript.messages.iter().map(|message| message.at).fold(Some(now), Option::max);
            let messages = transcript.messages.iter().map(|message| message.key).collect();
            let mut tombstone = Tombstone { until, messages, ..self.tombstone(chat).await? };
            Vec::from_iter(tombstone.mentions.on()).into_iter().for_each(|id| _ = tombstone.mentions.turn(id, false));
            plan.tombstones.push(tombstone);
            plan.statements.extend(transcript.record.statements);
        }
        Ok(())
    }

    /// Takes a memory out of each chat that said it or was sent it.
    async fn plan_memory(&mut self, plan: &mut Plan, memory: &Memory, likeness: &Likeness, now: Time) -> Result<()> {
        let ids: Vec<Id> = memory.statements().collect();
        let mut chats = self.chats_sent(&ids).await?;
        chats.extend(memory.evidence.iter().map(|evidence| evidence.conversation.clone()));
        for key in chats.iter().map(|chat| Id::of_conversation(chat)) {
            let Some(chat) = self.transcript(key).await? else { continue };
            let (conversation, mut tombstone) = (&chat.record.conversation, Tombstone::of(key));
            if conversation.origin.is_note() {
                plan.tombstones.push(Tombstone { until: chat.messages[0].at.max(Some(now)), ..tombstone });
                continue;
            }
            let said_it = chat.record.statements.iter().any(|id| ids.contains(id));
            let nearness = if said_it { Nearness::SameChat } else { Nearness::Elsewhere };
            let (mut own, mut spared) = (Vec::new(), Vec::new());
            let title = conversation.title.as_deref().filter(|title| likeness.is_in(title, nearness));
            for mut statement in self.claims(&chat.record.statements).await?.into_iter().map(|claim| claim.statement) {
                // A note that names it only by the title that heads it loses that heading, and stays.
                title.inspect(|title| _ = statement.drop_heading(title));
                let is_about_it = said_it && likeness.is_in(&statement.text, nearness);
                if ids.contains(&statement.id) || (is_about_it && self.is_mere_guess(statement.id).await?) {
                    own.push(statement);
                } else {
                    spared.push(statement);
                }
            }
            tombstone.spans = echoes(likeness, &chat.messages, &own, &spared);
            tombstone.title = title.is_some();
            plan.tombstones.push(tombstone);
            plan.statements.extend(own.iter().map(|statement| statement.id));
        }
        plan.statements.extend(ids);
        Ok(())
    }

    /// Any other memory is erased only at the user's word.
    async fn is_mere_guess(&mut self, id: Id) -> Result<bool> {
        let is_guess = |memory: Memory| {
            memory.status != Status::Active
                && matches!(memory.why, Why::Unsure | Why::Proposed | Why::Repeated | Why::SetAside)
        };
        let is_touched = self.actions_on(&[id]).await?.iter().any(|action| action.deed.is_the_users());
        Ok(!is_touched && self.find_memory(id).await?.is_none_or(is_guess))
    }

    /// A memory, and those that the user merged into it: they are the same thing in other words.
    async fn with_merged(&mut self, id: Id) -> Result<Vec<Memory>> {
        let (mut memories, mut next) = (vec![self.memory(id).await?], 0);
        while let Some(memory) = memories.get(next) {
            let own = Vec::from_iter(memory.statements());
            let actions = self.actions_on(&own).await?.into_iter();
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

    async fn chats_sent(&mut self, statements: &[Id]) -> Result<BTreeSet<String>> {
        let actions = self.records.get_all(&ACTIONS, statements).await?.into_iter().flatten();
        let chat = |deed| if let Deed::Use { conversation } = deed { Some(conversation) } else { None };
        Ok(actions.filter_map(|action| chat(action.deed)).collect())
    }
}
