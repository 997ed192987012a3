//! The shapes of the evaluation sets, as the data folder's README gives them.

use std::{collections::BTreeMap, fs, path::Path};

use aforesaid::{
    exchange::{Chat, ChatMessage},
    record::{Role, Time},
};
use anyhow::{Context, Result};
use serde::{Deserialize, de::DeserializeOwned};

pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let lines = serde_json::Deserializer::from_str(&text).into_iter();
    lines.collect::<Result<_, _>>().with_context(|| format!("cannot parse {}", path.display()))
}

/// Each user's conversations, in file order.
pub fn by_user(conversations: Vec<Conversation>) -> BTreeMap<String, Vec<Conversation>> {
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for conversation in conversations {
        users.entry(conversation.user.clone()).or_default().push(conversation);
    }
    users
}

#[derive(Debug, Clone, Deserialize)]
pub struct Conversation {
    #[serde(default)]
    pub user: String,
    pub id: String,
    #[serde(alias = "at")]
    pub started_at: Time,
    pub messages: Vec<Message>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Message {
    pub id: Option<String>,
    pub role: Role,
    pub speaker: Option<String>,
    pub text: String,
    pub at: Option<Time>,
}

impl Conversation {
    pub fn chat(&self) -> Chat {
        let message = |Message { id, role, speaker, text, at }| ChatMessage {
            id,
            speaker,
            at: at.or(Some(self.started_at)).into(),
            ..ChatMessage::new(role, text)
        };
        Chat { id: self.id.clone(), messages: self.messages.iter().cloned().map(message).collect(), ..Chat::default() }
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Question {
    pub user: String,
    pub text: String,
    pub asked_at: Option<Time>,
    #[serde(default)]
    pub evidence: Vec<String>,
    #[serde(default)]
    pub evidence_conversations: Vec<String>,
}

/// A line of `messages.jsonl`.
#[derive(Debug, Clone, Deserialize)]
pub struct Label {
    pub id: String,
    pub text: String,
    pub should_remember: bool,
    pub category: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Prompt {
    pub id: String,
    pub text: String,
}

/// A real one-off chat of somebody else's.
#[derive(Deserialize)]
pub struct Stranger {
    pub id: String,
    pub turns: Vec<String>,
}
