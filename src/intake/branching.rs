//! Telling an edit or a retry from a history that was cut short, for a caller that has no ids to name either by.

use rustc_hash::FxHashSet;

use crate::{
    chats::alignment::{Arrival, positions_of},
    record::{Id, Message, Role},
    text::terms::terms,
};

/// The stored message from which a chat stands as the identified `arrivals` do. `None` if they only follow it.
pub fn stands_from(stored: &[Message], arrivals: &[Arrival]) -> Option<Id> {
    let positions = positions_of(stored);
    let known = Vec::from_iter(arrivals.iter().filter_map(|arrival| positions.get(&arrival.message.key).copied()));
    let prompts = Vec::from_iter(stored.iter().filter(|old| old.role == Role::User && !old.abandoned));
    match (&known[..], &prompts[..]) {
        ([], [only]) => is_reworded(&only.text, &arrivals.first()?.message.text).then_some(only.key),
        ([], _) => None,
        // One "go on" that the chat has had before is no sign that all since was taken back.
        ([one], _) => Some(stored[*one].key).filter(|key| prompts.last().is_some_and(|last| last.key == *key)),
        _ => known.iter().min().map(|&first| stored[first].key),
    }
}

/// From that message on, shows those with these keys and no others.
pub fn show_only(messages: &mut [Message], from: Id, keys: &[Id]) {
    let keys: FxHashSet<&Id> = keys.iter().collect();
    for message in messages.iter_mut().skip_while(|message| message.key != from) {
        message.abandoned = !keys.contains(&message.key);
    }
}

/// Whether two texts have at least half of the longer one's terms in common.
fn is_reworded(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| FxHashSet::from_iter(terms(text)));
    2 * old.intersection(&new).count() >= old.len().max(new.len()).max(1)
}
