//! Claude always gets the last word: what may have changed a line goes with it, and a chat that was sent a value is
//! told once when that changes.

use super::{
    Engine, marks,
    tables::{MEMORIES, SENT, STATEMENTS, TOLD, Told, VERDICTS},
};
use crate::{
    Result,
    lifecycle::Relation,
    recall::{Draft, Reason, Standing},
    record::{Deed, Id, Memory, Status, Time, Why},
    search::Attributes,
    store::Store,
    text::Language,
};

/// A line brings at most this many others, the latest.
const MOST_LAST_WORDS: usize = 2;
/// Ties are followed through this many memories.
const MOST_FOLLOWED: usize = 6;

impl<S: Store> Engine<S> {
    /// The current memories that were said after this one and may have changed it, as they stand.
    /// Once the user has stood by it, what was said until then holds beside it.
    pub(super) async fn tied_after(&mut self, memory: &Memory) -> Result<Vec<Memory>> {
        let rows = self.records.get_all(&VERDICTS, &Vec::from_iter(memory.statements())).await?;
        let tied = rows.iter().flat_map(|verdicts| &verdicts.later).filter(|verdict| verdict.ties());
        let tied = Vec::from_iter(tied.map(|verdict| verdict.other));
        self.records.want(&MEMORIES, &tied);
        self.records.want(&VERDICTS, &tied);
        let mut later: Vec<Memory> = Vec::new();
        for id in tied {
            let is_news = |other: &Memory| {
                other.is_current() && other.id != memory.id && other.at >= memory.at.max(memory.confirmed_at)
            };
            let other = self.as_it_stands(id).await?.filter(is_news);
            later.extend(other.filter(|other| later.iter().all(|known| known.id != other.id)));
        }
        Ok(later)
    }

    /// What must follow the line of these memories, oldest first.
    pub(super) async fn last_words(
        &mut self,
        memories: &[Memory],
        standing: &Standing<'_>,
        language: Language,
        now: Time,
    ) -> Result<Vec<(Memory, Draft)>> {
        let (mut reached, mut next) = (memories.to_vec(), 0);
        while let Some(memory) = reached.get(next).filter(|_| next < MOST_FOLLOWED).cloned() {
            for later in self.tied_after(&memory).await? {
                if later.why != Why::Proposed && reached.iter().all(|known| known.id != later.id) {
                    reached.push(later);
                }
            }
            next += 1;
        }
        let mut later = reached.split_off(memories.len());
        later.sort_by_key(|memory| memory.at);
        let (may_send, mut lines) = (marks::sendable_from(&standing.scope), Vec::new());
        for memory in later.split_off(later.len().saturating_sub(MOST_LAST_WORDS)) {
            let memory = self.aged(memory, now);
            let draft = if self.memories.get(memory.id).is_some_and(|entry| may_send(&entry)) {
                Some(Draft::of(&memory, Reason::LastWord))
            } else {
                self.source_as_excerpt(&memory, standing, language).await?
            };
            lines.extend(draft.map(|draft| (memory, draft.because(Reason::LastWord))));
        }
        Ok(lines)
    }

    /// A note that is only a guess is never sent, but the words that it rests on may be.
    async fn source_as_excerpt(
        &mut self,
        memory: &Memory,
        standing: &Standing<'_>,
        language: Language,
    ) -> Result<Option<Draft>> {
        let Some(said) = memory.evidence.last() else { return Ok(None) };
        let place = self.messages.get(said.message).filter(|place| place.scope == standing.scope.key());
        let Some((statement, place)) = self.records.get(&STATEMENTS, said.statement).await?.zip(place) else {
            return Ok(None);
        };
        let entry = Attributes { id: Id::of_excerpt(said.message, statement.source.span), ..place };
        let Some(message) = self.messages_of(&[entry]).await?.remove(0) else { return Ok(None) };
        self.excerpt(&entry, &message, standing, language).await
    }

    /// The memories that a chat must be told, since it was last told another value or another wording.
    pub(super) async fn corrections(&mut self, standing: &Standing<'_>) -> Result<Vec<Memory>> {
        let Some(chat) = standing.conversation.map(Id::of_conversation) else { return Ok(Vec::new()) };
        let told = self.records.get(&TOLD, chat).await?.unwrap_or_default();
        let place = |memory: &Memory| told.iter().rposition(|told| memory.statements().any(|id| id == told.memory));
        let (may_send, mut corrections) = (marks::sendable_from(&standing.scope), Vec::new());
        for id in Vec::from_iter(standing.sent.iter().copied().filter(|id| self.memories.get(*id).is_some())) {
            let Some(sent) = self.find_memory(id).await? else { continue };
            let Some(current) = self.in_place_of(&sent).await? else { continue };
            let was_sent = current.statements().any(|id| standing.sent.contains(&id));
            let is_reworded =
                place(&current).is_some_and(|place| told[place] != Told::of(told[place].memory, &current));
            if (!was_sent || is_reworded || place(&current) < place(&sent))
                && self.memories.get(current.id).is_some_and(|entry| may_send(&entry))
            {
                corrections.push(current);
            }
        }
        Ok(corrections)
    }

    /// The memory itself, the last that replaced it, or the one that it had replaced before it was taken back.
    async fn in_place_of(&mut self, memory: &Memory) -> Result<Option<Memory>> {
        if memory.status != Status::Dismissed {
            return self.as_it_stands(memory.id).await;
        }
        let rows = self.records.get_all(&VERDICTS, &Vec::from_iter(memory.statements())).await?;
        let mut earlier = rows.iter().flat_map(|verdicts| &verdicts.earlier);
        let replaced = earlier.find(|verdict| verdict.relation == Some(Relation::Supersedes));
        let Some(replaced) = replaced else { return Ok(None) };
        self.as_it_stands(replaced.other).await
    }

    /// A statement's memory, or the last of those that replaced it.
    pub(super) async fn as_it_stands(&mut self, id: Id) -> Result<Option<Memory>> {
        let (mut memory, mut passed) = (self.find_memory(id).await?, std::collections::BTreeSet::from([id]));
        while let Some(next) =
            memory.as_ref().filter(|old| old.status == Status::Superseded).and_then(|old| old.replaced_by)
            && passed.insert(next)
        {
            memory = self.find_memory(next).await?;
        }
        Ok(memory)
    }

    pub(super) async fn record_use(&mut self, memory: &Memory, conversation: &str, now: Time) -> Result<()> {
        let chat = Id::of_conversation(conversation);
        self.records.want(&TOLD, [chat]);
        let sent = self.records.get(&SENT, chat).await?.unwrap_or_default();
        if !memory.statements().any(|id| sent.contains(&id)) {
            self.act(&[memory.id], Deed::Use { conversation: conversation.to_owned() }, now).await?;
        }
        let mut told = self.records.get(&TOLD, chat).await?.unwrap_or_default();
        told.retain(|told| memory.statements().all(|id| id != told.memory));
        told.push(Told::of(memory.id, memory));
        self.records.put(&TOLD, chat, &told);
        Ok(())
    }
}
