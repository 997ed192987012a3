//! What comes in and goes out: chats as callers and exports give them, backups, and notes for people to read.

mod backup;
mod chat;
mod claude;
mod notes;
mod reader;

pub use backup::{BackupLine, FORMAT, SavedChat};
pub use chat::{Chat, ChatMessage, When};
pub use notes::{markdown, notes};
pub use reader::{Item, Reader, Skipped};
