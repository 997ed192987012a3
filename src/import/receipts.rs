//! Taking an import back. Each of its steps leaves a receipt, which names what it added and holds no text.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    ErrorReason, Result,
    chats::{tombstones, transcripts},
    db::{
        Cursor, ReadTx, WriteTx,
        tables::{CHATS, ImportReceipt, PAGES, RECEIPTS, TOMBSTONES},
    },
    record::{Id, Message, Time, Tombstone, shared},
    store::{Store, from_json},
};

shared! {
    pub struct ImportUndone {
        pub id: String,
        /// How many messages and notes were taken out.
        pub removed: u32,
        /// False while some of the import is left, for another call with this id.
        pub is_whole: bool,
    }
}

pub async fn undo_import(tx: &mut WriteTx<impl Store>, id: Option<&str>, now: Time) -> Result<ImportUndone> {
    let id = match id {
        Some(id) => id.to_owned(),
        None => latest_import(tx).await?.unwrap_or_default(),
    };
    let prefix = RECEIPTS.key(format!("{id}/"));
    let steps = tx.records.range(&prefix, &format!("{prefix}~"), 2).await?;
    let (key, step) =
        steps.first().ok_or_else(|| ErrorReason::NothingToUndo.saying("there is no such import to undo"))?;
    let receipts: Vec<ImportReceipt> = from_json(key, step)?;
    receipts.iter().for_each(|receipt| transcripts::want(tx, receipt.chat));
    let mut removed = 0;
    for receipt in receipts {
        removed += take_back(tx, receipt, now).await?;
    }
    tx.delete_key(key.clone());
    tx.erase_on_disk();
    Ok(ImportUndone { id, removed, is_whole: steps.len() == 1 })
}

/// Stores the receipt for what this transaction has written. The first step that adds anything gives the import its `id`.
pub async fn note_import(tx: &mut WriteTx<impl Store>, id: &mut Option<String>, now: Time) -> Result<()> {
    let (chats, tombstones) = (tx.records.written(&CHATS), tx.records.written(&TOMBSTONES));
    let mut earlier: FxHashMap<Id, Vec<Message>> = FxHashMap::default();
    for record in tx.records.committed(&CHATS, &chats).await? {
        let pages = tx.records.committed(&PAGES, &Vec::from_iter(record.page_ids())).await?;
        earlier.insert(record.conversation.key(), pages.concat());
    }
    let mut receipts = Vec::new();
    for record in tx.records.get_all(&CHATS, &chats).await? {
        let (chat, pages) = (record.conversation.key(), Vec::from_iter(record.page_ids()));
        let messages = tx.records.get_all(&PAGES, &pages).await?.concat();
        receipts.extend(receipt_for(chat, &earlier.remove(&chat).unwrap_or_default(), &messages));
    }
    if receipts.is_empty() && id.is_none() {
        return Ok(());
    }
    let repeats = tx.records.get_all(&TOMBSTONES, &tombstones).await?.into_iter().filter(covers_nothing);
    receipts.extend(repeats.map(|repeat| ImportReceipt {
        chat: repeat.conversation,
        added: vec![],
        abandoned: vec![],
    }));
    if let Some(first) = receipts.first() {
        let id = id.get_or_insert_with(|| format!("{:015}", now.millis()));
        let step = first.added.first().unwrap_or(&first.chat);
        tx.put(&RECEIPTS, format!("{id}/{step}"), &receipts);
    }
    Ok(())
}

async fn latest_import(tx: &mut ReadTx<impl Store>) -> Result<Option<String>> {
    let (mut latest, mut cursor) = (None, Cursor::default());
    while let Some(rows) = tx.records.next_rows(&RECEIPTS.key(""), &mut cursor).await? {
        latest = rows.last().and_then(|(key, _)| Some(RECEIPTS.id_in(key)?.split('/').next()?.to_owned()));
    }
    Ok(latest)
}

/// Leaves no tombstone, so that the file can be imported again, unless sync would then bring the chat back.
async fn take_back(
    tx: &mut WriteTx<impl Store>,
    ImportReceipt { chat, added, abandoned }: ImportReceipt,
    now: Time,
) -> Result<u32> {
    if tx.records.get(&TOMBSTONES, chat).await?.is_some_and(|tombstone| covers_nothing(&tombstone)) {
        tx.delete(&TOMBSTONES, chat);
    }
    let Some(before) = transcripts::load(tx, chat).await? else { return Ok(0) };
    let (mut after, added) = (before.clone(), FxHashSet::from_iter(added));
    after.messages.retain(|message| !added.contains(&message.key));
    after.messages.iter_mut().for_each(|message| message.abandoned &= !abandoned.contains(&message.key));
    after.record.version = after.record.version.saturating_add(1);
    let removed = (before.messages.len() - after.messages.len()) as u32;
    if after.messages.is_empty() && !tx.meta.journal_readers.is_empty() {
        let until = before.messages.iter().map(|message| message.at).fold(Some(now), Option::max);
        let messages = added.into_iter().collect();
        tombstones::apply_new(tx, Tombstone { conversation: chat, until, messages, ..Tombstone::default() }).await?;
    } else {
        transcripts::save(tx, &before, after).await?;
    }
    Ok(removed)
}

/// `None` if the chat gained nothing. A new text under an old id stays, since the old text is gone.
fn receipt_for(chat: Id, before: &[Message], after: &[Message]) -> Option<ImportReceipt> {
    let was_abandoned: FxHashMap<Id, bool> = before.iter().map(|old| (old.key, old.abandoned)).collect();
    let aliases: FxHashSet<&String> = before.iter().filter_map(|old| old.alias.as_ref()).collect();
    let is_added = |new: &&Message| {
        !was_abandoned.contains_key(&new.key) && new.alias.as_ref().is_none_or(|alias| !aliases.contains(alias))
    };
    let is_abandoned = |new: &&Message| new.abandoned && was_abandoned.get(&new.key) == Some(&false);
    let added = Vec::from_iter(after.iter().filter(is_added).map(|new| new.key));
    let abandoned = after.iter().filter(is_abandoned).map(|new| new.key).collect();
    (!added.is_empty()).then_some(ImportReceipt { chat, added, abandoned })
}

fn covers_nothing(tombstone: &Tombstone) -> bool {
    *tombstone == Tombstone { conversation: tombstone.conversation, ..Tombstone::default() }
}
