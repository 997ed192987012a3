//! Making a chat's [`Filter`] from what the reader found and what the user did, and quoting through it.

use super::{
    Engine,
    marks::{self, ACTIVE, PINNED},
    tables::{ACTIONS, CHATS, ChatRecord, MEMORIES, STATEMENTS, TOMBSTONES},
};
use crate::{
    Result,
    lifecycle::Likeness,
    recall::{Draft, Filter, Quote, Standing},
    record::{Conversation, Deed, Id, Memory, Message, Statement, Status, Tier},
    search::Attributes,
    store::Store,
    text::{Language, canonical::bytes_of},
};

const TEMPORARY: u32 = marks::tier(Tier::Temporary);

impl<S: Store> Engine<S> {
    /// It knows the foreign spans of `messages` alone.
    pub(super) async fn filter(
        &mut self,
        chat: &ChatRecord,
        messages: &[Id],
        standing: &Standing<'_>,
    ) -> Result<Filter> {
        let mut filter = Filter::default();
        let read = messages.iter().flat_map(|message| self.excerpts.with_key(message.short()));
        read.filter(|entry| marks::has_all(entry, marks::FOREIGN)).for_each(|entry| filter.withhold_span(entry.id));
        standing.excluded.iter().for_each(|&id| filter.withhold_span(id));

        let doubtful = self.doubtful_statements(chat, standing);
        self.tombstone(chat.conversation.key()).await?.withheld().for_each(|id| filter.withhold_span(id));
        for Statement { id, source, text, .. } in self.records.get_all(&STATEMENTS, &doubtful).await? {
            match self.find_memory(id).await? {
                Some(memory) if self.is_withheld(&memory, &text, chat, standing).await? => {
                    let position = self.messages.get(source.message).map(|message| message.position);
                    let likeness = self.likeness_to_withhold(&memory, chat, standing).await?;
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
    pub(super) fn doubtful_statements(&mut self, chat: &ChatRecord, standing: &Standing) -> Vec<Id> {
        let scope = chat.conversation.scope.key();
        let is_plain =
            |entry: Attributes| entry.scope == scope && entry.flags & (ACTIVE | TEMPORARY | PINNED) == ACTIVE;
        let is_doubtful = |id: &Id| !self.memories.get(*id).is_some_and(is_plain) || standing.excluded.contains(id);
        let doubtful = Vec::from_iter(chat.statements.iter().copied().filter(is_doubtful));
        self.records.want(&STATEMENTS, &doubtful);
        self.records.want(&MEMORIES, &doubtful);
        self.records.want(&ACTIONS, &doubtful);
        self.records.want(&TOMBSTONES, [chat.conversation.key()]);
        doubtful
    }

    /// What the user has put out of a chat is out with all that names it. What is merely out of date, or was sent
    /// already, is out only where it is said again.
    async fn likeness_to_withhold(
        &mut self,
        memory: &Memory,
        chat: &ChatRecord,
        standing: &Standing<'_>,
    ) -> Result<Likeness> {
        let is_unticked = memory.statements().any(|id| standing.excluded.contains(&id) && !standing.sent.contains(&id));
        if is_unticked || memory.status == Status::Dismissed || memory.scope != chat.conversation.scope {
            return self.likeness(memory).await;
        }
        Ok(Likeness::of_repeats(memory))
    }

    /// `said` is the text of its statement in `chat`.
    async fn is_withheld(
        &mut self,
        memory: &Memory,
        said: &str,
        chat: &ChatRecord,
        standing: &Standing<'_>,
    ) -> Result<bool> {
        let actions = self.actions_on(&Vec::from_iter(memory.statements())).await?;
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
            || memory.statements().any(|id| standing.excluded.contains(&id)))
    }

    /// What may go of a span of a message, with its chat and that chat's title. `entry` has the span's excerpt id.
    pub(super) async fn quote(
        &mut self,
        entry: &Attributes,
        message: &Message,
        standing: &Standing<'_>,
    ) -> Result<Option<(Conversation, Option<String>, Quote)>> {
        let Some(chat) = self.records.get(&CHATS, entry.chat).await? else { return Ok(None) };
        let filter = self.filter(&chat, &[message.key], standing).await?;
        let quote = filter.quote(message, entry.position, bytes_of(&message.text, &[entry.id.span()]).remove(0));
        let title = filter.title(&chat.conversation).map(str::to_owned);
        Ok(quote.map(|quote| (chat.conversation, title, quote)))
    }

    /// The same as a line.
    pub(super) async fn excerpt(
        &mut self,
        entry: &Attributes,
        message: &Message,
        standing: &Standing<'_>,
        language: Language,
    ) -> Result<Option<Draft>> {
        let quoted = self.quote(entry, message, standing).await?;
        Ok(quoted
            .map(|(chat, title, quote)| Draft::excerpt(entry.id, &chat, title.as_deref(), message, quote, language)))
    }

    /// Whether the user took out an excerpt that the memory was said in.
    pub(super) async fn is_in_excluded_span(&mut self, memory: &Memory, excluded: &[Id]) -> Result<bool> {
        for said in &memory.evidence {
            for excerpt in excluded.iter().filter(|id| id.short() == said.message.short()) {
                let statement = self.records.get(&STATEMENTS, said.statement).await?;
                if statement.is_some_and(|statement| statement.source.span.overlaps(excerpt.span())) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
