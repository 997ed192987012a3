//! Planning the tombstones for a memory or a chat, and applying them.

use serde::Deserialize;

use super::mentions;
use crate::{
    Result,
    chats::{
        tombstones,
        transcripts::{self, no_such_chat},
    },
    db::{
        ReadTx, WriteTx,
        tables::{CHATS, MEMORIES, TRACED_HERE},
    },
    lifecycle::{Likeness, Nearness, echoes},
    memories::{actions, found::Found, likeness, lookup, retired, settling, statements, topics, usage},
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
pub struct Plan {
    tombstones: Vec<Tombstone>,
    /// Those that the tombstones take.
    pub statements: Vec<Id>,
}

pub async fn forget_memory(tx: &mut WriteTx<impl Store>, id: Id, now: Time) -> Result<Forgotten> {
    let (mut plan, mut known) = (Plan::default(), Vec::new());
    for memory in with_merged(tx, id).await? {
        let likeness = likeness::of(tx, &memory).await?;
        plan_memory(tx, &mut plan, &memory, &likeness, now).await?;
        known.push((memory, likeness));
    }
    let ids = plan.statements.clone();
    let (forgotten, _) = retired::preserve(tx, &ids, None, now, async |tx| carry_out(tx, plan, now).await).await?;
    Ok(Forgotten { lookalikes: bar_and_withhold(tx, &known, None, now).await?, ..forgotten })
}

pub async fn forget_chat(tx: &mut WriteTx<impl Store>, id: &str, now: Time) -> Result<Forgotten> {
    let (key, mut plan) = (Id::of_conversation(id), Plan::default());
    tx.records.get(&CHATS, key).await?.ok_or_else(|| no_such_chat(id))?;
    plan_chats(tx, &mut plan, &[key], now).await?;
    let ids = plan.statements.clone();
    let (forgotten, gone) = retired::preserve(tx, &ids, None, now, async |tx| carry_out(tx, plan, now).await).await?;
    // The user forgot the chat, and not all that it names, so only what says its memories again is withheld.
    let gone = gone.into_iter().filter(|memory| memory.status == Status::Active).take(MOST_SEARCHED_FOR);
    let known = Vec::from_iter(gone.map(|memory| (memory.clone(), Likeness::of_repeats(&memory))));
    Ok(Forgotten { lookalikes: bar_and_withhold(tx, &known, Some(key), now).await?, ..forgotten })
}

/// Also returns the memories that are gone.
pub async fn carry_out(tx: &mut WriteTx<impl Store>, mut plan: Plan, now: Time) -> Result<(Forgotten, Vec<Memory>)> {
    plan.statements.sort();
    plan.statements.dedup();
    let mut memories = tx.records.get_all(&MEMORIES, &plan.statements).await?;
    let sent_to = Vec::from_iter(usage::chats_sent(tx, &plan.statements).await?);
    statements::unindex_for_removal(tx, &plan.statements).await?;
    for tombstone in plan.tombstones {
        tombstones::apply_new(tx, tombstone).await?;
    }
    settling::settle(tx, now).await?;
    // What was also said in another chat is still a memory.
    memories.retain(|memory| memory.statements().all(|id| tx.memories.get(id).is_none()));
    Ok((Forgotten { memories: memories.len() as u32, sent_to, lookalikes: Vec::new() }, memories))
}

/// Bars forgotten memories from imports, withholds what still mentions them, and returns that.
async fn bar_and_withhold(
    tx: &mut WriteTx<impl Store>,
    known: &[(Memory, Likeness)],
    chat: Option<Id>,
    now: Time,
) -> Result<Vec<Found>> {
    let mut mentions: Vec<Found> = Vec::new();
    for (memory, likeness) in known {
        if let trace @ Some(_) = likeness.trace(chat) {
            let key = Id::of(&[b"trace", memory.id.to_string().as_bytes()]);
            tombstones::apply_new(tx, Tombstone { trace, until: Some(now), ..Tombstone::of(key) }).await?;
            tx.put(&TRACED_HERE, key, &(key, memory.scope.key()));
        }
        for found in mentions::withhold_mentions(tx, memory, likeness, now).await? {
            let is_new = mentions.iter().all(|old| (&old.id, &old.text) != (&found.id, &found.text));
            mentions.extend(is_new.then_some(found));
        }
    }
    Ok(mentions)
}

pub async fn plan_chats(tx: &mut ReadTx<impl Store>, plan: &mut Plan, chats: &[Id], now: Time) -> Result<()> {
    for &chat in chats {
        let Some(transcript) = transcripts::load(tx, chat).await? else { continue };
        // Messages may be dated ahead of this device's clock.
        let until = transcript.messages.iter().map(|message| message.at).fold(Some(now), Option::max);
        let messages = transcript.messages.iter().map(|message| message.key).collect();
        let mut tombstone = Tombstone { until, messages, ..tombstones::load(tx, chat).await? };
        Vec::from_iter(tombstone.mentions.on()).into_iter().for_each(|id| _ = tombstone.mentions.turn(id, false));
        plan.tombstones.push(tombstone);
        plan.statements.extend(transcript.record.statements);
    }
    Ok(())
}

/// Takes a memory out of each chat that said it or was sent it.
pub async fn plan_memory(
    tx: &mut ReadTx<impl Store>,
    plan: &mut Plan,
    memory: &Memory,
    likeness: &Likeness,
    now: Time,
) -> Result<()> {
    let ids: Vec<Id> = memory.statements().collect();
    let mut chats = usage::chats_sent(tx, &ids).await?;
    chats.extend(memory.evidence.iter().map(|evidence| evidence.conversation.clone()));
    for key in chats.iter().map(|chat| Id::of_conversation(chat)) {
        let Some(chat) = transcripts::load(tx, key).await? else { continue };
        let (conversation, mut tombstone) = (&chat.record.conversation, Tombstone::of(key));
        if conversation.origin.is_note() {
            plan.tombstones.push(Tombstone { until: chat.messages[0].at.max(Some(now)), ..tombstone });
            continue;
        }
        let said_it = chat.record.statements.iter().any(|id| ids.contains(id));
        let nearness = if said_it { Nearness::SameChat } else { Nearness::Elsewhere };
        let (mut own, mut spared) = (Vec::new(), Vec::new());
        let title = conversation.title.as_deref().filter(|title| likeness.is_in(title, nearness));
        for mut statement in
            topics::load_claims(tx, &chat.record.statements).await?.into_iter().map(|claim| claim.statement)
        {
            // A note that names it only by the title that heads it loses that heading, and stays.
            title.inspect(|title| _ = statement.drop_heading(title));
            let is_about_it = said_it && likeness.is_in(&statement.text, nearness);
            if ids.contains(&statement.id) || (is_about_it && is_mere_guess(tx, statement.id).await?) {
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
async fn is_mere_guess(tx: &mut ReadTx<impl Store>, id: Id) -> Result<bool> {
    let is_guess = |memory: Memory| {
        memory.status != Status::Active
            && matches!(memory.why, Why::Unsure | Why::Proposed | Why::Repeated | Why::SetAside)
    };
    let is_touched = actions::in_force(tx, &[id]).await?.iter().any(|action| action.deed.is_the_users());
    Ok(!is_touched && lookup::find(tx, id).await?.is_none_or(is_guess))
}

/// A memory, and those that the user merged into it: they are the same thing in other words.
async fn with_merged(tx: &mut ReadTx<impl Store>, id: Id) -> Result<Vec<Memory>> {
    let (mut memories, mut next) = (vec![lookup::require(tx, id).await?], 0);
    while let Some(memory) = memories.get(next) {
        let own = Vec::from_iter(memory.statements());
        let actions = actions::in_force(tx, &own).await?.into_iter();
        let merged = |deed| if let Deed::Merge { from, .. } = deed { from } else { Vec::new() };
        for id in Vec::from_iter(actions.flat_map(|action| merged(action.deed))) {
            let is_merged = |other: &Memory| other.replaced_by.is_some_and(|into| own.contains(&into));
            let other = lookup::find(tx, id).await?.filter(|other| is_merged(other) && !memories.contains(other));
            memories.extend(other);
        }
        next += 1;
    }
    Ok(memories)
}
