//! Sync through a folder. Each device adds immutable change files, which are small backups, and merges the others'.
//! A round tells its caller one step at a time, so that the caller only moves and encrypts bytes.

#[path = "../engine/sync/clocks.rs"]
mod clocks;
#[path = "holdings.rs"]
mod holdings;
#[path = "../links/journal.rs"]
mod journal;
#[path = "../links/link.rs"]
mod link;
#[path = "../links/names.rs"]
mod names;
#[path = "receiving.rs"]
mod receiving;
#[path = "round.rs"]
mod round;
#[path = "sending.rs"]
mod sending;

use std::collections::BTreeMap;

pub(super) use clocks::outlive_forgetting;
pub(super) use journal::JOURNAL;
pub(super) use link::{CARRIED, LINKS};
use link::{Fault, Link};
pub use link::{LinkName, LinkStatus, Setup};
pub use round::{Reply, Round, RoundReport, Step};

use super::{Engine, tables::META};
use crate::{Error, Result, record::Time, store::Store};

impl<S: Store> Engine<S> {
    /// `None` while that link is off.
    pub async fn link_status(&mut self, name: LinkName) -> Result<Option<LinkStatus>> {
        Ok(self.link(name).await?.map(|link| link.status()))
    }

    /// `listing` has the size of each file in the folder, and `nonce` is random. With `setup` the link starts afresh.
    pub async fn begin_round(
        &mut self,
        name: LinkName,
        setup: Option<Setup>,
        listing: BTreeMap<String, u64>,
        nonce: [u8; 12],
        now: Time,
    ) -> Result<Round> {
        let stored = if setup.is_some() { None } else { self.link(name).await? };
        let link = setup.map(Link::new).or(stored.clone()).ok_or_else(turned_off)?;
        Ok(Round::new(name, link, stored, listing, hex::encode(nonce), now))
    }

    /// Takes the outcome of the last step, and gives the next. A round may be given up at any step.
    pub async fn step_round(&mut self, round: &mut Round, reply: Reply, now: Time) -> Result<Step> {
        if let Some(asked) = round.asked.take() {
            self.hear(round, asked, reply, now).await?;
        }
        let step = match round.next_for_keys() {
            Some(step) => step,
            None => {
                if round.stored.is_none() {
                    self.start_link(round, now).await?;
                }
                match self.receive(round, now).await? {
                    Some(step) => step,
                    None => self.send(round, now).await?,
                }
            }
        };
        round.asked = step.file().map(str::to_owned);
        Ok(step)
    }

    /// Forgets the folder and its keys. The folder itself is left as it is.
    pub async fn stop_link(&mut self, name: LinkName, now: Time) -> Result<()> {
        self.write(now, async |engine| engine.unlink(name).await).await
    }

    /// After damaged records were discarded: the folder may hold the only sound copy, so all of it is read again.
    pub(super) async fn reread_folders(&mut self) -> Result<()> {
        for name in [LinkName::Devices, LinkName::Local] {
            let link = match self.records.get(&LINKS, name.id()).await {
                Err(Error::Damaged { .. }) => None,
                link => link?,
            };
            self.unlink(name).await?;
            if let Some(Link { setup, keys, .. }) = link {
                self.records.put(&LINKS, name.id(), &Link { keys, ..Link::new(setup) });
            }
        }
        self.records.put(&META, "", &self.meta);
        Ok(())
    }

    async fn link(&mut self, name: LinkName) -> Result<Option<Link>> {
        self.read(async |engine| engine.records.get(&LINKS, name.id()).await).await
    }

    async fn hear(&mut self, round: &mut Round, file: String, reply: Reply, now: Time) -> Result<()> {
        match reply {
            Reply::Identity(identity) => round.hear_key(&file, identity),
            Reply::Contents(text) => round.hear_contents(file, &text, now),
            Reply::Written(size) => self.hear_written(round, file, size, now).await?,
            Reply::Refused => round.set_aside(file, Fault::Locked, now),
            Reply::Broken => round.set_aside(file, Fault::Broken, now),
            Reply::Unavailable => round.set_aside(file, Fault::Awaited, now),
            Reply::Done => {}
        }
        Ok(())
    }

    async fn start_link(&mut self, round: &mut Round, now: Time) -> Result<()> {
        self.write(now, async |engine| {
            engine.unlink(round.name).await?;
            engine.records.put(&LINKS, round.name.id(), &round.link);
            Ok(())
        })
        .await?;
        round.stored = Some(round.link.clone());
        Ok(())
    }

    async fn unlink(&mut self, name: LinkName) -> Result<()> {
        self.records.delete(&LINKS, name.id());
        self.records.delete_all(&CARRIED.key(name.id())).await?;
        self.records.batch.erases = true;
        self.meta.journal_readers.remove(name.id());
        self.trim_journal().await
    }

    /// Stores what a round has learnt, unless the user has turned the link off or moved it meanwhile.
    async fn keep_link(&mut self, round: &Round) -> Result<()> {
        let stored = self.records.get(&LINKS, round.name.id()).await?;
        stored.filter(|stored| stored.setup == round.link.setup).ok_or_else(turned_off)?;
        self.records.put(&LINKS, round.name.id(), &round.link);
        Ok(())
    }
}

fn turned_off() -> Error {
    Error::NotFound("sync is turned off".to_owned())
}
