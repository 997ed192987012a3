//! What a claim's surroundings say against it, as log-odds to take off the classifier's, which sees the claim alone.

use super::{
    Cues,
    plain::{Plain, words},
    turn::{FOCUSED, Turn},
};
use crate::text::rules::REFERENCES;

/// Up to this many words a message is to the point. The longer it gets from there, the more of it is talk, and the
/// more chances one of its sentences has to look like a note.
pub const BRIEF: usize = 25;
/// An opening message sets the scene, while a later one mostly reacts to Claude.
const LONG_OPENING: f32 = 0.8;
const LONG_REPLY: f32 = 2.2;
/// For pointing at the chat: "this", "the plan".
const LEANING: f32 = 1.2;
/// A longer claim, in words, is a story and not a note.
const LONGEST_CLAIM: usize = 60;

/// `None` when the claim is not worth the cost of embedding.
pub fn of(turn: &Turn, claim: &Plain, cues: &Cues) -> Option<f32> {
    let is_reply = !turn.reply.is_empty();
    let leans = is_reply && !cues.has("reversal") && claim.is(&REFERENCES, "of this chat");
    let is_remark =
        cues.kind().is_none() && !cues.has_any(&["standing", "change"]) && cues.has_any(&["reaction", "opinion"]);
    let is_aside = turn.length > FOCUSED && !cues.are_telling();
    if is_remark || is_aside || leans && turn.length > BRIEF || words(&claim.text) > LONGEST_CLAIM {
        return None;
    }
    let wordiness = (turn.length.clamp(BRIEF, FOCUSED) - BRIEF) as f32 / (FOCUSED - BRIEF) as f32;
    Some(wordiness * if is_reply { LONG_REPLY } else { LONG_OPENING } + f32::from(leans) * LEANING + of_cues(cues))
}

/// Real chats differ from the training set, which is full of hard cases: a phrase with no cue is nearly always a
/// search, and the words of a rule, a decision or a taste are seldom a trick.
pub fn of_cues(cues: &Cues) -> f32 {
    if cues.has("standing") {
        -1.0
    } else if cues.has_any(&["decision", "constraint"]) || cues.has("personal") && cues.has_any(&["preference", "goal"])
    {
        -0.6
    } else if cues.are_telling() || cues.has_any(&["specific", "event", "habit", "other language"]) {
        0.0
    } else {
        1.0
    }
}
