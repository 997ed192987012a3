//! Loading a chat whole, and saving it with its index entries and statements kept in step.

use rustc_hash::FxHashSet;
use serde_json::value::RawValue;

use super::{
    Engine,
    alignment::positions_of,
    marks,
    tables::{ACTIONS, CHATS, ChatRecord, MESSAGES_A_PAGE, PAGES, STATEMENTS, page_id},
};
use crate::{
    Result,
    extract::summarise,
    record::{Conversation, Id, Message, Role, Statement, Tombstone, Trigger},
    search::{Attributes, Entry},
    store::{Cursor, Store, from_json},
    text::canonical::erase,
};

/// A message that arrives late, or changes, is context for this many after it: "go with that" may now resolve.
const REREAD_AFTER_A_GAP: usize = 2;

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

impl<S: Store> Engine<S> {
    pub(super) async fn transcript(&mut self, chat: Id) -> Result<Option<Transcript>> {
        let Some(record) = self.records.get(&CHATS, chat).await? else { return Ok(None) };
        self.with_messages(record).await.map(Some)
    }

    /// The next chats of a pass over them all, with their statements and actions ready to read.
    pub(super) async fn next_chats(&mut self, cursor: &mut Cursor) -> Result<Option<Vec<Transcript>>> {
        let Some(records) = self.records.next_page(&CHATS, cursor).await? else { return Ok(None) };
        for record in &records {
            self.records.want(&PAGES, record.page_ids());
            self.records.want(&STATEMENTS, &record.statements);
            self.records.want(&ACTIONS, &record.statements);
        }
        let mut transcripts = Vec::with_capacity(records.len());
        for record in records {
            transcripts.push(self.with_messages(record).await?);
        }
        Ok(Some(transcripts))
    }

    async fn with_messages(&mut self, record: ChatRecord) -> Result<Transcript> {
        let pages = self.records.get_all(&PAGES, &Vec::from_iter(record.page_ids())).await?;
        Ok(Transcript { record, messages: pages.into_iter().flatten().collect() })
    }

    /// The message of each entry of the message or excerpt index, or `None` where another writer has just changed its chat.
    pub(super) async fn messages_of(&mut self, entries: &[Attributes]) -> Result<Vec<Option<Message>>> {
        let page_of = |entry: &Attributes| page_id(entry.chat, entry.position as usize);
        self.records.want(&PAGES, entries.iter().map(page_of));
        let mut messages = Vec::with_capacity(entries.len());
        for entry in entries {
            let id = page_of(entry);
            let page: Vec<&RawValue> = self.records.get_as(&PAGES, &id).await?.unwrap_or_default();
            let message = page.get(entry.position as usize % MESSAGES_A_PAGE);
            let message = message.map(|message| from_json::<Message>(&id, message.get().as_bytes())).transpose()?;
            messages.push(message.filter(|message| message.key.short() == entry.id.short()));
        }
        Ok(messages)
    }

    /// Stores `after` in place of `before`. A chat left with no messages is deleted.
    pub(super) async fn save(&mut self, before: &Transcript, mut after: Transcript) -> Result<()> {
        if *before == after {
            return Ok(());
        }
        let chat = after.key();
        after.record.length = after.messages.len();
        self.withdraw_statements(before, &mut after).await?;
        self.index_messages(before, &after);
        let mut old_pages = before.messages.chunks(MESSAGES_A_PAGE);
        for (id, page) in after.record.page_ids().zip(after.messages.chunks(MESSAGES_A_PAGE)) {
            if old_pages.next() != Some(page) {
                self.records.put(&PAGES, id, page);
            }
        }
        let surplus = before.record.page_ids().skip(after.record.page_ids().count());
        surplus.for_each(|id| self.records.delete(&PAGES, id));
        self.shelve(before, &after);
        if after.messages.is_empty() {
            self.records.delete(&CHATS, chat);
            return Ok(());
        }
        self.records.put(&CHATS, chat, &after.record);
        let (old, new) = (&before.record.conversation, &after.record.conversation);
        if (&old.scope, old.origin) != (&new.scope, new.origin) {
            self.refile_statements(&after.record.statements).await?;
        }
        Ok(())
    }

    /// For statements that are about to lose some words and mean what they did. `index_statements` comes after.
    pub(super) async fn unindex_keeping_verdicts(&mut self, ids: &[Id]) -> Result<()> {
        self.unsettle_topics(ids).await?;
        ids.iter().for_each(|&id| self.memories.remove(id));
        Ok(())
    }

    /// Takes away the statements of messages that are gone or abandoned, and their lines in the summary.
    async fn withdraw_statements(&mut self, before: &Transcript, after: &mut Transcript) -> Result<()> {
        if before.messages.is_empty() {
            return Ok(());
        }
        let positions = positions_of(&after.messages);
        let statements = self.records.get_all(&STATEMENTS, &after.record.statements).await?;
        let (mut kept, mut withdrawn) = (Vec::new(), Vec::new());
        for statement in statements {
            let stands = match positions.get(&statement.source.message) {
                Some(&position) => !after.messages[position].abandoned || self.is_vouched_for(statement.id).await?,
                None => false,
            };
            if stands { kept.push(statement) } else { withdrawn.push(statement.id) }
        }
        if before.record.conversation.scope != after.record.conversation.scope {
            self.unsettle_topics(&after.record.statements).await?;
        }
        self.remove_statements(&withdrawn).await?;
        after.set_statements(&mut kept);
        Ok(())
    }

    pub(super) fn index_messages(&mut self, before: &Transcript, after: &Transcript) {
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
                .and_then(|&old| Some((&before.messages[old], self.messages.get(message.key)?)));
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
                _ => marks::UNREAD,
            };
            let attributes = after.attributes(position, chat, scope, flags);
            match old {
                Some((old, entry)) if old.text == message.text && !retitled => {
                    outdated.remove(&message.key);
                    if entry != attributes {
                        self.messages.update(message.key, |entry| *entry = attributes);
                        self.move_excerpts(&attributes);
                    }
                }
                _ => inserts.push((attributes, message)),
            }
        }
        for id in outdated {
            self.messages.remove(id);
            self.remove_excerpts(id);
        }
        for (attributes, message) in inserts {
            self.messages.insert(&Entry {
                attributes,
                text: &message.text,
                context: conversation.title.as_deref().unwrap_or_default(),
                speaker: message.speaker.as_deref(),
                from_user: message.role == Role::User,
                keys: &[message.key.short()],
            });
        }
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
