//! Claude Code: each repository's scope, each session's chats, and what its hooks and transcripts bring.

mod hooks;
mod importing;
mod repositories;
mod sessions;

pub use hooks::{HookAnswer, HookTurn};
pub(super) use repositories::RepositoryRecord;
pub use repositories::{Repository, RepositoryChanges, Workplace};
pub(super) use sessions::SessionRecord;
