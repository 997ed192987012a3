//! What browsing needs to know of every memory, and the indexes do not hold. It is read on first use and kept in RAM.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::Engine;
use crate::{
    Result,
    record::{Ageing, Id, Time},
    store::Store,
};

const MEMORIES_A_TRIP: usize = 1024;

#[derive(Default)]
pub struct Catalogue {
    cards: FxHashMap<Id, Card>,
    /// The day and the rates by which the cards were aged.
    aged_by: Option<(Date, Ageing)>,
}

pub struct Card {
    pub subject: Option<String>,
    pub tags: Vec<String>,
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
}
