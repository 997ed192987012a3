//! A cache of what browsing needs to know of every memory, and the indexes do not hold.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use crate::record::{Ageing, Id};

#[derive(Default)]
pub struct Cards {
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

impl Cards {
    /// Drops every card if the day or the rates have changed.
    pub fn age_by(&mut self, day: Date, rates: &Ageing) {
        let aged_by = Some((day, rates.clone()));
        if self.aged_by != aged_by {
            *self = Self { cards: FxHashMap::default(), aged_by };
        }
    }

    pub fn insert(&mut self, memory: Id, card: Card) {
        self.cards.insert(memory, card);
    }

    /// `None` until it is loaded.
    pub fn card(&self, memory: Id) -> Option<&Card> {
        self.cards.get(&memory)
    }

    pub fn drop_card(&mut self, memory: Id) {
        self.cards.remove(&memory);
    }
}
