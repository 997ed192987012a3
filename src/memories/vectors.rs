//! What is embedded for a memory, and what follows from a new vector.

use super::{judging, topics};
use crate::{
    Result,
    db::{ReadTx, WriteTx},
    embed::{PASSAGE_TOKENS, Space},
    record::Id,
    search::Passage,
    store::Store,
};

pub async fn texts(tx: &mut ReadTx<impl Store>, passages: &[Passage]) -> Result<Vec<String>> {
    let claims = topics::load_claims(tx, &Vec::from_iter(passages.iter().map(|passage| passage.attributes.id))).await?;
    let text_of = |passage: &Passage| {
        let statement =
            claims.iter().map(|claim| &claim.statement).find(|statement| statement.id == passage.attributes.id)?;
        Some(in_context(&statement.context(), statement.text.get(passage.bytes.clone())?))
    };
    Ok(passages.iter().map(|passage| text_of(passage).unwrap_or_default()).collect())
}

pub fn set(tx: &mut WriteTx<impl Store>, passage: &Passage, vector: &[f32]) {
    tx.memories_mut().set_vector(passage, vector);
    judging::reopen_around(tx, passage.attributes.id);
}

/// What is embedded for a note or an excerpt, as in `training/tune/stores.py`.
pub fn in_context(context: &str, text: &str) -> String {
    if context.is_empty() { text.trim().to_owned() } else { format!("{context}: {}", text.trim()) }
}

/// So that what the user just wrote is found by meaning, and has had its effect, in the very next call.
pub async fn embed_now(tx: &mut WriteTx<impl Store>, ids: &[Id]) -> Result<()> {
    let newest = tx.memories.unembedded().take_while(|passage| ids.contains(&passage.attributes.id));
    let passages: Vec<_> = newest.collect();
    for (passage, text) in passages.iter().zip(texts(tx, &passages).await?) {
        if let Some(vector) = tx.embedder.embed(Space::Help, &text, PASSAGE_TOKENS)? {
            set(tx, passage, &vector);
        }
    }
    judging::judge_now(tx, &Vec::from_iter(passages.iter().map(|passage| passage.attributes.id))).await
}
