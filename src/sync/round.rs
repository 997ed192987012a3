//! One pass over a folder: unlock its keys, read what is new, write what it lacks, remove what must go.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{arriving::Arriving, plan::SendPlan};
use crate::{
    links::{
        link::{Fault, Link, LinkName, LinkStatus, Stray},
        names,
    },
    record::{Time, shared},
};

/// A file of a newer format is tried again this seldom, since only an update can help.
const DAYS_TO_RETRY: f64 = 1.0 / 24.0;

/// What the caller does next.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Step {
    /// Decrypt a key file with `secret` as its passphrase. Reply `Identity`, or why not.
    Unlock {
        name: String,
        secret: String,
    },
    /// Write a new identity to a key file, with `secret` as its passphrase. Reply `Identity`.
    MakeKey {
        name: String,
        secret: String,
    },
    /// Reply `Contents`, or why not.
    Read {
        name: String,
        identity: Option<String>,
    },
    /// Reply `Written` once the file is on disk.
    Write {
        name: String,
        identity: Option<String>,
        text: String,
    },
    Remove {
        name: String,
    },
    /// Nothing: other calls may go first.
    Pause,
    /// The round is over, since the passphrase opens none of the folder's keys.
    WrongPassphrase,
    /// The round is over, since the folder has lost our keys: it was emptied, or its drive is not there.
    Emptied,
    Finish {
        report: RoundReport,
        status: LinkStatus,
    },
}

shared! {
    pub enum Reply {
        Identity(String),
        Contents(String),
        /// With the file's size.
        Written(u64),
        /// The secret is not this key file's.
        Refused,
        /// The file does not decrypt whole.
        Broken,
        /// The file could not be fetched.
        Unavailable,
        /// To any other step, and to begin with.
        Done,
    }

    /// Counts of files.
    #[derive(Default, Copy)]
    pub struct RoundReport {
        pub read: u32,
        pub written: u32,
        pub removed: u32,
    }
}

pub struct Round {
    pub(super) name: LinkName,
    pub(super) link: Link,
    /// The link as the round found it. `None` while it is being set up.
    pub(super) stored: Option<Link>,
    pub(super) listing: BTreeMap<String, u64>,
    pub(super) nonce: String,
    /// The file of the last step.
    pub(super) asked: Option<String>,
    locked: Vec<String>,
    /// Read from the end: the newest files know most of what was forgotten, which then is never stored here.
    pub(super) unread: Vec<String>,
    pub(super) arriving: Option<Arriving>,
    pub(super) plan: Option<SendPlan>,
    pub(super) report: RoundReport,
}

impl Step {
    pub(super) fn file(&self) -> Option<&str> {
        match self {
            Self::Unlock { name, .. }
            | Self::MakeKey { name, .. }
            | Self::Read { name, .. }
            | Self::Write { name, .. } => Some(name),
            _ => None,
        }
    }
}

impl Round {
    pub(super) fn new(
        name: LinkName,
        mut link: Link,
        stored: Option<Link>,
        listing: BTreeMap<String, u64>,
        nonce: String,
        now: Time,
    ) -> Self {
        link.strays.retain(|name, stray| {
            let is_due = stray.fault == Fault::Newer && now.days_since(stray.since).abs() > DAYS_TO_RETRY;
            listing.get(name) == Some(&stray.size) && !is_due
        });
        for (name, file) in &mut link.files {
            let is_there = listing.get(name) == Some(&file.size);
            file.is_checked &= !(is_there && file.missing_since.is_some());
            file.missing_since = if is_there { None } else { file.missing_since.or(Some(now)) };
        }
        let is_new = |name: &&String| {
            let is_hopeless = |stray: &Stray| matches!(stray.fault, Fault::Locked | Fault::Newer);
            link.files.get(*name).is_none_or(|file| file.missing_since.is_some())
                && !link.strays.get(*name).is_some_and(is_hopeless)
        };
        let new = listing.keys().filter(is_new).cloned();
        Self {
            locked: new.clone().filter(|name| names::key_in(name).is_some()).collect(),
            unread: new.filter(|name| names::change_in(name).is_some()).collect(),
            name,
            link,
            stored,
            listing,
            nonce,
            asked: None,
            arriving: None,
            plan: None,
            report: RoundReport::default(),
        }
    }

    /// Two devices may each have made a key before their service carried the other's. All are used for reading.
    pub(super) fn next_for_keys(&mut self) -> Option<Step> {
        let secret = self.link.setup.secret.clone()?;
        while let Some(name) = self.locked.pop() {
            if names::key_in(&name).is_some_and(|key| !self.link.keys.contains_key(key)) {
                return Some(Step::Unlock { name, secret });
            }
        }
        match self.writing_key() {
            Some(_) => None,
            None if self.stored.is_some() => Some(Step::Emptied),
            None if self.link.status().other_passphrase => Some(Step::WrongPassphrase),
            None => Some(Step::MakeKey { name: names::key_file(&self.nonce), secret }),
        }
    }

    /// The id of the first key that is both in the folder and unlocked.
    pub(super) fn writing_key(&self) -> Option<&str> {
        if self.link.setup.secret.is_none() {
            return Some(names::PLAIN);
        }
        self.listing.keys().filter_map(|name| names::key_in(name)).find(|key| self.link.keys.contains_key(*key))
    }

    pub(super) fn add_key(&mut self, file: &str, identity: String) {
        self.link.keys.extend(names::key_in(file).map(|key| (key.to_owned(), identity)));
        self.link.strays.remove(file);
        self.listing.entry(file.to_owned()).or_default();
    }

    pub(super) fn set_aside(&mut self, file: String, fault: Fault, now: Time) {
        let size = self.listing.get(&file).copied().unwrap_or_default();
        if self.link.strays.get(&file).is_none_or(|stray| stray.fault != fault) {
            self.link.strays.insert(file, Stray { size, since: now, fault });
        }
    }
}

impl Round {
    pub(super) fn add_contents(&mut self, file: String, text: &str, now: Time) {
        match Arriving::parse(file.clone(), text) {
            Ok(arriving) => self.arriving = Some(arriving),
            Err(fault) => self.set_aside(file, fault, now),
        }
    }
}
