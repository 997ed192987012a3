//! Forgetting what a scope holds now. It goes a few chats to a commit, since one long commit would lose every race
//! with another writer, and hold up every call.

use std::{cell::Cell, collections::BTreeSet};

use super::erasing::{self, Forgotten, Plan};
use crate::{
    Result,
    chats::{
        filing,
        notes::{self, note},
        transcripts,
    },
    db::{
        Cursor, Database, ReadTx, WriteTx,
        tables::{ACTIONS, CHATS, ChatRecord},
    },
    editing::edits,
    memories::{actions, likeness, lookup, topics},
    record::{Action, Conversation, Deed, Edit, Id, Origin, Scope, Source, Statement, Time},
    store::Store,
    text::canonical::span_of,
    transaction,
};

const CHATS_A_COMMIT: usize = 64;

/// How far the forgetting of a scope has got.
pub struct ScopeForgetting {
    scope: Scope,
    /// Present while its chats are being found.
    cursor: Option<Cursor>,
    chats: Vec<Id>,
    memories: u32,
    sent_to: BTreeSet<String>,
}

impl ScopeForgetting {
    pub fn new(scope: Scope) -> Self {
        Self { scope, cursor: Some(Cursor::default()), chats: Vec::new(), memories: 0, sent_to: BTreeSet::new() }
    }
}

pub async fn forget_step<S: Store>(
    db: &mut Database<S>,
    work: &mut ScopeForgetting,
    now: Time,
) -> Result<Option<Forgotten>> {
    if let Some(cursor) = &work.cursor {
        let next = async |tx: &mut ReadTx<S>| {
            let mut cursor = cursor.clone();
            Ok(tx.records.next_page(&CHATS, &mut cursor).await?.map(|page| (page, cursor)))
        };
        let (page, cursor) = transaction::read(db, next).await?.unzip();
        let own = page.iter().flatten().filter(|chat| chat.conversation.scope == work.scope);
        work.chats.extend(own.map(|chat| chat.conversation.key()));
        work.cursor = cursor;
        return Ok(None);
    }
    // After each lost race, half as much is tried.
    let size = Cell::new(2 * CHATS_A_COMMIT);
    let step = async |tx: &mut WriteTx<S>| {
        size.set(size.get().div_ceil(2));
        let left = work.chats.len().saturating_sub(size.get());
        Ok((left, forget_from(tx, &work.scope, &work.chats[left..], left == 0, now).await?))
    };
    let (left, forgotten) = transaction::write(db, now, step).await?;
    work.chats.truncate(left);
    work.memories += forgotten.memories;
    work.sent_to.extend(forgotten.sent_to);
    let sent_to = || Vec::from_iter(work.sent_to.iter().cloned());
    Ok((left == 0).then(|| Forgotten { memories: work.memories, sent_to: sent_to(), lookalikes: Vec::new() }))
}

async fn forget_from(
    tx: &mut WriteTx<impl Store>,
    scope: &Scope,
    keys: &[Id],
    is_last: bool,
    now: Time,
) -> Result<Forgotten> {
    keys.iter().for_each(|&key| transcripts::want(tx, key));
    let mut chats = tx.records.get_all(&CHATS, keys).await?;
    chats.retain(|chat| chat.conversation.scope == *scope);
    // What the user added beside the sample is theirs.
    let own = chats.extract_if(.., |chat| scope.is_sample() && !scope.is_sample_chat(&chat.conversation.id));
    for chat in Vec::from_iter(own) {
        filing::move_chat(tx, chat.conversation.key(), &Scope::default(), now).await?;
    }
    let mut plan = Plan::default();
    for chat in &chats {
        keep_moved_as_notes(tx, chat, now).await?;
    }
    erasing::plan_chats(tx, &mut plan, &Vec::from_iter(chats.iter().map(|chat| chat.conversation.key())), now).await?;
    plan.statements.retain(|id| tx.memories.get(*id).is_none_or(|entry| entry.scope == scope.key()));
    if is_last {
        plan_moved_in(tx, &mut plan, scope, now).await?;
        if let Some(name) = tx.meta_mut().settings.scope_names.remove(scope) {
            tx.meta_mut().forgotten_names.insert(scope.mark_of_name(&name));
        }
        tx.erase_on_disk();
    }
    Ok(erasing::carry_out(tx, plan, now).await?.0)
}

/// The memories that were moved into a scope from chats outside it.
async fn plan_moved_in(tx: &mut WriteTx<impl Store>, plan: &mut Plan, scope: &Scope, now: Time) -> Result<()> {
    let mut reached = BTreeSet::from_iter(plan.statements.iter().copied());
    for id in lookup::select(&tx.memories, Some(scope), |_| true) {
        let Some(entry) = tx.memories.get(id).filter(|_| !reached.contains(&id)) else { continue };
        let is_moved = tx.records.get(&CHATS, entry.chat).await?.is_some_and(|chat| chat.conversation.scope != *scope);
        let Some(memory) = lookup::find(tx, id).await?.filter(|_| is_moved) else { continue };
        reached.extend(memory.statements());
        if scope.is_sample() {
            edits::apply(tx, &memory, Edit { scope: Some(Scope::default()), ..Edit::default() }, now).await?;
        } else {
            let likeness = likeness::of(tx, &memory).await?;
            erasing::plan_memory(tx, plan, &memory, &likeness, now).await?;
        }
    }
    Ok(())
}

/// A memory that was moved out of a chat's scope outlives the chat, as a note with all that the user did to it.
async fn keep_moved_as_notes(tx: &mut WriteTx<impl Store>, chat: &ChatRecord, now: Time) -> Result<()> {
    let home = chat.conversation.scope.key();
    let is_moved = |id: &Id| tx.memories.get(*id).is_some_and(|entry| entry.scope != home);
    let moved = Vec::from_iter(chat.statements.iter().copied().filter(is_moved));
    for claim in topics::load_claims(tx, &moved).await? {
        let (old, origin) = (claim.statement, chat.conversation.origin.max(Origin::Remembered));
        let id = format!("note-{}", old.id);
        let conversation = Conversation { id: id.clone(), title: None, scope: claim.scope, origin, summary: None };
        let note = note(conversation, old.text.clone(), old.at, now);
        let (message, span) = (note.messages[0].key, span_of(&old.text, 0..old.text.len()));
        let (target, source) = (Id::of_statement(message, span), Source { conversation: id, message, span });
        let actions = tx.records.get(&ACTIONS, old.id).await?.unwrap_or_default().into_iter().map(|action| {
            let deed = match action.deed {
                Deed::Edit(edit) => Deed::Edit(Edit { scope: None, ..edit }),
                Deed::Merge { into, from } if into == old.id => Deed::Merge { into: target, from },
                deed => deed,
            };
            Action { target, deed, ..action }
        });
        let actions = actions.collect();
        notes::save(tx, &note).await?;
        transcripts::add_statements(tx, note, vec![Statement { id: target, source, quote: old.text.clone(), ..old }])
            .await?;
        actions::add(tx, target, actions).await?;
    }
    Ok(())
}
