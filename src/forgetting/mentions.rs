//! What still mentions a forgotten memory. It is listed, and never sent, until the user erases it or keeps it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::{
    Result,
    engine::{
        Engine, Found,
        marks::{self, ACTIVE},
        tables::{MEMORIES, MENTIONING, STATEMENTS},
        transcripts::Transcript,
    },
    lifecycle::{Likeness, Nearness, sentences_where},
    record::{Deed, Edit, Id, Memory, Message, Origin, Statement, Status, Time, Tombstone, shared},
    store::Store,
    text::{
        canonical::{bytes_of, erase},
        terms::terms,
    },
};

/// A rare word that this many other memories hold is what they are about, and stands for none of them.
const MEMORIES_OF_A_SUBJECT: usize = 2;
/// The index also knows a memory by its chat's title, so this many are read to see whether they hold the word.
const HOLDERS_READ: usize = 16;

shared! {
    pub struct Mention {
        pub id: Id,
        pub conversation: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub title: Option<String>,
        /// A sentence, a note, or the chat's title.
        pub text: String,
    }
}

impl<S: Store> Engine<S> {
    pub async fn mentions(&mut self) -> Result<Vec<Mention>> {
        self.read(async |engine| {
            let mut mentions = Vec::new();
            for tombstone in engine.tombstones_in(&MENTIONING).await? {
                let Some(chat) = engine.transcript(tombstone.conversation).await? else { continue };
                for id in tombstone.mentions.on() {
                    let Some(Found { conversation, title, text, .. }) = engine.mention(&chat, id).await? else {
                        continue;
                    };
                    mentions.push(Mention { id, conversation, title, text });
                }
            }
            Ok(mentions)
        })
        .await
    }

    /// Erases these mentions for good, with any memory that was said in them.
    pub async fn erase_mentions(&mut self, ids: &[Id], now: Time) -> Result<()> {
        self.write(now, async |engine| {
            for (mut tombstone, ids) in engine.answered(ids).await? {
                let (mut statements, chat) = (Vec::new(), engine.transcript(tombstone.conversation).await?);
                for (chat, id) in chat.iter().flat_map(|chat| ids.iter().map(move |id| (chat, *id))) {
                    statements.extend(engine.statements_under(chat, id).await?.iter().map(|statement| statement.id));
                    if matches!(chat.record.conversation.origin, Origin::Remembered | Origin::Proposed) {
                        tombstone.until = chat.messages[0].at.max(Some(now));
                    }
                    tombstone.title |= id == chat.key();
                    tombstone.spans.extend(chat.message_of(id).map(|message| (message.key, id.span())));
                }
                let retired = engine.retired_around(&statements).await?;
                engine.bury_anew(tombstone).await?;
                engine.keep_retired(&retired, now).await?;
            }
            Ok(())
        })
        .await
    }

    /// Lets these mentions be sent again.
    pub async fn keep_mentions(&mut self, ids: &[Id], now: Time) -> Result<()> {
        self.write(now, async |engine| {
            for (tombstone, ids) in engine.answered(ids).await? {
                let key = engine.add_to_tombstone(tombstone).await?.conversation;
                let Some(chat) = engine.transcript(key).await? else { continue };
                for id in ids {
                    let statements = Vec::from_iter(engine.statements_under(&chat, id).await?.iter().map(|one| one.id));
                    let mut holds = engine.actions_on(&statements).await?;
                    holds.retain(|action| action.deed == hold());
                    engine.revoke(&holds, now).await?;
                    // No note was made of it while it was withheld.
                    if let Some(message) = chat.message_of(id).filter(|_| statements.is_empty()) {
                        engine.messages.update(message.key, |entry| entry.flags = marks::UNREAD);
                    }
                }
            }
            Ok(())
        })
        .await
    }

    /// The tombstones that list any of these mentions, each with those turned off.
    async fn answered(&mut self, ids: &[Id]) -> Result<Vec<(Tombstone, Vec<Id>)>> {
        let ids = BTreeSet::from_iter(ids);
        let answer = |mut tombstone: Tombstone| {
            let own = Vec::from_iter(tombstone.mentions.on().filter(|id| ids.contains(id)));
            own.iter().for_each(|&id| _ = tombstone.mentions.turn(id, false));
            (!own.is_empty()).then_some((tombstone, own))
        };
        Ok(self.tombstones_in(&MENTIONING).await?.into_iter().filter_map(answer).collect())
    }

    /// How to know a memory by what is its own.
    pub(in crate::engine) async fn likeness(&mut self, memory: &Memory) -> Result<Likeness> {
        let (mut likeness, scope) = (Likeness::of(memory), memory.scope.key());
        let holders_of = |term: String| {
            let mut others = self.memories.with_term(&term);
            others.retain(|entry| entry.scope == scope && marks::has_all(entry, ACTIVE) && entry.id != memory.id);
            let ids = Vec::from_iter(others.iter().take(HOLDERS_READ).map(|entry| entry.id));
            (ids.len() >= MEMORIES_OF_A_SUBJECT).then_some((term, ids))
        };
        let shared = Vec::from_iter(likeness.rare_terms().into_iter().filter_map(holders_of));
        self.records.want(&MEMORIES, shared.iter().flat_map(|(_, ids)| ids));
        for (term, ids) in shared {
            let others = self.records.get_all(&MEMORIES, &ids).await?;
            if others.iter().filter(|other| terms(&other.text).contains(&term)).count() >= MEMORIES_OF_A_SUBJECT {
                likeness.mark_subject(&term);
            }
        }
        Ok(likeness)
    }

    /// Withholds all that is left in a forgotten memory's scope and mentions it, and returns that.
    pub(super) async fn withhold_mentions(
        &mut self,
        memory: &Memory,
        likeness: &Likeness,
        now: Time,
    ) -> Result<Vec<Found>> {
        let mut chats =
            BTreeMap::from_iter(self.chats_that_may_mention(memory, likeness).await?.map(|key| (key, false)));
        chats.extend(memory.evidence.iter().map(|said| (Id::of_conversation(&said.conversation), true)));
        chats.keys().for_each(|&key| self.want_chat(key));
        let mut found = Vec::new();
        for (key, said_it) in chats {
            let Some(chat) = self.transcript(key).await? else { continue };
            let nearness = if said_it { Nearness::SameChat } else { Nearness::Elsewhere };
            let mut ids = BTreeSet::new();
            // A note that is withheld is pending, which every list, block and search respects.
            for statement in self.standing_statements(&chat).await? {
                let (text, Statement { id, source, .. }) =
                    (format!("{} {}", statement.context(), statement.text), statement);
                if likeness.is_in(&text, nearness) {
                    ids.insert(Id::of_excerpt(source.message, source.span));
                    if self.find_memory(id).await?.is_some_and(|other| other.status == Status::Active) {
                        self.act(&[id], hold(), now).await?;
                    }
                }
            }
            for sentence in chat.mentions(|_| true, |text| likeness.is_in(text, nearness)) {
                // Of a note and the sentence that it came from, the longer is listed.
                let is_with = |id: &Id| id.short() == sentence.short() && id.span().overlaps(sentence.span());
                if !ids.iter().any(|id| is_with(id) && id.span().length() >= sentence.span().length()) {
                    ids.retain(|id| !(is_with(id) && id.span().shared_with(sentence.span()) == id.span().length()));
                    ids.insert(sentence);
                }
            }
            let mut tombstone = self.tombstone(key).await?;
            for &id in &ids {
                tombstone.mentions.turn(id, true);
                found.extend(self.mention(&chat, id).await?);
            }
            if !ids.is_empty() {
                self.add_to_tombstone(tombstone).await?;
            }
        }
        Ok(found)
    }

    async fn chats_that_may_mention(
        &mut self,
        memory: &Memory,
        likeness: &Likeness,
    ) -> Result<impl Iterator<Item = Id> + use<S>> {
        let (mut entries, scope) = (FxHashMap::<_, Vec<&str>>::default(), memory.scope.key());
        for term in likeness.terms() {
            for entry in [&self.messages, &self.memories].into_iter().flat_map(|index| index.with_term(term)) {
                if entry.scope == scope {
                    entries.entry((entry.chat, entry.id)).or_default().push(term);
                }
            }
        }
        entries.retain(|_, held| likeness.is_among(|term| held.contains(&term), Nearness::Elsewhere));
        let mut chats = Vec::from_iter(entries.into_keys().map(|(chat, _)| chat));
        chats.extend(self.shelved(Some(&memory.scope)).await?.iter().map(|chat| chat.key()));
        Ok(chats.into_iter())
    }

    /// A chat's statements as the user last worded them.
    async fn standing_statements(&mut self, chat: &Transcript) -> Result<Vec<Statement>> {
        Ok(self.claims(&chat.record.statements).await?.into_iter().map(|claim| claim.statement).collect())
    }

    pub(in crate::engine) async fn statements_under(&mut self, chat: &Transcript, id: Id) -> Result<Vec<Statement>> {
        let mut statements = self.records.get_all(&STATEMENTS, &chat.record.statements).await?;
        statements.retain(|statement| statement.source.is_under(id));
        Ok(statements)
    }

    /// `None` if nothing is left of it.
    async fn mention(&mut self, chat: &Transcript, id: Id) -> Result<Option<Found>> {
        let (conversation, message) = (&chat.record.conversation, chat.message_of(id));
        let statement = self.statements_under(chat, id).await?.into_iter().next();
        let is_headed =
            statement.as_ref().is_some_and(|one| one.source.span == id.span() && one.text.len() > one.quote.len());
        let memory = match statement {
            Some(statement) => self.find_memory(statement.id).await?,
            None => None,
        };
        let said = message.map(|message| message.text[bytes_of(&message.text, &[id.span()]).remove(0)].to_owned());
        let said = if id == chat.key() { conversation.title.clone() } else { said };
        let is_legible = |text: &String| text.contains(char::is_alphanumeric);
        let reworded = memory.as_ref().filter(|memory| memory.pinned || is_headed).map(|memory| memory.text.clone());
        let text = reworded.or(said.filter(is_legible)).or(memory.as_ref().map(|memory| memory.text.clone()));
        Ok(text.map(|text| Found {
            id: (memory.as_ref().map(|memory| memory.id.to_string()))
                .or(message.map(|message| message.id()))
                .unwrap_or_else(|| id.to_string()),
            conversation: conversation.id.clone(),
            text,
            score: 0.0,
            at: message.and_then(|message| message.at),
            role: message.map(|message| message.role),
            title: conversation.title.clone(),
            passage: None,
            status: memory.as_ref().map(|memory| memory.status),
            memory: memory.map(Box::new),
        }))
    }

    /// For reading a chat: no note is made of what is withheld.
    pub(in crate::engine) async fn drop_withheld(&mut self, chat: Id, statements: &mut Vec<Statement>) -> Result<()> {
        let withheld = Vec::from_iter(self.tombstone(chat).await?.withheld());
        statements.retain(|statement| !withheld.iter().any(|&id| statement.source.is_under(id)));
        Ok(())
    }

    /// A chat with what is withheld blotted out, for a reader that takes whole messages.
    pub(in crate::engine) async fn transcript_to_send(&mut self, key: Id) -> Result<Option<Transcript>> {
        let Some(mut chat) = self.transcript(key).await? else { return Ok(None) };
        for id in Vec::from_iter(self.tombstone(key).await?.withheld()) {
            let source = chat.messages.iter_mut().filter(|message| message.key.short() == id.short());
            source.for_each(|message| message.text = erase(&message.text, [id.span()]));
        }
        Ok(Some(chat))
    }
}

impl Transcript {
    /// The ids of the title and the sentences that `wanted` picks, of the messages that `which` picks.
    pub(super) fn mentions(&self, which: impl Fn(&Message) -> bool, wanted: impl Fn(&str) -> bool) -> Vec<Id> {
        let title = self.record.conversation.title.as_deref().filter(|title| wanted(title));
        let mut ids = Vec::from_iter(title.filter(|_| which(&self.messages[0])).map(|_| self.key()));
        for message in self.messages.iter().filter(|message| which(message)) {
            ids.extend(sentences_where(message, &wanted).into_iter().map(|span| Id::of_excerpt(message.key, span)));
        }
        ids
    }
}

fn hold() -> Deed {
    Deed::Upkeep(Edit { status: Some(Status::Pending), ..Edit::default() })
}
