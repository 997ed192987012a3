//! Claude Code: each repository's scope, each session's chats, and what its hooks ask.

pub mod hooks;
pub mod repositories;
pub mod sessions;
