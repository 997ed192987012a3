//! Whole chats for Claude to read: summaries for a prompt that asks for a recap, and a hand-off.

use std::cmp::Reverse;

use serde::Deserialize;

use super::{candidates::other_chats, outgoing, request::RecallRequest};
use crate::{
    Result,
    chats::transcripts::{self, Transcript, no_such_chat},
    db::{
        ReadTx, flags,
        tables::{ChatRecord, MEMORIES},
    },
    memories::lookup,
    recall::{self, Draft, HandOff, Recipient},
    record::{Id, Memory, Role, Time},
    search::Attributes,
    store::Store,
    text::dates,
};

const HAND_OFF_TOKENS: u32 = 1500;
/// A recap that names no period gets this many of the last chats, unless it asks where the last one stopped.
const LAST_CHATS: usize = 3;

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "an object of options")]
pub struct HandOffOptions {
    /// 1,500, unless given.
    pub max_tokens: Option<u32>,
    /// Memories and excerpts that the user has taken out.
    pub exclude: Vec<Id>,
}

pub async fn hand_off(
    tx: &mut ReadTx<impl Store>,
    conversation: &str,
    options: &HandOffOptions,
    now: Time,
) -> Result<HandOff> {
    let Transcript { record, messages } =
        transcripts::load(tx, Id::of_conversation(conversation)).await?.ok_or_else(|| no_such_chat(conversation))?;
    let recipient = Recipient { excluded: &options.exclude, ..Recipient::default() };
    let memories = notes_of(tx, &record, &recipient, now).await?;
    // A story that Claude was writing goes on in the new chat, as Claude's.
    let turns = messages.iter().filter(|message| message.role == Role::User).map(|message| message.key);
    let filter = outgoing::filter_for(tx, &record, &Vec::from_iter(turns), &recipient).await?;
    let (max_tokens, masking) = (options.max_tokens.unwrap_or(HAND_OFF_TOKENS), &tx.meta.settings.masking);
    Ok(recall::hand_off(&record.conversation, &messages, &memories, &filter, max_tokens, masking))
}

/// Summaries of the last chats, or of those in a period that the prompt names, the latest first.
pub async fn recap(
    tx: &mut ReadTx<impl Store>,
    request: &RecallRequest,
    recipient: &Recipient<'_>,
) -> Result<Vec<Draft>> {
    let periods = dates::periods(&request.prompt.query, Some(request.now));
    let millis = |day| request.now.end_of(day).millis();
    let periods = Vec::from_iter(periods.iter().map(|days| millis(*days.start()) - 86_400_000..=millis(*days.end())));
    let is_in_time = |at: i64| periods.is_empty() || periods.iter().any(|period| period.contains(&at));
    let in_other_chats = other_chats(recipient);
    let is_wanted = |entry: &Attributes| in_other_chats(entry) && entry.at.is_some_and(is_in_time);
    let mut entries = Vec::from_iter(tx.messages.entries().filter(is_wanted));
    entries.sort_unstable_by_key(|entry| (Reverse(entry.at), entry.chat));
    let most = match periods[..] {
        [] if request.ranking.looks_back() => 1,
        [] => LAST_CHATS,
        _ => tx.meta.settings.max_reference as usize,
    };
    let mut chats = Vec::new();
    for entry in entries {
        chats.extend((chats.len() < most && !chats.contains(&entry.chat)).then_some(entry.chat));
    }

    let mut summaries = Vec::new();
    for chat in chats {
        let Some(Transcript { record, messages }) = transcripts::load(tx, chat).await? else { continue };
        let opening = record.conversation.summary.iter().flat_map(|summary| summary.background.first());
        let filter =
            outgoing::filter_for(tx, &record, &Vec::from_iter(opening.map(|line| line.message)), recipient).await?;
        let notes = notes_of(tx, &record, recipient, request.now).await?;
        let notes = Vec::from_iter(notes.iter().map(|memory| memory.text.as_str()));
        summaries.extend(Draft::summary(&record.conversation, &messages, &filter, &notes));
    }
    Ok(summaries)
}

/// What a chat said, as it stands today and as far as it may go.
async fn notes_of(
    tx: &mut ReadTx<impl Store>,
    chat: &ChatRecord,
    recipient: &Recipient<'_>,
    now: Time,
) -> Result<Vec<Memory>> {
    tx.records.want(&MEMORIES, &chat.statements);
    let (may_send, mut memories) = (flags::sendable_from(&chat.conversation.scope), Vec::<Memory>::new());
    for &id in &chat.statements {
        let Some(memory) = lookup::latest(tx, id).await? else { continue };
        if tx.memories.get(memory.id).is_some_and(|entry| may_send(&entry))
            && memories.iter().all(|other| other.id != memory.id)
            && !memory.statements().any(|id| recipient.excluded.contains(&id))
        {
            memories.push(lookup::aged(&tx.meta, memory, now));
        }
    }
    outgoing::all_as_sent(tx, memories, recipient).await
}
