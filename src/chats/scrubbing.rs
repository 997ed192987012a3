//! Taking secrets out of what is stored already: those that older rules missed, and those that the user edits out.
//!
//! A message keeps its key and its length, so that its memories, and what the user did to them, stay as they are.

use std::{borrow::Cow, collections::BTreeSet};

use super::{
    alignment::positions_of,
    tombstones,
    transcripts::{self, Transcript},
};
use crate::{
    Error, Result,
    db::{
        Cursor, ReadTx, WriteTx,
        tables::{ACTIONS, STATEMENTS},
    },
    exchange::SavedChat,
    memories::{
        settling,
        statements::{self, Change},
        usage,
    },
    record::{Action, Deed, Edit, Id, Memory, Span, Tombstone},
    store::Store,
    text::{
        canonical::{ERASED, bytes_of, canonical, is_erased},
        secrets::{REDACTED, RULES_VERSION, Redactor, edited_out},
    },
};

/// Stages what the present rules take out of a store that older ones wrote. Returns whether there is any such work.
pub async fn redact_again(tx: &mut WriteTx<impl Store>) -> Result<bool> {
    if tx.meta.redacted_by >= RULES_VERSION {
        return Ok(false);
    }
    let chats = match chats_with_secrets(tx).await {
        // It waits for the repair, which a store must be open for.
        Err(Error::Damaged { .. }) => return Ok(false),
        chats => chats?,
    };
    for chat in chats {
        scrub_stored(tx, chat, &[]).await?;
    }
    settling::derive_unsettled(tx).await?;
    tx.meta_mut().redacted_by = RULES_VERSION;
    tx.put_meta();
    Ok(true)
}

async fn chats_with_secrets(tx: &mut ReadTx<impl Store>) -> Result<Vec<Id>> {
    let (mut chats, mut cursor) = (Vec::new(), Cursor::default());
    while let Some(page) = transcripts::next_page(tx, &mut cursor).await? {
        for transcript in page {
            let key = transcript.key();
            chats.extend(scrub(&mut transcripts::to_saved(tx, transcript).await?, &[]).then_some(key));
        }
    }
    Ok(chats)
}

/// For a memory that now has `text` in place of its own. What looks like a secret, and is gone from it, leaves the
/// chats that said it or were sent it.
pub async fn scrub_edited_out(tx: &mut WriteTx<impl Store>, memory: &Memory, text: &str) -> Result<()> {
    let secrets = Vec::from_iter(edited_out(&memory.text, text).into_iter().map(str::to_owned));
    if secrets.is_empty() {
        return Ok(());
    }
    let mut chats = usage::chats_sent(tx, &Vec::from_iter(memory.statements())).await?;
    chats.extend(memory.evidence.iter().map(|said| said.conversation.clone()));
    for chat in chats {
        scrub_stored(tx, Id::of_conversation(&chat), &secrets).await?;
    }
    Ok(())
}

/// Takes out of each copy of a chat what the other has had taken out, and out of theirs what the rules find.
pub async fn scrub_both(tx: &mut WriteTx<impl Store>, theirs: &mut SavedChat) -> Result<()> {
    let key = theirs.conversation.key();
    let mut secrets = Vec::new();
    if let Some(ours) = transcripts::load(tx, key).await? {
        let ours = transcripts::to_saved(tx, ours).await?;
        secrets.extend(taken_out_of(&ours, theirs).into_iter().chain(taken_out_of(theirs, &ours)));
    }
    scrub(theirs, &secrets);
    if secrets.is_empty() { Ok(()) } else { scrub_stored(tx, key, &secrets).await }
}

async fn scrub_stored(tx: &mut WriteTx<impl Store>, key: Id, secrets: &[String]) -> Result<()> {
    let Some(before) = transcripts::load(tx, key).await? else { return Ok(()) };
    let old = transcripts::to_saved(tx, before.clone()).await?;
    let mut chat = old.clone();
    if !scrub(&mut chat, secrets) {
        return Ok(());
    }
    let statements = old.statements.iter().zip(&chat.statements).filter(|(old, new)| old != new).map(|(old, _)| old.id);
    let edited = old.actions.iter().zip(&chat.actions).filter(|(old, new)| old != new).map(|(old, _)| old.target);
    let ids = Vec::from_iter(BTreeSet::from_iter(statements.chain(edited)));

    if !tx.meta.journal_readers.is_empty() {
        let scrubbed = tombstones::load(tx, key).await?.scrubbed.saturating_add(1);
        tombstones::add(tx, Tombstone { scrubbed, ..Tombstone::of(key) }).await?;
    }
    statements::change(tx, &ids, Change::Wording, async |tx| {
        chat.statements.iter().for_each(|statement| tx.put(&STATEMENTS, statement.id, statement));
        for actions in chat.actions.chunk_by(|one, other| one.target == other.target) {
            tx.put(&ACTIONS, actions[0].target, actions);
        }
        let mut after = Transcript { record: before.record.clone(), messages: chat.messages };
        (after.record.conversation, after.record.version) = (chat.conversation, chat.version);
        tx.erase_on_disk();
        transcripts::save(tx, &before, after).await
    })
    .await
}

/// Takes out `secrets`, and what the rules find. Returns whether that was anything.
fn scrub(chat: &mut SavedChat, secrets: &[String]) -> bool {
    let (mut redactor, mut has_changed) = (Redactor::default(), false);
    secrets.iter().for_each(|secret| redactor.learn(secret));
    for message in &mut chat.messages {
        if let Cow::Owned(blotted) = redactor.blot_message(&message.text) {
            (message.text, has_changed) = (blotted, true);
        }
    }
    let statements = chat.statements.iter_mut().flat_map(|one| {
        [&mut one.text, &mut one.quote].into_iter().chain(&mut one.subject).chain(&mut one.topic).chain(&mut one.tags)
    });
    let edits = chat.actions.iter_mut().filter_map(|action| match &mut action.deed {
        Deed::Edit(Edit { text, .. }) => text.as_mut(),
        _ => None,
    });
    for text in statements.chain(edits).chain(&mut chat.conversation.title) {
        if let Cow::Owned(redacted) = redactor.redact(text) {
            (*text, has_changed) = (redacted, true);
        }
    }
    chat.version = chat.version.saturating_add(u32::from(has_changed));
    has_changed
}

/// The secrets that one copy of a chat has lost, from its messages or its edits, and that `other` still has.
fn taken_out_of(copy: &SavedChat, other: &SavedChat) -> Vec<String> {
    fn wording(action: &Action) -> &str {
        if let Deed::Edit(Edit { text: Some(text), .. }) = &action.deed { text } else { "" }
    }
    let (positions, mut secrets) = (positions_of(&other.messages), Vec::new());
    for message in &copy.messages {
        let whole = positions.get(&message.key).map(|&position| &other.messages[position].text);
        secrets.extend(whole.into_iter().flat_map(|whole| blotted_in(&message.text, whole)));
    }
    for edit in copy.actions.iter().filter(|action| wording(action).contains(REDACTED)) {
        let same = other.actions.iter().filter(|action| (action.target, action.clock) == (edit.target, edit.clock));
        secrets.extend(same.flat_map(|whole| edited_out(wording(whole), wording(edit))).map(str::to_owned));
    }
    secrets
}

/// The words of `whole` that are blotted out in `blotted`, which is another copy of that message.
fn blotted_in<'a>(blotted: &str, whole: &'a str) -> impl Iterator<Item = String> + use<'a> {
    let mut spans: Vec<Span> = Vec::new();
    if is_erased(blotted) && blotted != whole {
        for (_, place) in canonical(blotted).chars().zip(0..).filter(|(character, _)| *character == ERASED) {
            match spans.last_mut().filter(|span| span.end == place) {
                Some(span) => span.end += 1,
                None => spans.push(Span { start: place, end: place + 1 }),
            }
        }
    }
    let places = if spans.is_empty() { Vec::new() } else { bytes_of(whole, &spans) };
    places.into_iter().map(|bytes| whole[bytes].to_owned()).filter(|word| !is_erased(word))
}
