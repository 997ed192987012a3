//! Keeping secrets, and what is off the record, out of a run of messages. What an earlier call brought counts too.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    chats::alignment::Arrival,
    db::screens::Screen,
    record::{Id, Message, Role, Span},
    text::{
        canonical::{canonical, is_erased},
        off_record::{self, Request},
        secrets::{Outline, REDACTED, without_lookalikes},
    },
};

/// Gives each arrival the text to store. Returns those that ask for the turn before to be off the record too.
pub fn screen(screen: &mut Screen, stored: &[Message], arrivals: &mut [Arrival]) -> Vec<usize> {
    let before = message_before(stored, arrivals).map_or("", |message| &message.text);
    screen.redactor.follow(before);
    let (mut is_off, mut reaching_back) = (off_record::is_stand_in(before), Vec::new());
    for (index, Arrival { message, .. }) in arrivals.iter_mut().enumerate() {
        // A caller may hand back a message as it was stored, which shows none of its secrets.
        let is_handed_back = message.text.contains(REDACTED) && stored.iter().any(|old| old.text == message.text);
        message.text = screen.redactor.redact_message(&message.text).into_owned();
        if message.text.contains(REDACTED) && !is_handed_back {
            screen.seen.insert(digest(message));
        }
        if message.role == Role::User {
            if let Some(request) = off_record::request(&message.text) {
                reaching_back.extend((request == Request::TurnBefore).then_some(index));
                message.text = off_record::stand_in(&message.text);
            }
            is_off = off_record::is_stand_in(&message.text);
        } else if is_off {
            message.text = off_record::REPLY.to_owned();
        }
    }
    reconcile(screen, stored, arrivals);
    reaching_back
}

/// Two calls may know different secrets. A message that comes again takes the text that it was stored with, and a
/// new one loses whatever could be a secret that only the store's gaps still tell of.
fn reconcile(screen: &Screen, stored: &[Message], arrivals: &mut [Arrival]) {
    let hides = |message: &Message| message.text.contains(REDACTED) || is_erased(&message.text);
    if stored.is_empty() || !stored.iter().chain(arrivals.iter().map(|arrival| &arrival.message)).any(hides) {
        return;
    }
    let is_unseen = |old: &&Message| old.text.contains(REDACTED) && !screen.seen.contains(&digest(old));
    let unseen = Vec::from_iter(stored.iter().filter(is_unseen).map(|old| old.text.as_str()));
    let exact: FxHashSet<&str> = stored.iter().map(|old| old.text.as_str()).collect();
    let mut outlines: FxHashMap<(Role, String), Vec<(Outline, &Message)>> = FxHashMap::default();
    for old in stored {
        let mut outline = screen.redactor.outline(&old.text);
        outlines.entry((old.role, std::mem::take(&mut outline.rest))).or_default().push((outline, old));
    }
    for Arrival { message, .. } in arrivals.iter_mut().filter(|new| !exact.contains(&*new.message.text)) {
        let mut outline = screen.redactor.outline(&message.text);
        let alike = outlines.get(&(message.role, std::mem::take(&mut outline.rest)));
        match alike.into_iter().flatten().find(|(old, _)| old.differs_only_by_redaction(&outline)) {
            // The key of an erased message is that of its whole text.
            Some((_, old)) if is_erased(&old.text) => (message.key, message.text) = (old.key, old.text.clone()),
            Some((_, old)) => message.text.clone_from(&old.text),
            None if unseen.is_empty() => {}
            None => message.text = without_lookalikes(&message.text, &unseen).into_owned(),
        }
    }
}

fn digest(message: &Message) -> Id {
    Id::of(&[canonical(&message.text).as_bytes()])
}

/// The stored message that a run comes after.
fn message_before<'a>(stored: &'a [Message], arrivals: &[Arrival]) -> Option<&'a Message> {
    let shown = Vec::from_iter(stored.iter().filter(|old| !old.abandoned));
    let place_of = |Arrival { message: new, replaces, .. }: &Arrival| {
        let names = [&new.alias, replaces];
        let is_named = |old: &Message| names.iter().any(|name| name.is_some() && **name == old.alias);
        shown.iter().rposition(|old| old.role == new.role && (is_named(old) || old.text == new.text))
    };
    // A reply that was off the record is stored in other words, so the message after it tells where it stands.
    let place = arrivals.iter().take(2).enumerate().find_map(|(index, new)| Some(place_of(new)?.saturating_sub(index)));
    shown[..place.unwrap_or(shown.len())].last().copied()
}

/// All of the turn before the message with this key.
pub fn turn_before(messages: &[Message], key: Id) -> Vec<(Id, Span)> {
    let mut spans = Vec::new();
    for message in messages.iter().rev().skip_while(|message| message.key != key).skip(1).filter(|old| !old.abandoned) {
        spans.push((message.key, Span { start: 0, end: canonical(&message.text).chars().count() as u32 }));
        if message.role == Role::User {
            break;
        }
    }
    spans
}
