//! Writing what the folder lacks, and then removing the files that this has made needless.

use std::collections::BTreeSet;

use super::{
    holdings::{Holdings, are_too_many},
    plan::{OutgoingChat, SendPlan},
    progress,
    round::{Round, Step},
};
use crate::{
    Error, Result,
    backup::writing,
    chats::transcripts,
    db::{Database, ReadTx, tables::TOMBSTONES},
    exchange::BackupLine,
    links::{
        journal,
        link::{CARRIED, Entry, Fault, Known, Link, LinkName, Mark, Outlook},
        names,
    },
    record::{Id, Settings, Time},
    repair::loading,
    store::Store,
    transaction,
};

/// A file is closed once it passes this. Forgetting one sentence rewrites about so much.
const FILE_BYTES: usize = 1 << 20;
const CHATS_A_STEP: usize = 16;
/// A service often carries a removal before the file that takes its place. Past this, we make good the loss.
const DAYS_TO_REPLACE: f64 = 1.0 / 24.0;
/// A file that stays broken this long was left by a crash, and may hold the start of something forgotten.
const DAYS_TO_ARRIVE: f64 = 7.0;

pub async fn send(db: &mut Database<impl Store>, round: &mut Round, now: Time) -> Result<Step> {
    if round.plan.is_none() {
        round.plan = plan_round(db, round, now).await?;
    }
    let Some(plan) = &mut round.plan else { return finish(db, round, now).await };
    let is_full = plan.contents.tombstones.len() + plan.contents.chats.len() >= FILE_BYTES;
    if !is_full && !plan.holdings.owed.is_empty() {
        let chats: Vec<Id> = plan.holdings.owed.iter().copied().take(CHATS_A_STEP).collect();
        let parcels = transaction::read(db, async |tx| outgoing_chats(tx, &chats).await).await?;
        parcels.into_iter().for_each(|chat| plan.pack(chat));
        return Ok(Step::Pause);
    }
    if !plan.contents.entries.is_empty() || (round.report.written == 0 && plan.holdings.lack_outlook(&plan.outlook)) {
        let text = plan.text();
        let key = round.writing_key().expect("a round with no key ends at once");
        let known = round.listing.keys().chain(round.link.files.keys());
        let last = known.filter_map(|name| names::change_in(name)).map(|(generation, _)| generation).max();
        let name = names::change_file(last.unwrap_or_default() + 1, key, &round.nonce);
        return Ok(Step::Write { name, identity: round.link.identity(key).flatten(), text });
    }
    let removals = plan.removals.get_or_insert_with(|| {
        let strays = round.link.strays.iter().filter(|(name, _)| is_abandoned(&round.link, name, now));
        plan.holdings.doomed().into_iter().chain(strays.map(|(name, _)| name.clone())).collect()
    });
    let Some(name) = removals.pop() else { return finish(db, round, now).await };
    plan.dropped.push(name.clone());
    round.link.strays.remove(&name);
    round.report.removed += 1;
    Ok(Step::Remove { name })
}

/// `None` if there is nothing to do, which is found without reading what the files hold.
async fn plan_round(db: &mut Database<impl Store>, round: &mut Round, now: Time) -> Result<Option<SendPlan>> {
    let id = round.name.id();
    loading::catch_up(db).await?;
    if !db.meta.journal_readers.contains_key(id) {
        round.link.is_complete = false;
        transaction::write(db, now, async |tx| {
            let revision = tx.revision().unwrap_or_default();
            tx.meta_mut().journal_readers.insert(id.to_owned(), revision);
            progress::keep_link(tx, round).await
        })
        .await?;
    }
    transaction::read(db, async |tx| {
        let (link, revision) = (&round.link, tx.revision().unwrap_or_default());
        let mut owed = match tx.meta.journal_readers.get(id).copied().filter(|_| link.is_complete) {
            Some(read) => journal::changed_since(tx, read).await?,
            None => journal::every_chat(tx).await?,
        };
        let mut header = writing::header(&tx.meta);
        // Settings are each device's own, but a Project's name is not.
        header.settings = Settings { scope_names: header.settings.scope_names, ..Settings::default() };
        header.written_at = Some(now);
        let outlook = Outlook::of(&header, &tx.meta.accounts);

        let mut files = link.files.clone();
        let patience = if round.name == LinkName::Local { 0.0 } else { DAYS_TO_REPLACE };
        let is_lost = |file: &Known| file.missing_since.is_some_and(|at| now.days_since(at).abs() >= patience);
        let lost: Vec<String> = files.extract_if(.., |_, file| is_lost(file)).map(|(name, _)| name).collect();
        let is_settled = |file: &Known| file.is_checked && !file.outlook.is_outdated(&outlook);
        let is_idle = link.is_complete
            && owed.is_empty()
            && lost.is_empty()
            && files.values().all(|file| is_settled(file) || file.missing_since.is_some())
            && files.values().any(|file| file.outlook.tells(&outlook))
            && !are_too_many(&files)
            && !link.strays.keys().any(|name| is_abandoned(link, name, now));
        if is_idle {
            return Ok(None);
        }
        let lost_entries = load_entries(tx, round, &lost).await?;
        owed.extend(lost_entries.iter().flatten().map(|entry| entry.chat));
        let entries = load_entries(tx, round, &Vec::from_iter(files.keys().cloned())).await?;
        let holdings = Holdings::new(&files, entries, owed, &outlook);
        let (sent, contents) = Default::default();
        Ok(Some(SendPlan { revision, header, outlook, holdings, sent, contents, removals: None, dropped: lost }))
    })
    .await
}

async fn load_entries(tx: &mut ReadTx<impl Store>, round: &Round, files: &[String]) -> Result<Vec<Vec<Entry>>> {
    let rows: Vec<String> = files.iter().map(|file| round.name.row(file)).collect();
    let entries = tx.records.get_all(&CARRIED, &rows).await?;
    if entries.len() < rows.len() {
        return Err(Error::Storage("it has lost track of the sync folder: turn sync on again".to_owned()));
    }
    Ok(entries)
}

async fn outgoing_chats(tx: &mut ReadTx<impl Store>, chats: &[Id]) -> Result<Vec<OutgoingChat>> {
    chats.iter().for_each(|&chat| transcripts::want(tx, chat));
    let mut parcels = Vec::with_capacity(chats.len());
    for &chat in chats {
        let tombstone = tx.records.get(&TOMBSTONES, chat).await?;
        let mut saved = None;
        if let Some(mut transcript) = transcripts::load(tx, chat).await? {
            transcript.record.conversation.summary = None;
            saved = Some(transcripts::to_saved(tx, transcript).await?);
        }
        parcels.push(OutgoingChat {
            chat,
            mark: Mark::of(tombstone.as_ref(), saved.as_ref()),
            tombstone: tombstone.map(|tombstone| BackupLine::Tombstone(tombstone.into())),
            saved: saved.map(|saved| BackupLine::Chat(saved.into())),
        });
    }
    Ok(parcels)
}

pub async fn note_written(
    db: &mut Database<impl Store>,
    round: &mut Round,
    name: String,
    size: u64,
    now: Time,
) -> Result<()> {
    let Some(plan) = &mut round.plan else { return Ok(()) };
    let known = Known { size, is_own: true, outlook: plan.outlook, is_checked: true, missing_since: None };
    let contents = std::mem::take(&mut plan.contents);
    round.report.written += 1;
    progress::note_file(db, round, &name, known, &contents.entries, now).await
}

async fn finish(db: &mut Database<impl Store>, round: &mut Round, now: Time) -> Result<Step> {
    let (dropped, revision) = round.plan.take().map(|plan| (plan.dropped, plan.revision)).unzip();
    let dropped: BTreeSet<String> = dropped.into_iter().flatten().collect();
    let link = &mut round.link;
    link.files.retain(|name, _| !dropped.contains(name));
    if revision.is_some() {
        link.files.values_mut().for_each(|file| file.is_checked |= file.missing_since.is_none());
        link.is_complete = true;
    }
    if revision.is_some() || round.stored.as_ref() != Some(&round.link) {
        transaction::write(db, now, async |tx| {
            progress::keep_link(tx, round).await?;
            dropped.iter().for_each(|name| tx.delete(&CARRIED, round.name.row(name)));
            if let Some((read, revision)) = tx.meta_mut().journal_readers.get_mut(round.name.id()).zip(revision) {
                *read = revision;
            }
            journal::trim_journal(tx).await
        })
        .await?;
    }
    Ok(Step::Finish { report: round.report, status: round.link.status() })
}

fn is_abandoned(link: &Link, name: &str, now: Time) -> bool {
    let stray = &link.strays[name];
    stray.fault == Fault::Broken && now.days_since(stray.since) > DAYS_TO_ARRIVE && names::change_in(name).is_some()
}
