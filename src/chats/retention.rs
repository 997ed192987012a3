//! Dropping the text of old messages. Their keys stay, so that seeing one again does not bring it back.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Engine, marks};
use crate::{
    Result,
    record::{Id, Retention, Time},
    search::Attributes,
    store::Store,
};

const CHATS_A_COMMIT: usize = 128;
const DAYS_KEPT: f64 = 90.0;
/// Even when no text is kept, a chat's last message stays this long: the user may be about to say "yes, do that".
const DAYS_TO_ANSWER: f64 = 1.0 / 24.0;

impl<S: Store> Engine<S> {
    /// Drops all that is overdue. The background work does too, but only where a model is loaded.
    pub async fn apply_retention(&mut self, now: Time) -> Result<()> {
        loop {
            let chats = self.read(async |engine| Ok(engine.overdue_chats(CHATS_A_COMMIT, now))).await?;
            if chats.is_empty() {
                return Ok(());
            }
            self.write(now, async |engine| engine.drop_overdue_text(&chats, now).await).await?;
        }
    }

    /// Some of the chats that hold text past its time. One that extraction has yet to finish is left for later.
    pub(super) fn overdue_chats(&self, most: usize, now: Time) -> Vec<Id> {
        let Some(due) = self.due(now) else { return Vec::new() };
        let mut last: FxHashMap<Id, Option<u32>> = FxHashMap::default();
        for entry in self.messages.entries() {
            let position = last.entry(entry.chat).or_insert(Some(0));
            *position = position.filter(|_| !marks::has_all(&entry, marks::UNREAD)).map(|at| at.max(entry.position));
        }
        let is_overdue =
            |entry: &Attributes| last[&entry.chat].is_some_and(|last| due(entry.at, entry.position == last));
        let chats: BTreeSet<Id> = self.messages.entries().filter(is_overdue).map(|entry| entry.chat).collect();
        chats.into_iter().take(most).collect()
    }

    pub(super) async fn drop_overdue_text(&mut self, chats: &[Id], now: Time) -> Result<()> {
        let Some(due) = self.due(now) else { return Ok(()) };
        for &chat in chats {
            let Some(before) = self.transcript(chat).await? else { continue };
            let mut entries = before.messages.iter().filter_map(|message| self.messages.get(message.key));
            if entries.clone().any(|entry| marks::has_all(&entry, marks::UNREAD)) {
                continue;
            }
            let last = entries.next_back().map(|entry| entry.id);
            let mut after = before.clone();
            for message in &mut after.messages {
                // An abandoned message has no index entry, so nothing would bring us back to it.
                if message.abandoned || due(message.at.map(Time::millis), Some(message.key) == last) {
                    message.text.clear();
                }
            }
            self.records.batch.erases = true;
            self.save(&before, after).await?;
        }
        Ok(())
    }

    /// Tells from a message's time, and whether it is its chat's last, if its text must go. An undated one may be today's.
    fn due(&self, now: Time) -> Option<impl Fn(Option<i64>, bool) -> bool + use<S>> {
        let (days, keeps_any) = match self.meta.device.retention {
            Retention::Forever => return None,
            Retention::NinetyDays => (DAYS_KEPT, true),
            Retention::Never => (DAYS_TO_ANSWER, false),
        };
        let oldest = Some(now.plus_days(-days).millis());
        Some(
            move |at: Option<i64>, is_last: bool| {
                if keeps_any { at.is_some() && at < oldest } else { at < oldest || !is_last }
            },
        )
    }
}
