//! Somebody else's word: Claude's own memory, or a summary. It waits as pending, and retires nothing.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    Engine,
    notes::{memory_text, note},
    tables::{CHATS, TOMBSTONES},
};
use crate::{
    Result,
    exchange::{Chat, ChatMessage},
    extract,
    lifecycle::Claim,
    record::{
        Conversation, Id, Memory, Message, Origin, Role, Scope, Source, Statement, Time, Tombstone, Trigger, shared,
    },
    store::Store,
    text::{
        canonical::{is_erased, span_of},
        points::points,
    },
};

shared! {
    #[derive(Default)]
    #[serde(default, deny_unknown_fields, expecting = "an object of options")]
    pub struct ProposeOptions {
        /// The chat in which Claude said it. The memories then move, and are forgotten, with that chat.
        pub conversation: Option<String>,
        pub scope: Option<Scope>,
    }
}

pub struct Proposal {
    pub text: String,
    pub at: Option<Time>,
}

impl<S: Store> Engine<S> {
    /// Makes a pending memory of each point of `text` that is new, and returns those.
    pub async fn propose(&mut self, text: &str, options: &ProposeOptions, now: Time) -> Result<Vec<Memory>> {
        self.write(now, async |engine| {
            let ids = match &options.conversation {
                Some(chat) => engine.take_reply(chat, text, options.scope.clone(), now).await?,
                None => {
                    let proposals = points(text).into_iter().map(|(_, text)| Proposal { text, at: Some(now) });
                    let scope = options.scope.clone().unwrap_or_default();
                    engine.take_proposals(&Vec::from_iter(proposals), &scope, now).await?
                }
            };
            engine.settle(now).await?;
            engine.load_memories(&ids, now).await
        })
        .await
    }

    /// Returns the new memories' ids. It passes over what is known, was proposed before, was forgotten, or is no memory.
    pub(super) async fn take_proposals(&mut self, proposals: &[Proposal], scope: &Scope, now: Time) -> Result<Vec<Id>> {
        let mut ids = Vec::new();
        for Proposal { text, at } in proposals {
            let Ok(text) = memory_text(text) else { continue };
            let id = proposal_id(&text, scope);
            let conversation =
                Conversation { id, title: None, scope: scope.clone(), origin: Origin::Proposed, summary: None };
            let (key, note) = (conversation.key(), note(conversation, text, *at, now));
            self.want_chat(key);
            let is_barred = self.records.get(&TOMBSTONES, key).await?.is_some_and(|tombstone| !tombstone.is_lifted());
            if is_barred || self.records.get(&CHATS, key).await?.is_some() {
                continue;
            }
            let message = &note.messages[0];
            let statement = proposed(&note.record.conversation, message, 0..message.text.len(), &message.text);
            if self.repeated_by(&statement, &note.record.conversation).is_some() {
                // It covers nothing, and keeps this line from coming in once the memory that it repeats is forgotten.
                self.add_to_tombstone(Tombstone::of(key)).await?;
            } else {
                ids.push(statement.id);
                let note = self.save_note(&note).await?;
                self.add_statements(note, vec![statement]).await?;
            }
        }
        Ok(ids)
    }

    async fn take_reply(&mut self, id: &str, text: &str, scope: Option<Scope>, now: Time) -> Result<Vec<Id>> {
        let messages = vec![ChatMessage::new(Role::Assistant, text)];
        let chat = Chat { id: id.to_owned(), scope, messages, ..Chat::default() };
        let reply = self.take_in(&chat, Origin::Observed, None, now).await?.messages.pop().flatten();
        let Some(transcript) = self.transcript(Id::of_conversation(id)).await? else { return Ok(Vec::new()) };
        let Some(reply) = transcript.messages.iter().find(|message| Some(message.id()) == reply) else {
            return Ok(Vec::new());
        };
        let statement = |(bytes, text): (_, String)| proposed(&transcript.record.conversation, reply, bytes, &text);
        let statements = points(&reply.text).into_iter().map(statement).collect();
        self.add_proposed(transcript.key(), statements).await
    }

    /// Adds to a chat those of these statements that say something new, and returns their ids.
    pub(super) async fn add_proposed(&mut self, chat: Id, statements: Vec<Statement>) -> Result<Vec<Id>> {
        let Some(transcript) = self.transcript(chat).await? else { return Ok(Vec::new()) };
        let mut new = Vec::new();
        for statement in statements {
            let is_refused = is_erased(&statement.quote) || memory_text(&statement.text).is_err();
            let is_new = !is_refused && self.memories.get(statement.id).is_none();
            if is_new && self.repeated_by(&statement, &transcript.record.conversation).is_none() {
                new.push(statement);
            }
        }
        let mut seen = FxHashSet::default();
        new.retain(|statement| seen.insert(statement.id));
        let mut ids = Vec::from_iter(new.iter().map(|statement| statement.id));
        self.add_statements(transcript, new).await?;
        // One that overlaps a stored statement has given way.
        ids.retain(|id| self.memories.get(*id).is_some());
        Ok(ids)
    }

    /// A stored statement that has the wording of this one, which is not stored.
    pub(super) fn repeated_by(&self, statement: &Statement, conversation: &Conversation) -> Option<Id> {
        self.worded_like(&Claim::new(statement.clone(), conversation, usize::MAX, Vec::new())).pop()
    }
}

pub(super) fn proposal_id(text: &str, scope: &Scope) -> String {
    format!("proposal-{}", Id::of(&[text.as_bytes(), scope.to_string().as_bytes()]))
}

/// `text`, as the proposal that rests on these bytes of `source`.
pub(super) fn proposed(conversation: &Conversation, source: &Message, bytes: Range<usize>, text: &str) -> Statement {
    let span = span_of(&source.text, bytes.clone());
    let alone = Message { text: text.to_owned(), role: Role::User, alias: None, speaker: None, ..*source };
    Statement {
        id: Id::of_statement(source.key, span),
        source: Source { conversation: conversation.id.clone(), message: source.key, span },
        quote: source.text[bytes].to_owned(),
        trigger: Trigger::Proposal,
        ..extract::requested(conversation, &alone)
    }
}
