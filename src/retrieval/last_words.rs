//! Claude always gets the last word: what may have changed a line goes with it, and a chat that was sent a value is
//! told once when that changes.

use super::outgoing;
use crate::{
    Result,
    chats::transcripts,
    db::{
        ReadTx, flags,
        tables::{STATEMENTS, TOLD, Told, VERDICTS},
    },
    lifecycle::Relation,
    memories::lookup,
    recall::{Draft, Reason, Recipient},
    record::{Id, Memory, Status, Time, Why},
    search::Attributes,
    store::Store,
    text::Language,
};

/// A line brings at most this many others, the latest.
const MOST_LAST_WORDS: usize = 2;
/// Ties are followed through this many memories.
const MOST_FOLLOWED: usize = 6;

/// What must follow the line of these memories, oldest first.
pub async fn following(
    tx: &mut ReadTx<impl Store>,
    memories: &[Memory],
    recipient: &Recipient<'_>,
    language: Language,
    now: Time,
) -> Result<Vec<(Memory, Draft)>> {
    let (mut reached, mut next) = (memories.to_vec(), 0);
    while let Some(memory) = reached.get(next).filter(|_| next < MOST_FOLLOWED).cloned() {
        for later in lookup::tied_after(tx, &memory).await? {
            if later.why != Why::Proposed && reached.iter().all(|known| known.id != later.id) {
                reached.push(later);
            }
        }
        next += 1;
    }
    let mut later = reached.split_off(memories.len());
    later.sort_by_key(|memory| memory.at);
    let (may_send, mut lines) = (flags::sendable_from(&recipient.scope), Vec::new());
    for memory in later.split_off(later.len().saturating_sub(MOST_LAST_WORDS)) {
        let memory = lookup::aged(&tx.meta, memory, now);
        let Some(memory) = outgoing::as_sent(tx, memory, recipient).await? else { continue };
        let draft = if tx.memories.get(memory.id).is_some_and(|entry| may_send(&entry)) {
            Some(Draft::of(&memory, Reason::LastWord))
        } else {
            source_as_excerpt(tx, &memory, recipient, language).await?
        };
        lines.extend(draft.map(|draft| (memory, draft.because(Reason::LastWord))));
    }
    Ok(lines)
}

/// A note that is only a guess is never sent, but the words that it rests on may be.
async fn source_as_excerpt(
    tx: &mut ReadTx<impl Store>,
    memory: &Memory,
    recipient: &Recipient<'_>,
    language: Language,
) -> Result<Option<Draft>> {
    let Some(said) = memory.evidence.last() else { return Ok(None) };
    let place = tx.messages.get(said.message).filter(|place| place.scope == recipient.scope.key());
    let Some((statement, place)) = tx.records.get(&STATEMENTS, said.statement).await?.zip(place) else {
        return Ok(None);
    };
    let entry = Attributes { id: Id::of_excerpt(said.message, statement.source.span), ..place };
    let Some(message) = transcripts::messages_of(tx, &[entry]).await?.remove(0) else { return Ok(None) };
    outgoing::excerpt_line(tx, &entry, &message, recipient, language).await
}

/// The memories that a chat must be told, since it was last told another value or another wording.
pub async fn corrections(tx: &mut ReadTx<impl Store>, recipient: &Recipient<'_>) -> Result<Vec<Memory>> {
    let Some(chat) = recipient.conversation.map(Id::of_conversation) else { return Ok(Vec::new()) };
    let told = tx.records.get(&TOLD, chat).await?.unwrap_or_default();
    let place = |memory: &Memory| told.iter().rposition(|told| memory.statements().any(|id| id == told.memory));
    let (may_send, mut corrections) = (flags::sendable_from(&recipient.scope), Vec::new());
    for id in Vec::from_iter(recipient.sent.iter().copied().filter(|id| tx.memories.get(*id).is_some())) {
        let Some(sent) = lookup::find(tx, id).await? else { continue };
        let Some(current) = in_place_of(tx, &sent).await? else { continue };
        let was_sent = current.statements().any(|id| recipient.sent.contains(&id));
        let is_reworded = place(&current).is_some_and(|place| told[place] != Told::of(told[place].memory, &current));
        if (!was_sent || is_reworded || place(&current) < place(&sent))
            && tx.memories.get(current.id).is_some_and(|entry| may_send(&entry))
        {
            corrections.push(current);
        }
    }
    outgoing::all_as_sent(tx, corrections, recipient).await
}

/// The memory itself, the last that replaced it, or the one that it had replaced before it was taken back.
async fn in_place_of(tx: &mut ReadTx<impl Store>, memory: &Memory) -> Result<Option<Memory>> {
    if memory.status != Status::Dismissed {
        return lookup::latest(tx, memory.id).await;
    }
    let rows = tx.records.get_all(&VERDICTS, &Vec::from_iter(memory.statements())).await?;
    let mut earlier = rows.iter().flat_map(|verdicts| &verdicts.earlier);
    let replaced = earlier.find(|verdict| verdict.relation == Some(Relation::Supersedes));
    let Some(replaced) = replaced else { return Ok(None) };
    lookup::latest(tx, replaced.other).await
}
