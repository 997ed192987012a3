//! What a file is read into, whatever its format.

use super::{BackupLine, Chat, Preview, SkipCode, Skipped, When, claude_code::Session};
use crate::record::{Id, Kind, Scope, Time, shared};

/// This much text is about the work of storing one short message.
const BYTES_A_MESSAGE: usize = 256;
/// A memory is parsed, and related to the others.
const MESSAGES_A_MEMORY: usize = 16;

shared! {
    #[derive(Copy, Eq)]
    pub enum FileFormat {
        Claude,
        ClaudeMemory,
        ClaudeProjects,
        ClaudeCode,
        Chatgpt,
        /// A conversation as text.
        Conversation,
        Notes,
        Backup,
    }
}

#[derive(Debug, Clone)]
pub enum Item {
    /// The format of the items that follow.
    Format(FileFormat),
    Chat(Chat),
    /// Its id tells it from other pasted chats, but only within a scope.
    Pasted(Chat),
    Session(Session),
    /// The user's own.
    Note(Note),
    /// An assistant's, which waits for the user's word.
    Proposal(Note),
    Project {
        id: String,
        name: String,
    },
    Backup(BackupLine),
    /// In place of a text that may be anybody's.
    Preview(Preview),
    Skipped(Skipped),
}

#[derive(Debug, Clone, Default)]
pub struct Note {
    pub text: String,
    pub at: Option<Time>,
    pub kind: Option<Kind>,
    /// Where our own Markdown files it.
    pub scope: Option<Scope>,
    /// The id of the Project that an export puts it in.
    pub project: Option<String>,
}

impl Item {
    /// Roughly the work of storing it, in short messages.
    pub fn size(&self) -> usize {
        let message = |text: &str| 1 + text.len() / BYTES_A_MESSAGE;
        1 + match self {
            Self::Chat(chat) | Self::Pasted(chat) | Self::Session(Session { chat, .. }) => {
                chat.messages.iter().map(|said| message(&said.text)).sum()
            }
            Self::Backup(BackupLine::Chat(saved)) => {
                let messages: usize = saved.messages.iter().map(|said| message(&said.text)).sum();
                messages + saved.statements.len() * MESSAGES_A_MEMORY
            }
            Self::Note(_) | Self::Proposal(_) => MESSAGES_A_MEMORY,
            _ => 0,
        }
    }

    /// Puts an export's times in the user's zone, whose offset in seconds `zone` gives for each.
    pub fn localise(&mut self, zone: impl Fn(Time) -> i32) {
        let (Self::Chat(chat) | Self::Session(Session { chat, .. })) = self else { return };
        for message in &mut chat.messages {
            if let Some(at) = message.at.stated().filter(|at| at.is_utc()) {
                message.at = Some(at.with_offset(zone(at))).into();
            }
        }
    }

    /// Dates a pasted chat, which is otherwise of the moment when it is stored.
    pub fn date(&mut self, at: Time) {
        let Self::Pasted(chat) = self else { return };
        chat.messages
            .iter_mut()
            .filter(|message| message.at == When::Now)
            .for_each(|message| message.at = When::At(at));
    }

    /// The key of the chat that it holds.
    pub fn chat(&self) -> Option<Id> {
        match self {
            Self::Chat(chat) => Some(Id::of_conversation(&chat.id)),
            Self::Backup(BackupLine::Chat(saved)) => Some(saved.conversation.key()),
            _ => None,
        }
    }

    /// An export's chat, then what was left out of it.
    pub(super) fn of_chat(chat: Chat, mut skipped: Vec<Skipped>) -> Vec<Self> {
        let older = Skipped::new(SkipCode::Branch, "messages on other branches", "an edit or a retry replaced them");
        skipped.extend(older.times(chat.off_branch.len()));
        let first = match chat.messages.iter().all(|message| message.text.trim().is_empty()) {
            true => Self::Skipped(Skipped::empty_chat()),
            false => Self::Chat(chat),
        };
        [first].into_iter().chain(skipped.into_iter().map(Self::Skipped)).collect()
    }
}
