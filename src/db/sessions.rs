//! What is stored of Claude Code's sessions and repositories, apart from their words.

use serde::{Deserialize, Serialize};

use crate::record::{Id, Scope, Time};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionRecord {
    pub pauses: Pauses,
    pub compactions: Vec<Time>,
    /// The marks of the prompts that were scheduled when the last turn ended.
    pub scheduled: Vec<Id>,
}

impl SessionRecord {
    /// Each compaction starts another chat. Claude has lost the earlier one, so its lines and its words may be sent.
    pub fn chat_at(&self, session: &str, at: Option<Time>) -> String {
        match self.compactions.iter().filter(|&&compacted| Some(compacted) <= at).count() {
            0 => format!("claude-code-{session}"),
            compactions => format!("claude-code-{session}-{}", compactions + 1),
        }
    }
}

/// When each pause began, and when it ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pauses(Vec<(Time, Option<Time>)>);

impl Pauses {
    pub fn is_on(&self) -> bool {
        self.0.last().is_some_and(|(_, until)| until.is_none())
    }

    pub fn set(&mut self, paused: bool, now: Time) {
        match self.0.last_mut() {
            Some((_, until @ None)) => *until = (!paused).then_some(now),
            _ if paused => self.0.push((now, None)),
            _ => {}
        }
    }

    /// What has no time may have been said in any of them.
    pub fn cover(&self, at: Option<Time>) -> bool {
        self.0.iter().any(|&(from, until)| at.is_none_or(|at| from <= at && until.is_none_or(|until| at < until)))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RepositoryRecord {
    pub link: Option<Scope>,
    pub pauses: Pauses,
}
