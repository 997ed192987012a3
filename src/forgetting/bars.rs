//! Keeping what was forgotten out of an import, in whatever words, until the user lifts the bar.

use std::{cell::LazyCell, collections::BTreeMap};

use super::mentions;
use crate::{
    Result,
    backup::merging,
    chats::{
        alignment::positions_of,
        tombstones,
        transcripts::{self, PASTED},
    },
    db::{
        Cursor, ReadTx, WriteTx,
        tables::{CHATS, TOMBSTONES, TRACED, TRACED_HERE},
    },
    exchange::{BackupLine, ImportReport},
    lifecycle::traced_in,
    memories::settling,
    record::{Id, Message, Role, Time, Tombstone},
    store::Store,
};

/// The tombstones that have a trace.
#[derive(Default)]
pub struct Traces(Vec<Tombstone>);

pub type TracesByScope = BTreeMap<u64, Traces>;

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

/// For a merge. What another device forgot, that device looks for, and its mentions come with its records.
pub async fn load_own_traces(tx: &mut ReadTx<impl Store>) -> Result<TracesByScope> {
    let (mut traces, mut cursor) = (TracesByScope::new(), Cursor::default());
    while let Some(rows) = tx.records.next_page(&TRACED_HERE, &mut cursor).await? {
        tx.records.want(&TOMBSTONES, rows.iter().map(|(key, _)| *key));
        for (key, scope) in rows {
            traces.entry(scope).or_default().0.push(tombstones::load(tx, key).await?);
        }
    }
    Ok(traces)
}

/// Withholds what the `new` messages of an imported or merged chat say of forgotten memories. What was said after the
/// last forgetting was said anew.
pub async fn withhold_traced(
    tx: &mut WriteTx<impl Store>,
    key: Id,
    traces: &Traces,
    new: impl Fn(&Id) -> bool,
    now: Time,
) -> Result<()> {
    let Some(last) = traces.0.iter().filter_map(Tombstone::bar).max() else { return Ok(()) };
    let Some(chat) = transcripts::load(tx, key).await? else { return Ok(()) };
    // A pasted chat may be much older than its date.
    let is_pasted = chat.record.conversation.id.starts_with(PASTED);
    let is_old = |message: &Message| new(&message.key) && (is_pasted || message.at <= Some(last));
    for id in withhold(tx, key, chat.mentions(is_old, |text| !traces.barring(text).is_empty())).await? {
        for statement in transcripts::statements_under(tx, &chat, id).await? {
            settling::settle(tx, now).await?;
            mentions::hold_if_active(tx, statement.id, now).await?;
        }
    }
    Ok(())
}

/// Merges a line of another store's records, and withholds what it adds on things that were forgotten here.
pub async fn merge_line(
    tx: &mut WriteTx<impl Store>,
    line: &BackupLine,
    traces: &TracesByScope,
    report: &mut ImportReport,
    now: Time,
) -> Result<()> {
    let key = match line {
        BackupLine::Chat(saved) if !traces.is_empty() => saved.conversation.key(),
        _ => return merging::restore(tx, line, report, now).await,
    };
    let before = transcripts::load(tx, key).await?.map(|chat| chat.messages).unwrap_or_default();
    merging::restore(tx, line, report, now).await?;
    let scope = tx.records.get(&CHATS, key).await?.map(|chat| chat.conversation.scope.key());
    let (Some(traces), known) = (scope.and_then(|scope| traces.get(&scope)), positions_of(&before)) else {
        return Ok(());
    };
    withhold_traced(tx, key, traces, |message| !known.contains_key(message), now).await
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
    withhold(tx, key, ids).await.map(drop)
}

/// Makes mentions of these, unless the user has kept them already, and returns the new ones.
async fn withhold(tx: &mut WriteTx<impl Store>, chat: Id, mut ids: Vec<Id>) -> Result<Vec<Id>> {
    let mut tombstone = tombstones::load(tx, chat).await?;
    ids.retain(|&id| !tombstone.mentions.was_ever_on(id) && tombstone.mentions.turn(id, true));
    if !ids.is_empty() {
        tombstones::add(tx, tombstone).await?;
    }
    Ok(ids)
}
