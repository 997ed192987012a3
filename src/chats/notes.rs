//! A text that comes by itself is stored as a chat of one message, so that it has a source.

use super::transcripts::{self, Transcript};
use crate::{
    ErrorReason, Result,
    db::WriteTx,
    record::{Conversation, Id, Message, Origin, Role, Time},
    store::Store,
    text::{block, canonical::canonical, secrets::redact},
};

const LONGEST_MEMORY: usize = 10_000;

pub fn note(conversation: Conversation, text: String, at: Option<Time>, now: Time) -> Transcript {
    let mut note = Transcript::new(conversation);
    let key = Id::of_message(note.key(), Role::User, &canonical(&text), 0);
    let role = if note.record.conversation.origin == Origin::Proposed { Role::Assistant } else { Role::User };
    note.messages.push(Message { key, alias: None, role, speaker: None, at, text, abandoned: false });
    (note.record.length, note.record.moved_at) = (1, Some(now));
    note
}

pub async fn save(tx: &mut WriteTx<impl Store>, note: &Transcript) -> Result<Transcript> {
    transcripts::save(tx, &Transcript::new(note.record.conversation.clone()), note.clone()).await.map(|()| note.clone())
}

pub fn memory_text(text: &str) -> Result<String> {
    clean("a memory", text, LONGEST_MEMORY)
}

pub fn clean(what: &str, text: &str, longest: usize) -> Result<String> {
    if text.chars().nth(longest).is_some() {
        return Err(ErrorReason::TextTooLong.saying(format!("{what} has at most {longest} characters")));
    }
    let text = redact(block::strip(text).text.trim()).into_owned();
    if canonical(&text).is_empty() {
        return Err(ErrorReason::NoText.saying(format!("{what} needs some text")));
    }
    Ok(text)
}
