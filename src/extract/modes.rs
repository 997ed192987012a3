//! Stretches of a chat in which "I" is not the user: a role-play, a story, or a run of texts to translate.

use super::frames;
use crate::{
    record::{Message, Role},
    text::rules::FRAMES,
};

/// How many messages a game lasts when nobody ends it.
const LONGEST_GAME: usize = 60;

/// For each of `messages[from..]`, whether it is said in character.
pub fn in_character(messages: &[Message], from: usize) -> Vec<bool> {
    let mut started = None;
    let mut flags = Vec::new();
    for (index, message) in messages.iter().enumerate().skip(from.saturating_sub(LONGEST_GAME)) {
        if message.role == Role::User && message.text.len() <= frames::TYPED_BYTES {
            for sentence in frames::typed(&message.text) {
                if sentence.plain.is(&FRAMES, "game over") {
                    started = None;
                } else if sentence.plain.is(&FRAMES, "game") {
                    started = Some(index);
                }
            }
        }
        if index >= from {
            // The message that starts a game is read up to that point, by `frames::own`.
            let is_playing = started.is_some_and(|start| (1..=LONGEST_GAME).contains(&(index - start)));
            flags.push(is_playing || asked_for_text(messages, index));
        }
    }
    flags
}

/// "Can you proofread something?" "Sure, paste it." What comes next is that text.
fn asked_for_text(messages: &[Message], index: usize) -> bool {
    let reply = messages[..index].last().filter(|reply| reply.role == Role::Assistant && reply.text.len() < 500);
    reply.is_some_and(|reply| frames::typed(&reply.text).iter().any(|sentence| sentence.plain.is(&FRAMES, "send it")))
}
