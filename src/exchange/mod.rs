//! What comes in and goes out: chats as callers and exports give them, backups, and notes for people to read.

mod authorship;
mod backup;
mod branches;
mod chat;
mod chatgpt;
mod claude;
pub mod claude_code;
mod claude_memory;
mod entries;
mod fields;
mod item;
mod json;
mod listing;
mod notes;
mod outline;
mod pasted;
mod reader;
mod report;
mod skipped;
mod vocabulary;

pub use authorship::{Author, Preview};
pub use backup::{Accounts, BackupLine, FORMAT, Header, SavedChat};
pub use chat::{Chat, ChatMessage, When};
pub use item::{FileFormat, Item, Note};
pub use listing::{markdown, notes};
pub use reader::Reader;
pub use report::{ImportReport, Project};
pub(crate) use skipped::excerpt;
pub use skipped::{SkipCode, Skipped};
