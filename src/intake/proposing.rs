//! Somebody else's word: Claude's own memory, or a summary. It waits as pending, and retires nothing.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::observing;
use crate::{
    Result,
    chats::{
        notes::{self, memory_text, note},
        tombstones, transcripts,
    },
    db::{
        WriteTx,
        tables::{CHATS, TOMBSTONES},
    },
    exchange::{Chat, ChatMessage},
    extract,
    memories::{lookup, settling, topics},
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

pub async fn propose(
    tx: &mut WriteTx<impl Store>,
    text: &str,
    options: &ProposeOptions,
    now: Time,
) -> Result<Vec<Memory>> {
    let ids = match &options.conversation {
        Some(chat) => take_reply(tx, chat, text, options.scope.clone(), now).await?,
        None => {
            let proposals = points(text).into_iter().map(|(_, text)| Proposal { text, at: Some(now) });
            let scope = options.scope.clone().unwrap_or_default();
            take_proposals(tx, &Vec::from_iter(proposals), &scope, now).await?
        }
    };
    settling::settle(tx, now).await?;
    lookup::load(tx, &ids, now).await
}

/// Returns the new memories' ids. It passes over what is known, was proposed before, was forgotten, or is no memory.
pub async fn take_proposals(
    tx: &mut WriteTx<impl Store>,
    proposals: &[Proposal],
    scope: &Scope,
    now: Time,
) -> Result<Vec<Id>> {
    let mut ids = Vec::new();
    for Proposal { text, at } in proposals {
        let Ok(text) = memory_text(text) else { continue };
        let id = proposal_id(&text, scope);
        let conversation =
            Conversation { id, title: None, scope: scope.clone(), origin: Origin::Proposed, summary: None };
        let (key, note) = (conversation.key(), note(conversation, text, *at, now));
        transcripts::want(tx, key);
        let is_barred = tx.records.get(&TOMBSTONES, key).await?.is_some_and(|tombstone| !tombstone.is_lifted());
        if is_barred || tx.records.get(&CHATS, key).await?.is_some() {
            continue;
        }
        let message = &note.messages[0];
        let statement = proposed(&note.record.conversation, message, 0..message.text.len(), &message.text);
        if topics::repeated_by(&tx.memories, &statement, &note.record.conversation).is_some() {
            // It covers nothing, and keeps this line from coming in once the memory that it repeats is forgotten.
            tombstones::add(tx, Tombstone::of(key)).await?;
        } else {
            ids.push(statement.id);
            let note = notes::save(tx, &note).await?;
            transcripts::add_statements(tx, note, vec![statement]).await?;
        }
    }
    Ok(ids)
}

async fn take_reply(
    tx: &mut WriteTx<impl Store>,
    id: &str,
    text: &str,
    scope: Option<Scope>,
    now: Time,
) -> Result<Vec<Id>> {
    let messages = vec![ChatMessage::new(Role::Assistant, text)];
    let chat = Chat { id: id.to_owned(), scope, messages, ..Chat::default() };
    let reply = observing::store_chat(tx, &chat, Origin::Observed, None, now).await?.messages.pop().flatten();
    let Some(transcript) = transcripts::load(tx, Id::of_conversation(id)).await? else { return Ok(Vec::new()) };
    let Some(reply) = transcript.messages.iter().find(|message| Some(message.id()) == reply) else {
        return Ok(Vec::new());
    };
    let statement = |(bytes, text): (_, String)| proposed(&transcript.record.conversation, reply, bytes, &text);
    let statements = points(&reply.text).into_iter().map(statement).collect();
    add_proposed(tx, transcript.key(), statements).await
}

/// Adds to a chat those of these statements that say something new, and returns their ids.
pub async fn add_proposed(tx: &mut WriteTx<impl Store>, chat: Id, statements: Vec<Statement>) -> Result<Vec<Id>> {
    let Some(transcript) = transcripts::load(tx, chat).await? else { return Ok(Vec::new()) };
    let mut new = Vec::new();
    for statement in statements {
        let is_refused = is_erased(&statement.quote) || memory_text(&statement.text).is_err();
        let is_new = !is_refused && tx.memories.get(statement.id).is_none();
        if is_new && topics::repeated_by(&tx.memories, &statement, &transcript.record.conversation).is_none() {
            new.push(statement);
        }
    }
    let mut seen = FxHashSet::default();
    new.retain(|statement| seen.insert(statement.id));
    let mut ids = Vec::from_iter(new.iter().map(|statement| statement.id));
    transcripts::add_statements(tx, transcript, new).await?;
    // One that overlaps a stored statement has given way.
    ids.retain(|id| tx.memories.get(*id).is_some());
    Ok(ids)
}

pub fn proposal_id(text: &str, scope: &Scope) -> String {
    format!("proposal-{}", Id::of(&[text.as_bytes(), scope.to_string().as_bytes()]))
}

/// `text`, as the proposal that rests on these bytes of `source`.
pub fn proposed(conversation: &Conversation, source: &Message, bytes: Range<usize>, text: &str) -> Statement {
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
