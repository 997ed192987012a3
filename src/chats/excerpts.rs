//! The excerpt index, which follows the message index. Its entries are filed under their message's key.

use super::{Engine, background::in_context, marks, tables::CHATS};
use crate::{
    Result,
    reading::Reading,
    record::{Id, Message, Role},
    search::{Attributes, Entry, Passage},
    store::Store,
    text::canonical::bytes_of,
};

impl<S: Store> Engine<S> {
    /// Puts a new reading in place of the message's last. What is the same keeps its vectors.
    pub(super) fn index_excerpts(&mut self, message: &Message, title: Option<&str>, reading: &Reading) {
        let Some(place) = self.messages.get(message.key) else { return };
        let speaker = if message.role == Role::Assistant { marks::FROM_CLAUDE } else { 0 };
        let attributes =
            |span, flags| Attributes { id: Id::of_excerpt(message.key, span), flags: speaker | flags, ..place };
        let (keys, no_text) = ([message.key.short()], Vec::from_iter(Some(0..0)));
        let excerpts = reading.excerpts.iter().map(|excerpt| {
            let entry = Entry {
                attributes: attributes(excerpt.span, marks::of_worth(excerpt.worth)),
                text: &message.text[excerpt.bytes.clone()],
                context: title.unwrap_or_default(),
                speaker: None,
                from_user: true,
                keys: &keys,
            };
            (entry, &excerpt.passages)
        });
        let foreign = reading.foreign.iter().filter(|span| span.length() > 0).map(|&span| {
            (Entry { attributes: attributes(span, marks::FOREIGN), keys: &keys, ..Entry::default() }, &no_text)
        });
        let (old, new) = (self.excerpts.with_key(keys[0]), Vec::from_iter(excerpts.chain(foreign)));
        for gone in old.iter().filter(|old| new.iter().all(|(entry, _)| entry.attributes != **old)) {
            self.excerpts.remove(gone.id);
        }
        for (entry, passages) in new.iter().filter(|(entry, _)| !old.contains(&entry.attributes)) {
            self.excerpts.insert_cut(entry, passages);
        }
    }

    pub(super) fn remove_excerpts(&mut self, message: Id) {
        self.excerpts.with_key(message.short()).iter().for_each(|excerpt| self.excerpts.remove(excerpt.id));
    }

    /// Gives a message's excerpts its scope, time and position.
    pub(super) fn move_excerpts(&mut self, message: &Attributes) {
        for excerpt in self.excerpts.with_key(message.id.short()) {
            self.excerpts.update(excerpt.id, |entry| *entry = Attributes { flags: entry.flags, ..*message });
        }
    }

    /// The entry of the message that an excerpt's id names.
    pub(super) fn source_of(&self, excerpt: Id) -> Option<Attributes> {
        self.messages.with_key(excerpt.short()).pop()
    }

    pub(super) fn is_in_place(&self, excerpt: &Attributes) -> bool {
        self.source_of(excerpt.id)
            .is_some_and(|message| Attributes { id: excerpt.id, flags: excerpt.flags, ..message } == *excerpt)
    }

    pub(super) async fn excerpt_texts(&mut self, passages: &[Passage]) -> Result<Vec<String>> {
        let entries = Vec::from_iter(passages.iter().map(|passage| passage.attributes));
        self.records.want(&CHATS, entries.iter().map(|entry| entry.chat));
        let mut texts = Vec::with_capacity(passages.len());
        for (passage, message) in passages.iter().zip(self.messages_of(&entries).await?) {
            let title =
                self.records.get(&CHATS, passage.attributes.chat).await?.and_then(|chat| chat.conversation.title);
            let text = message.as_ref().and_then(|Message { text, .. }| {
                text[bytes_of(text, &[passage.attributes.id.span()]).remove(0)].get(passage.bytes.clone())
            });
            texts.push(in_context(&title.unwrap_or_default(), text.unwrap_or_default()));
        }
        Ok(texts)
    }
}
