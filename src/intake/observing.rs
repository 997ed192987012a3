//! Taking in what was said: strip our own block, screen it, fit it into its chat, store.

use std::{borrow::Cow, collections::BTreeSet};

use rustc_hash::FxHashSet;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{
    branching::{show_only, stands_from},
    screening::{self, turn_before},
};
use crate::{
    Error, ErrorReason, Result,
    chats::{
        alignment::{Arrival, identify, merge, positions_of},
        tombstones,
        transcripts::{self, Transcript},
    },
    db::{WriteTx, tables::TOMBSTONES},
    exchange::{Chat, ChatMessage},
    forgetting::bars,
    memories::usage,
    record::{Conversation, Id, Message, Origin, Role, Scope, Time, Tombstone, shared},
    store::Store,
    text::{
        block::{self, Line},
        off_record::is_stand_in,
        secrets::redact,
    },
};

// `docs/limits.md` lists these. In characters:
const LONGEST_ID: usize = 500;
const LONGEST_TITLE: usize = 1000;
// In megabytes of UTF-8. A chat is read and backed up whole.
const LARGEST_MESSAGE: usize = 16;
const LARGEST_CHAT: usize = 100;
const MOST_MESSAGES: usize = 20_000;
const MEGABYTE: usize = 1_000_000;

/// A message that is dated this near to now has just been said.
const FRESH_DAYS: f64 = 600.0 / 86_400.0;

shared! {
    pub struct Observed {
        /// The id of each message passed, or null for one that was refused or has no text.
        pub messages: Vec<Option<String>>,
        /// How many of them were new.
        pub added: u32,
        /// How many were left out because they had been forgotten.
        pub forgotten: u32,
        /// How many of the new ones asked to be off the record. Neither they nor their replies are stored.
        pub off_record: u32,
        /// Why each message or title that is past a limit was left out.
        pub refused: Vec<String>,
    }
}

/// `home` is the scope for a chat that is new and names none.
pub async fn store_chat(
    tx: &mut WriteTx<impl Store>,
    chat: &Chat,
    origin: Origin,
    home: Option<&Scope>,
    now: Time,
) -> Result<Observed> {
    if chat.id.is_empty() || is_longer(&chat.id, LONGEST_ID) {
        return Err(Error::InvalidArgument(format!("a chat's id must have from 1 to {LONGEST_ID} characters")));
    }
    check_size(chat.messages.len(), 0)?;
    let key = Id::of_conversation(&chat.id);
    transcripts::want(tx, key);
    let before = transcripts::load(tx, key).await?.unwrap_or_else(|| {
        let scope = chat.scope.as_ref().or(home).cloned().unwrap_or_default();
        Transcript::new(Conversation { id: chat.id.clone(), title: None, scope, origin, summary: None })
    });
    let mut record = before.record.clone();
    let conversation = &mut record.conversation;
    conversation.origin = conversation.origin.min(origin);
    if let Some(scope) = chat.scope.as_ref().filter(|scope| **scope != conversation.scope) {
        record.move_to(scope, now);
    }

    let (mut arrivals, mut block_lines, mut has_text) = (Vec::new(), Vec::new(), Vec::new());
    let mut refused = Vec::new();
    for (index, message) in chat.messages.iter().enumerate() {
        if let Some(reason) = refusal(message) {
            refused.push(format!("message {} {reason}", index + 1));
            has_text.push(false);
            continue;
        }
        let (arrival, lines) = prepare(message, now);
        has_text.push(!arrival.message.text.is_empty());
        if has_text.last() == Some(&true) {
            arrivals.push(arrival);
            block_lines.push(lines);
        }
    }
    let screen = tx.screens.of(key);
    let reaching_back = screening::screen(screen, &before.messages, &mut arrivals);
    let opening = before.messages.first().or(arrivals.first().map(|arrival| &arrival.message));
    match chat.title.as_deref().unwrap_or_default().trim() {
        "" => {}
        // A site makes the title from the first message.
        _ if opening.is_some_and(|message| is_stand_in(&message.text)) => {}
        title if is_longer(title, LONGEST_TITLE) => {
            refused.push(format!("the title has over {LONGEST_TITLE} characters"));
        }
        title => record.conversation.title = Some(screen.redactor.redact(&composed(title)).into_owned()),
    }
    let from_export = origin == Origin::Imported;
    identify(key, &before.messages, &mut arrivals, from_export);
    let keys: Vec<Id> = arrivals.iter().map(|arrival| arrival.message.key).collect();
    let tombstone = tx.records.get(&TOMBSTONES, key).await?;
    let (has_lost_any, tombstone) = (tombstone.is_some(), tombstone.unwrap_or_default());
    outlive_forgetting(&mut arrivals, &tombstone, now);
    arrivals.retain(|arrival| !arrival.is_barred_by(&tombstone));
    let forgotten = (keys.len() - arrivals.len()) as u32;
    let old = positions_of(&before.messages);
    let earlier = has_text.iter().take(chat.new_from.unwrap_or_default() as usize).filter(|&&has| has).count();
    let unwanted: FxHashSet<&Id> = keys[..earlier].iter().filter(|key| !old.contains_key(key)).collect();
    arrivals.retain(|arrival| !unwanted.contains(&arrival.message.key));
    let stands_from = chat.new_from.and_then(|_| stands_from(&before.messages, &arrivals));

    let mut after = Transcript { record, messages: merge(&before.messages, arrivals, from_export) };
    if let Some(from) = stands_from {
        show_only(&mut after.messages, from, &keys);
    }
    for message in &mut after.messages {
        message.abandoned |= message.alias.as_ref().is_some_and(|alias| chat.off_branch.contains(alias));
    }
    after.erase(&tombstone);
    if after.messages.len() > before.messages.len() || bytes_of(&after) > bytes_of(&before) {
        check_size(after.messages.len(), bytes_of(&after))?;
    }

    let new = positions_of(&after.messages);
    let is_added = |key: &Id| new.contains_key(key) && !old.contains_key(key);
    let mut ids =
        keys.iter().map(|key| new.get(key).map_or_else(|| key.to_string(), |&position| after.messages[position].id()));
    let messages = has_text.iter().map(|&has_text| if has_text { ids.next() } else { None }).collect();
    let sent: Vec<Line> =
        keys.iter().zip(block_lines).filter(|(key, _)| is_added(key)).flat_map(|(_, lines)| lines).collect();
    let scope = after.record.conversation.scope.clone();
    after.record.version = after.record.version.saturating_add(u32::from(after != before));
    let asks = |message: &&Message| message.role == Role::User && is_stand_in(&message.text);
    let off_record = after.messages.iter().filter(asks).filter(|message| is_added(&message.key)).count() as u32;
    let reaching_back = reaching_back.into_iter().map(|index| keys[index]).filter(is_added);
    let spans: BTreeSet<_> = reaching_back.flat_map(|key| turn_before(&after.messages, key)).collect();
    let title = after.messages.first().is_some_and(|first| spans.iter().any(|(key, _)| *key == first.key));
    transcripts::save(tx, &before, after).await?;
    if !spans.is_empty() {
        tombstones::apply(tx, Tombstone { conversation: key, spans, title, ..Tombstone::default() }).await?;
    }
    usage::mark_lines_used(tx, &sent, &chat.id, &scope, now).await?;
    let added = keys.iter().filter(|key| is_added(key)).count() as u32;
    if has_lost_any && added > 0 {
        bars::withhold_retold(tx, key, is_added).await?;
    }
    Ok(Observed { messages, added, forgotten, off_record, refused })
}

fn is_longer(text: &str, characters: usize) -> bool {
    text.chars().nth(characters).is_some()
}

fn bytes_of(chat: &Transcript) -> usize {
    chat.messages.iter().map(|message| message.text.len()).sum()
}

fn check_size(messages: usize, bytes: usize) -> Result<()> {
    if messages > MOST_MESSAGES || bytes > LARGEST_CHAT * MEGABYTE {
        let limits = format!("{MOST_MESSAGES} messages and {LARGEST_CHAT} MB of text");
        return Err(ErrorReason::ChatTooLarge.saying(format!("a chat has at most {limits}: go on under another id")));
    }
    Ok(())
}

fn refusal(message: &ChatMessage) -> Option<String> {
    if message.text.len() > LARGEST_MESSAGE * MEGABYTE {
        return Some(format!("has over {LARGEST_MESSAGE} MB of text"));
    }
    let names = [("an id", &message.id), ("a speaker", &message.speaker)];
    let (name, _) =
        names.iter().find(|(_, value)| value.as_deref().is_some_and(|value| is_longer(value, LONGEST_ID)))?;
    Some(format!("has {name} of over {LONGEST_ID} characters"))
}

/// "é" is one character or two, depending on where it was typed, and must give one key.
fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

fn prepare(message: &ChatMessage, now: Time) -> (Arrival, Vec<Line>) {
    let text = composed(&message.text);
    let stripped = block::strip(&text);
    let stored = Message {
        key: Id::default(),
        alias: message.id.clone(),
        role: message.role,
        speaker: message.speaker.as_deref().map(|speaker| redact(speaker).into_owned()),
        at: message.at.or(now),
        text: stripped.text.trim().to_owned(),
        abandoned: false,
    };
    (Arrival { message: stored, stated_at: message.at.stated(), replaces: message.replaces.clone() }, stripped.lines)
}

/// Keeps what has just been said out of reach of a forgetting that is dated in the future.
fn outlive_forgetting(arrivals: &mut [Arrival], tombstone: &Tombstone, now: Time) {
    let Some(until) = tombstone.bar().filter(|until| now < *until) else { return };
    for Arrival { message, .. } in arrivals {
        let is_fresh = message.at.is_some_and(|at| now.days_since(at).abs() < FRESH_DAYS);
        if is_fresh && !tombstone.messages.contains(&message.key) {
            message.at = Some(until.next_second());
        }
    }
}
