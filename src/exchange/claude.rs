//! One conversation of a Claude export's `conversations.json`.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, de::Visitor};

use super::{Chat, ChatMessage};
use crate::record::{Role, Time};

const ROOT_PARENT: &str = "00000000-0000-4000-8000-000000000000";

#[derive(Deserialize)]
#[serde(expecting = "a conversation")]
pub(super) struct Conversation {
    uuid: String,
    name: Option<Text>,
    created_at: Option<String>,
    chat_messages: Vec<Message>,
}

#[derive(Deserialize)]
struct Message {
    uuid: Option<String>,
    parent_message_uuid: Option<String>,
    sender: String,
    created_at: Option<String>,
    text: Option<Text>,
    content: Option<Vec<Block>>,
}

#[derive(Deserialize)]
struct Block {
    r#type: Option<String>,
    text: Option<Text>,
}

impl From<Conversation> for Chat {
    fn from(conversation: Conversation) -> Self {
        let started = parse_time(&conversation.created_at);
        let shown = newest_branch(&conversation.chat_messages);
        let title = conversation.name.map(|name| name.0);
        let mut chat = Chat { id: conversation.uuid, title, ..Chat::default() };
        for (message, shown) in conversation.chat_messages.into_iter().zip(shown) {
            match message.sender.trim().to_lowercase().as_str() {
                _ if !shown => chat.off_branch.extend(message.uuid),
                "human" => chat.messages.extend(message.into_chat_message(Role::User, started)),
                "assistant" => chat.messages.extend(message.into_chat_message(Role::Assistant, started)),
                _ => chat.strangers.push(message.sender),
            }
        }
        chat
    }
}

impl Message {
    fn into_chat_message(self, role: Role, chat_started: Option<Time>) -> Option<ChatMessage> {
        // Other blocks hold thinking, tool calls and injected prompts, and `text` mixes those in.
        let text = match self.content.filter(|blocks| !blocks.is_empty()) {
            Some(blocks) => {
                let written = blocks.into_iter().filter(|block| block.r#type.as_deref() == Some("text"));
                written.filter_map(|block| Some(block.text?.0)).collect::<Vec<_>>().join("\n\n")
            }
            None => self.text?.0,
        };
        let at = parse_time(&self.created_at).or(chat_started).into();
        Some(ChatMessage { id: self.uuid, at, ..ChatMessage::new(role, text) })
    }
}

/// Which messages lead to the newest one. An export holds every branch and does not say which was shown.
fn newest_branch(messages: &[Message]) -> Vec<bool> {
    let positions: FxHashMap<&str, usize> = messages
        .iter()
        .enumerate()
        .filter_map(|(position, message)| Some((message.uuid.as_deref()?, position)))
        .collect();
    let linked = |message: &Message| positions.get(message.parent_message_uuid.as_deref()?).copied();
    if messages.iter().all(|message| linked(message).is_none()) {
        return vec![true; messages.len()];
    }
    let parent = |position: usize| match messages[position].parent_message_uuid.as_deref() {
        None | Some(ROOT_PARENT) => None,
        // Where the parent is missing from the file, its order is all there is to go by.
        Some(_) => linked(&messages[position]).or(position.checked_sub(1)),
    };
    let mut is_leaf = vec![true; messages.len()];
    (0..messages.len()).filter_map(parent).for_each(|parent| is_leaf[parent] = false);
    let leaves = (0..messages.len()).filter(|&position| is_leaf[position]);
    let mut next = leaves.max_by_key(|&position| parse_time(&messages[position].created_at));
    let mut shown = vec![next.is_none(); messages.len()];
    while let Some(position) = next.filter(|&position| !shown[position]) {
        shown[position] = true;
        next = parent(position);
    }
    shown
}

fn parse_time(text: &Option<String>) -> Option<Time> {
    text.as_ref()?.parse().ok()
}

/// A string that may hold half an emoji, as text cut by JavaScript does. As a `String`, serde_json refuses it.
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;
        impl Visitor<'_> for Lossy {
            type Value = Text;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
                Ok(Text(String::from_utf8_lossy(bytes).into_owned()))
            }
        }
        deserializer.deserialize_bytes(Lossy)
    }
}
