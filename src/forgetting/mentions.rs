//! What still mentions a forgotten memory. It is listed, and never sent, until the user erases it or keeps it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::{
    Result,
    chats::{
        filing, tombstones,
        transcripts::{self, Transcript},
    },
    db::{ReadTx, WriteTx, flags, tables::MENTIONING},
    editing::undoing,
    lifecycle::{Likeness, Nearness},
    memories::{actions, found::Found, lookup, retired, topics},
    record::{Deed, Edit, Id, Memory, Origin, Statement, Status, Time, Tombstone, shared},
    store::Store,
    text::canonical::{bytes_of, erase},
};

shared! {
    pub struct Mention {
        pub id: Id,
        pub conversation: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub title: Option<String>,
        /// A sentence, a note, or the chat's title.
        pub text: String,
    }
}

pub async fn list(tx: &mut ReadTx<impl Store>) -> Result<Vec<Mention>> {
    let mut mentions = Vec::new();
    for tombstone in tombstones::listed_in(tx, &MENTIONING).await? {
        let Some(chat) = transcripts::load(tx, tombstone.conversation).await? else { continue };
        for id in tombstone.mentions.on() {
            let Some(Found { conversation, title, text, .. }) = describe(tx, &chat, id).await? else {
                continue;
            };
            mentions.push(Mention { id, conversation, title, text });
        }
    }
    Ok(mentions)
}

pub async fn erase_mentions(tx: &mut WriteTx<impl Store>, ids: &[Id], now: Time) -> Result<()> {
    for (mut tombstone, ids) in answered(tx, ids).await? {
        let (mut statements, chat) = (Vec::new(), transcripts::load(tx, tombstone.conversation).await?);
        for (chat, id) in chat.iter().flat_map(|chat| ids.iter().map(move |id| (chat, *id))) {
            statements.extend(transcripts::statements_under(tx, chat, id).await?.iter().map(|statement| statement.id));
            if matches!(chat.record.conversation.origin, Origin::Remembered | Origin::Proposed) {
                tombstone.until = chat.messages[0].at.max(Some(now));
            }
            tombstone.title |= id == chat.key();
            tombstone.spans.extend(chat.message_of(id).map(|message| (message.key, id.span())));
        }
        retired::preserve(tx, &statements, None, now, async |tx| tombstones::apply_new(tx, tombstone).await).await?;
    }
    Ok(())
}

pub async fn keep_mentions(tx: &mut WriteTx<impl Store>, ids: &[Id], now: Time) -> Result<()> {
    for (tombstone, ids) in answered(tx, ids).await? {
        let key = tombstones::add(tx, tombstone).await?.conversation;
        let Some(chat) = transcripts::load(tx, key).await? else { continue };
        for id in ids {
            let statements =
                Vec::from_iter(transcripts::statements_under(tx, &chat, id).await?.iter().map(|one| one.id));
            let mut holds = actions::in_force(tx, &statements).await?;
            holds.retain(|action| action.deed == hold());
            undoing::revoke(tx, &holds, now).await?;
            // No note was made of it while it was withheld.
            if let Some(message) = chat.message_of(id).filter(|_| statements.is_empty()) {
                tx.messages_mut().update(message.key, |entry| entry.flags = flags::UNREAD);
            }
        }
    }
    Ok(())
}

/// The tombstones that list any of these mentions, each with those turned off.
async fn answered(tx: &mut ReadTx<impl Store>, ids: &[Id]) -> Result<Vec<(Tombstone, Vec<Id>)>> {
    let ids = BTreeSet::from_iter(ids);
    let answer = |mut tombstone: Tombstone| {
        let own = Vec::from_iter(tombstone.mentions.on().filter(|id| ids.contains(id)));
        own.iter().for_each(|&id| _ = tombstone.mentions.turn(id, false));
        (!own.is_empty()).then_some((tombstone, own))
    };
    Ok(tombstones::listed_in(tx, &MENTIONING).await?.into_iter().filter_map(answer).collect())
}

/// Withholds all that is left in a forgotten memory's scope and mentions it, and returns that.
pub async fn withhold_mentions(
    tx: &mut WriteTx<impl Store>,
    memory: &Memory,
    likeness: &Likeness,
    now: Time,
) -> Result<Vec<Found>> {
    let mut chats =
        BTreeMap::from_iter(chats_that_may_mention(tx, memory, likeness).await?.into_iter().map(|key| (key, false)));
    chats.extend(memory.evidence.iter().map(|said| (Id::of_conversation(&said.conversation), true)));
    chats.keys().for_each(|&key| transcripts::want(tx, key));
    let mut found = Vec::new();
    for (key, said_it) in chats {
        let Some(chat) = transcripts::load(tx, key).await? else { continue };
        let nearness = if said_it { Nearness::SameChat } else { Nearness::Elsewhere };
        let mut ids = BTreeSet::new();
        for statement in reworded_statements(tx, &chat).await? {
            let (text, Statement { id, source, .. }) =
                (format!("{} {}", statement.context(), statement.text), statement);
            if likeness.is_in(&text, nearness) {
                ids.insert(Id::of_excerpt(source.message, source.span));
                hold_if_active(tx, id, now).await?;
            }
        }
        for sentence in chat.mentions(|_| true, |text| likeness.is_in(text, nearness)) {
            // Of a note and the sentence that it came from, the longer is listed.
            let is_with = |id: &Id| id.short() == sentence.short() && id.span().overlaps(sentence.span());
            if !ids.iter().any(|id| is_with(id) && id.span().length() >= sentence.span().length()) {
                ids.retain(|id| !(is_with(id) && id.span().shared_with(sentence.span()) == id.span().length()));
                ids.insert(sentence);
            }
        }
        let mut tombstone = tombstones::load(tx, key).await?;
        for &id in &ids {
            tombstone.mentions.turn(id, true);
            found.extend(describe(tx, &chat, id).await?);
        }
        if !ids.is_empty() {
            tombstones::add(tx, tombstone).await?;
        }
    }
    Ok(found)
}

async fn chats_that_may_mention(tx: &mut ReadTx<impl Store>, memory: &Memory, likeness: &Likeness) -> Result<Vec<Id>> {
    let (mut entries, scope) = (FxHashMap::<_, Vec<&str>>::default(), memory.scope.key());
    for term in likeness.terms() {
        for entry in [&tx.messages, &tx.memories].into_iter().flat_map(|index| index.with_term(term)) {
            if entry.scope == scope {
                entries.entry((entry.chat, entry.id)).or_default().push(term);
            }
        }
    }
    entries.retain(|_, held| likeness.is_among(|term| held.contains(&term), Nearness::Elsewhere));
    let mut chats = Vec::from_iter(entries.into_keys().map(|(chat, _)| chat));
    chats.extend(filing::unindexed_chats(tx, Some(&memory.scope)).await?.iter().map(|chat| chat.key()));
    Ok(chats)
}

/// A chat's statements as the user last worded them.
async fn reworded_statements(tx: &mut ReadTx<impl Store>, chat: &Transcript) -> Result<Vec<Statement>> {
    Ok(topics::load_claims(tx, &chat.record.statements).await?.into_iter().map(|claim| claim.statement).collect())
}

/// `None` if nothing is left of it.
async fn describe(tx: &mut ReadTx<impl Store>, chat: &Transcript, id: Id) -> Result<Option<Found>> {
    let (conversation, message) = (&chat.record.conversation, chat.message_of(id));
    let statement = transcripts::statements_under(tx, chat, id).await?.into_iter().next();
    let is_headed =
        statement.as_ref().is_some_and(|one| one.source.span == id.span() && one.text.len() > one.quote.len());
    let memory = match statement {
        Some(statement) => lookup::find(tx, statement.id).await?,
        None => None,
    };
    let said = message.map(|message| message.text[bytes_of(&message.text, &[id.span()]).remove(0)].to_owned());
    let said = if id == chat.key() { conversation.title.clone() } else { said };
    let is_legible = |text: &String| text.contains(char::is_alphanumeric);
    let reworded = memory.as_ref().filter(|memory| memory.pinned || is_headed).map(|memory| memory.text.clone());
    let text = reworded.or(said.filter(is_legible)).or(memory.as_ref().map(|memory| memory.text.clone()));
    Ok(text.map(|text| Found {
        id: (memory.as_ref().map(|memory| memory.id.to_string()))
            .or(message.map(|message| message.id()))
            .unwrap_or_else(|| id.to_string()),
        conversation: conversation.id.clone(),
        text,
        score: 0.0,
        at: message.and_then(|message| message.at),
        role: message.map(|message| message.role),
        title: conversation.title.clone(),
        passage: None,
        status: memory.as_ref().map(|memory| memory.status),
        memory: memory.map(Box::new),
    }))
}

/// For reading a chat: no note is made of what is withheld.
pub async fn drop_withheld(tx: &mut ReadTx<impl Store>, chat: Id, statements: &mut Vec<Statement>) -> Result<()> {
    let withheld = Vec::from_iter(tombstones::load(tx, chat).await?.withheld());
    statements.retain(|statement| !withheld.iter().any(|&id| statement.source.is_under(id)));
    Ok(())
}

/// A chat with what is withheld blotted out, for a reader that takes whole messages.
pub async fn transcript_to_send(tx: &mut ReadTx<impl Store>, key: Id) -> Result<Option<Transcript>> {
    let Some(mut chat) = transcripts::load(tx, key).await? else { return Ok(None) };
    for id in Vec::from_iter(tombstones::load(tx, key).await?.withheld()) {
        let source = chat.messages.iter_mut().filter(|message| message.key.short() == id.short());
        source.for_each(|message| message.text = erase(&message.text, [id.span()]));
    }
    Ok(Some(chat))
}

/// A note that is withheld is pending, which every list, block and search respects.
pub async fn hold_if_active(tx: &mut WriteTx<impl Store>, statement: Id, now: Time) -> Result<()> {
    if lookup::find(tx, statement).await?.is_some_and(|memory| memory.status == Status::Active) {
        actions::append(tx, &[statement], hold(), now).await?;
    }
    Ok(())
}

fn hold() -> Deed {
    Deed::Upkeep(Edit { status: Some(Status::Pending), ..Edit::default() })
}
