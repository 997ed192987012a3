//! Lists of memories, and what they can be narrowed by.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cards::{self, Labels};
use crate::{
    Result,
    db::{ReadTx, flags, tables::CHATS},
    memories::lookup,
    record::{Id, Kind, Memory, Scope, Status, Tier, Time, shared},
    store::Store,
    text::terms::fold,
};

shared! {
    #[derive(Default)]
    #[serde(default, deny_unknown_fields, expecting = "an object of options")]
    pub struct ListOptions {
        /// Active, unless given.
        pub status: Option<Status>,
        pub kind: Option<Kind>,
        pub tier: Option<Tier>,
        /// All scopes, unless given.
        pub scope: Option<Scope>,
        /// Only what this scope may be sent: its own memories, and its account's account-wide ones.
        pub visible_from: Option<Scope>,
        pub subject: Option<String>,
        pub tag: Option<String>,
        /// Only what belongs in a short profile of the user.
        pub about_me: bool,
        /// Only what this chat said.
        pub conversation: Option<String>,
        pub limit: Option<u32>,
        pub offset: u32,
    }

    pub struct Facet {
        pub name: String,
        pub count: u32,
    }

    /// Of the active memories, the commonest first.
    pub struct Facets {
        pub subjects: Vec<Facet>,
        pub tags: Vec<Facet>,
    }
}

pub async fn list(tx: &mut ReadTx<impl Store>, options: &ListOptions, now: Time) -> Result<Vec<Memory>> {
    let limit = options.limit.map_or(usize::MAX, |limit| limit as usize);
    let ids = listed(tx, options, now).await?.into_iter().skip(options.offset as usize).take(limit);
    lookup::load(tx, &Vec::from_iter(ids), now).await
}

pub async fn facets(tx: &mut ReadTx<impl Store>, scope: Option<&Scope>, now: Time) -> Result<Facets> {
    let ids = lookup::select(&tx.memories, scope, |entry| flags::has_all(entry, flags::ACTIVE));
    cards::load(tx, &ids, now).await?;
    let cards = || ids.iter().filter_map(|id| tx.cards.card(*id));
    Ok(Facets {
        subjects: tally(cards().flat_map(|card| &card.subject)),
        tags: tally(cards().flat_map(|card| &card.tags)),
    })
}

pub async fn listed(tx: &mut ReadTx<impl Store>, options: &ListOptions, now: Time) -> Result<Vec<Id>> {
    let status = flags::status(options.status.unwrap_or(Status::Active));
    let flags = status | options.kind.map_or(0, flags::kind) | options.tier.map_or(0, flags::tier);
    let flags = flags | if options.about_me { flags::ABOUT_ME } else { 0 };
    let visible = options.visible_from.as_ref().map(flags::visible_from);
    let wanted = |entry: &_| flags::has_all(entry, flags) && visible.as_ref().is_none_or(|visible| visible(entry));
    let mut ids = lookup::select(&tx.memories, options.scope.as_ref(), wanted);
    if let Some(conversation) = &options.conversation {
        let said = said_in(tx, Id::of_conversation(conversation)).await?;
        ids.retain(|id| said.contains(id));
    }
    let labels = Labels::new(options.subject.as_deref(), options.tag.as_deref());
    if !labels.is_empty() {
        cards::load(tx, &ids, now).await?;
        ids.retain(|id| labels.fit(&tx.cards, *id));
    }
    Ok(ids)
}

/// The memories that a chat's statements head or repeat.
async fn said_in(tx: &mut ReadTx<impl Store>, chat: Id) -> Result<FxHashSet<Id>> {
    let mut said = FxHashSet::default();
    for id in tx.records.get(&CHATS, chat).await?.map(|chat| chat.statements).unwrap_or_default() {
        let is_head = tx.memories.get(id).is_some_and(|entry| flags::is_head(&entry));
        said.extend(if is_head { Some(id) } else { lookup::find(tx, id).await?.map(|memory| memory.id) });
    }
    Ok(said)
}

/// Spellings of one name count together, under the first that was met.
fn tally<'a>(names: impl Iterator<Item = &'a String>) -> Vec<Facet> {
    let mut counts: FxHashMap<String, Facet> = FxHashMap::default();
    for name in names {
        counts.entry(fold(name)).or_insert_with(|| Facet { name: name.clone(), count: 0 }).count += 1;
    }
    let mut facets: Vec<Facet> = counts.into_values().collect();
    facets.sort_by_cached_key(|facet| (Reverse(facet.count), facet.name.clone()));
    facets
}
