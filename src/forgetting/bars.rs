//! Keeping what was forgotten out of an import, in whatever words, until the user lifts the bar.

use std::cell::LazyCell;

use crate::{
    Result,
    chats::{
        tombstones,
        transcripts::{self, PASTED},
    },
    db::{
        ReadTx, WriteTx,
        tables::{TOMBSTONES, TRACED},
    },
    lifecycle::traced_in,
    record::{Id, Role, Time, Tombstone},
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

pub async fn lift(tx: &mut WriteTx<impl Store>, bars: &[Id], now: Time) -> Result<()> {
    let mut barring = tombstones::listed_in(tx, &TRACED).await?;
    barring.retain(|one| one.trace.as_ref().and_then(|trace| trace.chat).is_some_and(|chat| bars.contains(&chat)));
    barring.extend(tx.records.get_all(&TOMBSTONES, bars).await?);
    for old in barring {
        let lifted = old.until.or(old.lifted).or(Some(now));
        tombstones::add(tx, Tombstone { lifted, ..Tombstone::of(old.conversation) }).await?;
    }
    Ok(())
}

pub async fn load_traces(tx: &mut ReadTx<impl Store>) -> Result<Traces> {
    tombstones::listed_in(tx, &TRACED).await.map(Traces)
}

/// Withholds what an imported chat says of forgotten memories. What was said after the last forgetting was said anew.
pub async fn withhold_traced(tx: &mut WriteTx<impl Store>, key: Id, traces: &Traces) -> Result<()> {
    let Some(last) = traces.0.iter().filter_map(Tombstone::bar).max() else { return Ok(()) };
    let Some(chat) = transcripts::load(tx, key).await? else { return Ok(()) };
    // A pasted chat may be much older than its date.
    let is_pasted = chat.record.conversation.id.starts_with(PASTED);
    let ids = chat.mentions(|message| is_pasted || message.at <= Some(last), |text| !traces.barring(text).is_empty());
    withhold(tx, key, ids).await
}

/// Claude can still read a chat from which something was forgotten. Withholds what the `new` messages of Claude's
/// say of that, unless the user has brought it up again.
pub async fn withhold_retold(tx: &mut WriteTx<impl Store>, key: Id, new: impl Fn(&Id) -> bool) -> Result<()> {
    let (mut traces, Some(chat)) = (load_traces(tx).await?, transcripts::load(tx, key).await?) else { return Ok(()) };
    traces.0.retain(|trace| trace.bar() >= chat.messages[0].at);
    if traces.0.is_empty() {
        return Ok(());
    }
    let turns = chat.messages.iter().filter(|message| message.role == Role::User);
    let said_anew = LazyCell::new(|| Vec::from_iter(turns.flat_map(|turn| traces.barring(&turn.text))));
    let is_retold = |text: &str| traces.barring(text).iter().any(|bar| !said_anew.contains(bar));
    let ids = chat.mentions(|message| message.role == Role::Assistant && new(&message.key), is_retold);
    withhold(tx, key, ids).await
}

/// Makes mentions of these, unless the user has kept them already.
async fn withhold(tx: &mut WriteTx<impl Store>, chat: Id, mut ids: Vec<Id>) -> Result<()> {
    let mut tombstone = tombstones::load(tx, chat).await?;
    ids.retain(|&id| !tombstone.mentions.was_ever_on(id) && tombstone.mentions.turn(id, true));
    if !ids.is_empty() {
        tombstones::add(tx, tombstone).await?;
    }
    Ok(())
}
