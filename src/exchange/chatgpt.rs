//! One conversation of a ChatGPT export's `conversations.json`.

use std::collections::BTreeMap;

use serde::{
    Deserialize,
    de::{Error, IgnoredAny},
};
use serde_json::value::RawValue;

use super::{
    Chat, ChatMessage, Item, Skipped, branches,
    fields::{Stamp, Text, keyword},
};
use crate::record::Role;

/// Content that nobody said to anybody: reasoning, tool calls and their results, and standing context.
const UNSAID: [&str; 11] = [
    "thoughts",
    "reasoning_recap",
    "code",
    "execution_output",
    "computer_output",
    "system_error",
    "tether_quote",
    "tether_browsing_display",
    "sonic_webpage",
    "user_editable_context",
    "model_editable_context",
];
/// Private-use characters around and within a citation or a card: `cite`, then its arguments.
const MARK_START: char = '\u{E200}';
const MARK_END: char = '\u{E201}';
const MARK_SEPARATOR: char = '\u{E202}';

#[derive(Deserialize)]
#[serde(expecting = "a conversation")]
struct Conversation<'a> {
    id: Option<String>,
    conversation_id: Option<String>,
    title: Option<Text>,
    #[serde(default)]
    create_time: Stamp,
    current_node: Option<String>,
    is_do_not_remember: Option<bool>,
    is_temporary_chat: Option<bool>,
    #[serde(borrow)]
    mapping: BTreeMap<String, Node<'a>>,
}

#[derive(Deserialize)]
struct Node<'a> {
    parent: Option<String>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(default)]
    author: Author,
    #[serde(default)]
    create_time: Stamp,
    /// `all`, or the tool that it calls.
    recipient: Option<String>,
    #[serde(borrow)]
    content: Option<Content<'a>>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize, Default)]
struct Author {
    #[serde(default)]
    role: String,
}

/// A message's, or one part of it that is not a plain string.
#[derive(Deserialize)]
struct Content<'a> {
    #[serde(default)]
    content_type: String,
    #[serde(borrow)]
    parts: Option<Vec<&'a RawValue>>,
    text: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Metadata {
    is_visually_hidden_from_conversation: Option<bool>,
    attachments: Option<Vec<IgnoredAny>>,
}

pub(super) fn read(entry: &str) -> serde_json::Result<Vec<Item>> {
    let conversation: Conversation = serde_json::from_str(entry)?;
    if [conversation.is_do_not_remember, conversation.is_temporary_chat].contains(&Some(true)) {
        return Ok(vec![Item::Skipped(Skipped::private_chat())]);
    }
    let id = conversation.conversation_id.or(conversation.id).ok_or_else(|| Error::missing_field("id"))?;
    let nodes = Vec::from_iter(conversation.mapping);
    let find = |id: &Option<String>| id.as_ref().and_then(|id| nodes.binary_search_by_key(&id, |(own, _)| own).ok());
    let link = |(_, node): &(String, Node)| branches::Node {
        parent: find(&node.parent),
        at: node.message.as_ref().and_then(|message| message.create_time.time),
    };
    let path = branches::shown(&Vec::from_iter(nodes.iter().map(link)), find(&conversation.current_node));
    let (shown, others) = branches::split(nodes, &path);

    // The prefix tells it from a chat of claude.ai, which has a page there.
    let mut chat = Chat {
        id: format!("chatgpt-{}", id.trim()),
        title: conversation.title.map(|title| title.0),
        ..Chat::default()
    };
    let is_shown = |node: &Node| node.message.as_ref().is_some_and(|message| !message.is_hidden());
    chat.off_branch = others.into_iter().filter_map(|(id, node)| is_shown(&node).then_some(id)).collect();
    let mut skipped = Vec::new();
    for (id, node) in shown {
        let Some(message) = node.message.filter(|message| !message.is_hidden()) else { continue };
        let role = match &*keyword(&message.author.role) {
            "user" => Role::User,
            "assistant" => Role::Assistant,
            _ => {
                skipped.push(Skipped::unknown_sender(&message.author.role));
                continue;
            }
        };
        let text = without_marks(&message.written(&mut skipped)?);
        let at = message.create_time.report(&mut skipped).or(conversation.create_time.time).into();
        chat.messages.push(ChatMessage { id: Some(id), at, ..ChatMessage::new(role, text) });
    }
    Ok(Item::of_chat(chat, skipped))
}

impl Message<'_> {
    fn is_hidden(&self) -> bool {
        matches!(self.author.role.as_str(), "system" | "tool")
            || self.recipient.as_deref().is_some_and(|recipient| !matches!(recipient, "all" | ""))
            || self.content.as_ref().is_none_or(|content| UNSAID.contains(&content.content_type.as_str()))
            || self.metadata.as_ref().is_some_and(|own| own.is_visually_hidden_from_conversation == Some(true))
    }

    fn written(&self, skipped: &mut Vec<Skipped>) -> serde_json::Result<String> {
        let Some(content) = &self.content else { return Ok(String::new()) };
        if !matches!(&*keyword(&content.content_type), "text" | "multimodal_text") {
            skipped.push(Skipped::unknown_content(&content.content_type));
            return Ok(String::new());
        }
        let (mut texts, mut pointers) = (Vec::new(), 0);
        for &part in content.parts.iter().flatten() {
            if part.get().starts_with('"') {
                texts.push(Text::of(part)?);
            } else if let Some(part) = serde_json::from_str::<Option<Content>>(part.get())? {
                match part.content_type.as_str() {
                    "audio_transcription" => texts.extend(part.text.map(Text::of).transpose()?),
                    pointer if pointer.ends_with("asset_pointer") => pointers += 1,
                    other => skipped.push(Skipped::unknown_content(other)),
                }
            }
        }
        // An image is listed in both.
        let listed = self.metadata.as_ref().and_then(|metadata| metadata.attachments.as_ref()).map_or(0, Vec::len);
        skipped.extend(Skipped::attachment().times(listed.max(pointers)));
        Ok(texts.join("\n\n"))
    }
}

/// The text as the page shows it: a marked name or link keeps its words, and a citation has none.
fn without_marks(text: &str) -> String {
    let mut pieces = text.split(MARK_START);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (mark, after) = piece.split_once(MARK_END).unwrap_or(("", piece));
        let mut fields = mark.split(MARK_SEPARATOR);
        match (fields.next(), fields.next()) {
            (Some("entity"), Some(entity)) => match serde_json::from_str::<Vec<serde_json::Value>>(entity) {
                Ok(described) => plain.extend(described.get(1).and_then(|name| name.as_str())),
                Err(_) => plain += entity,
            },
            (Some("url" | "link_title"), Some(words)) => plain += words,
            _ => {}
        }
        plain += after;
    }
    plain
}
