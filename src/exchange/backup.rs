//! The JSON Lines backup. `docs/internals/storage.md` describes it for other programs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::record::{
    Action, Conversation, Id, Memory, Message, Retention, Scope, Settings, Statement, Time, Tombstone,
};

/// The version of the store's rows and of the backup.
pub const FORMAT: u32 = 3;

/// The scope of each claude.ai organisation.
pub type Accounts = BTreeMap<String, Scope>;

/// In the order that they are written, so that what was forgotten is known before any chat is read.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum BackupLine {
    Aforesaid(Box<Header>),
    Tombstone(Box<Tombstone>),
    Chat(Box<SavedChat>),
    /// Derived, and there for other programs to read.
    Memory(Box<Memory>),
    /// Shows that the file is whole.
    End,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub format: u32,
    pub settings: Settings,
    pub accounts: Accounts,
    #[serde(default)]
    pub forgotten_names: BTreeSet<Id>,
    /// In backups alone. A restore reports it, and never sets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retention: Option<Retention>,
    /// In backups alone: the program's own, such as the extension's modes and pauses. A restore reports them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preferences: Option<String>,
    /// In sync's files alone, where it shows up a wrong clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_at: Option<Time>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedChat {
    pub conversation: Conversation,
    pub moved_at: Option<Time>,
    #[serde(default)]
    pub version: u32,
    pub messages: Vec<Message>,
    pub statements: Vec<Statement>,
    pub actions: Vec<Action>,
    /// Those of the store that wrote it, which say whose its scopes are.
    #[serde(skip)]
    pub accounts: Accounts,
}

impl BackupLine {
    /// Call on each line of a file in turn, to hand the first line's accounts on to the chats.
    pub fn inherit(&mut self, accounts: &mut Accounts) {
        match self {
            Self::Aforesaid(header) => accounts.clone_from(&header.accounts),
            Self::Chat(chat) => chat.accounts.clone_from(accounts),
            Self::Tombstone(_) | Self::Memory(_) | Self::End => {}
        }
    }

    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("records have string keys only") + "\n"
    }
}
