//! Browsing and filing chats.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Engine,
    importing::PASTED,
    tables::{CHATS, PAGES, SENT, SHELF, TOMBSTONES, page_id},
    transcripts::Transcript,
};
use crate::{
    Error, Result,
    extract::summarise,
    record::{Conversation, Id, Message, Origin, Scope, Time, shared},
    store::{Cursor, Store},
    text::ends,
};

const TITLE_END_BYTES: usize = 60;

shared! {
    #[derive(Default)]
    #[serde(default, deny_unknown_fields, expecting = "an object of options")]
    pub struct ChatsOptions {
        /// All scopes, unless given.
        pub scope: Option<Scope>,
        pub limit: Option<u32>,
        pub offset: u32,
    }

    pub struct ChatEntry {
        pub id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub title: Option<String>,
        pub scope: Scope,
        pub origin: Origin,
        /// Of its last message.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<Time>,
        pub messages: u32,
    }

    pub struct Chats {
        pub total: u32,
        pub chats: Vec<ChatEntry>,
    }

    #[derive(Default)]
    #[serde(default, deny_unknown_fields, expecting = "an object of options")]
    pub struct MessagesOptions {
        /// A message's id or key, to have in the middle of the page. It takes the place of `offset`.
        pub around: Option<String>,
        pub limit: Option<u32>,
        pub offset: u32,
    }

    pub struct Messages {
        pub total: u32,
        pub offset: u32,
        pub messages: Vec<Message>,
    }
}

impl<S: Store> Engine<S> {
    /// Newest first.
    pub async fn chats(&mut self, options: &ChatsOptions) -> Result<Chats> {
        self.read(async |engine| {
            let mut keys = Vec::from_iter(engine.chat_keys(options.scope.as_ref()).await?);
            let mut latest: FxHashMap<Id, Option<i64>> = FxHashMap::default();
            for entry in engine.messages.entries() {
                let at = latest.entry(entry.chat).or_default();
                *at = entry.at.max(*at);
            }
            // A chat whose text was dropped still has its memories' dates.
            for entry in engine.memories.entries() {
                latest.entry(entry.chat).or_insert(entry.at);
            }
            keys.sort_by_cached_key(|key| (Reverse(latest.get(key).copied().flatten()), *key));
            let limit = options.limit.map_or(usize::MAX, |limit| limit as usize);
            let page: Vec<Id> = keys.iter().copied().skip(options.offset as usize).take(limit).collect();
            let records = engine.records.get_all(&CHATS, &page).await?;
            engine.records.want(&PAGES, records.iter().filter_map(|record| record.page_ids().last()));
            let mut chats = Vec::with_capacity(records.len());
            for record in records {
                let last = engine.records.get_all(&PAGES, record.page_ids().last().as_slice()).await?;
                let at = last.iter().flatten().filter_map(|message| message.at).max();
                let Conversation { id, title, scope, origin, .. } = engine.titled(record.conversation).await?;
                chats.push(ChatEntry { id, title, scope, origin, at, messages: record.length as u32 });
            }
            Ok(Chats { total: keys.len() as u32, chats })
        })
        .await
    }

    /// A pasted chat with no title goes by what it set out to do. That is never stored, so it goes when its sentence does.
    pub(super) async fn titled(&mut self, mut chat: Conversation) -> Result<Conversation> {
        if chat.title.is_none() && chat.id.starts_with(PASTED) {
            let opening = self.records.get(&PAGES, page_id(chat.key(), 0)).await?.unwrap_or_default();
            chat.title = summarise(&opening, &[]).background.pop().map(|line| ends(&line.text, TITLE_END_BYTES));
        }
        Ok(chat)
    }

    /// A page of a chat, without the branches that an edit or a retry left behind.
    pub async fn messages(&mut self, conversation: &str, options: &MessagesOptions) -> Result<Messages> {
        let transcript = self.read(async |engine| engine.transcript(Id::of_conversation(conversation)).await).await?;
        let mut messages = transcript.ok_or_else(|| no_such_chat(conversation))?.messages;
        messages.retain(|message| !message.abandoned);
        let (total, limit) = (messages.len(), options.limit.map_or(usize::MAX, |limit| limit as usize));
        let is_named = |message: &Message, id: &String| message.id() == *id || message.key.to_string() == *id;
        let middle = options.around.as_ref().and_then(|id| messages.iter().position(|message| is_named(message, id)));
        let offset = middle.map_or(options.offset as usize, |middle| middle.saturating_sub(limit / 2)).min(total);
        let messages = messages.into_iter().skip(offset).take(limit).collect();
        Ok(Messages { total: total as u32, offset: offset as u32, messages })
    }

    /// Moves chats with their memories, and returns how many moved. Those that are not stored are passed over.
    pub async fn move_chats(&mut self, conversations: &[String], scope: &Scope, now: Time) -> Result<u32> {
        self.write(now, async |engine| {
            let mut moved = 0;
            for key in engine.want_chats(conversations) {
                moved += u32::from(engine.move_chat(key, scope, now).await?);
            }
            Ok(moved)
        })
        .await
    }

    /// Returns whether it moved.
    pub(super) async fn move_chat(&mut self, key: Id, scope: &Scope, now: Time) -> Result<bool> {
        if self.records.get(&CHATS, key).await?.is_none_or(|chat| chat.conversation.scope == *scope) {
            return Ok(false);
        }
        let Some(before) = self.transcript(key).await? else { return Ok(false) };
        let mut after = before.clone();
        after.record.move_to(scope, now);
        self.save(&before, after).await.map(|()| true)
    }

    /// How many memories a chat has been sent.
    pub async fn sent(&mut self, conversation: &str) -> Result<u32> {
        let sent = self.read(async |engine| engine.records.get(&SENT, Id::of_conversation(conversation)).await).await?;
        Ok(sent.map_or(0, |statements| statements.len() as u32))
    }

    /// Those of these chats that were never stored. One that the user forgot has been seen.
    pub async fn unseen(&mut self, conversations: &[String]) -> Result<Vec<String>> {
        self.read(async |engine| {
            let mut unseen = Vec::new();
            for (id, key) in conversations.iter().zip(engine.want_chats(conversations)) {
                let is_stored = engine.records.get(&CHATS, key).await?.is_some();
                if !is_stored && engine.records.get(&TOMBSTONES, key).await?.is_none() {
                    unseen.push(id.clone());
                }
            }
            Ok(unseen)
        })
        .await
    }

    /// Of one scope or all, without the notes.
    pub(super) async fn chat_keys(&mut self, scope: Option<&Scope>) -> Result<FxHashSet<Id>> {
        let key = scope.map(Scope::key);
        let indexed = self.messages.entries().filter(|entry| key.is_none_or(|key| entry.scope == key));
        let mut keys: FxHashSet<Id> = indexed.map(|entry| entry.chat).collect();
        keys.extend(self.shelved(scope).await?.iter().filter(|chat| !chat.origin.is_note()).map(Conversation::key));
        Ok(keys)
    }

    /// The snippets, and the chats with no text left, as they were last committed.
    pub(super) async fn shelved(&mut self, scope: Option<&Scope>) -> Result<Vec<Conversation>> {
        let (mut shelved, mut cursor) = (Vec::new(), Cursor::default());
        while let Some(keys) = self.records.next_page(&SHELF, &mut cursor).await? {
            shelved.extend(self.records.get_all(&CHATS, &keys).await?.into_iter().map(|record| record.conversation));
        }
        shelved.retain(|chat| scope.is_none_or(|scope| chat.scope == *scope));
        Ok(shelved)
    }

    pub(super) fn shelve(&mut self, before: &Transcript, after: &Transcript) {
        let belongs = |Transcript { record, messages }: &Transcript| {
            let is_bare = !record.conversation.origin.is_note() && !messages.iter().any(Message::is_readable);
            !messages.is_empty() && (is_bare || record.conversation.origin == Origin::Kept)
        };
        match (belongs(before), belongs(after)) {
            (false, true) => self.records.put(&SHELF, after.key(), &after.key()),
            (true, false) => self.records.delete(&SHELF, after.key()),
            _ => {}
        }
    }

    fn want_chats(&mut self, conversations: &[String]) -> Vec<Id> {
        let keys: Vec<Id> = conversations.iter().map(|id| Id::of_conversation(id)).collect();
        keys.iter().for_each(|&key| self.want_chat(key));
        keys
    }
}

pub(super) fn no_such_chat(conversation: &str) -> Error {
    Error::NotFound(format!("there is no chat with the id {conversation:?}"))
}
