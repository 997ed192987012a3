//! Looking up a memory, its history, the profile and the scopes.

use std::collections::BTreeSet;

use super::conversations;
use crate::{
    Result,
    chats::filing,
    db::{
        ReadTx,
        flags::{self, ACTIVE, CORE},
        tables::{CHATS, MEMORIES, VERDICTS},
    },
    lifecycle::{self, Profile},
    memories::{actions, lookup, topics},
    record::{Action, Conversation, Id, Kind, Memory, Scope, Time},
    search::Attributes,
    store::Store,
    text::{masking::mask, secrets::may_hold_secret},
};

/// A profile holds about twenty memories. It is chosen from this many: core, then about the user, then strong, then new.
const PROFILE_CANDIDATES: usize = 300;

pub async fn history(tx: &mut ReadTx<impl Store>, id: Id, now: Time) -> Result<Vec<Memory>> {
    let own = lookup::require(tx, id).await?;
    let rows = tx.records.get_all(&VERDICTS, &Vec::from_iter(own.statements())).await?;
    let verdicts = rows.iter().flat_map(|verdicts| verdicts.earlier.iter().chain(&verdicts.later));
    let mut seeds = Vec::from_iter(verdicts.filter(|verdict| verdict.ties()).map(|verdict| verdict.other));
    seeds.push(own.id);
    let (mut memories, mut reached) = (Vec::<Memory>::new(), BTreeSet::new());
    while let Some(seed) = seeds.pop() {
        if !reached.contains(&seed) {
            let topic = topics::load(tx, seed).await?;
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
        let later = Vec::from_iter(lookup::tied_after(tx, memory).await?.iter().map(|later| later.id));
        memory.tied_to = (!later.is_empty()).then_some(later);
    }
    Ok(memories.into_iter().map(|memory| lookup::aged(&tx.meta, memory, now)).collect())
}

pub async fn actions(tx: &mut ReadTx<impl Store>, id: Id) -> Result<Vec<Action>> {
    let statements = Vec::from_iter(lookup::require(tx, id).await?.statements());
    let mut actions = actions::in_force(tx, &statements).await?;
    actions.sort_by_key(|action| action.clock);
    actions.dedup_by(|one, other| one.clock == other.clock && one.deed == other.deed);
    Ok(actions)
}

pub async fn profile(tx: &mut ReadTx<impl Store>, scope: &Scope, now: Time) -> Result<Profile> {
    let kinds = flags::kind(Kind::Fact) | flags::kind(Kind::Preference) | flags::ABOUT_ME;
    let visible = flags::visible_from(scope);
    let wanted = |entry: &Attributes| visible(entry) && flags::has_all(entry, ACTIVE) && flags::has_any(entry, kinds);
    let mut ids = lookup::select(&tx.memories, None, wanted);
    let lacks = |id: &Id, flag| tx.memories.get(*id).is_none_or(|entry| !flags::has_all(&entry, flag));
    ids.sort_by_cached_key(|id| (lacks(id, CORE), lacks(id, flags::ABOUT_ME), lacks(id, flags::STRONG)));
    ids.truncate(PROFILE_CANDIDATES);
    let mut memories = lookup::load(tx, &ids, now).await?;
    memories.retain(|memory| !may_hold_secret(&memory.text));
    for Memory { text, subject, topic, .. } in &mut memories {
        for text in [text].into_iter().chain(subject).chain(topic) {
            *text = mask(text, &tx.meta.settings.masking).into_owned();
        }
    }
    Ok(lifecycle::profile(memories))
}

pub async fn conversation(tx: &mut ReadTx<impl Store>, id: &str) -> Result<Option<Conversation>> {
    match tx.records.get(&CHATS, Id::of_conversation(id)).await? {
        Some(record) => conversations::titled(tx, record.conversation).await.map(Some),
        None => Ok(None),
    }
}

pub async fn scopes(tx: &mut ReadTx<impl Store>) -> Result<Vec<Scope>> {
    let mut seen = BTreeSet::new();
    let chats: Vec<Id> =
        tx.messages.entries().filter(|entry| seen.insert(entry.scope)).map(|entry| entry.chat).collect();
    let heads = tx.memories.entries().filter(|entry| flags::is_head(entry) && seen.insert(entry.scope));
    let memories = Vec::from_iter(heads.map(|entry| entry.id));
    let mut scopes = BTreeSet::new();
    scopes.extend(tx.records.get_all(&CHATS, &chats).await?.into_iter().map(|chat| chat.conversation.scope));
    scopes.extend(tx.records.get_all(&MEMORIES, &memories).await?.into_iter().map(|memory| memory.scope));
    scopes.extend(filing::unindexed_chats(tx, None).await?.into_iter().map(|chat| chat.scope));
    Ok(Vec::from_iter(scopes))
}
