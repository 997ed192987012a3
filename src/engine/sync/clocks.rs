//! Another device's clock may be ahead of this one's. What the user does here must still come after what it did.

use crate::{
    Result,
    engine::{
        Engine,
        alignment::Arrival,
        tables::{ChatRecord, MEMORIES},
    },
    exchange::SavedChat,
    record::{Id, Scope, Time, Tombstone},
    store::Store,
};

const SECOND_IN_DAYS: f64 = 1.0 / 86_400.0;
/// A message that is dated this near to now has just been said.
const FRESH_DAYS: f64 = 600.0 * SECOND_IN_DAYS;

impl<S: Store> Engine<S> {
    /// The date for filing a chat in `scope`: late enough that it is not forgotten with what was there before.
    pub(in crate::engine) fn filing_time(&self, scope: &Scope, now: Time) -> Time {
        let until = self.meta.forgotten_scopes.get(scope).filter(|until| now < **until);
        until.map_or(now, |until| until.plus_days(SECOND_IN_DAYS))
    }

    /// Joining two copies may bring messages that were never forgotten into a scope that was. They stay.
    pub(in crate::engine) fn outlive_scope(&self, chat: &mut SavedChat) {
        let Some(&until) = self.meta.forgotten_scopes.get(&chat.conversation.scope) else { return };
        if chat.moved_at <= Some(until) && chat.messages.iter().any(|message| message.at <= Some(until)) {
            chat.moved_at = Some(until.plus_days(SECOND_IN_DAYS));
        }
    }

    /// The date for an action on these memories: no earlier than anything that it answers.
    pub(in crate::engine) async fn action_time(&mut self, targets: &[Id], now: Time) -> Result<Time> {
        let mut memories = self.records.get_all(&MEMORIES, targets).await?;
        let successors: Vec<Id> = memories.iter().filter_map(|memory| memory.replaced_by).collect();
        memories.extend(self.records.get_all(&MEMORIES, &successors).await?);
        let said = memories.iter().flat_map(|memory| memory.evidence.iter().chain(&memory.against));
        Ok(said.filter_map(|evidence| evidence.at).fold(now, Time::max))
    }

    /// Keeps what has just been said out of reach of a forgetting that is dated in the future.
    pub(in crate::engine) fn outlive_forgetting(
        &self,
        chat: &mut ChatRecord,
        arrivals: &mut [Arrival],
        tombstone: &Tombstone,
        now: Time,
    ) {
        let filed_at = self.filing_time(&chat.conversation.scope, now);
        for Arrival { message, .. } in arrivals {
            let is_fresh = message.at.is_some_and(|at| now.days_since(at).abs() < FRESH_DAYS);
            if !is_fresh || tombstone.messages.contains(&message.key) {
                continue;
            }
            if filed_at > now {
                chat.moved_at = chat.moved_at.max(Some(filed_at));
            }
            if let Some(until) = tombstone.until.filter(|until| now < *until) {
                message.at = Some(until.plus_days(SECOND_IN_DAYS));
            }
        }
    }
}
