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

/// The memories whose cards are yet to be read. They are listed once, so that other writers cannot keep it going.
#[derive(Default)]
pub struct Cataloguing(Option<Vec<Id>>);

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
    /// Reads some cards ahead of a call that needs them all, and returns whether there are more.
    pub async fn catalogue_some(&mut self, work: &mut Cataloguing, now: Time) -> Result<bool> {
        let missing = async |engine: &mut Self| {
            engine.read_cards(&[], now).await?;
            let heads = engine.memories.entries().filter(|entry| super::marks::is_head(entry)).map(|entry| entry.id);
            Ok(Vec::from_iter(heads.filter(|id| engine.catalogue.card(*id).is_none())))
        };
        let left = match &mut work.0 {
            Some(left) => left,
            None => work.0.insert(self.read(missing).await?),
        };
        let ids = left.split_off(left.len().saturating_sub(MEMORIES_A_TRIP));
        if !ids.is_empty() {
            self.read(async |engine| engine.read_cards(&ids, now).await).await?;
        }
        Ok(!left.is_empty())
    }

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
