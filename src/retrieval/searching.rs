//! Searching memories and messages.

use super::outgoing;
use crate::{
    Result,
    browse::cards::{self, Labels},
    chats::transcripts,
    db::{
        Database, ReadTx,
        flags::{self, CURRENT},
        tables::{CHATS, MEMORIES},
    },
    memories::{found::Found, lookup},
    recall::Recipient,
    record::{Kind, Memory, Scope, Status, Time, shared},
    search::{Attributes, Hit, Query, Weights},
    store::Store,
    transaction,
};

const DEFAULT_RESULTS: u32 = 10;

const SEARCHABLE: u32 = CURRENT | flags::status(Status::Archived);

shared! {
#[derive(Copy, Eq, Default)]
pub enum SearchIn {
    /// Active, pending and archived ones.
    #[default]
    Memories,
    Messages,
    /// What a block could quote: the user's own words, and those of Claude's that they accepted.
    Excerpts,
}

#[derive(Default)]
#[serde(default, deny_unknown_fields, expecting = "an object of options")]
pub struct SearchOptions {
    #[serde(rename = "in")]
    pub within: SearchIn,
    pub scope: Scope,
    /// Searches every scope, for a person looking through their own store.
    pub all_scopes: bool,
    /// Only what was said strictly before this time.
    pub before: Option<Time>,
    /// These four narrow a search of memories, as they do a list.
    pub status: Option<Status>,
    pub kind: Option<Kind>,
    pub subject: Option<String>,
    pub tag: Option<String>,
    pub limit: Option<u32>,
}

}

pub async fn search(
    db: &mut Database<impl Store>,
    text: &str,
    options: &SearchOptions,
    now: Time,
) -> Result<Vec<Found>> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let vector = if options.within == SearchIn::Messages {
        db.embedder_mut().message_query(text)?
    } else {
        db.embedder_mut().search_query(text)?
    };
    transaction::read(db, async |tx| search_indexes(tx, text, vector.as_deref(), options, now).await).await
}

async fn search_indexes(
    tx: &mut ReadTx<impl Store>,
    text: &str,
    vector: Option<&[f32]>,
    options: &SearchOptions,
    now: Time,
) -> Result<Vec<Found>> {
    let (visible, before) = (flags::visible_from(&options.scope), options.before.map(Time::millis));
    let in_memories = options.within == SearchIn::Memories;
    let (statuses, kind) = (options.status.map_or(SEARCHABLE, flags::status), options.kind.map_or(0, flags::kind));
    let labels = Labels::new(options.subject.as_deref(), options.tag.as_deref());
    if in_memories && !labels.is_empty() {
        let ids = lookup::select(&tx.memories, None, |entry| flags::has_any(entry, statuses));
        cards::load(tx, &ids, now).await?;
    }
    let cards = &tx.cards;
    let is_wanted = |entry: &Attributes| {
        flags::has_any(entry, statuses) && flags::has_all(entry, kind) && labels.fit(cards, entry.id)
    };
    let admits = |entry: &Attributes| {
        (options.all_scopes || visible(entry))
            && (before.is_none() || entry.at < before)
            && (!in_memories || is_wanted(entry))
    };
    let limit = options.limit.unwrap_or(DEFAULT_RESULTS) as usize;
    let query = Query { text, vector, now: options.before.or(Some(now)), limit, admits: &admits };
    if in_memories {
        let hits = tx.memories.search(&query, &Weights::MEMORIES);
        let found = memories_of(tx, hits, now).await?.into_iter().map(|(hit, memory)| Found {
            id: memory.id.to_string(),
            conversation: memory.conversation().to_owned(),
            text: memory.text.clone(),
            score: hit.score,
            at: memory.at,
            role: None,
            passage: None,
            title: None,
            status: Some(memory.status),
            memory: Some(memory.into()),
        });
        return Ok(found.collect());
    }
    if options.within == SearchIn::Excerpts {
        let admits = |entry: &Attributes| !flags::has_all(entry, flags::FOREIGN) && admits(entry);
        let hits = tx.excerpts.search(&Query { admits: &admits, ..query }, &Weights::MEMORIES);
        return found_excerpts(tx, hits).await;
    }
    let hits = tx.messages.search(&query, &Weights::MESSAGES);
    found_messages(tx, hits).await
}

async fn found_messages(tx: &mut ReadTx<impl Store>, hits: Vec<Hit>) -> Result<Vec<Found>> {
    let entries: Vec<Attributes> = hits.iter().map(|hit| hit.attributes).collect();
    tx.records.want(&CHATS, entries.iter().map(|entry| entry.chat));
    let messages = transcripts::messages_of(tx, &entries).await?;
    let mut found = Vec::with_capacity(hits.len());
    for (hit, message) in hits.into_iter().zip(messages) {
        let Some((message, chat)) = message.zip(tx.records.get(&CHATS, hit.attributes.chat).await?) else {
            continue;
        };
        found.push(Found {
            id: message.id(),
            conversation: chat.conversation.id,
            passage: message.text.get(hit.bytes).filter(|part| part.len() < message.text.len()).map(str::to_owned),
            text: message.text,
            score: hit.score,
            at: message.at,
            role: Some(message.role),
            title: chat.conversation.title,
            status: None,
            memory: None,
        });
    }
    Ok(found)
}

async fn found_excerpts(tx: &mut ReadTx<impl Store>, hits: Vec<Hit>) -> Result<Vec<Found>> {
    let entries: Vec<Attributes> = hits.iter().map(|hit| hit.attributes).collect();
    tx.records.want(&CHATS, entries.iter().map(|entry| entry.chat));
    let mut found = Vec::with_capacity(hits.len());
    for (hit, message) in hits.iter().zip(transcripts::messages_of(tx, &entries).await?) {
        let Some(message) = message else { continue };
        let quoted = outgoing::quote_span(tx, &hit.attributes, &message, &Recipient::default()).await?;
        found.extend(quoted.map(|(chat, title, quote)| Found {
            id: hit.attributes.id.to_string(),
            conversation: chat.id,
            text: quote.text,
            score: hit.score,
            at: message.at,
            role: Some(message.role),
            title,
            passage: None,
            status: None,
            memory: None,
        }));
    }
    Ok(found)
}

/// Each hit with its aged memory.
async fn memories_of(tx: &mut ReadTx<impl Store>, hits: Vec<Hit>, now: Time) -> Result<Vec<(Hit, Memory)>> {
    tx.records.want(&MEMORIES, hits.iter().map(|hit| hit.attributes.id));
    let mut pairs = Vec::with_capacity(hits.len());
    for hit in hits {
        let memory = tx.records.get(&MEMORIES, hit.attributes.id).await?;
        pairs.extend(memory.map(|memory| (hit, lookup::aged(&tx.meta, memory, now))));
    }
    Ok(pairs)
}
