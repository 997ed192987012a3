//! Taking in another store's records: the union of both, less what either forgot.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{
    joining,
    renaming::{Renaming, own_scope},
};
use crate::{
    Result,
    chats::{
        alignment::Arrival,
        scrubbing, tombstones,
        transcripts::{self, Transcript},
    },
    db::{
        WriteTx,
        tables::{ACTIONS, CHATS, Meta, TOMBSTONES},
    },
    exchange::{BackupLine, Header, ImportReport, SavedChat},
    lifecycle::derive,
    memories::{
        actions, presuming, retired,
        statements::{self, Change},
        topics,
    },
    record::{Action, Deed, Id, Retention, Status, Time, Tombstone},
    store::Store,
};

pub async fn restore(
    tx: &mut WriteTx<impl Store>,
    line: &BackupLine,
    report: &mut ImportReport,
    now: Time,
) -> Result<()> {
    match line {
        BackupLine::Aforesaid(header) => {
            merge_header(tx.meta_mut(), header)?;
            // Sync's files have no memories to count.
            if header.written_at.is_none() {
                report.known = Rc::new(tx.memories.entries().map(|entry| entry.id).collect());
            }
            let keeps_all = tx.meta.device.retention == Retention::Forever;
            report.retention = report.retention.or(header.retention.filter(|_| keeps_all));
            report.preferences = header.preferences.clone().or(report.preferences.take());
        }
        BackupLine::Tombstone(tombstone) => merge_tombstone(tx, tombstone, now).await?,
        BackupLine::Chat(saved) => {
            let renamed = Renaming::between(&saved.accounts, &tx.meta.accounts).chat(saved);
            let (added, forgotten) = merge_chat(tx, renamed).await?;
            // A note is stored as a chat, and is counted as the memory that it is.
            if !saved.conversation.origin.is_note() || added == 0 {
                report.count(&saved.conversation.id, added, forgotten);
            }
        }
        BackupLine::Memory(memory) => {
            let is_new =
                tx.memories.get(memory.id).is_some() && !memory.statements().any(|id| report.known.contains(&id));
            report.memories += u32::from(is_new && memory.status == Status::Active);
            presuming::presume_verdicts(tx, memory).await?;
            // What replaced it there may be forgotten here.
            if memory.replaced_by.is_some_and(|successor| tx.memories.get(successor).is_none()) {
                retired::keep(tx, std::slice::from_ref(&**memory), now).await?;
            }
        }
        BackupLine::End => {}
    }
    Ok(())
}

fn merge_header(meta: &mut Meta, header: &Header) -> Result<()> {
    // This store's own bindings stand, and no scope ever gets a second organisation.
    for (organisation, scope) in &header.accounts {
        if !meta.accounts.contains_key(organisation) {
            let is_taken = meta.accounts.values().any(|bound| bound == scope);
            let scope = if is_taken { own_scope(organisation)? } else { scope.clone() };
            meta.accounts.insert(organisation.clone(), scope);
        }
    }
    let renaming = Renaming::between(&header.accounts, &meta.accounts);
    let Meta { settings, forgotten_names, .. } = meta;
    settings.fill_from(&header.settings);
    let is_news = |mark: Id| header.forgotten_names.contains(&mark) && !forgotten_names.contains(&mark);
    settings.scope_names.retain(|scope, name| !is_news(scope.mark_of_name(name)));
    forgotten_names.extend(&header.forgotten_names);
    for (scope, name) in &header.settings.scope_names {
        // A store that has both the mark and the name was given that name again.
        let mark = scope.mark_of_name(name);
        if !forgotten_names.contains(&mark) || header.forgotten_names.contains(&mark) {
            settings.scope_names.entry(renaming.scope(scope)).or_insert_with(|| name.clone());
        }
    }
    Ok(())
}

async fn merge_tombstone(tx: &mut WriteTx<impl Store>, tombstone: &Tombstone, now: Time) -> Result<()> {
    let key = tombstone.conversation;
    if let Some(known) = tx.records.get(&TOMBSTONES, key).await? {
        let mut both = known.clone();
        both.absorb(tombstone.clone());
        if both == known {
            return Ok(());
        }
    }
    let mut retired = Vec::new();
    for id in tx.records.get(&CHATS, key).await?.map(|chat| chat.statements).unwrap_or_default() {
        let topic = topics::load(tx, id).await?;
        let last_said = topic.iter().filter_map(|claim| claim.statement.at).max().unwrap_or(now);
        retired.extend(derive(&topic).into_iter().filter(|old| !old.is_current()).map(|old| (old, last_said)));
    }
    tombstones::apply(tx, tombstone.clone()).await?;
    for (old, at) in retired {
        retired::keep_since(tx, &old, at).await?;
    }
    Ok(())
}

/// Returns how many messages it added, and how many it left out as forgotten.
async fn merge_chat(tx: &mut WriteTx<impl Store>, theirs: SavedChat) -> Result<(u32, u32)> {
    let key = theirs.conversation.key();
    let tombstone = tx.records.get(&TOMBSTONES, key).await?.unwrap_or_default();
    let offered = theirs.messages.len();
    let mut theirs = less_forgotten(theirs, &tombstone);
    let forgotten = (offered - theirs.messages.len()) as u32;
    if theirs.messages.is_empty() {
        return Ok((0, forgotten));
    }
    scrubbing::scrub_both(tx, &mut theirs).await?;
    let before = transcripts::load(tx, key).await?.unwrap_or_else(|| Transcript::new(theirs.conversation.clone()));
    let ours = transcripts::to_saved(tx, before.clone()).await?;
    let takes_text = tx.meta.device.retention == Retention::Forever;
    let joined = joining::join(less_forgotten(ours, &tombstone), theirs, &tombstone, takes_text);
    let added = joined.messages.len().saturating_sub(before.messages.len()) as u32;
    replace_chat(tx, &before, joined).await?;
    Ok((added, forgotten))
}

async fn replace_chat(tx: &mut WriteTx<impl Store>, before: &Transcript, chat: SavedChat) -> Result<()> {
    let (key, mut record) = (before.key(), before.record.clone());
    let kept: FxHashSet<Id> = chat.statements.iter().map(|statement| statement.id).collect();
    let gone: Vec<Id> = record.statements.extract_if(.., |id| !kept.contains(id)).collect();
    statements::remove(tx, &gone).await?;
    let was_read = chat.conversation.summary.is_some() || !chat.statements.is_empty();
    let summary = record.conversation.summary.take();
    (record.conversation, record.moved_at) = (chat.conversation, chat.moved_at);
    record.conversation.summary = summary;
    transcripts::save(tx, before, Transcript { record, messages: chat.messages }).await?;

    let Some(transcript) = transcripts::load(tx, key).await? else { return Ok(()) };
    if was_read {
        transcripts::add_statements(tx, transcript, chat.statements).await?;
    }
    for actions in chat.actions.chunk_by(|one, other| one.target == other.target) {
        merge_actions(tx, actions[0].target, actions).await?;
    }
    // Storing a copy makes no new version.
    if let Some(mut record) = tx.records.get(&CHATS, key).await? {
        record.version = chat.version;
        tx.put(&CHATS, key, &record);
    }
    Ok(())
}

async fn merge_actions(tx: &mut WriteTx<impl Store>, target: Id, actions: &[Action]) -> Result<()> {
    let known = tx.records.get(&ACTIONS, target).await?.unwrap_or_default();
    let new: Vec<Action> = actions.iter().filter(|action| !known.contains(action)).cloned().collect();
    if tx.memories.get(target).is_none() || new.is_empty() {
        return Ok(());
    }
    let reframes = |action: &Action| match action.deed {
        Deed::Undo { of } => known.iter().any(|undone| undone.clock == of && undone.deed.reframes()),
        _ => action.deed.reframes(),
    };
    let ids = if new.iter().any(reframes) { vec![target] } else { Vec::new() };
    statements::change(tx, &ids, Change::Meaning, async |tx| actions::add(tx, target, new).await).await
}

fn less_forgotten(chat: SavedChat, tombstone: &Tombstone) -> SavedChat {
    let title = chat.conversation.title.clone().filter(|_| tombstone.title);
    let mut transcript = Transcript { messages: chat.messages, ..Transcript::new(chat.conversation) };
    transcript.messages.retain(|message| !Arrival::stored(message.clone()).is_barred_by(tombstone));
    transcript.erase(tombstone);
    let mut chat = SavedChat { conversation: transcript.record.conversation, messages: transcript.messages, ..chat };
    let messages: FxHashSet<Id> = chat.messages.iter().map(|message| message.key).collect();
    chat.statements
        .retain(|statement| messages.contains(&statement.source.message) && !tombstone.covers(&statement.source));
    if let Some(title) = title {
        chat.statements.iter_mut().for_each(|statement| _ = statement.drop_heading(&title));
    }
    let statements: FxHashSet<Id> = chat.statements.iter().map(|statement| statement.id).collect();
    chat.actions.retain(|action| statements.contains(&action.target));
    chat
}
