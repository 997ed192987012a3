use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer};

use crate::record::{Role, Scope, Time};

/// A chat, or a run of its messages, as a caller or an export gives it.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(expecting = "a chat with an id and messages")]
pub struct Chat {
    pub id: String,
    #[serde(default)]
    pub title: Option<String>,
    /// Left out, a new chat goes to `default` and a known one stays where it is.
    #[serde(default)]
    pub scope: Option<Scope>,
    pub messages: Vec<ChatMessage>,
    /// Says that `messages` are the chat as it now stands, to its end, and that only those from this index on may be
    /// new. What an edit or a retry has left behind is then abandoned, with no need of `replaces`.
    #[serde(default, rename = "newFrom")]
    pub new_from: Option<u32>,
    /// The ids of an export's messages that are off its newest branch.
    #[serde(skip)]
    pub off_branch: BTreeSet<String>,
    /// The id of the Project that an export puts it in.
    #[serde(skip)]
    pub project: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(expecting = "a message with a role and text")]
pub struct ChatMessage {
    #[serde(default)]
    pub id: Option<String>,
    pub role: Role,
    pub text: String,
    /// Left out it means now, and null means unknown.
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Time | null"))]
    pub at: When,
    #[serde(default)]
    pub speaker: Option<String>,
    /// The id of the message that this edit or retry replaces. What followed that message is abandoned with it.
    #[serde(default)]
    pub replaces: Option<String>,
}

impl ChatMessage {
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { id: None, role, text: text.into(), at: When::Now, speaker: None, replaces: None }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum When {
    #[default]
    Now,
    Unknown,
    At(Time),
}

impl When {
    pub fn or(self, now: Time) -> Option<Time> {
        if self == Self::Now { Some(now) } else { self.stated() }
    }

    pub fn stated(self) -> Option<Time> {
        match self {
            Self::At(time) => Some(time),
            Self::Now | Self::Unknown => None,
        }
    }
}

impl From<Option<Time>> for When {
    fn from(time: Option<Time>) -> Self {
        time.map_or(Self::Unknown, Self::At)
    }
}

impl<'de> Deserialize<'de> for When {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Option::<Time>::deserialize(deserializer).map(Self::from)
    }
}
