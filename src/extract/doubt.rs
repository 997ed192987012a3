//! What a claim's surroundings say against it, as log-odds to take off the classifier's, which sees the claim alone.

use super::{
    Cues,
    plain::{Plain, words},
    turn::{FOCUSED, Turn},
};
use crate::text::rules::{FRAMES, REFERENCES};

/// Up to this many words a message is to the point. The longer it gets from there, the more of it is talk, and the
/// more chances one of its sentences has to look like a note.
pub const BRIEF: usize = 25;
/// An opening message sets the scene, while a later one mostly reacts to Claude.
const LONG_OPENING: f32 = 0.8;
const LONG_REPLY: f32 = 2.2;
/// For pointing at the chat: "this", "the plan".
const LEANING: f32 = 1.2;
/// A long question, or a sum, that the user does not come into is most often an exercise.
const EXERCISE: f32 = 1.5;
/// Somebody who opens a chat with a short statement, and asks nothing, has come to say it.
const NEWS: f32 = -1.0;
/// A longer claim, in words, is a story and not a note.
const LONGEST_CLAIM: usize = 60;

/// `None` when the claim is not worth the cost of embedding.
pub fn of(turn: &Turn, claim: &Plain, cues: &Cues) -> Option<f32> {
    let (is_reply, is_brief) = (!turn.reply.is_empty(), turn.length <= BRIEF);
    let leans = is_reply && !cues.has("reversal") && claim.is(&REFERENCES, "of this chat");
    let outweighs_leaning = is_brief && cues.has_any(&["decision", "constraint", "preference", "progress", "standing"]);
    let is_remark =
        cues.kind().is_none() && !cues.has_any(&["standing", "change"]) && cues.has_any(&["reaction", "opinion"]);
    let is_aside = turn.length > FOCUSED && !cues.are_telling();
    if is_remark || is_aside || leans && !outweighs_leaning || words(&claim.text) > LONGEST_CLAIM {
        return None;
    }
    let wordiness = (turn.length.clamp(BRIEF, FOCUSED) - BRIEF) as f32 / (FOCUSED - BRIEF) as f32;
    let asks_for_a_sum = || turn.sentences.last().is_some_and(|last| last.plain.is(&FRAMES, "sum"));
    let circumstances = [
        (true, wordiness * if is_reply { LONG_REPLY } else { LONG_OPENING }),
        (leans, LEANING),
        (turn.asks && !turn.is_personal && (!is_brief || asks_for_a_sum()), EXERCISE),
        (!is_reply && is_brief && !turn.asks && (cues.are_telling() || cues.has("specific")), NEWS),
    ];
    Some(of_cues(cues) + circumstances.iter().filter(|(holds, _)| *holds).map(|(_, doubt)| doubt).sum::<f32>())
}

/// Real chats differ from the training set, which is full of hard cases: a phrase with no cue is nearly always a
/// search, and the words of a rule, a decision or a taste are seldom a trick.
pub fn of_cues(cues: &Cues) -> f32 {
    let is_own_taste = cues.has("personal") && cues.has_any(&["preference", "goal"]);
    if cues.has("standing") {
        -1.0
    } else if is_own_taste || cues.has_any(&["decision", "constraint", "progress"]) {
        -0.6
    } else if cues.are_telling() || cues.has_any(&["specific", "event", "habit", "other language"]) {
        0.0
    } else {
        1.0
    }
}
