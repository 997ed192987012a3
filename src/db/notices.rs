//! What the user is told of faults. Most are met in the background, where no call is there to fail.

use std::collections::BTreeMap;

use super::{records::Records, tables::NOTICES};
use crate::{Error, Result, record::shared, store::Store};

shared! {
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum NoticeKind {
        /// The last write found no room. The next that succeeds ends it.
        Full,
        /// A record cannot be read. A `verify` that leaves none such ends it.
        Damaged,
        /// The store was wiped while it was open.
        Cleared,
        /// Something that crashed the background work was left out of it.
        Skipped,
        /// An index or a derived row was made again. Nothing was lost.
        Rebuilt,
    }

    pub struct Notice {
        pub kind: NoticeKind,
        pub message: String,
    }
}

/// These are over when they are noticed, so they are stored until they are dismissed. The others are met again.
const EVENTS: [NoticeKind; 3] = [NoticeKind::Cleared, NoticeKind::Skipped, NoticeKind::Rebuilt];

/// What this engine knows of its store's health.
#[derive(Default)]
pub struct Faults {
    /// A revision never falls, unless the store is wiped.
    pub last_revision: u64,
    /// Why the indexes that were rebuilt in RAM could not be committed.
    pub unsaved_repair: Option<Error>,
    unstored: BTreeMap<NoticeKind, String>,
}

impl Faults {
    pub fn set(&mut self, kind: NoticeKind, message: Option<impl ToString>) {
        match message {
            Some(message) => self.unstored.insert(kind, message.to_string()),
            None => self.unstored.remove(&kind),
        };
    }

    pub fn damage(&self) -> Option<&String> {
        self.unstored.get(&NoticeKind::Damaged)
    }

    pub fn set_rebuilt(&mut self, cause: &Error) {
        let message = format!("what is derived was rebuilt from the records, and nothing was lost ({cause})");
        self.set(NoticeKind::Rebuilt, Some(message));
    }

    /// Gives back an error that could not be repaired.
    pub fn noted(&mut self, error: Error) -> Error {
        if matches!(error, Error::Damaged { .. }) {
            self.set(NoticeKind::Damaged, Some(&error));
        }
        error
    }

    pub(super) fn after_commit(&mut self, revision: u64, committed: &Result<()>) {
        match committed {
            Ok(()) => {
                self.last_revision = revision + 1;
                self.unstored.retain(|kind, _| *kind == NoticeKind::Damaged);
            }
            Err(Error::Full) => self.set(NoticeKind::Full, Some(Error::Full)),
            Err(_) => {}
        }
    }

    pub fn dismiss(&mut self) {
        self.unstored.clear();
    }

    /// With those that are stored. At most one of a kind, the gravest first.
    pub(super) async fn notices(&self, store: &impl Store) -> Result<Vec<Notice>> {
        let stored = store.get(&EVENTS.map(|kind| NOTICES.key(id_of(kind)))).await?;
        let read = |(kind, value): (_, Option<Vec<u8>>)| Some((kind, serde_json::from_slice(&value?).ok()?));
        let mut notices: BTreeMap<NoticeKind, String> = EVENTS.into_iter().zip(stored).filter_map(read).collect();
        notices.extend(self.unstored.clone());
        Ok(notices.into_iter().map(|(kind, message)| Notice { kind, message }).collect())
    }

    pub(super) fn stage(&self, records: &mut Records<impl Store>) {
        for (&kind, message) in self.unstored.iter().filter(|(kind, _)| EVENTS.contains(kind)) {
            records.put(&NOTICES, id_of(kind), message);
        }
    }
}

fn id_of(kind: NoticeKind) -> String {
    format!("{kind:?}").to_lowercase()
}
