//! Keeping what was forgotten out of an import, in whatever words, until the user lifts the bar.

use crate::{
    Result,
    engine::{
        Engine,
        tables::{TOMBSTONES, TRACED},
    },
    lifecycle::traced_in,
    record::{Id, Time, Tombstone},
    store::Store,
};

/// The tombstones that have a trace.
pub struct Traces(Vec<Tombstone>);

impl Traces {
    /// The keys of those that bar a text.
    pub fn barring(&self, text: &str) -> Vec<Id> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let is_traced = traced_in(text);
        self.0.iter().filter(|one| one.trace.as_ref().is_some_and(&is_traced)).map(|one| one.conversation).collect()
    }
}

impl<S: Store> Engine<S> {
    /// Lets the next import bring in what these bars of a report kept out.
    pub async fn lift(&mut self, bars: &[Id], now: Time) -> Result<()> {
        self.write(now, async |engine| {
            let mut barring = engine.tombstones_in(&TRACED).await?;
            barring
                .retain(|one| one.trace.as_ref().and_then(|trace| trace.chat).is_some_and(|chat| bars.contains(&chat)));
            barring.extend(engine.records.get_all(&TOMBSTONES, bars).await?);
            for old in barring {
                let lifted = old.until.or(old.lifted).or(Some(now));
                engine.add_to_tombstone(Tombstone { lifted, ..Tombstone::of(old.conversation) }).await?;
            }
            Ok(())
        })
        .await
    }

    pub(in crate::engine) async fn traces(&mut self) -> Result<Traces> {
        self.tombstones_in(&TRACED).await.map(Traces)
    }

    /// Withholds what an imported chat says of forgotten memories. What was said after the last forgetting was said anew.
    pub(in crate::engine) async fn withhold_traced(&mut self, key: Id, traces: &Traces) -> Result<()> {
        let Some(last) = traces.0.iter().filter_map(Tombstone::bar).max() else { return Ok(()) };
        let Some(chat) = self.transcript(key).await? else { return Ok(()) };
        let mut tombstone = self.tombstone(key).await?;
        let mut ids = chat.mentions(|at| at <= Some(last), |text| !traces.barring(text).is_empty());
        // The user has kept some already.
        ids.retain(|&id| !tombstone.mentions.was_ever_on(id) && tombstone.mentions.turn(id, true));
        if !ids.is_empty() {
            self.add_to_tombstone(tombstone).await?;
        }
        Ok(())
    }
}
