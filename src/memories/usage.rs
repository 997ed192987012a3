//! Which chats were sent which memories.

use std::collections::BTreeSet;

use super::actions;
use crate::{
    Result,
    db::{
        ReadTx, WriteTx, flags,
        tables::{ACTIONS, MEMORIES, SENT, TOLD, Told},
    },
    recall,
    record::{Deed, Id, Memory, Scope, Time},
    search::{Attributes, Query, Weights},
    store::Store,
    text::{
        block::{Label, Line},
        canonical::canonical,
    },
};

/// How many memories a line that came back is compared with.
const LOOKALIKES: usize = 16;

pub async fn record(tx: &mut WriteTx<impl Store>, memory: &Memory, conversation: &str, now: Time) -> Result<()> {
    let chat = Id::of_conversation(conversation);
    tx.records.want(&TOLD, [chat]);
    let sent = tx.records.get(&SENT, chat).await?.unwrap_or_default();
    if !memory.statements().any(|id| sent.contains(&id)) {
        actions::append(tx, &[memory.id], Deed::Use { conversation: conversation.to_owned() }, now).await?;
    }
    let mut told = tx.records.get(&TOLD, chat).await?.unwrap_or_default();
    told.retain(|told| memory.statements().all(|id| id != told.memory));
    told.push(Told::of(memory.id, memory));
    tx.put(&TOLD, chat, &told);
    Ok(())
}

/// A memory counts as sent to a chat when its line comes back in one of that chat's messages.
pub async fn mark_lines_used(
    tx: &mut WriteTx<impl Store>,
    lines: &[Line],
    chat: &str,
    scope: &Scope,
    now: Time,
) -> Result<()> {
    let (key, own) = (Id::of_conversation(chat), scope.key());
    let admits = |entry: &Attributes| flags::is_head(entry) && Scope::share_account(entry.scope, own);
    for line in lines {
        let query = Query { text: &line.text, vector: None, now: None, limit: LOOKALIKES, admits: &admits };
        let ids = Vec::from_iter(tx.memories.search(&query, &Weights::MEMORIES).iter().map(|hit| hit.attributes.id));
        let mut memories = tx.records.get_all(&MEMORIES, &ids).await?;
        if matches!(line.label, Label::Excerpt | Label::Summary) {
            let mut sent = tx.records.get(&SENT, key).await?.unwrap_or_default();
            sent.insert(recall::mark_of(line));
            tx.put(&SENT, key, &sent);
            // The notes that it quotes were sent too, and are corrected when they change.
            let text = canonical(&line.text);
            memories.retain(|memory| {
                memory.scope == *scope && memory.evidence.iter().any(|said| text.contains(&canonical(&said.quote)))
            });
        } else {
            memories.retain(|memory| recall::is_line_of(line, memory, &tx.meta.settings.masking));
            memories.sort_by_key(|memory| (memory.scope != *scope, !memory.is_current()));
            memories.truncate(1);
        }
        for memory in &memories {
            record(tx, memory, chat, now).await?;
        }
    }
    Ok(())
}

pub async fn chats_sent(tx: &mut ReadTx<impl Store>, statements: &[Id]) -> Result<BTreeSet<String>> {
    let actions = tx.records.get_all(&ACTIONS, statements).await?.into_iter().flatten();
    let chat = |deed| if let Deed::Use { conversation } = deed { Some(conversation) } else { None };
    Ok(actions.filter_map(|action| chat(action.deed)).collect())
}
