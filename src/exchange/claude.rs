//! One conversation of a Claude export's `conversations.json`, and the export's manifest.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{
    Chat, ChatMessage, Item, SkipCode, Skipped,
    branches::{self, Node},
    fields::{Stamp, Text, keyword},
    skipped::excerpt,
};
use crate::record::Role;

const ROOT_PARENT: &str = "00000000-0000-4000-8000-000000000000";
/// Blocks that nobody said to anybody. An injected prompt sits in the user's message, and holds Claude's own memory.
const UNSAID: [&str; 5] = ["thinking", "tool_use", "tool_result", "injected_prompt_block", "token_budget"];
/// The manifest's zips that hold something we read.
const WANTED: [&str; 3] = ["conversations", "projects", "memories"];
const MOST_ZIPS_NAMED: usize = 20;

#[derive(Deserialize)]
#[serde(expecting = "a conversation")]
struct Conversation<'a> {
    uuid: String,
    name: Option<Text>,
    #[serde(default)]
    created_at: Stamp,
    is_temporary: Option<bool>,
    project_uuid: Option<String>,
    project: Option<Project>,
    current_leaf_message_uuid: Option<String>,
    #[serde(borrow)]
    chat_messages: Vec<Message<'a>>,
}

#[derive(Deserialize)]
struct Project {
    uuid: Option<String>,
    name: Option<Text>,
}

#[derive(Deserialize)]
#[serde(expecting = "a message")]
struct Message<'a> {
    uuid: Option<String>,
    /// Null is a root, whereas older exports leave it out.
    #[serde(default = "unstated")]
    parent_message_uuid: Option<String>,
    #[serde(borrow, default)]
    sender: Cow<'a, str>,
    #[serde(default)]
    created_at: Stamp,
    text: Option<&'a RawValue>,
    content: Option<Vec<Block<'a>>>,
    attachments: Option<Vec<IgnoredAny>>,
    files: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a content block")]
struct Block<'a> {
    #[serde(borrow, default)]
    r#type: Cow<'a, str>,
    text: Option<&'a RawValue>,
}

fn unstated() -> Option<String> {
    Some(String::new())
}

pub(super) fn read(entry: &str) -> serde_json::Result<Vec<Item>> {
    let conversation: Conversation = serde_json::from_str(entry)?;
    if conversation.is_temporary == Some(true) {
        return Ok(vec![Item::Skipped(Skipped::private_chat())]);
    }
    let path = conversation.shown();
    let (shown, others) = branches::split(conversation.chat_messages, &path);
    let (named, name) = conversation.project.map(|project| (project.uuid, project.name)).unwrap_or_default();
    let project = conversation.project_uuid.or(named).filter(|id| !id.is_empty());
    let mut chat = Chat {
        id: conversation.uuid,
        title: conversation.name.map(|name| name.0),
        off_branch: others.into_iter().filter_map(|message| message.uuid).collect(),
        project: project.clone(),
        ..Chat::default()
    };
    let mut skipped = Vec::new();
    for message in shown {
        let role = match &*keyword(&message.sender) {
            "human" | "user" => Role::User,
            "assistant" => Role::Assistant,
            _ => {
                skipped.push(Skipped::unknown_sender(&message.sender));
                continue;
            }
        };
        let text = message.written(&mut skipped)?;
        let at = message.created_at.report(&mut skipped).or(conversation.created_at.time).into();
        chat.messages.push(ChatMessage { id: message.uuid, at, ..ChatMessage::new(role, text) });
    }
    let mut items = Item::of_chat(chat, skipped);
    items.extend(project.zip(name).map(|(id, Text(name))| Item::Project { id, name }));
    Ok(items)
}

impl Conversation<'_> {
    fn shown(&self) -> Vec<usize> {
        let messages = &self.chat_messages;
        let positions: FxHashMap<&str, usize> = messages
            .iter()
            .zip(0..)
            .filter_map(|(message, position)| Some((message.uuid.as_deref()?, position)))
            .collect();
        let find = |id: &Option<String>| positions.get(id.as_deref()?).copied();
        if messages.iter().all(|message| find(&message.parent_message_uuid).is_none()) {
            return Vec::from_iter(0..messages.len());
        }
        let node = |(position, message): (usize, &Message)| {
            let parent = match message.parent_message_uuid.as_deref() {
                None | Some(ROOT_PARENT) => None,
                // Where the parent is missing from the file, its order is all there is to go by.
                Some(_) => find(&message.parent_message_uuid).or(position.checked_sub(1)),
            };
            Node { parent, at: message.created_at.time }
        };
        branches::shown(&Vec::from_iter(messages.iter().enumerate().map(node)), find(&self.current_leaf_message_uuid))
    }
}

impl Message<'_> {
    fn written(&self, skipped: &mut Vec<Skipped>) -> serde_json::Result<String> {
        // A document is listed in both.
        let attached = [&self.attachments, &self.files].into_iter().flatten().map(Vec::len).max();
        skipped.extend(Skipped::attachment().times(attached.unwrap_or_default()));
        // `text` has thinking, tool calls and injected prompts mixed in.
        let Some(blocks) = self.content.as_ref().filter(|blocks| !blocks.is_empty()) else {
            return self.text.map_or(Ok(String::new()), Text::of);
        };
        let mut texts = Vec::new();
        for block in blocks {
            match &*keyword(&block.r#type) {
                "text" | "voice_note" => texts.extend(block.text.map(Text::of).transpose()?),
                unsaid if UNSAID.contains(&unsaid) => {}
                other => skipped.push(Skipped::unknown_content(other)),
            }
        }
        Ok(texts.join("\n\n"))
    }
}

/// `files` is the manifest's `data_files`. Their addresses are secrets, so only their names are repeated.
pub(super) fn explain_manifest(files: &RawValue) -> Skipped {
    #[derive(Deserialize)]
    struct File {
        filename: String,
    }
    let files: Vec<File> = serde_json::from_str(files.get()).unwrap_or_default();
    let names = files.iter().map(|file| excerpt(&file.filename));
    let wanted: Vec<&str> =
        names.filter(|name| WANTED.iter().any(|start| name.starts_with(start))).take(MOST_ZIPS_NAMED).collect();
    let zips = if wanted.is_empty() { "the conversations zip".to_owned() } else { wanted.join(", ") };
    let explanation = format!(
        "this is an export's manifest, which holds no chats: open it as text, and while you are signed in to claude.ai \
         visit the export_url of {zips} (each works once), then import those zips"
    );
    Skipped::file(SkipCode::Manifest, explanation)
}
