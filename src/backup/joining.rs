//! Two copies of a chat become one, and the same one whichever device does it. Nothing that either holds is lost;
//! where they disagree, the copy with the higher version is right.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::renaming::is_unassigned;
use crate::{
    chats::alignment::positions_of,
    exchange::SavedChat,
    record::{Action, Id, Message, Statement, Tombstone},
    text::secrets::REDACTED,
};

pub fn digest(value: &impl Serialize) -> u64 {
    xxh3_64(&serde_json::to_vec(value).expect("records have string keys only"))
}

/// A digest of what a chat's version counts. A message's key stands for its text, which a device may have dropped.
pub fn shape(chat: &SavedChat) -> u64 {
    let messages = chat.messages.iter().map(|one| (one.key, &one.alias, &one.speaker, one.at, one.abandoned));
    digest(&(&chat.conversation.title, Vec::from_iter(messages), &chat.statements))
}

/// With `takes_text`, text that our copy lacks is filled in from theirs.
pub fn join(ours: SavedChat, mut theirs: SavedChat, tombstone: &Tombstone, takes_text: bool) -> SavedChat {
    if ours.messages.is_empty() {
        return theirs;
    }
    let mut ours = ours;
    // A page and an export render one message differently, and the stored text never changes.
    let positions = positions_of(&ours.messages);
    for message in &mut theirs.messages {
        let Some(own) = positions.get(&message.key).map(|&position| &mut ours.messages[position]) else { continue };
        if own.text.is_empty() && takes_text {
            own.text.clone_from(&message.text);
        }
        message.text.clone_from(&own.text);
    }
    let rank = |chat: &SavedChat| (chat.version, chat.messages.len(), shape(chat));
    let (older, mut chat) = if rank(&ours) < rank(&theirs) { (ours, theirs) } else { (theirs, ours) };
    let newer_shape = shape(&chat);

    let filing = |chat: &SavedChat| {
        let scope = chat.conversation.scope.clone();
        (chat.moved_at, !is_unassigned(&scope), scope)
    };
    (chat.moved_at, _, chat.conversation.scope) = filing(&chat).max(filing(&older));
    chat.conversation.origin = chat.conversation.origin.min(older.conversation.origin);
    chat.conversation.title = chat.conversation.title.or(older.conversation.title);
    chat.messages = join_messages(older.messages, chat.messages, older.version < chat.version, tombstone);
    join_statements(&mut chat, older.statements, older.actions);
    chat.version = chat.version.saturating_add(u32::from(shape(&chat) != newer_shape));
    chat
}

fn join_messages(
    mut older: Vec<Message>,
    mut newer: Vec<Message>,
    is_later: bool,
    tombstone: &Tombstone,
) -> Vec<Message> {
    settle_rivals(&mut older, &mut newer, tombstone);
    let positions = positions_of(&newer);
    // Only a copy that has seen all of the other can have gone back to an abandoned branch.
    let has_seen_all = is_later && older.iter().all(|message| positions.contains_key(&message.key));
    // What only the older has, by the position in the newer from which it may go.
    let mut missing: BTreeMap<usize, Vec<Message>> = BTreeMap::new();
    let (mut is_shared, mut place) = (vec![false; newer.len()], 0);
    for old in older {
        let Some(&position) = positions.get(&old.key) else {
            missing.entry(place).or_default().push(old);
            continue;
        };
        let new = &mut newer[position];
        new.alias = new.alias.take().or(old.alias);
        // A message that is seen with no time of its own is dated then, so the earliest date is the truest.
        new.at = new.at.into_iter().chain(old.at).min();
        new.abandoned |= old.abandoned && !has_seen_all;
        (is_shared[position], place) = (true, position + 1);
    }
    let mut joined = Vec::with_capacity(newer.len());
    let mut waiting = Vec::new().into_iter().peekable();
    for (position, message) in newer.into_iter().enumerate() {
        if let Some(run) = missing.remove(&position) {
            waiting = run.into_iter().peekable();
        }
        joined.extend(std::iter::from_fn(|| waiting.next_if(|old| is_shared[position] || old.at <= message.at)));
        joined.push(message);
    }
    joined.extend(waiting.chain(missing.into_values().flatten()));
    joined
}

/// Of two texts under one id, such as a reply caught while it grew, the newer stays. But another rendering of a
/// message must not bring back what was forgotten or redacted in it.
fn settle_rivals(older: &mut [Message], newer: &mut [Message], tombstone: &Tombstone) {
    let (old_keys, new_keys) = (positions_of(older), positions_of(newer));
    let rivals: FxHashMap<_, usize> = (newer.iter().enumerate())
        .filter(|(_, message)| !old_keys.contains_key(&message.key))
        .filter_map(|(position, message)| Some(((message.role, message.alias.clone()?), position)))
        .collect();
    let erased: FxHashSet<Id> = tombstone.spans.iter().map(|(message, _)| *message).collect();
    let hidden = |message: &Message| (erased.contains(&message.key), message.text.contains(REDACTED));
    for old in older.iter_mut().filter(|old| !new_keys.contains_key(&old.key)) {
        let Some(&position) = old.alias.clone().and_then(|alias| rivals.get(&(old.role, alias))) else { continue };
        let new = &mut newer[position];
        if hidden(old) > hidden(new) { new.clone_from(old) } else { old.clone_from(new) }
    }
}

/// An older statement gives way to a newer one that it overlaps, which takes over what the user did to it.
fn join_statements(chat: &mut SavedChat, older: Vec<Statement>, older_actions: Vec<Action>) {
    let mut by_message: FxHashMap<Id, Vec<Statement>> = FxHashMap::default();
    let mut heirs: FxHashMap<Id, Id> = FxHashMap::default();
    for statement in std::mem::take(&mut chat.statements).into_iter().chain(older) {
        let siblings = by_message.entry(statement.source.message).or_default();
        match siblings.iter().find(|new| new.id == statement.id || new.source.span.overlaps(statement.source.span)) {
            Some(heir) => drop(heirs.insert(statement.id, heir.id)),
            None => siblings.push(statement),
        }
    }
    let mut actions: FxHashMap<Id, Vec<Action>> = FxHashMap::default();
    for action in std::mem::take(&mut chat.actions).into_iter().chain(older_actions) {
        let target = *heirs.get(&action.target).unwrap_or(&action.target);
        actions.entry(target).or_default().push(Action { target, ..action });
    }
    for message in &chat.messages {
        let mut statements = by_message.remove(&message.key).unwrap_or_default();
        statements.sort_by_key(|statement| statement.source.span);
        for statement in statements {
            let actions = actions.remove(&statement.id).unwrap_or_default();
            if !message.abandoned || Action::in_force(actions.clone()).iter().any(|action| action.deed.vouches()) {
                chat.statements.push(statement);
                chat.actions.extend(actions);
            }
        }
    }
}
