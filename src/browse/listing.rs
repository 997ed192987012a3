//! Lists of memories, and what they can be narrowed by.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Engine, catalogue::Catalogue, marks, tables::CHATS};
use crate::{
    Result,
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

    pub fn fit(&self, catalogue: &Catalogue, memory: Id) -> bool {
        let has = |own: &[String], wanted: &Option<String>| {
            wanted.as_ref().is_none_or(|wanted| own.iter().any(|own| fold(own) == *wanted))
        };
        self.is_empty()
            || catalogue
                .card(memory)
                .is_some_and(|card| has(card.subject.as_slice(), &self.subject) && has(&card.tags, &self.tag))
    }
}

impl<S: Store> Engine<S> {
    /// Newest first.
    pub async fn list(&mut self, options: &ListOptions, now: Time) -> Result<Vec<Memory>> {
        let limit = options.limit.map_or(usize::MAX, |limit| limit as usize);
        self.read(async |engine| {
            let ids = engine.listed(options, now).await?.into_iter().skip(options.offset as usize).take(limit);
            engine.load_memories(&Vec::from_iter(ids), now).await
        })
        .await
    }

    /// How long the list would be with no limit or offset.
    pub async fn count(&mut self, options: &ListOptions, now: Time) -> Result<u32> {
        self.read(async |engine| Ok(engine.listed(options, now).await?.len() as u32)).await
    }

    pub async fn facets(&mut self, scope: Option<&Scope>, now: Time) -> Result<Facets> {
        self.read(async |engine| {
            let ids = engine.select(scope, |entry| marks::has_all(entry, marks::ACTIVE));
            engine.read_cards(&ids, now).await?;
            let cards = || ids.iter().filter_map(|id| engine.catalogue.card(*id));
            Ok(Facets {
                subjects: tally(cards().flat_map(|card| &card.subject)),
                tags: tally(cards().flat_map(|card| &card.tags)),
            })
        })
        .await
    }

    async fn listed(&mut self, options: &ListOptions, now: Time) -> Result<Vec<Id>> {
        let status = marks::status(options.status.unwrap_or(Status::Active));
        let flags = status | options.kind.map_or(0, marks::kind) | options.tier.map_or(0, marks::tier);
        let flags = flags | if options.about_me { marks::ABOUT_ME } else { 0 };
        let visible = options.visible_from.as_ref().map(marks::visible_from);
        let wanted = |entry: &_| marks::has_all(entry, flags) && visible.as_ref().is_none_or(|visible| visible(entry));
        let mut ids = self.select(options.scope.as_ref(), wanted);
        if let Some(conversation) = &options.conversation {
            let said = self.said_in(Id::of_conversation(conversation)).await?;
            ids.retain(|id| said.contains(id));
        }
        let labels = Labels::new(options.subject.as_deref(), options.tag.as_deref());
        if !labels.is_empty() {
            self.read_cards(&ids, now).await?;
            ids.retain(|id| labels.fit(&self.catalogue, *id));
        }
        Ok(ids)
    }

    /// The memories that a chat's statements head or repeat.
    async fn said_in(&mut self, chat: Id) -> Result<FxHashSet<Id>> {
        let mut said = FxHashSet::default();
        for id in self.records.get(&CHATS, chat).await?.map(|chat| chat.statements).unwrap_or_default() {
            let is_head = self.memories.get(id).is_some_and(|entry| marks::is_head(&entry));
            said.extend(if is_head { Some(id) } else { self.find_memory(id).await?.map(|memory| memory.id) });
        }
        Ok(said)
    }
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
