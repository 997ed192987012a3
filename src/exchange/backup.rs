//! The JSON Lines backup. `docs/storage.md` describes it for other programs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::record::{Action, Conversation, Memory, Message, Scope, Settings, Statement, Time, Tombstone};

/// The version of the store's rows and of the backup.
pub const FORMAT: u32 = 2;

/// In the order that they are written, so that what was forgotten is known before any chat is read.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum BackupLine {
    Aforesaid {
        format: u32,
        settings: Settings,
        accounts: BTreeMap<String, Scope>,
        forgotten_scopes: BTreeMap<Scope, Time>,
    },
    Tombstone(Tombstone),
    Chat(Box<SavedChat>),
    /// Derived, and there for other programs to read.
    Memory(Box<Memory>),
    /// Shows that the file is whole.
    End,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedChat {
    pub conversation: Conversation,
    pub moved_at: Option<Time>,
    pub messages: Vec<Message>,
    pub statements: Vec<Statement>,
    pub actions: Vec<Action>,
}
