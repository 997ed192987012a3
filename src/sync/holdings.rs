//! Which files hold which chats, and which files must go.
//!
//! A chat is written only if no file holds it as it stands, so what was merged is not sent back. A file goes only
//! when each of its chats is held by a later one, so two devices that compact at once cannot each rely on the other.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::{
    links::link::{Entry, Known, Mark, Outlook},
    record::Id,
};

/// Files under this size are gathered into one, once there are too many of them.
const SMALL_BYTES: u64 = 128 << 10;
const MOST_SMALL_FILES: usize = 24;

struct File {
    name: String,
    known: Known,
    entries: Vec<Entry>,
    is_doomed: bool,
}

pub struct Holdings {
    /// Oldest first.
    files: Vec<File>,
    /// Each chat's files, oldest first.
    holders: FxHashMap<Id, Vec<(usize, Mark)>>,
    /// The chats that have yet to be compared with the folder.
    pub owed: BTreeSet<Id>,
}

pub fn are_too_many(files: &BTreeMap<String, Known>) -> bool {
    files.values().filter(|file| is_small(file)).count() > MOST_SMALL_FILES
}

fn is_small(file: &Known) -> bool {
    file.size < SMALL_BYTES && file.missing_since.is_none()
}

impl Holdings {
    pub fn new(
        known: &BTreeMap<String, Known>,
        entries: Vec<Vec<Entry>>,
        mut owed: BTreeSet<Id>,
        ours: &Outlook,
    ) -> Self {
        let (mut files, mut holders) = (Vec::new(), FxHashMap::<Id, Vec<_>>::default());
        for ((name, known), entries) in known.iter().zip(entries) {
            for entry in &entries {
                holders.entry(entry.chat).or_default().push((files.len(), entry.mark));
                owed.extend((!known.is_checked).then_some(entry.chat));
            }
            files.push(File { name: name.clone(), known: known.clone(), entries, is_doomed: false });
        }
        let (mut holdings, gathers) = (Self { files, holders, owed }, are_too_many(known));
        for index in 0..holdings.files.len() {
            let file = &holdings.files[index].known;
            if file.outlook.is_outdated(ours) || (gathers && is_small(file)) || holdings.is_mostly_stale(index) {
                holdings.doom(index);
            }
        }
        holdings
    }

    /// Only a file's writer judges this. Two devices that differed over a chat would remove each other's for ever.
    fn is_mostly_stale(&self, index: usize) -> bool {
        let File { known, entries, .. } = &self.files[index];
        let is_later_own = |&(other, _): &(usize, Mark)| other > index && self.files[other].known.is_own;
        let stale = entries.iter().filter(|entry| self.holders[&entry.chat].iter().any(is_later_own));
        let bytes = |entry: &Entry| entry.bytes;
        known.is_own && 2 * stale.map(bytes).sum::<usize>() > entries.iter().map(bytes).sum()
    }

    fn doom(&mut self, index: usize) {
        let file = &mut self.files[index];
        if !file.is_doomed && file.known.missing_since.is_none() {
            file.is_doomed = true;
            self.owed.extend(file.entries.iter().map(|entry| entry.chat));
        }
    }

    /// Dooms the files that hold text which is gone from this chat, and tells whether the chat must be written.
    pub fn lack(&mut self, chat: Id, mark: &Mark) -> bool {
        let holders = self.holders.get(&chat).cloned().unwrap_or_default();
        for (index, held) in &holders {
            // Retention is each device's own choice, so it reaches only that device's files.
            if held.tombstone != mark.tombstone || (self.files[*index].known.is_own && held.blanks < mark.blanks) {
                self.doom(*index);
            }
        }
        self.owed.remove(&chat);
        !self.is_held(holders.iter().map(|(index, held)| (*index, held.covers(mark))))
    }

    /// Whether the accounts and the forgotten names must be written, even with no chat.
    pub fn lack_outlook(&self, ours: &Outlook) -> bool {
        !self.is_held(self.files.iter().map(|file| file.known.outlook.tells(ours)).enumerate())
    }

    /// `files` are those that hold something, oldest first, each with whether it holds it as it stands.
    fn is_held(&self, files: impl DoubleEndedIterator<Item = (usize, bool)> + Clone) -> bool {
        let any_doomed = files.clone().any(|(index, _)| self.files[index].is_doomed);
        let mut later = files.rev().take_while(|(index, _)| !self.files[*index].is_doomed);
        later.any(|(index, holds)| holds && !(any_doomed && self.files[index].known.missing_since.is_some()))
    }

    pub fn doomed(&self) -> Vec<String> {
        self.files.iter().filter(|file| file.is_doomed).map(|file| file.name.clone()).collect()
    }
}
