//! Every row that the engine stores, apart from the indexes' own.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Table,
    sessions::{RepositoryRecord, SessionRecord},
};
use crate::{
    exchange::FORMAT,
    lifecycle::Verdicts,
    record::{
        Action, Clock, Conversation, DeviceSettings, Id, Memory, Message, Scope, Settings, Statement, Time, Tombstone,
    },
    text::secrets::RULES_VERSION,
};

pub const META: Table<Meta> = Table::new("meta");

/// What happened to the store, by kind, until the user dismisses it.
pub const NOTICES: Table<String> = Table::new("notice");

// What was said. Chats, pages and tombstones go by the chat's key.
pub const CHATS: Table<ChatRecord> = Table::new("chat");
pub const PAGES: Table<Vec<Message>> = Table::new("said");
pub const STATEMENTS: Table<Statement> = Table::new("statement");

// What the user did. Actions go by their statement.
pub const ACTIONS: Table<Vec<Action>> = Table::new("actions");
pub const TOMBSTONES: Table<Tombstone> = Table::new("forgotten");
/// The keys of the tombstones whose trace was made on this device, each with its memory's [`Scope::key`].
pub const TRACED_HERE: Table<(Id, u64)> = Table::new("traced-here");
// In Claude Code, on this device alone. Each goes by a hash of its id or path.
pub const SESSIONS: Table<SessionRecord> = Table::new("session");
pub const REPOSITORIES: Table<RepositoryRecord> = Table::new("repository");

// What follows.
pub const MEMORIES: Table<Memory> = Table::new("memory");
/// What the model made of each statement and its neighbours, by statement.
pub const VERDICTS: Table<Verdicts> = Table::new("verdicts");
/// The memories that each chat was sent, in the order in which it last got them.
pub const TOLD: Table<Vec<Told>> = Table::new("told");
/// The statements that each chat was sent, by the chat's key.
pub const SENT: Table<BTreeSet<Id>> = Table::new("sent");
/// The keys of the snippets, and of the chats with no text left. No index leads to those.
pub const UNINDEXED: Table<Id> = Table::new("shelf");
/// The keys of the tombstones that have a trace, and of those with mentions that wait for the user.
pub const TRACED: Table<Id> = Table::new("traced");
pub const MENTIONING: Table<Id> = Table::new("mentioning");
/// How many of each chat's messages the summariser has read.
pub const SUMMARISED: Table<u32> = Table::new("summarised");

/// IndexedDB charges by the row, so messages are stored in pages. A search result reads one page.
pub const MESSAGES_A_PAGE: usize = 32;

/// By the import's id, which is the time that it began, and then by a digest.
pub const RECEIPTS: Table<Vec<ImportReceipt>> = Table::new("imported");

/// For one chat. With no messages, it is for a note that was passed over as a repeat.
#[derive(Serialize, Deserialize)]
pub struct ImportReceipt {
    pub chat: Id,
    pub added: Vec<Id>,
    /// The messages that the import put on another branch.
    pub abandoned: Vec<Id>,
}

pub fn page_id(chat: Id, position: usize) -> String {
    format!("{chat}/{:06}", position / MESSAGES_A_PAGE)
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Told {
    pub memory: Id,
    /// Enough of a hash to notice an edit, and too little to tell what the text was.
    wording: u16,
}

impl Told {
    pub fn of(id: Id, memory: &Memory) -> Self {
        Self { memory: id, wording: xxh3_64(memory.text.as_bytes()) as u16 }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    pub format: u32,
    pub clock: Clock,
    pub settings: Settings,
    #[serde(default)]
    pub device: DeviceSettings,
    /// When the summariser was named. Nothing said before is sent to it unasked.
    #[serde(default)]
    pub summarising_since: Option<Time>,
    /// How many unusable answers in a row the summariser has given about each chat.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub summary_failures: BTreeMap<Id, u32>,
    /// The scope of each claude.ai organisation.
    pub accounts: BTreeMap<String, Scope>,
    /// The marks of forgotten scopes' names, which no import or merge brings back.
    #[serde(default)]
    pub forgotten_names: BTreeSet<Id>,
    /// The last health check, or else the first write.
    pub checked_at: Option<Time>,
    /// The version of the rules for secrets that all the store's text has been through.
    #[serde(default)]
    pub redacted_by: u32,
    /// The revision that each link has sent up to. With no link, no journal is kept.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub journal_readers: BTreeMap<String, u64>,
}

impl Default for Meta {
    fn default() -> Self {
        Self {
            format: FORMAT,
            clock: Clock::default(),
            settings: Settings::default(),
            device: DeviceSettings::default(),
            summarising_since: None,
            summary_failures: BTreeMap::new(),
            accounts: BTreeMap::new(),
            forgotten_names: BTreeSet::new(),
            checked_at: None,
            redacted_by: RULES_VERSION,
            journal_readers: BTreeMap::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChatRecord {
    pub conversation: Conversation,
    /// When the user last chose its scope, if that was not simply where it arrived.
    pub moved_at: Option<Time>,
    /// Rises when its title, messages or statements change. It tells a merge the newer copy, as no clock could.
    #[serde(default)]
    pub version: u32,
    /// In messages.
    pub length: usize,
    /// In the order they were said.
    pub statements: Vec<Id>,
}

impl ChatRecord {
    /// The move is dated after the last one whatever the clock says, since a merge goes by that date.
    pub fn move_to(&mut self, scope: &Scope, now: Time) {
        self.conversation.scope = scope.clone();
        self.moved_at = self.moved_at.map(|last| last.next_second()).max(Some(now));
    }

    pub fn page_ids(&self) -> impl Iterator<Item = String> + use<> {
        let chat = self.conversation.key();
        (0..self.length).step_by(MESSAGES_A_PAGE).map(move |position| page_id(chat, position))
    }
}
