//! Dropping the text of old messages. Their keys stay, so that seeing one again does not bring it back.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::transcripts;
use crate::{
    Result,
    db::{ReadTx, WriteTx, flags, tables::Meta},
    record::{Id, Retention, Time},
    search::Attributes,
    store::Store,
};

const DAYS_KEPT: f64 = 90.0;
/// Even when no text is kept, a chat's last message stays this long: the user may be about to say "yes, do that".
const DAYS_TO_ANSWER: f64 = 1.0 / 24.0;

/// Some of the chats that hold text past its time. One that extraction has yet to finish is left for later.
pub fn overdue_chats(tx: &ReadTx<impl Store>, most: usize, now: Time) -> Vec<Id> {
    let Some(due) = overdue_test(&tx.meta, now) else { return Vec::new() };
    let mut last: FxHashMap<Id, Option<u32>> = FxHashMap::default();
    for entry in tx.messages.entries() {
        let position = last.entry(entry.chat).or_insert(Some(0));
        *position = position.filter(|_| !flags::has_all(&entry, flags::UNREAD)).map(|at| at.max(entry.position));
    }
    let is_overdue = |entry: &Attributes| last[&entry.chat].is_some_and(|last| due(entry.at, entry.position == last));
    let chats: BTreeSet<Id> = tx.messages.entries().filter(is_overdue).map(|entry| entry.chat).collect();
    chats.into_iter().take(most).collect()
}

pub async fn drop_overdue_text(tx: &mut WriteTx<impl Store>, chats: &[Id], now: Time) -> Result<()> {
    let Some(due) = overdue_test(&tx.meta, now) else { return Ok(()) };
    for &chat in chats {
        let Some(before) = transcripts::load(tx, chat).await? else { continue };
        let mut entries = before.messages.iter().filter_map(|message| tx.messages.get(message.key));
        if entries.clone().any(|entry| flags::has_all(&entry, flags::UNREAD)) {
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
        tx.erase_on_disk();
        transcripts::save(tx, &before, after).await?;
    }
    Ok(())
}

/// Tells from a message's time, and whether it is its chat's last, if its text must go. An undated one may be today's.
fn overdue_test(meta: &Meta, now: Time) -> Option<impl Fn(Option<i64>, bool) -> bool + use<>> {
    let (days, keeps_any) = match meta.device.retention {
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
