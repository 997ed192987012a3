//! The store in figures.

use std::collections::BTreeMap;

use jiff::{Timestamp, tz::Offset};

use crate::{
    Result,
    chats::filing,
    db::{
        Cursor, ReadTx, flags,
        tables::{MEMORIES, SENT},
    },
    record::{Id, Kind, Scope, Status, shared},
    search::Attributes,
    store::Store,
    text::estimate_tokens,
};

shared! {
    pub struct Overview {
        /// The active ones.
        pub memories: u32,
        pub pending: u32,
        pub chats: u32,
        /// Those whose text is kept.
        pub messages: u32,
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<Kind, number>"))]
        pub by_kind: BTreeMap<Kind, u32>,
        /// By when each was last said, oldest first. Months with none are left out.
        pub by_month: Vec<Month>,
        pub used: Used,
    }

    pub struct Month {
        /// Such as `2026-04`, in UTC.
        pub month: String,
        pub count: u32,
    }

    /// How often a memory went into a chat, and the estimated tokens of those memories' text.
    #[derive(Default)]
    pub struct Used {
        pub memories: u32,
        pub tokens: u32,
    }
}

pub async fn overview(tx: &mut ReadTx<impl Store>, scope: Option<&Scope>) -> Result<Overview> {
    let key = scope.map(Scope::key);
    let is_inside = |entry: &Attributes| key.is_none_or(|key| entry.scope == key);
    let entries: Vec<Attributes> = tx.memories.entries().filter(is_inside).collect();
    let having = |flags| entries.iter().filter(move |entry| flags::has_all(entry, flags));
    let count = |flags| having(flags).count() as u32;
    let mut months = BTreeMap::<_, u32>::new();
    for at in having(flags::ACTIVE).filter_map(|entry| Timestamp::from_millisecond(entry.at?).ok()) {
        let day = Offset::UTC.to_datetime(at);
        *months.entry((day.year(), day.month())).or_default() += 1;
    }
    let month = |((year, month), count)| Month { month: format!("{year:04}-{month:02}"), count };
    Ok(Overview {
        memories: count(flags::ACTIVE),
        pending: count(flags::status(Status::Pending)),
        chats: filing::chat_keys(tx, scope).await?.len() as u32,
        messages: tx.messages.entries().filter(is_inside).count() as u32,
        by_kind: Kind::ALL.map(|kind| (kind, count(flags::ACTIVE | flags::kind(kind)))).into(),
        by_month: months.into_iter().map(month).collect(),
        used: usage_in(tx, scope).await?,
    })
}

async fn usage_in(tx: &mut ReadTx<impl Store>, scope: Option<&Scope>) -> Result<Used> {
    let (mut used, mut cursor) = (Used::default(), Cursor::default());
    while let Some(page) = tx.records.next_page(&SENT, &mut cursor).await? {
        let ids: Vec<Id> = page.into_iter().flatten().collect();
        for memory in tx.records.get_all(&MEMORIES, &ids).await? {
            if scope.is_none_or(|scope| memory.scope == *scope) {
                used.memories += 1;
                used.tokens += estimate_tokens(&memory.text);
            }
        }
    }
    Ok(used)
}
