//! What this device knows of a folder. None of it is ever in a backup.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::names;
use crate::{
    backup::{
        joining::{digest, shape},
        renaming::{Renaming, default_organisation},
    },
    db::Table,
    exchange::{Accounts, Header, SavedChat},
    record::{Id, Scope, Time, Tombstone, shared},
};

pub const LINKS: Table<Link> = Table::new("link");
/// What each file holds, by [`LinkName::row`].
pub const CARRIED: Table<Vec<Entry>> = Table::new("carried");

shared! {
    #[derive(Copy, Eq)]
    pub enum LinkName {
        /// To the user's other devices, through a folder that their service carries.
        Devices,
        /// Between the extension and the package's store, through a folder inside that store.
        Local,
    }

    /// Where a folder is, and what opens its keys. Without a secret nothing is encrypted.
    pub struct Setup {
        pub place: String,
        #[serde(default)]
        pub secret: Option<String>,
    }

    #[derive(Default)]
    pub struct LinkStatus {
        pub place: String,
        /// When a file was last read or written.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub exchanged_at: Option<Time>,
        /// Change files that this device has taken in.
        pub files: u32,
        /// Files that have not arrived whole, or whose key has not.
        pub waiting: u32,
        /// Some device set the folder up with another passphrase.
        pub other_passphrase: bool,
        /// Some device has a newer Aforesaid.
        pub needs_update: bool,
        /// The last files read were dated in the future.
        pub clocks_differ: bool,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Link {
    pub setup: Setup,
    /// The age identities, by key id.
    pub keys: BTreeMap<String, String>,
    /// The change files that have been merged, or were written here.
    pub files: BTreeMap<String, Known>,
    /// The files of ours that could not be read.
    pub strays: BTreeMap<String, Stray>,
    /// Every chat has been looked at once, so the journal tells the rest.
    pub is_complete: bool,
    pub exchanged_at: Option<Time>,
    pub clocks_differ: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Known {
    pub size: u64,
    pub is_own: bool,
    pub outlook: Outlook,
    /// It has been compared with what this store has forgotten.
    pub is_checked: bool,
    pub missing_since: Option<Time>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stray {
    pub size: u64,
    pub since: Time,
    pub fault: Fault,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Fault {
    /// Cut short or damaged.
    Broken,
    /// It cannot be fetched yet, or its key has not come.
    Awaited,
    /// A key that our passphrase does not open.
    Locked,
    Newer,
}

/// Digests of a file's first line, in this store's names for scopes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outlook {
    organisations: u64,
    #[serde(default)]
    forgotten_names: u64,
    named_scopes: u64,
    has_bound_default: bool,
}

/// One chat in a file.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Entry {
    pub chat: Id,
    pub mark: Mark,
    pub bytes: usize,
}

/// Tells one state of a chat from another.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Mark {
    pub tombstone: u64,
    contents: u64,
    /// Messages whose text was dropped.
    pub blanks: usize,
}

impl LinkName {
    pub fn id(self) -> &'static str {
        match self {
            Self::Devices => "devices",
            Self::Local => "local",
        }
    }

    /// Hashed, since a service may put any character in a name.
    pub fn row(self, file: &str) -> String {
        format!("{}/{}", self.id(), Id::of(&[file.as_bytes()]))
    }
}

impl Link {
    pub fn new(setup: Setup) -> Self {
        let (keys, files, strays) = Default::default();
        Self { setup, keys, files, strays, is_complete: false, exchanged_at: None, clocks_differ: false }
    }

    /// `Some(None)` for a file that is not encrypted, and `None` for one that we have no key to.
    pub fn identity(&self, key: &str) -> Option<Option<String>> {
        match self.setup.secret {
            Some(_) => self.keys.get(key).cloned().map(Some),
            None => (key == names::PLAIN).then_some(None),
        }
    }

    pub fn status(&self) -> LinkStatus {
        let count = |fault| self.strays.values().filter(|stray| stray.fault == fault).count() as u32;
        LinkStatus {
            place: self.setup.place.clone(),
            exchanged_at: self.exchanged_at,
            files: self.files.values().filter(|file| file.missing_since.is_none()).count() as u32,
            waiting: count(Fault::Broken) + count(Fault::Awaited),
            other_passphrase: count(Fault::Locked) > 0,
            needs_update: count(Fault::Newer) > 0,
            clocks_differ: self.clocks_differ,
        }
    }
}

impl Outlook {
    pub fn of(header: &Header, ours: &Accounts) -> Self {
        let renaming = Renaming::between(&header.accounts, ours);
        let mut named: Vec<Scope> = header.settings.scope_names.keys().map(|scope| renaming.scope(scope)).collect();
        named.sort();
        Self {
            organisations: digest(&Vec::from_iter(header.accounts.keys())),
            forgotten_names: digest(&header.forgotten_names),
            named_scopes: digest(&named),
            has_bound_default: default_organisation(&header.accounts).is_some(),
        }
    }

    /// Whether a file must go: it may hold a forgotten scope's name, or no longer says whose its `default` is.
    pub fn is_outdated(&self, ours: &Self) -> bool {
        self.forgotten_names != ours.forgotten_names
            || (!self.has_bound_default && self.organisations != ours.organisations)
    }

    pub fn tells(&self, ours: &Self) -> bool {
        Self { has_bound_default: ours.has_bound_default, ..*self } == *ours
    }
}

impl Mark {
    pub fn of(tombstone: Option<&Tombstone>, chat: Option<&SavedChat>) -> Self {
        let contents = chat.map(|chat| {
            let filing = (&chat.conversation.scope, chat.moved_at, chat.conversation.origin);
            (filing, chat.version, shape(chat), &chat.actions)
        });
        let blanks = chat.map_or(0, |chat| chat.messages.iter().filter(|message| message.text.is_empty()).count());
        Self { tombstone: digest(&tombstone), contents: digest(&contents), blanks }
    }

    /// Whether a copy with this mark holds all that one with `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        (self.tombstone, self.contents) == (other.tombstone, other.contents) && self.blanks <= other.blanks
    }
}
