//! Another device's clock may be ahead of this one's. What the user does here must still come after what it did.

use crate::{
    Result,
    engine::{Engine, alignment::Arrival, tables::MEMORIES},
    record::{Id, Time, Tombstone},
    store::Store,
};

/// A message that is dated this near to now has just been said.
const FRESH_DAYS: f64 = 600.0 / 86_400.0;

impl<S: Store> Engine<S> {
    /// The date for an action on these memories: no earlier than anything that it answers.
    pub(in crate::engine) async fn action_time(&mut self, targets: &[Id], now: Time) -> Result<Time> {
        let mut memories = self.records.get_all(&MEMORIES, targets).await?;
        let successors: Vec<Id> = memories.iter().filter_map(|memory| memory.replaced_by).collect();
        memories.extend(self.records.get_all(&MEMORIES, &successors).await?);
        let said = memories.iter().flat_map(|memory| memory.evidence.iter().chain(&memory.against));
        Ok(said.filter_map(|evidence| evidence.at).fold(now, Time::max))
    }
}

/// Keeps what has just been said out of reach of a forgetting that is dated in the future.
pub(in crate::engine) fn outlive_forgetting(arrivals: &mut [Arrival], tombstone: &Tombstone, now: Time) {
    let Some(until) = tombstone.bar().filter(|until| now < *until) else { return };
    for Arrival { message, .. } in arrivals {
        let is_fresh = message.at.is_some_and(|at| now.days_since(at).abs() < FRESH_DAYS);
        if is_fresh && !tombstone.messages.contains(&message.key) {
            message.at = Some(until.next_second());
        }
    }
}
