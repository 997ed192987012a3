//! What browsing needs to know of every memory and chat, and the indexes do not hold. It is read on first use and kept in RAM.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::{
    Engine,
    tables::{CHATS, ChatRecord},
};
use crate::{
    Result,
    record::{Ageing, Id, Origin, Scope, Time},
    store::{Cursor, Store},
};

const MEMORIES_A_TRIP: usize = 1024;

#[derive(Default)]
pub struct Catalogue {
    cards: FxHashMap<Id, Card>,
    /// The day and the rates by which the cards were aged.
    aged_by: Option<(Date, Ageing)>,
    /// Each chat's scope key and origin.
    chats: Option<FxHashMap<Id, (u64, Origin)>>,
}

pub struct Card {
    pub subject: Option<String>,
    pub tags: Vec<String>,
    /// The keys of the chats that said it.
    pub chats: Vec<Id>,
    pub is_disputed: bool,
    pub is_doubted: bool,
}

impl Catalogue {
    /// Only after [`Engine::read_cards`].
    pub fn card(&self, memory: Id) -> Option<&Card> {
        self.cards.get(&memory)
    }

    pub fn drop_card(&mut self, memory: Id) {
        self.cards.remove(&memory);
    }

    pub fn file_chat(&mut self, key: Id, record: &ChatRecord) {
        let Some(chats) = &mut self.chats else { return };
        if record.length == 0 {
            chats.remove(&key);
        } else {
            chats.insert(key, (record.conversation.scope.key(), record.conversation.origin));
        }
    }
}

impl<S: Store> Engine<S> {
    pub(super) async fn read_cards(&mut self, memories: &[Id], now: Time) -> Result<()> {
        let aged_by = Some((now.date(), self.meta.settings.ageing.clone()));
        if self.catalogue.aged_by != aged_by {
            self.catalogue.aged_by = aged_by;
            self.catalogue.cards.clear();
        }
        let missing: Vec<Id> = memories.iter().copied().filter(|id| !self.catalogue.cards.contains_key(id)).collect();
        for ids in missing.chunks(MEMORIES_A_TRIP) {
            for memory in self.load_memories(ids, now).await? {
                let card = Card {
                    chats: memory.evidence.iter().map(|said| Id::of_conversation(&said.conversation)).collect(),
                    is_disputed: !memory.against.is_empty(),
                    is_doubted: memory.to_verify.is_some() && memory.against.is_empty(),
                    subject: memory.subject,
                    tags: memory.tags,
                };
                self.catalogue.cards.insert(memory.id, card);
            }
        }
        Ok(())
    }

    /// The keys of the chats of one scope or all, in no order. Call it before the transaction writes a chat.
    pub(super) async fn filed_chats(&mut self, scope: Option<&Scope>, wanted: fn(Origin) -> bool) -> Result<Vec<Id>> {
        if self.catalogue.chats.is_none() {
            let (mut chats, mut cursor) = (FxHashMap::default(), Cursor::default());
            while let Some(page) = self.records.next_page(&CHATS, &mut cursor).await? {
                let conversations = page.into_iter().map(|record| record.conversation);
                chats.extend(conversations.map(|chat| (chat.key(), (chat.scope.key(), chat.origin))));
            }
            self.catalogue.chats = Some(chats);
        }
        let scope = scope.map(Scope::key);
        let chats = self.catalogue.chats.iter().flatten();
        let fits = |(own, origin): &(u64, Origin)| scope.is_none_or(|scope| scope == *own) && wanted(*origin);
        Ok(chats.filter(|(_, filed)| fits(filed)).map(|(key, _)| *key).collect())
    }
}
