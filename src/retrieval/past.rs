//! Whole chats for Claude to read: summaries for a prompt that asks for a recap, and a hand-off.

use std::cmp::Reverse;

use serde::Deserialize;

use super::{
    Engine,
    candidates::other_chats,
    marks,
    recalling::Asking,
    tables::{ChatRecord, MEMORIES},
    transcripts::Transcript,
};
use crate::{
    Error, Result,
    recall::{self, Draft, HandOff, Standing},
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

impl<S: Store> Engine<S> {
    /// A brief for continuing a chat in a new one: its purpose, decisions, open to-dos and last turns. Changes nothing.
    pub async fn hand_off(&mut self, conversation: &str, options: &HandOffOptions, now: Time) -> Result<HandOff> {
        self.read(async |engine| {
            let Transcript { record, messages } = engine
                .transcript(Id::of_conversation(conversation))
                .await?
                .ok_or_else(|| Error::NotFound(format!("there is no chat with the id {conversation:?}")))?;
            let standing = Standing { excluded: &options.exclude, ..Standing::default() };
            let memories = engine.notes_of(&record, &standing, now).await?;
            // A story that Claude was writing goes on in the new chat, as Claude's.
            let turns = messages.iter().filter(|message| message.role == Role::User).map(|message| message.key);
            let filter = engine.filter(&record, &Vec::from_iter(turns), &standing).await?;
            let (max_tokens, masking) = (options.max_tokens.unwrap_or(HAND_OFF_TOKENS), &engine.meta.settings.masking);
            Ok(recall::hand_off(&record.conversation, &messages, &memories, &filter, max_tokens, masking))
        })
        .await
    }

    /// Summaries of the last chats, or of those in a period that the prompt names, the latest first.
    pub(super) async fn recap(&mut self, asking: &Asking, standing: &Standing<'_>) -> Result<Vec<Draft>> {
        let periods = dates::periods(&asking.prompt.query, Some(asking.now));
        let millis = |day| asking.now.end_of(day).millis();
        let periods =
            Vec::from_iter(periods.iter().map(|days| millis(*days.start()) - 86_400_000..=millis(*days.end())));
        let is_in_time = |at: i64| periods.is_empty() || periods.iter().any(|period| period.contains(&at));
        let in_other_chats = other_chats(standing);
        let is_wanted = |entry: &Attributes| in_other_chats(entry) && entry.at.is_some_and(is_in_time);
        let mut entries = Vec::from_iter(self.messages.entries().filter(is_wanted));
        entries.sort_unstable_by_key(|entry| (Reverse(entry.at), entry.chat));
        let most = match periods[..] {
            [] if asking.ranking.looks_back() => 1,
            [] => LAST_CHATS,
            _ => self.meta.settings.max_reference as usize,
        };
        let mut chats = Vec::new();
        for entry in entries {
            chats.extend((chats.len() < most && !chats.contains(&entry.chat)).then_some(entry.chat));
        }

        let mut summaries = Vec::new();
        for chat in chats {
            let Some(Transcript { record, messages }) = self.transcript(chat).await? else { continue };
            let opening = record.conversation.summary.iter().flat_map(|summary| summary.background.first());
            let filter = self.filter(&record, &Vec::from_iter(opening.map(|line| line.message)), standing).await?;
            let notes = self.notes_of(&record, standing, asking.now).await?;
            let notes = Vec::from_iter(notes.iter().map(|memory| memory.text.as_str()));
            summaries.extend(Draft::summary(&record.conversation, &messages, &filter, &notes));
        }
        Ok(summaries)
    }

    /// What a chat said, as it stands today and as far as it may go.
    async fn notes_of(&mut self, chat: &ChatRecord, standing: &Standing<'_>, now: Time) -> Result<Vec<Memory>> {
        self.records.want(&MEMORIES, &chat.statements);
        let (may_send, mut memories) = (marks::sendable_from(&chat.conversation.scope), Vec::<Memory>::new());
        for &id in &chat.statements {
            let Some(memory) = self.as_it_stands(id).await? else { continue };
            if self.memories.get(memory.id).is_some_and(|entry| may_send(&entry))
                && memories.iter().all(|other| other.id != memory.id)
                && !memory.statements().any(|id| standing.excluded.contains(&id))
                && !self.is_in_excluded_span(&memory, standing.excluded).await?
            {
                memories.push(self.aged(memory, now));
            }
        }
        Ok(memories)
    }
}
