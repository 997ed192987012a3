//! Recognising a memory in other text.

use crate::{
    Result,
    db::{
        ReadTx,
        flags::{self, ACTIVE},
        tables::MEMORIES,
    },
    lifecycle::Likeness,
    record::Memory,
    store::Store,
    text::terms::terms,
};

/// A rare word that this many other memories hold is what they are about, and stands for none of them.
const MEMORIES_OF_A_SUBJECT: usize = 2;

/// The index also knows a memory by its chat's title, so this many are read to see whether they hold the word.
const HOLDERS_READ: usize = 16;

/// How to know a memory by what is its own.
pub async fn of(tx: &mut ReadTx<impl Store>, memory: &Memory) -> Result<Likeness> {
    let (mut likeness, scope) = (Likeness::of(memory), memory.scope.key());
    let holders_of = |term: String| {
        let mut others = tx.memories.with_term(&term);
        others.retain(|entry| entry.scope == scope && flags::has_all(entry, ACTIVE) && entry.id != memory.id);
        let ids = Vec::from_iter(others.iter().take(HOLDERS_READ).map(|entry| entry.id));
        (ids.len() >= MEMORIES_OF_A_SUBJECT).then_some((term, ids))
    };
    let shared = Vec::from_iter(likeness.rare_terms().into_iter().filter_map(holders_of));
    tx.records.want(&MEMORIES, shared.iter().flat_map(|(_, ids)| ids));
    for (term, ids) in shared {
        let others = tx.records.get_all(&MEMORIES, &ids).await?;
        if others.iter().filter(|other| terms(&other.text).contains(&term)).count() >= MEMORIES_OF_A_SUBJECT {
            likeness.mark_subject(&term);
        }
    }
    Ok(likeness)
}
