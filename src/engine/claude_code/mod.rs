//! Claude Code: each repository's scope, each session's chats, and what its hooks and transcripts bring.

#[path = "../../claude_code/hooks.rs"]
mod hooks;
mod importing;
#[path = "../../claude_code/repositories.rs"]
mod repositories;
#[path = "../../claude_code/sessions.rs"]
mod sessions;

pub use hooks::{HookAnswer, HookTurn};
pub(super) use repositories::RepositoryRecord;
pub use repositories::{Repository, RepositoryChanges, Workplace};
pub(super) use sessions::SessionRecord;
