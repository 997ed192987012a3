//! The texts that the reader is given: part of a message, with a little of what was said around it.

use std::ops::Range;

use crate::{
    record::{Message, Role},
    text::{ELLIPSIS, ends, prose, stretches},
};

/// About 200 tokens, which with its context is the longest that the reader was trained on.
const PART_BYTES: usize = 900;
/// Only this many parts at each end of a message are read. The middle of a longer one is a paste, or detail.
const PARTS_OF_A_TURN: usize = 12;
const PARTS_OF_A_REPLY: usize = 1;
/// How much is shown of each end of a neighbouring message, and of the ends of a turn that a part lacks.
const CONTEXT_BYTES: usize = 110;

#[derive(Debug, Clone)]
pub struct Window {
    pub text: String,
    /// The bytes of the message that it judges, and where they start in `text`.
    pub(super) part: Range<usize>,
    pub(super) start: usize,
    /// It shows the turn after a reply.
    pub(super) is_answered: bool,
}

impl Window {
    /// The start of a text, as a turn with nothing before it.
    pub fn alone(text: &str) -> Self {
        let (speaker, part) = (speaker(Role::User), 0..text.floor_char_boundary(PART_BYTES));
        Self { text: [speaker, &text[part.clone()]].concat(), part, start: speaker.len(), is_answered: false }
    }
}

/// A reply is judged with the turn after it, which may accept it. A turn never depends on what comes later.
pub fn windows(messages: &[Message], position: usize) -> Vec<Window> {
    let Message { role, text, .. } = &messages[position];
    let is_turn = *role == Role::User;
    let context = |message: &Message| format!("{}{}", speaker(message.role), ends(&message.text, CONTEXT_BYTES));
    // In role-play only an earlier turn may tell that this one is fiction.
    let before = &messages[position.saturating_sub(if is_turn { 2 } else { 1 })..position];
    let before: String =
        before.iter().filter(|before| before.is_readable()).map(|before| context(before) + "\n").collect();
    let after = messages.get(position + 1).filter(|after| !is_turn && after.is_readable()).map(context);

    let mut parts = stretches(text, PART_BYTES);
    if is_turn && parts.len() > 1 {
        // Nothing is kept of code and logs, so they need no reading.
        let prose = prose::spans(text);
        let first_after = |byte: usize| prose.get(prose.partition_point(|prose| prose.end <= byte));
        parts.retain(|part| first_after(part.start).is_some_and(|prose| prose.start < part.end));
    }
    let at_each_end = if is_turn { PARTS_OF_A_TURN } else { PARTS_OF_A_REPLY };
    if parts.len() > 2 * at_each_end {
        parts.drain(at_each_end..parts.len() - at_each_end);
    }
    let window = |part: Range<usize>| {
        let mut shown = before.clone() + speaker(*role);
        // What tells that a long text is pasted is mostly at one of its ends.
        if is_turn && part.start > 0 {
            shown += &format!("{} {ELLIPSIS} ", &text[..text.floor_char_boundary(CONTEXT_BYTES)]);
        }
        let start = shown.len();
        shown += &text[part.clone()];
        if is_turn && part.end < text.len() {
            shown += &format!(" {ELLIPSIS} {}", &text[text.ceil_char_boundary(text.len() - CONTEXT_BYTES)..]);
        }
        shown.extend(after.iter().flat_map(|after| ["\n", after]));
        Window { text: shown, part, start, is_answered: after.is_some() }
    };
    parts.into_iter().filter(|part| !part.is_empty()).map(window).collect()
}

/// As in `training/tune/reader.py`.
fn speaker(role: Role) -> &'static str {
    match role {
        Role::User => "U: ",
        Role::Assistant => "A: ",
    }
}
