//! Lists of chats, and pages of their messages.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::{
    Result,
    chats::{
        filing,
        transcripts::{self, PASTED, no_such_chat},
    },
    db::{
        ReadTx,
        tables::{CHATS, PAGES, TOMBSTONES, page_id},
    },
    extract::summarise,
    record::{Conversation, Id, Message, Origin, Scope, Time, shared},
    store::Store,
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

pub async fn chats(tx: &mut ReadTx<impl Store>, options: &ChatsOptions) -> Result<Chats> {
    let mut keys = Vec::from_iter(filing::chat_keys(tx, options.scope.as_ref()).await?);
    let mut latest: FxHashMap<Id, Option<i64>> = FxHashMap::default();
    for entry in tx.messages.entries() {
        let at = latest.entry(entry.chat).or_default();
        *at = entry.at.max(*at);
    }
    // A chat whose text was dropped still has its memories' dates.
    for entry in tx.memories.entries() {
        latest.entry(entry.chat).or_insert(entry.at);
    }
    keys.sort_by_cached_key(|key| (Reverse(latest.get(key).copied().flatten()), *key));
    let limit = options.limit.map_or(usize::MAX, |limit| limit as usize);
    let page: Vec<Id> = keys.iter().copied().skip(options.offset as usize).take(limit).collect();
    let records = tx.records.get_all(&CHATS, &page).await?;
    tx.records.want(&PAGES, records.iter().filter_map(|record| record.page_ids().last()));
    let mut chats = Vec::with_capacity(records.len());
    for record in records {
        let last = tx.records.get_all(&PAGES, record.page_ids().last().as_slice()).await?;
        let at = last.iter().flatten().filter_map(|message| message.at).max();
        let Conversation { id, title, scope, origin, .. } = titled(tx, record.conversation).await?;
        chats.push(ChatEntry { id, title, scope, origin, at, messages: record.length as u32 });
    }
    Ok(Chats { total: keys.len() as u32, chats })
}

/// A pasted chat with no title goes by what it set out to do. That is never stored, so it goes when its sentence does.
pub async fn titled(tx: &mut ReadTx<impl Store>, mut chat: Conversation) -> Result<Conversation> {
    if chat.title.is_none() && chat.id.starts_with(PASTED) {
        let opening = tx.records.get(&PAGES, page_id(chat.key(), 0)).await?.unwrap_or_default();
        chat.title = summarise(&opening, &[]).background.pop().map(|line| ends(&line.text, TITLE_END_BYTES));
    }
    Ok(chat)
}

pub async fn messages(tx: &mut ReadTx<impl Store>, conversation: &str, options: &MessagesOptions) -> Result<Messages> {
    let transcript = transcripts::load(tx, Id::of_conversation(conversation)).await?;
    let mut messages = transcript.ok_or_else(|| no_such_chat(conversation))?.messages;
    messages.retain(|message| !message.abandoned);
    let (total, limit) = (messages.len(), options.limit.map_or(usize::MAX, |limit| limit as usize));
    let is_named = |message: &Message, id: &String| message.id() == *id || message.key.to_string() == *id;
    let middle = options.around.as_ref().and_then(|id| messages.iter().position(|message| is_named(message, id)));
    let offset = middle.map_or(options.offset as usize, |middle| middle.saturating_sub(limit / 2)).min(total);
    let messages = messages.into_iter().skip(offset).take(limit).collect();
    Ok(Messages { total: total as u32, offset: offset as u32, messages })
}

pub async fn unseen(tx: &mut ReadTx<impl Store>, conversations: &[String]) -> Result<Vec<String>> {
    let mut unseen = Vec::new();
    for (id, key) in conversations.iter().zip(transcripts::want_all(tx, conversations)) {
        let is_stored = tx.records.get(&CHATS, key).await?.is_some();
        if !is_stored && tx.records.get(&TOMBSTONES, key).await?.is_none() {
            unseen.push(id.clone());
        }
    }
    Ok(unseen)
}
