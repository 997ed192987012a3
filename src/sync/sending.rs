//! Writing what the folder lacks, and then removing the files that this has made needless.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{
    holdings::{Holdings, are_too_many},
    link::{CARRIED, Entry, Fault, Known, Link, LinkName, Mark, Outlook},
    names,
    round::{Round, Step},
};
use crate::{
    Error, Result,
    engine::{Engine, tables::TOMBSTONES},
    exchange::{BackupLine, Header},
    record::{Id, Settings, Time},
    store::Store,
};

/// A file is closed once it passes this. Forgetting one sentence rewrites about so much.
const FILE_BYTES: usize = 1 << 20;
const CHATS_A_STEP: usize = 16;
/// A service often carries a removal before the file that takes its place. Past this, we make good the loss.
const DAYS_TO_REPLACE: f64 = 1.0 / 24.0;
/// A file that stays broken this long was left by a crash, and may hold the start of something forgotten.
const DAYS_TO_ARRIVE: f64 = 7.0;

pub struct Plan {
    /// The store's revision when the plan was made. Later changes are the next round's.
    revision: u64,
    /// As it was then: a file never claims to know of a forgetting that came after its chats were read.
    header: Header,
    outlook: Outlook,
    holdings: Holdings,
    sent: FxHashSet<Id>,
    draft: Draft,
    /// Set once all is written.
    removals: Option<Vec<String>>,
    /// Files to know no more: those that were lost, and those removed.
    dropped: Vec<String>,
}

#[derive(Default)]
struct Draft {
    tombstones: String,
    chats: String,
    entries: Vec<Entry>,
}

/// A chat as it stands, ready for a file.
struct Parcel {
    chat: Id,
    mark: Mark,
    tombstone: Option<BackupLine>,
    saved: Option<BackupLine>,
}

impl<S: Store> Engine<S> {
    pub(super) async fn send(&mut self, round: &mut Round, now: Time) -> Result<Step> {
        if round.plan.is_none() {
            round.plan = self.plan_round(round, now).await?;
        }
        let Some(plan) = &mut round.plan else { return self.finish(round, now).await };
        let is_full = plan.draft.tombstones.len() + plan.draft.chats.len() >= FILE_BYTES;
        if !is_full && !plan.holdings.owed.is_empty() {
            let chats: Vec<Id> = plan.holdings.owed.iter().copied().take(CHATS_A_STEP).collect();
            let parcels = self.read(async |engine| engine.parcels(&chats).await).await?;
            parcels.into_iter().for_each(|parcel| plan.pack(parcel));
            return Ok(Step::Pause);
        }
        if !plan.draft.entries.is_empty() || (round.report.written == 0 && plan.holdings.lack_outlook(&plan.outlook)) {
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
        let Some(name) = removals.pop() else { return self.finish(round, now).await };
        plan.dropped.push(name.clone());
        round.link.strays.remove(&name);
        round.report.removed += 1;
        Ok(Step::Remove { name })
    }

    /// `None` if there is nothing to do, which is found without reading what the files hold.
    async fn plan_round(&mut self, round: &mut Round, now: Time) -> Result<Option<Plan>> {
        let id = round.name.id();
        self.catch_up().await?;
        if !self.meta.journal_readers.contains_key(id) {
            round.link.is_complete = false;
            self.write(now, async |engine| {
                engine.meta.journal_readers.insert(id.to_owned(), engine.revision.unwrap_or_default());
                engine.keep_link(round).await
            })
            .await?;
        }
        self.read(async |engine| {
            let (link, revision) = (&round.link, engine.revision.unwrap_or_default());
            let mut owed = match engine.meta.journal_readers.get(id).copied().filter(|_| link.is_complete) {
                Some(read) => engine.changed_since(read).await?,
                None => engine.every_chat().await?,
            };
            let mut header = engine.header();
            // Settings are each device's own, but a Project's name is not.
            header.settings = Settings { scope_names: header.settings.scope_names, ..Settings::default() };
            header.written_at = Some(now);
            let outlook = Outlook::of(&header, &engine.meta.accounts);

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
            let lost_entries = engine.carried(round, &lost).await?;
            owed.extend(lost_entries.iter().flatten().map(|entry| entry.chat));
            let entries = engine.carried(round, &Vec::from_iter(files.keys().cloned())).await?;
            let holdings = Holdings::new(&files, entries, owed, &outlook);
            let (sent, draft) = Default::default();
            Ok(Some(Plan { revision, header, outlook, holdings, sent, draft, removals: None, dropped: lost }))
        })
        .await
    }

    async fn carried(&mut self, round: &Round, files: &[String]) -> Result<Vec<Vec<Entry>>> {
        let rows: Vec<String> = files.iter().map(|file| round.name.row(file)).collect();
        let entries = self.records.get_all(&CARRIED, &rows).await?;
        if entries.len() < rows.len() {
            return Err(Error::Storage("it has lost track of the sync folder: turn sync on again".to_owned()));
        }
        Ok(entries)
    }

    async fn parcels(&mut self, chats: &[Id]) -> Result<Vec<Parcel>> {
        chats.iter().for_each(|&chat| self.want_chat(chat));
        let mut parcels = Vec::with_capacity(chats.len());
        for &chat in chats {
            let tombstone = self.records.get(&TOMBSTONES, chat).await?;
            let mut saved = None;
            if let Some(mut transcript) = self.transcript(chat).await? {
                transcript.record.conversation.summary = None;
                saved = Some(self.saved(transcript).await?);
            }
            parcels.push(Parcel {
                chat,
                mark: Mark::of(tombstone.as_ref(), saved.as_ref()),
                tombstone: tombstone.map(BackupLine::Tombstone),
                saved: saved.map(|saved| BackupLine::Chat(saved.into())),
            });
        }
        Ok(parcels)
    }

    pub(super) async fn hear_written(&mut self, round: &mut Round, name: String, size: u64, now: Time) -> Result<()> {
        let Some(plan) = &mut round.plan else { return Ok(()) };
        let known = Known { size, is_own: true, outlook: plan.outlook, is_checked: true, missing_since: None };
        let draft = std::mem::take(&mut plan.draft);
        round.report.written += 1;
        self.note_file(round, &name, known, &draft.entries, now).await
    }

    async fn finish(&mut self, round: &mut Round, now: Time) -> Result<Step> {
        let (dropped, revision) = round.plan.take().map(|plan| (plan.dropped, plan.revision)).unzip();
        let dropped: BTreeSet<String> = dropped.into_iter().flatten().collect();
        let link = &mut round.link;
        link.files.retain(|name, _| !dropped.contains(name));
        if revision.is_some() {
            link.files.values_mut().for_each(|file| file.is_checked |= file.missing_since.is_none());
            link.is_complete = true;
        }
        if revision.is_some() || round.stored.as_ref() != Some(&round.link) {
            self.write(now, async |engine| {
                engine.keep_link(round).await?;
                dropped.iter().for_each(|name| engine.records.delete(&CARRIED, round.name.row(name)));
                if let Some((read, revision)) = engine.meta.journal_readers.get_mut(round.name.id()).zip(revision) {
                    *read = revision;
                }
                engine.trim_journal().await
            })
            .await?;
        }
        Ok(Step::Finish { report: round.report, status: round.link.status() })
    }
}

fn is_abandoned(link: &Link, name: &str, now: Time) -> bool {
    let stray = &link.strays[name];
    stray.fault == Fault::Broken && now.days_since(stray.since) > DAYS_TO_ARRIVE && names::change_in(name).is_some()
}

impl Plan {
    fn pack(&mut self, Parcel { chat, mark, tombstone, saved }: Parcel) {
        let is_anything = tombstone.is_some() || saved.is_some();
        if self.holdings.lack(chat, &mark) && is_anything && self.sent.insert(chat) {
            let [tombstone, saved] = [tombstone, saved].map(|line| line.map(|line| line.to_line()).unwrap_or_default());
            self.draft.entries.push(Entry { chat, mark, bytes: tombstone.len() + saved.len() });
            self.draft.tombstones += &tombstone;
            self.draft.chats += &saved;
        }
    }

    fn text(&self) -> String {
        let header = BackupLine::Aforesaid(self.header.clone().into()).to_line();
        [header.as_str(), &self.draft.tombstones, &self.draft.chats, &BackupLine::End.to_line()].concat()
    }
}
