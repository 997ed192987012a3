//! Claude Code's sessions, from its hooks and its transcripts. Both give a turn the same ids and the same text.

mod prompt;
mod rows;
mod transcript;

pub use prompt::own_words;
pub(super) use transcript::{Transcript, is_transcript};

use super::Chat;

#[derive(Debug, Clone)]
pub struct Session {
    /// Its id is the session's.
    pub chat: Chat,
    /// The folder that it started in.
    pub folder: String,
    /// The repository that holds the folder, or `None` if none does. Only the host can tell, so it starts as the folder.
    pub repository: Option<String>,
}

pub fn reply_id(prompt: &str) -> String {
    format!("{prompt}-reply")
}

/// `claude -p` and the Agent SDK, whose prompts come from programs.
pub fn is_scripted(entrypoint: &str) -> bool {
    entrypoint.starts_with("sdk")
}
