//! What is known of a session apart from its words. It goes by time, so that a later import agrees with the hooks.

use crate::{
    Result,
    db::{ReadTx, WriteTx, sessions::SessionRecord, tables::SESSIONS},
    record::Id,
    store::Store,
};

/// Claude Code cuts a long scheduled prompt short when it lists it.
const COMPARED_BYTES: usize = 200;

pub fn mark_of(prompt: &str) -> Id {
    let prompt = prompt.trim();
    Id::of(&[b"scheduled", &prompt.as_bytes()[..prompt.len().min(COMPARED_BYTES)]])
}

pub async fn load(tx: &mut ReadTx<impl Store>, id: &str) -> Result<SessionRecord> {
    Ok(tx.records.get(&SESSIONS, Id::of_conversation(id)).await?.unwrap_or_default())
}

pub async fn change(tx: &mut WriteTx<impl Store>, id: &str, change: impl FnOnce(&mut SessionRecord)) -> Result<()> {
    let before = load(tx, id).await?;
    let mut after = before.clone();
    change(&mut after);
    if after != before {
        tx.put(&SESSIONS, Id::of_conversation(id), &after);
    }
    Ok(())
}
