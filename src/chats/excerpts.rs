//! The excerpt index, which follows the message index. Its entries are filed under their message's key.

use crate::{
    db::{WriteTx, flags},
    reading::Reading,
    record::{Id, Message, Role},
    search::{Attributes, Entry, Index},
    store::Store,
};

/// Puts a new reading in place of the message's last. What is the same keeps its vectors.
pub fn index(tx: &mut WriteTx<impl Store>, message: &Message, title: Option<&str>, reading: &Reading) {
    let Some(place) = tx.messages.get(message.key) else { return };
    let speaker = if message.role == Role::Assistant { flags::FROM_CLAUDE } else { 0 };
    let attributes =
        |span, flags| Attributes { id: Id::of_excerpt(message.key, span), flags: speaker | flags, ..place };
    let (keys, no_text) = ([message.key.short()], Vec::from_iter(Some(0..0)));
    let excerpts = reading.excerpts.iter().map(|excerpt| {
        let entry = Entry {
            attributes: attributes(excerpt.span, flags::of_worth(excerpt.worth)),
            text: &message.text[excerpt.bytes.clone()],
            context: title.unwrap_or_default(),
            speaker: None,
            from_user: true,
            keys: &keys,
        };
        (entry, &excerpt.passages)
    });
    let foreign = reading.foreign.iter().filter(|span| span.length() > 0).map(|&span| {
        (Entry { attributes: attributes(span, flags::FOREIGN), keys: &keys, ..Entry::default() }, &no_text)
    });
    let (old, new) = (tx.excerpts.with_key(keys[0]), Vec::from_iter(excerpts.chain(foreign)));
    for gone in old.iter().filter(|old| new.iter().all(|(entry, _)| entry.attributes != **old)) {
        tx.excerpts_mut().remove(gone.id);
    }
    for (entry, passages) in new.iter().filter(|(entry, _)| !old.contains(&entry.attributes)) {
        tx.excerpts_mut().insert_cut(entry, passages);
    }
}

pub fn remove(tx: &mut WriteTx<impl Store>, message: Id) {
    tx.excerpts.with_key(message.short()).iter().for_each(|excerpt| tx.excerpts_mut().remove(excerpt.id));
}

/// Gives a message's excerpts its scope, time and position.
pub fn move_with(tx: &mut WriteTx<impl Store>, message: &Attributes) {
    for excerpt in tx.excerpts.with_key(message.id.short()) {
        tx.excerpts_mut().update(excerpt.id, |entry| *entry = Attributes { flags: entry.flags, ..*message });
    }
}

/// The entry of the message that an excerpt's id names.
pub fn source_of(messages: &Index, excerpt: Id) -> Option<Attributes> {
    messages.with_key(excerpt.short()).pop()
}

pub fn is_in_place(messages: &Index, excerpt: &Attributes) -> bool {
    source_of(messages, excerpt.id)
        .is_some_and(|message| Attributes { id: excerpt.id, flags: excerpt.flags, ..message } == *excerpt)
}
