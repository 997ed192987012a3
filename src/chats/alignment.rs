//! Fitting a run of messages into a stored chat. The run may repeat, extend, precede or edit what is there, and
//! may have no ids, so the same short reply ("ok") has to be told from its earlier twins by where it stands.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    record::{Id, Message, Role, Time, Tombstone},
    text::{
        canonical::{canonical, is_erased},
        secrets::REDACTED,
    },
};

/// Longer than this, in canonical characters, and two messages with one text are taken to be one message.
const LONGEST_STOCK_PHRASE: usize = 80;
const OCCURRENCES_TRIED: u32 = 16;
/// A page's clock and an export's differ by less than this.
const CLOCK_SLACK_MILLIS: i64 = 60_000;
/// After passing over this many twins of one message, the search for the next of that text starts where it ended.
const LONGEST_SEARCH: u32 = 64;

/// A message on its way in. `message.key` is set by [`identify`], unless it is a stored message's already.
pub struct Arrival {
    pub message: Message,
    /// The time as the source gave it, where `message.at` may be a default.
    pub stated_at: Option<Time>,
    pub replaces: Option<String>,
}

impl Arrival {
    /// A message that already has its key, from this store or another.
    pub fn stored(message: Message) -> Self {
        Self { stated_at: message.at, replaces: None, message }
    }

    /// What is said after the forgetting is kept, even in the same words.
    pub fn is_barred_by(&self, tombstone: &Tombstone) -> bool {
        // A message that is seen again with no time of its own is dated now, which says nothing.
        let at = if tombstone.messages.contains(&self.message.key) { self.stated_at } else { self.message.at };
        tombstone.bar().is_some_and(|until| at <= Some(until))
    }
}

/// Gives each arrival the key of the stored message that it is, or else the first free key for its text.
/// `whole` says that the run starts where the chat does, so that counting occurrences is exact.
pub fn identify(chat: Id, stored: &[Message], arrivals: &mut [Arrival], mut whole: bool) {
    let positions = positions_of(stored);
    let by_alias: FxHashMap<(Role, &str), usize> = (stored.iter().enumerate())
        .filter_map(|(position, message)| Some(((message.role, message.alias.as_deref()?), position)))
        .collect();
    let texts: Vec<String> = arrivals.iter().map(|arrival| canonical(&arrival.message.text)).collect();
    // Where a text stands that the chat has just once.
    let only = |role, text: &str| {
        let position = |occurrence| positions.get(&Id::of_message(chat, role, text, occurrence)).copied();
        position(0).filter(|_| position(1).is_none())
    };
    let mut taken = FxHashSet::default();
    // The occurrence to try first for each text, which keeps a chat of identical messages linear.
    let mut first_untried: FxHashMap<(Role, &str), u32> = FxHashMap::default();
    // Where the run has got to in the stored chat.
    let mut cursor: Option<usize> = None;
    for (index, text) in texts.iter().enumerate() {
        let (arrival, next) = (&arrivals[index], arrivals.get(index + 1));
        let (role, alias) = (arrival.message.role, arrival.message.alias.as_deref());
        let named = alias.and_then(|alias| by_alias.get(&(role, alias)).copied());
        let is_same = |position: usize| {
            let old = &stored[position];
            let follows_on = position == cursor.map_or(0, |cursor| cursor + 1);
            let said_later =
                matches!((old.at, arrival.stated_at), (Some(old), Some(new)) if is_clearly_before(old, new));
            match named {
                Some(named) => named == position,
                None if old.alias.is_some() && alias.is_some() && !follows_on => false,
                None if whole || text.chars().count() > LONGEST_STOCK_PHRASE => true,
                None if said_later && !follows_on => false,
                None if follows_on => true,
                None => match stored.get(position + 1).zip(next) {
                    Some((old, _)) if canonical(&old.text) == texts[index + 1] => true,
                    Some((old, _)) if old.text.is_empty() && had_text(chat, old, &texts[index + 1]) => true,
                    Some((old, new)) if cursor.is_none() => new.replaces.is_some() || is_erased(&old.text),
                    _ => cursor < Some(position),
                },
            }
        };
        let occurrence = first_untried.entry((role, text)).or_default();
        let expected = match (cursor, next) {
            // The chat may open with the same words as a run from its middle does.
            (None, Some(next)) if !whole => only(next.message.role, &texts[index + 1]).and_then(|at| at.checked_sub(1)),
            // So far on, the search may have passed the very message that was to come next.
            _ => named.or(cursor.map(|cursor| cursor + 1)).filter(|_| *occurrence > LONGEST_SEARCH),
        };
        let expected = expected.filter(|&at| at < stored.len() && is_same(at)).map(|at| &stored[at]);
        let expected =
            expected.filter(|old| old.role == role && !taken.contains(&old.key) && canonical(&old.text) == *text);
        let mut key = expected.map(|old| old.key).unwrap_or_else(|| {
            let key = (*occurrence..)
                .map(|occurrence| (occurrence, Id::of_message(chat, role, text, occurrence)))
                .find(|(_, key)| !taken.contains(key) && positions.get(key).is_none_or(|&position| is_same(position)));
            let (found, key) = key.expect("there is always a free occurrence");
            if found == *occurrence || found - *occurrence > LONGEST_SEARCH {
                *occurrence = found + 1;
            }
            key
        });
        // Another rendering of a message must not bring back what was forgotten or redacted in it.
        if let Some(old) =
            named.map(|named| &stored[named]).filter(|old| is_erased(&old.text) || old.text.contains(REDACTED))
        {
            key = old.key;
        }
        if positions.contains_key(&arrival.message.key) && !taken.contains(&arrival.message.key) {
            key = arrival.message.key;
        }
        let position = positions.get(&key).copied().or(named);
        whole |= index == 0 && position == Some(0);
        cursor = position.or(cursor);
        taken.insert(key);
        arrivals[index].message.key = key;
    }
}

/// Whether a message whose text was dropped had this one. Its key tells, unless the chat had that text very often.
fn had_text(chat: Id, message: &Message, canonical: &str) -> bool {
    (0..OCCURRENCES_TRIED).any(|occurrence| Id::of_message(chat, message.role, canonical, occurrence) == message.key)
}

/// The stored chat with the identified arrivals in their places.
pub fn merge(stored: &[Message], arrivals: Vec<Arrival>, aliases_are_true: bool) -> Vec<Message> {
    let keys: FxHashSet<Id> = arrivals.iter().map(|arrival| arrival.message.key).collect();
    let aliases: FxHashSet<(Role, &str)> =
        arrivals.iter().filter_map(|new| Some((new.message.role, new.message.alias.as_deref()?))).collect();
    // An id that comes back with other text, as a reply does that was still growing, gives up its place.
    let in_run = |old: &Message| {
        keys.contains(&old.key) || old.alias.as_deref().is_some_and(|alias| aliases.contains(&(old.role, alias)))
    };
    let slots: Vec<bool> = stored.iter().map(in_run).collect();
    // Backwards, so that an id that was given twice stands for its first message.
    let known: FxHashMap<&str, usize> =
        stored.iter().enumerate().rev().filter_map(|(position, old)| Some((old.alias.as_deref()?, position))).collect();
    let positions = positions_of(stored);
    let replaced = arrivals.iter().filter_map(|arrival| {
        let replaces = arrival.replaces.as_deref()?;
        let position = *known.get(replaces).or_else(|| positions.get(&replaces.parse().ok()?))?;
        (!slots[position] && !stored[position].abandoned).then_some(position)
    });
    let abandoned_from = replaced.min().unwrap_or(stored.len());
    let first_at = arrivals.iter().find_map(|arrival| arrival.stated_at);
    let start = slots.iter().position(|&slot| slot).unwrap_or_else(|| place_by_time(stored, first_at, abandoned_from));

    let mut on_restored_branch = false;
    let mut run = arrivals
        .into_iter()
        .map(|Arrival { message, stated_at, replaces }| {
            on_restored_branch |= replaces.is_some() && abandoned_from < stored.len();
            match positions.get(&message.key).map(|&position| &stored[position]) {
                Some(old) => (true, update(old, message, stated_at, aliases_are_true, on_restored_branch)),
                None => (message.alias.as_deref().is_some_and(|alias| known.contains_key(alias)), message),
            }
        })
        .peekable();
    let mut merged = Vec::with_capacity(stored.len() + keys.len());
    for (position, old) in stored.iter().enumerate() {
        if position == start {
            merged.extend(std::iter::from_fn(|| run.next_if(|(is_stored, _)| !is_stored)).map(|(_, new)| new));
        }
        if slots[position] {
            merged.extend(run.next().map(|(_, message)| message));
            merged.extend(std::iter::from_fn(|| run.next_if(|(is_stored, _)| !is_stored)).map(|(_, new)| new));
        } else {
            merged.push(Message { abandoned: old.abandoned || position >= abandoned_from, ..old.clone() });
        }
    }
    merged.extend(run.map(|(_, message)| message));
    merged
}

/// Where a run goes that shares no message with the chat: at the end, unless it is known to be older.
fn place_by_time(stored: &[Message], first_at: Option<Time>, abandoned_from: usize) -> usize {
    let is_later = |old: &Message| first_at.zip(old.at).is_some_and(|(new, old)| is_clearly_before(new, old));
    stored[..abandoned_from].iter().position(is_later).unwrap_or(stored.len())
}

/// A second sight of a message may know its id, its true time or its time zone. The text never changes.
fn update(old: &Message, new: Message, stated_at: Option<Time>, alias_is_true: bool, restored: bool) -> Message {
    let is_truer = |new: Time, old: Time| is_clearly_before(new, old) || (old.is_utc() && old.millis() == new.millis());
    let earlier = stated_at.filter(|&new| old.at.is_none_or(|old| is_truer(new, old)));
    Message {
        alias: if alias_is_true { new.alias.or(old.alias.clone()) } else { old.alias.clone().or(new.alias) },
        at: earlier.or(old.at),
        abandoned: new.abandoned || (old.abandoned && !restored),
        ..old.clone()
    }
}

fn is_clearly_before(one: Time, other: Time) -> bool {
    one.millis() + CLOCK_SLACK_MILLIS < other.millis()
}

pub fn positions_of(messages: &[Message]) -> FxHashMap<Id, usize> {
    messages.iter().enumerate().map(|(position, message)| (message.key, position)).collect()
}
