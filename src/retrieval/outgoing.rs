//! Making a chat's [`Filter`] from what the reader found and what the user did, and quoting through it.

use crate::{
    Result,
    chats::tombstones,
    db::{
        ReadTx,
        flags::{self, ACTIVE, PINNED},
        tables::{ACTIONS, CHATS, ChatRecord, MEMORIES, STATEMENTS, TOMBSTONES},
    },
    lifecycle::Likeness,
    memories::{actions, likeness, lookup},
    recall::{Draft, Filter, Quote, Recipient},
    record::{Conversation, Deed, Id, Memory, Message, Statement, Status, Tier, Why},
    search::Attributes,
    store::Store,
    text::{ELLIPSIS, Language, canonical::bytes_of},
};

const TEMPORARY: u32 = flags::tier(Tier::Temporary);

/// It knows the foreign spans of `messages` alone.
pub async fn filter_for(
    tx: &mut ReadTx<impl Store>,
    chat: &ChatRecord,
    messages: &[Id],
    recipient: &Recipient<'_>,
) -> Result<Filter> {
    let mut filter = Filter::default();
    let read = messages.iter().flat_map(|message| tx.excerpts.with_key(message.short()));
    read.filter(|entry| flags::has_all(entry, flags::FOREIGN)).for_each(|entry| filter.withhold_span(entry.id));
    recipient.excluded.iter().for_each(|&id| filter.withhold_span(id));

    let doubtful = doubtful_statements(tx, chat, recipient);
    tombstones::load(tx, chat.conversation.key()).await?.withheld().for_each(|id| filter.withhold_span(id));
    for Statement { id, source, text, .. } in tx.records.get_all(&STATEMENTS, &doubtful).await? {
        match lookup::find(tx, id).await? {
            Some(memory) if is_withheld(tx, &memory, &text, chat, recipient).await? => {
                let position = tx.messages.get(source.message).map(|message| message.position);
                let likeness = likeness_to_withhold(tx, &memory, chat, recipient).await?;
                filter.withhold(&memory, likeness, &source, &text, position);
            }
            Some(_) => {}
            // It is no memory, as "forget that I smoke" is not.
            None => filter.withhold_span(Id::of_excerpt(source.message, source.span)),
        }
    }
    Ok(filter)
}

/// The chat's statements that the index cannot tell to be free to go. Their rows come with the next trip.
pub fn doubtful_statements(tx: &mut ReadTx<impl Store>, chat: &ChatRecord, recipient: &Recipient) -> Vec<Id> {
    let scope = chat.conversation.scope.key();
    let is_plain = |entry: Attributes| entry.scope == scope && entry.flags & (ACTIVE | TEMPORARY | PINNED) == ACTIVE;
    let is_doubtful = |id: &Id| !tx.memories.get(*id).is_some_and(is_plain) || recipient.excluded.contains(id);
    let doubtful = Vec::from_iter(chat.statements.iter().copied().filter(is_doubtful));
    tx.records.want(&STATEMENTS, &doubtful);
    tx.records.want(&MEMORIES, &doubtful);
    tx.records.want(&ACTIONS, &doubtful);
    tx.records.want(&TOMBSTONES, [chat.conversation.key()]);
    doubtful
}

/// What the user has put out of a chat is out with all that names it. What is merely out of date, or was sent
/// already, is out only where it is said again.
async fn likeness_to_withhold(
    tx: &mut ReadTx<impl Store>,
    memory: &Memory,
    chat: &ChatRecord,
    recipient: &Recipient<'_>,
) -> Result<Likeness> {
    let is_unticked = memory.statements().any(|id| recipient.excluded.contains(&id) && !recipient.sent.contains(&id));
    if is_unticked || memory.status == Status::Dismissed || memory.scope != chat.conversation.scope {
        return likeness::of(tx, memory).await;
    }
    Ok(Likeness::of_repeats(memory))
}

/// `said` is the text of its statement in `chat`.
async fn is_withheld(
    tx: &mut ReadTx<impl Store>,
    memory: &Memory,
    said: &str,
    chat: &ChatRecord,
    recipient: &Recipient<'_>,
) -> Result<bool> {
    let actions = actions::in_force(tx, &Vec::from_iter(memory.statements())).await?;
    let edits =
        || actions.iter().filter_map(|action| if let Deed::Edit(edit) = &action.deed { Some(edit) } else { None });
    let is_out = match memory.status {
        Status::Active => memory.tier == Tier::Temporary,
        // Extraction's doubt about a note is no reason to withhold the user's words.
        Status::Pending => edits().any(|edit| edit.status.is_some()),
        Status::Superseded | Status::Archived | Status::Dismissed => true,
    };
    Ok(is_out
        || memory.scope != chat.conversation.scope
        || (memory.text != said && edits().any(|edit| edit.text.is_some()))
        || memory.statements().any(|id| recipient.excluded.contains(&id)))
}

/// What may go of a span of a message, with its chat and that chat's title. `entry` has the span's excerpt id.
pub async fn quote_span(
    tx: &mut ReadTx<impl Store>,
    entry: &Attributes,
    message: &Message,
    recipient: &Recipient<'_>,
) -> Result<Option<(Conversation, Option<String>, Quote)>> {
    let Some(chat) = tx.records.get(&CHATS, entry.chat).await? else { return Ok(None) };
    let filter = filter_for(tx, &chat, &[message.key], recipient).await?;
    let quote = filter.quote(message, entry.position, bytes_of(&message.text, &[entry.id.span()]).remove(0));
    let title = filter.title(&chat.conversation).map(str::to_owned);
    Ok(quote.map(|quote| (chat.conversation, title, quote)))
}

/// The same as a line.
pub async fn excerpt_line(
    tx: &mut ReadTx<impl Store>,
    entry: &Attributes,
    message: &Message,
    recipient: &Recipient<'_>,
    language: Language,
) -> Result<Option<Draft>> {
    let quoted = quote_span(tx, entry, message, recipient).await?;
    Ok(quoted.map(|(chat, title, quote)| Draft::excerpt(entry.id, &chat, title.as_deref(), message, quote, language)))
}

/// A memory that is free to go, less what the user did to something else in its chat. `None` if that holds it back.
pub async fn as_sent(
    tx: &mut ReadTx<impl Store>,
    mut memory: Memory,
    recipient: &Recipient<'_>,
) -> Result<Option<Memory>> {
    if is_in_excluded_span(tx, &memory, recipient.excluded).await? {
        return Ok(None);
    }
    // Claude's words often repeat the user's, and so does a chat's title. One that is itself the news goes anyway.
    let is_claudes = memory.why == Why::Agreed && memory.replaces.is_empty();
    let said = memory.evidence.first().filter(|_| is_claudes || memory.text.contains([':', '：']));
    let Some(said) = said.and_then(|said| tx.messages.get(said.message)) else { return Ok(Some(memory)) };
    let Some(chat) = tx.records.get(&CHATS, said.chat).await? else { return Ok(Some(memory)) };
    let filter = filter_for(tx, &chat, &[], recipient).await?;
    let title = chat.conversation.title.as_ref().filter(|_| filter.title(&chat.conversation).is_none());
    if let Some(rest) = title.and_then(|title| memory.text.strip_prefix(title)?.strip_prefix([':', '：', ',', '，']))
    {
        memory.text = format!("{ELLIPSIS} {}", rest.trim_start());
    }
    if !is_claudes || filter.allows(&memory.text, Some(said.position)) {
        return Ok(Some(memory));
    }
    let actions = actions::in_force(tx, &Vec::from_iter(memory.statements())).await?;
    Ok(actions.iter().any(|action| action.deed.is_the_users()).then_some(memory))
}

pub async fn all_as_sent(
    tx: &mut ReadTx<impl Store>,
    memories: Vec<Memory>,
    recipient: &Recipient<'_>,
) -> Result<Vec<Memory>> {
    let mut sent = Vec::new();
    for memory in memories {
        sent.extend(as_sent(tx, memory, recipient).await?);
    }
    Ok(sent)
}

/// Whether the user took out an excerpt that the memory was said in.
async fn is_in_excluded_span(tx: &mut ReadTx<impl Store>, memory: &Memory, excluded: &[Id]) -> Result<bool> {
    for said in &memory.evidence {
        for excerpt in excluded.iter().filter(|id| id.short() == said.message.short()) {
            let statement = tx.records.get(&STATEMENTS, said.statement).await?;
            if statement.is_some_and(|statement| statement.source.span.overlaps(excerpt.span())) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
