//! One line of a transcript. The format is Claude Code's own, and any field may be missing.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::is_scripted;
use crate::exchange::fields::{Stamp, Text};

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Row<'a> {
    pub r#type: String,
    pub uuid: Option<String>,
    pub parent_uuid: Option<String>,
    pub session_id: Option<String>,
    pub cwd: Option<String>,
    pub timestamp: Stamp,
    pub subtype: Option<String>,
    pub prompt_id: Option<String>,
    /// A fork rewrites `prompt_id` in the rows that it copies, and leaves this.
    pub turn_prompt_id: Option<String>,
    pub forked_from: Option<IgnoredAny>,
    pub custom_title: Option<Text>,
    pub ai_title: Option<Text>,
    pub is_sidechain: bool,
    is_meta: bool,
    is_compact_summary: bool,
    is_api_error_message: bool,
    origin: Option<Origin>,
    prompt_source: Option<String>,
    entrypoint: String,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    attachment: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Origin {
    kind: String,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: &'a RawValue,
    id: Option<String>,
    model: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attachment<'a> {
    r#type: String,
    command_mode: String,
    origin: Option<Origin>,
    #[serde(default)]
    is_meta: bool,
    #[serde(borrow)]
    prompt: &'a RawValue,
}

#[derive(Deserialize)]
struct Block<'a> {
    r#type: String,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
}

pub(super) enum Said {
    /// It opens a turn. `None` if a program sent it.
    Prompt(Option<String>),
    /// Each block of a reply has a row, and they share the message's id.
    Reply { message: Option<String>, text: String },
}

impl Row<'_> {
    /// `None` for tools' results, reminders, our own blocks, a compaction's summary and the like.
    pub fn said(&self) -> Option<Said> {
        let message = || serde_json::from_str::<Message>(self.message?.get()).ok();
        match self.r#type.as_str() {
            "user" if !self.is_compact_summary && !self.is_reminder() => {
                let text = text_of(message()?.content)?;
                Some(Said::Prompt((!self.is_meta && self.is_typed(self.origin.as_ref())).then_some(text)))
            }
            // Typed while Claude was working.
            "attachment" => {
                let queued: Attachment = serde_json::from_str(self.attachment?.get()).ok()?;
                let is_prompt = queued.r#type == "queued_command" && queued.command_mode == "prompt";
                let text = text_of(queued.prompt).filter(|_| !queued.is_meta && self.is_typed(queued.origin.as_ref()));
                text.filter(|_| is_prompt).map(|text| Said::Prompt(Some(text)))
            }
            "assistant" if !self.is_api_error_message => {
                let message = message().filter(|message| message.model.as_deref() != Some("<synthetic>"))?;
                let text = text_of(message.content).filter(|text| !text.trim().is_empty())?;
                Some(Said::Reply { message: message.id, text })
            }
            _ => None,
        }
    }

    /// Claude Code's own text within a turn. If it names a sender, as a scheduled prompt does, it opens a turn.
    fn is_reminder(&self) -> bool {
        self.is_meta && self.origin.is_none() && self.prompt_source.is_none()
    }

    /// Older files name no origin.
    fn is_typed(&self, origin: Option<&Origin>) -> bool {
        match origin {
            Some(origin) => origin.kind == "human",
            None => !is_scripted(&self.entrypoint) && self.prompt_source.as_deref() != Some("system"),
        }
    }
}

/// Of a string or of blocks. `None` if they are a tool's result.
fn text_of(content: &RawValue) -> Option<String> {
    if content.get().starts_with('"') {
        return Text::of(content).ok();
    }
    let blocks: Vec<Block> = serde_json::from_str(content.get()).ok()?;
    let texts = blocks.iter().filter(|block| block.r#type == "text").filter_map(|block| Text::of(block.text?).ok());
    blocks.iter().all(|block| block.r#type != "tool_result").then(|| Vec::from_iter(texts).join("\n"))
}
