//! A session's file, read a line at a time. Only the typed prompts, and the last reply to each, are held.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Session, own_words, reply_id,
    rows::{Row, Said},
};
use crate::{
    exchange::{
        Chat, ChatMessage, FileFormat, Item, SkipCode, Skipped,
        branches::{self, Node},
        entries::LARGEST_ENTRY_MEGABYTES,
    },
    record::{Role, Time},
};

/// One of these is in the first row, whatever its type.
const KEYS: [&str; 4] = [r#""sessionId":"#, r#""parentUuid":"#, r#""leafUuid":"#, r#""trackedFileBackups":"#];

pub fn is_transcript(head: &[u8]) -> bool {
    let first = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    first.starts_with(b"{") && KEYS.iter().any(|key| memchr::memmem::find(first, key.as_bytes()).is_some())
}

#[derive(Default)]
pub struct Transcript {
    /// The line under way. `None` while one that is too long is passed over.
    line: Option<Vec<u8>>,
    has_rows: bool,
    damaged: usize,
    id: Option<String>,
    folder: Option<String>,
    custom_title: Option<String>,
    ai_title: Option<String>,
    turns: Vec<Turn>,
    /// The turn that each row belongs to.
    turn_of: FxHashMap<String, Option<usize>>,
}

struct Turn {
    parent: Option<usize>,
    id: Option<String>,
    at: Option<Time>,
    /// `None` if no person typed it.
    prompt: Option<String>,
    /// Whether a fork copied it from another session. Older files do not say.
    is_copy: Option<bool>,
    reply: Option<Reply>,
}

struct Reply {
    message: Option<String>,
    at: Option<Time>,
    text: String,
}

impl Transcript {
    pub fn starting(bytes: &[u8]) -> Self {
        let mut transcript = Self { line: Some(Vec::new()), ..Self::default() };
        transcript.push(bytes);
        transcript
    }

    pub fn push(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.take_if(|line| line.len() > LARGEST_ENTRY_MEGABYTES << 20);
            self.line.iter_mut().for_each(|line| line.extend_from_slice(piece));
            if piece.ends_with(b"\n") {
                self.damaged += usize::from(!self.read_line());
            }
        }
    }

    /// Returns whether it was sound.
    fn read_line(&mut self) -> bool {
        let Some(line) = self.line.replace(Vec::new()) else { return false };
        line.trim_ascii().is_empty() || serde_json::from_slice(&line).map(|row| self.add(row)).is_ok()
    }

    fn add(&mut self, row: Row) {
        self.has_rows |= !row.r#type.is_empty();
        if row.is_sidechain {
            return;
        }
        let (said, last) = (row.said(), self.turns.len().checked_sub(1));
        self.custom_title = row.custom_title.map(|title| title.0).or(self.custom_title.take());
        self.ai_title = row.ai_title.map(|title| title.0).or(self.ai_title.take());
        let Some(uuid) = row.uuid.filter(|uuid| !self.turn_of.contains_key(uuid)) else { return };
        // An older file may open with rows of the session that it resumed.
        self.id = row.session_id.or(self.id.take());
        self.folder = self.folder.take().or(row.cwd);
        let mut turn = match &row.parent_uuid {
            Some(parent) => self.turn_of.get(parent).copied().unwrap_or(last),
            // A compaction starts a new chain, and the session goes on.
            None => last.filter(|_| row.subtype.as_deref() == Some("compact_boundary")),
        };
        let at = row.timestamp.time;
        match (said, turn) {
            (Some(Said::Prompt(text)), parent) => {
                let is_rewritten = row.turn_prompt_id.zip(row.prompt_id.as_ref()).map(|(own, id)| own != *id);
                let is_copy = if row.forked_from.is_some() { Some(true) } else { is_rewritten };
                let id = row.prompt_id.filter(|_| row.r#type == "user");
                turn = Some(self.turns.len());
                self.turns.push(Turn {
                    parent,
                    id,
                    at,
                    prompt: text.as_deref().and_then(own_words),
                    is_copy,
                    reply: None,
                });
            }
            (Some(Said::Reply { message, text }), Some(turn)) => match &mut self.turns[turn].reply {
                Some(reply) if message.is_some() && reply.message == message => reply.text += &format!("\n{text}"),
                // What came before was said on the way to a tool, and the hook does not see it either.
                reply => *reply = Some(Reply { message, at, text }),
            },
            _ => {}
        }
        self.turn_of.insert(uuid, turn);
    }

    pub fn finish(mut self) -> Result<Vec<Item>, Skipped> {
        // The last line may be half written.
        self.read_line();
        if !self.has_rows {
            return Err(Skipped::file(SkipCode::Unrelated, "this file is not the transcript of a Claude Code session"));
        }
        let damaged = Skipped::new(SkipCode::Malformed, "lines of a transcript", "they are damaged, or too long");
        let skipped = Vec::from_iter(damaged.times(self.damaged));
        let chat =
            Chat { id: self.id.unwrap_or_default(), title: self.custom_title.or(self.ai_title), ..Chat::default() };
        let folder = self.folder.unwrap_or_default();
        let items = items_of(chat, self.turns, skipped).into_iter().map(|item| match item {
            Item::Chat(chat) => {
                Item::Session(Session { chat, repository: Some(folder.clone()), folder: folder.clone() })
            }
            other => other,
        });
        Ok([Item::Format(FileFormat::ClaudeCode)].into_iter().chain(items).collect())
    }
}

fn items_of(mut chat: Chat, mut turns: Vec<Turn>, skipped: Vec<Skipped>) -> Vec<Item> {
    // A fork gives all that it copies the id of its own first prompt.
    let mut later = FxHashSet::default();
    for turn in turns.iter_mut().rev().filter(|turn| turn.prompt.is_some()) {
        turn.is_copy.get_or_insert(turn.id.clone().is_some_and(|id| !later.insert(id)));
    }
    let nodes = Vec::from_iter(turns.iter().map(|turn| Node { parent: turn.parent, at: turn.at }));
    let path = branches::shown(&nodes, turns.len().checked_sub(1));
    let (shown, rewound) = branches::split(turns, &path);
    let is_own = |turn: &Turn| turn.is_copy != Some(true);
    let said = |role, id, at: Option<Time>, text| ChatMessage { id, at: at.into(), ..ChatMessage::new(role, text) };
    for Turn { id, at, prompt, reply, .. } in shown.into_iter().filter(is_own) {
        let Some(prompt) = prompt else { continue };
        let reply = reply.map(|reply| said(Role::Assistant, id.as_deref().map(reply_id), reply.at, reply.text));
        chat.messages.push(said(Role::User, id, at, prompt));
        chat.messages.extend(reply);
    }
    // The hooks may have captured these.
    for turn in rewound.into_iter().filter(|turn| is_own(turn) && turn.prompt.is_some()) {
        chat.off_branch.extend(turn.id.as_deref().filter(|_| turn.reply.is_some()).map(reply_id));
        chat.off_branch.extend(turn.id);
    }
    Item::of_chat(chat, skipped)
}
