//! What is known of a session apart from its words. It goes by time, so that a later import agrees with the hooks.

use serde::{Deserialize, Serialize};

use crate::{
    Engine, Result,
    engine::tables::SESSIONS,
    record::{Id, Time},
    store::Store,
};

/// Claude Code cuts a long scheduled prompt short when it lists it.
const COMPARED_BYTES: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionRecord {
    pub(super) pauses: Pauses,
    pub(super) compactions: Vec<Time>,
    /// The marks of the prompts that were scheduled when the last turn ended.
    pub(super) scheduled: Vec<Id>,
}

impl SessionRecord {
    /// Each compaction starts another chat. Claude has lost the earlier one, so its lines and its words may be sent.
    pub(super) fn chat_at(&self, session: &str, at: Option<Time>) -> String {
        match self.compactions.iter().filter(|&&compacted| Some(compacted) <= at).count() {
            0 => format!("claude-code-{session}"),
            compactions => format!("claude-code-{session}-{}", compactions + 1),
        }
    }
}

pub(super) fn mark_of(prompt: &str) -> Id {
    let prompt = prompt.trim();
    Id::of(&[b"scheduled", &prompt.as_bytes()[..prompt.len().min(COMPARED_BYTES)]])
}

/// When each pause began, and when it ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Pauses(Vec<(Time, Option<Time>)>);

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

impl<S: Store> Engine<S> {
    pub(super) async fn session(&mut self, id: &str) -> Result<SessionRecord> {
        Ok(self.records.get(&SESSIONS, Id::of_conversation(id)).await?.unwrap_or_default())
    }

    pub(super) async fn change_session(&mut self, id: &str, change: impl FnOnce(&mut SessionRecord)) -> Result<()> {
        let before = self.session(id).await?;
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            self.records.put(&SESSIONS, Id::of_conversation(id), &after);
        }
        Ok(())
    }
}
