//! Loading a chat whole, and saving it with its index entries and statements kept in step.

use rustc_hash::FxHashSet;
use serde_json::value::RawValue;

use super::{alignment::positions_of, excerpts};
use crate::{
    Error, Result,
    db::{
        Cursor, ReadTx, WriteTx, flags,
        tables::{ACTIONS, CHATS, ChatRecord, MESSAGES_A_PAGE, PAGES, STATEMENTS, TOMBSTONES, UNINDEXED, page_id},
    },
    exchange::{Accounts, SavedChat},
    extract::summarise,
    lifecycle::sentences_where,
    memories::{actions, statements},
    record::{Conversation, Id, Message, Origin, Role, Statement, Tombstone, Trigger},
    search::{Attributes, Entry},
    store::{Store, from_json},
    text::canonical::erase,
};

/// A message that arrives late, or changes, is context for this many after it: "go with that" may now resolve.
const REREAD_AFTER_A_GAP: usize = 2;

/// How the id of a pasted chat starts.
pub const PASTED: &str = "pasted-";

#[derive(Clone, PartialEq)]
pub struct Transcript {
    pub record: ChatRecord,
    pub messages: Vec<Message>,
}

impl Transcript {
    pub fn new(conversation: Conversation) -> Self {
        Self {
            record: ChatRecord { conversation, moved_at: None, version: 0, length: 0, statements: Vec::new() },
            messages: Vec::new(),
        }
    }

    pub fn key(&self) -> Id {
        self.record.conversation.key()
    }

    /// The message that an excerpt's id names.
    pub fn message_of(&self, excerpt: Id) -> Option<&Message> {
        self.messages.iter().find(|message| message.key.short() == excerpt.short())
    }

    /// Blots out what a tombstone covers, short of whole messages.
    pub fn erase(&mut self, tombstone: &Tombstone) {
        if tombstone.title || tombstone.bar().is_some() {
            self.record.conversation.title = None;
        }
        if !tombstone.spans.is_empty() {
            let positions = positions_of(&self.messages);
            for spans in Vec::from_iter(&tombstone.spans).chunk_by(|one, other| one.0 == other.0) {
                if let Some(&position) = positions.get(&spans[0].0) {
                    let text = &mut self.messages[position].text;
                    *text = erase(text, spans.iter().map(|(_, span)| *span));
                }
            }
        }
    }

    fn text_after(&self, position: usize) -> Option<&str> {
        self.messages[position + 1..].iter().find(|next| !next.abandoned).map(|next| &*next.text)
    }

    fn attributes(&self, position: usize, chat: Id, scope: u64, flags: u32) -> Attributes {
        let Message { key, at, .. } = &self.messages[position];
        Attributes { id: *key, chat, position: position as u32, scope, at: at.map(|at| at.millis()), flags }
    }
}

impl Transcript {
    /// The ids of the title and the sentences that `wanted` picks, of the messages that `which` picks.
    pub fn mentions(&self, which: impl Fn(&Message) -> bool, wanted: impl Fn(&str) -> bool) -> Vec<Id> {
        let title = self.record.conversation.title.as_deref().filter(|title| wanted(title));
        let mut ids = Vec::from_iter(title.filter(|_| which(&self.messages[0])).map(|_| self.key()));
        for message in self.messages.iter().filter(|message| which(message)) {
            ids.extend(sentences_where(message, &wanted).into_iter().map(|span| Id::of_excerpt(message.key, span)));
        }
        ids
    }
}

pub async fn load(tx: &mut ReadTx<impl Store>, chat: Id) -> Result<Option<Transcript>> {
    let Some(record) = tx.records.get(&CHATS, chat).await? else { return Ok(None) };
    with_messages(tx, record).await.map(Some)
}

/// The next chats of a pass over them all, with their statements and actions ready to read.
pub async fn next_page(tx: &mut ReadTx<impl Store>, cursor: &mut Cursor) -> Result<Option<Vec<Transcript>>> {
    let Some(records) = tx.records.next_page(&CHATS, cursor).await? else { return Ok(None) };
    for record in &records {
        tx.records.want(&PAGES, record.page_ids());
        tx.records.want(&STATEMENTS, &record.statements);
        tx.records.want(&ACTIONS, &record.statements);
    }
    let mut transcripts = Vec::with_capacity(records.len());
    for record in records {
        transcripts.push(with_messages(tx, record).await?);
    }
    Ok(Some(transcripts))
}

async fn with_messages(tx: &mut ReadTx<impl Store>, record: ChatRecord) -> Result<Transcript> {
    let pages = tx.records.get_all(&PAGES, &Vec::from_iter(record.page_ids())).await?;
    Ok(Transcript { record, messages: pages.into_iter().flatten().collect() })
}

/// The message of each entry of the message or excerpt index, or `None` where another writer has just changed its chat.
pub async fn messages_of(tx: &mut ReadTx<impl Store>, entries: &[Attributes]) -> Result<Vec<Option<Message>>> {
    let page_of = |entry: &Attributes| page_id(entry.chat, entry.position as usize);
    tx.records.want(&PAGES, entries.iter().map(page_of));
    let mut messages = Vec::with_capacity(entries.len());
    for entry in entries {
        let id = page_of(entry);
        let page: Vec<&RawValue> = tx.records.get_as(&PAGES, &id).await?.unwrap_or_default();
        let message = page.get(entry.position as usize % MESSAGES_A_PAGE);
        let message = message.map(|message| from_json::<Message>(&id, message.get().as_bytes())).transpose()?;
        messages.push(message.filter(|message| message.key.short() == entry.id.short()));
    }
    Ok(messages)
}

/// Stores `after` in place of `before`. A chat left with no messages is deleted.
pub async fn save(tx: &mut WriteTx<impl Store>, before: &Transcript, mut after: Transcript) -> Result<()> {
    if *before == after {
        return Ok(());
    }
    let chat = after.key();
    after.record.length = after.messages.len();
    withdraw_statements(tx, before, &mut after).await?;
    index_messages(tx, before, &after);
    let mut old_pages = before.messages.chunks(MESSAGES_A_PAGE);
    for (id, page) in after.record.page_ids().zip(after.messages.chunks(MESSAGES_A_PAGE)) {
        if old_pages.next() != Some(page) {
            tx.put(&PAGES, id, page);
        }
    }
    let surplus = before.record.page_ids().skip(after.record.page_ids().count());
    surplus.for_each(|id| tx.delete(&PAGES, id));
    list_if_unindexed(tx, before, &after);
    if after.messages.is_empty() {
        tx.delete(&CHATS, chat);
        return Ok(());
    }
    let (old, new) = (&before.record.conversation, &after.record.conversation);
    if (&old.scope, old.origin) != (&new.scope, new.origin) {
        return statements::refile(tx, &after.record).await;
    }
    tx.put(&CHATS, chat, &after.record);
    Ok(())
}

/// Takes away the statements of messages that are gone or abandoned, and their lines in the summary.
async fn withdraw_statements(tx: &mut WriteTx<impl Store>, before: &Transcript, after: &mut Transcript) -> Result<()> {
    if before.messages.is_empty() {
        return Ok(());
    }
    let positions = positions_of(&after.messages);
    let statements = tx.records.get_all(&STATEMENTS, &after.record.statements).await?;
    let (mut kept, mut withdrawn) = (Vec::new(), Vec::new());
    for statement in statements {
        let stands = match positions.get(&statement.source.message) {
            Some(&position) => !after.messages[position].abandoned || actions::is_vouched_for(tx, statement.id).await?,
            None => false,
        };
        if stands { kept.push(statement) } else { withdrawn.push(statement.id) }
    }
    statements::remove(tx, &withdrawn).await?;
    after.set_statements(&mut kept);
    Ok(())
}

pub fn index_messages(tx: &mut WriteTx<impl Store>, before: &Transcript, after: &Transcript) {
    let conversation = &after.record.conversation;
    if conversation.origin.is_note() {
        return;
    }
    let (chat, scope) = (after.key(), conversation.scope.key());
    let retitled = before.record.conversation.title != conversation.title;
    let old_positions = positions_of(&before.messages);
    let mut outdated: FxHashSet<Id> =
        before.messages.iter().filter(|old| old.is_readable()).map(|old| old.key).collect();
    let mut inserts = Vec::new();
    let mut reread_until = 0;
    for (position, message) in after.messages.iter().enumerate().filter(|(_, message)| message.is_readable()) {
        let old = old_positions
            .get(&message.key)
            .and_then(|&old| Some((&before.messages[old], tx.messages.get(message.key)?)));
        if old.is_none_or(|(old, _)| old.text != message.text) {
            reread_until = position + 1 + REREAD_AFTER_A_GAP;
        }
        // Whether a reply was accepted depends on the turn after it.
        let is_answered_anew = |&old: &usize| before.text_after(old) != after.text_after(position);
        if message.role == Role::Assistant && old_positions.get(&message.key).is_some_and(is_answered_anew) {
            reread_until = reread_until.max(position + 1);
        }
        // A title names the subject, and a time fixes the dates, so either changes what is extracted.
        let flags = match old {
            Some((old, entry)) if position >= reread_until && !retitled && old.at == message.at => entry.flags,
            _ => flags::UNREAD,
        };
        let attributes = after.attributes(position, chat, scope, flags);
        match old {
            Some((old, entry)) if old.text == message.text && !retitled => {
                outdated.remove(&message.key);
                if entry != attributes {
                    tx.messages_mut().update(message.key, |entry| *entry = attributes);
                    excerpts::move_with(tx, &attributes);
                }
            }
            _ => inserts.push((attributes, message)),
        }
    }
    for id in outdated {
        tx.messages_mut().remove(id);
        excerpts::remove(tx, id);
    }
    for (attributes, message) in inserts {
        tx.messages_mut().insert(&Entry {
            attributes,
            text: &message.text,
            context: conversation.title.as_deref().unwrap_or_default(),
            speaker: message.speaker.as_deref(),
            from_user: message.role == Role::User,
            keys: &[message.key.short()],
        });
    }
}

impl Transcript {
    /// Lists `statements` in the order they were said, and summarises the chat again.
    pub fn set_statements(&mut self, statements: &mut [Statement]) {
        let positions = positions_of(&self.messages);
        statements.sort_by_key(|statement| (positions.get(&statement.source.message), statement.source.span));
        self.record.statements = statements.iter().map(|statement| statement.id).collect();
        if !self.record.conversation.origin.is_note() {
            let shown: Vec<Message> = self.messages.iter().filter(|message| message.is_readable()).cloned().collect();
            let own = statements.iter().filter(|statement| statement.trigger != Trigger::Proposal).cloned();
            self.record.conversation.summary = Some(summarise(&shown, &Vec::from_iter(own)));
        }
    }
}

pub fn want(tx: &mut ReadTx<impl Store>, key: Id) {
    tx.records.want(&TOMBSTONES, [key]);
    tx.records.want(&CHATS, [key]);
}

pub fn want_all(tx: &mut ReadTx<impl Store>, conversations: &[String]) -> Vec<Id> {
    let keys: Vec<Id> = conversations.iter().map(|id| Id::of_conversation(id)).collect();
    keys.iter().for_each(|&key| want(tx, key));
    keys
}

pub fn no_such_chat(conversation: &str) -> Error {
    Error::NotFound(format!("there is no chat with the id {conversation:?}"))
}

pub fn list_if_unindexed(tx: &mut WriteTx<impl Store>, before: &Transcript, after: &Transcript) {
    let belongs = |Transcript { record, messages }: &Transcript| {
        let is_bare = !record.conversation.origin.is_note() && !messages.iter().any(Message::is_readable);
        !messages.is_empty() && (is_bare || record.conversation.origin == Origin::Kept)
    };
    match (belongs(before), belongs(after)) {
        (false, true) => tx.put(&UNINDEXED, after.key(), &after.key()),
        (true, false) => tx.delete(&UNINDEXED, after.key()),
        _ => {}
    }
}

/// A statement that overlaps a stored one gives way to it, so that what the user did to that one stands.
/// The very same span is brought up to date, since a title or a true time may have come since.
pub async fn add_statements(
    tx: &mut WriteTx<impl Store>,
    mut transcript: Transcript,
    new: Vec<Statement>,
) -> Result<()> {
    let mut statements = tx.records.get_all(&STATEMENTS, &transcript.record.statements).await?;
    let mut changed = Vec::new();
    for statement in new {
        let (message, span) = (statement.source.message, statement.source.span);
        match statements.iter_mut().find(|old| old.source.message == message && old.source.span.overlaps(span)) {
            Some(old) if old.id != statement.id || *old == statement => continue,
            Some(old) => *old = statement.clone(),
            None => statements.push(statement.clone()),
        }
        changed.push(statement);
    }
    transcript.set_statements(&mut statements);
    transcript.record.version = transcript.record.version.saturating_add(u32::from(!changed.is_empty()));
    tx.put(&CHATS, transcript.key(), &transcript.record);
    statements::put(tx, &changed).await
}

pub async fn statements_under(tx: &mut ReadTx<impl Store>, chat: &Transcript, id: Id) -> Result<Vec<Statement>> {
    let mut statements = tx.records.get_all(&STATEMENTS, &chat.record.statements).await?;
    statements.retain(|statement| statement.source.is_under(id));
    Ok(statements)
}

pub async fn to_saved(tx: &mut ReadTx<impl Store>, Transcript { record, messages }: Transcript) -> Result<SavedChat> {
    tx.records.want(&ACTIONS, &record.statements);
    Ok(SavedChat {
        statements: tx.records.get_all(&STATEMENTS, &record.statements).await?,
        actions: tx.records.get_all(&ACTIONS, &record.statements).await?.concat(),
        conversation: record.conversation,
        moved_at: record.moved_at,
        version: record.version,
        messages,
        accounts: Accounts::new(),
    })
}
