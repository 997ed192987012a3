//! Filling the cache of cards on first use, and filtering by them.

use crate::{
    Result,
    db::{
        Database, ReadTx,
        cards::{Card, Cards},
        flags,
    },
    memories::lookup,
    record::{Id, Time},
    store::Store,
    text::terms::fold,
    transaction,
};

const MEMORIES_A_TRIP: usize = 1024;

/// The memories whose cards are yet to be read. They are listed once, so that other writers cannot keep it going.
#[derive(Default)]
pub struct Cataloguing(Option<Vec<Id>>);

/// The filters that the index cannot answer.
pub struct Labels {
    subject: Option<String>,
    tag: Option<String>,
}

impl Labels {
    pub fn new(subject: Option<&str>, tag: Option<&str>) -> Self {
        Self { subject: subject.map(fold), tag: tag.map(fold) }
    }

    pub fn is_empty(&self) -> bool {
        self.subject.is_none() && self.tag.is_none()
    }

    pub fn fit(&self, cards: &Cards, memory: Id) -> bool {
        let has = |own: &[String], wanted: &Option<String>| {
            wanted.as_ref().is_none_or(|wanted| own.iter().any(|own| fold(own) == *wanted))
        };
        self.is_empty()
            || cards
                .card(memory)
                .is_some_and(|card| has(card.subject.as_slice(), &self.subject) && has(&card.tags, &self.tag))
    }
}

pub async fn load_step<S: Store>(db: &mut Database<S>, work: &mut Cataloguing, now: Time) -> Result<bool> {
    let missing = async |tx: &mut ReadTx<S>| {
        load(tx, &[], now).await?;
        let heads = tx.memories.entries().filter(flags::is_head).map(|entry| entry.id);
        Ok(Vec::from_iter(heads.filter(|id| tx.cards.card(*id).is_none())))
    };
    let left = match &mut work.0 {
        Some(left) => left,
        None => work.0.insert(transaction::read(db, missing).await?),
    };
    let ids = left.split_off(left.len().saturating_sub(MEMORIES_A_TRIP));
    if !ids.is_empty() {
        transaction::read(db, async |tx| load(tx, &ids, now).await).await?;
    }
    Ok(!left.is_empty())
}

pub async fn load(tx: &mut ReadTx<impl Store>, memories: &[Id], now: Time) -> Result<()> {
    tx.cards.age_by(now.date(), &tx.meta.settings.ageing);
    let missing: Vec<Id> = memories.iter().copied().filter(|id| tx.cards.card(*id).is_none()).collect();
    for ids in missing.chunks(MEMORIES_A_TRIP) {
        for memory in lookup::load(tx, ids, now).await? {
            let card = Card {
                is_disputed: !memory.against.is_empty(),
                is_doubted: memory.to_verify.is_some() && memory.against.is_empty(),
                subject: memory.subject,
                tags: memory.tags,
            };
            tx.cards.insert(memory.id, card);
        }
    }
    Ok(())
}
