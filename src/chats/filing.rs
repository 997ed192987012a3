//! Which chats a scope holds, and moving them to another.

use rustc_hash::FxHashSet;

use super::transcripts;
use crate::{
    Result,
    db::{
        Cursor, ReadTx, WriteTx,
        tables::{CHATS, UNINDEXED},
    },
    record::{Conversation, Id, Scope, Time},
    store::Store,
};

pub async fn move_chats(
    tx: &mut WriteTx<impl Store>,
    conversations: &[String],
    scope: &Scope,
    now: Time,
) -> Result<u32> {
    let mut moved = 0;
    for key in transcripts::want_all(tx, conversations) {
        moved += u32::from(move_chat(tx, key, scope, now).await?);
    }
    Ok(moved)
}

/// Returns whether it moved.
pub async fn move_chat(tx: &mut WriteTx<impl Store>, key: Id, scope: &Scope, now: Time) -> Result<bool> {
    if tx.records.get(&CHATS, key).await?.is_none_or(|chat| chat.conversation.scope == *scope) {
        return Ok(false);
    }
    let Some(before) = transcripts::load(tx, key).await? else { return Ok(false) };
    let mut after = before.clone();
    after.record.move_to(scope, now);
    transcripts::save(tx, &before, after).await.map(|()| true)
}

/// Of one scope or all, without the notes.
pub async fn chat_keys(tx: &mut ReadTx<impl Store>, scope: Option<&Scope>) -> Result<FxHashSet<Id>> {
    let key = scope.map(Scope::key);
    let indexed = tx.messages.entries().filter(|entry| key.is_none_or(|key| entry.scope == key));
    let mut keys: FxHashSet<Id> = indexed.map(|entry| entry.chat).collect();
    keys.extend(unindexed_chats(tx, scope).await?.iter().filter(|chat| !chat.origin.is_note()).map(Conversation::key));
    Ok(keys)
}

/// The snippets, and the chats with no text left, as they were last committed.
pub async fn unindexed_chats(tx: &mut ReadTx<impl Store>, scope: Option<&Scope>) -> Result<Vec<Conversation>> {
    let (mut chats, mut cursor) = (Vec::new(), Cursor::default());
    while let Some(keys) = tx.records.next_page(&UNINDEXED, &mut cursor).await? {
        chats.extend(tx.records.get_all(&CHATS, &keys).await?.into_iter().map(|record| record.conversation));
    }
    chats.retain(|chat| scope.is_none_or(|scope| chat.scope == *scope));
    Ok(chats)
}
