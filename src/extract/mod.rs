//! From messages to statements and summaries. `docs/extraction.md` describes the steps.
//!
//! Everything here is pure, and comes in two steps so that the embedding between them can run elsewhere.

mod answers;
mod classifier;
mod clauses;
mod cues;
mod doubt;
mod draft;
mod frames;
mod lists;
mod modes;
mod plain;
mod proposals;
mod reading;
mod references;
mod remarks;
mod summary;
mod topics;
mod turn;

pub use classifier::{Classifier, Scorer};
pub use cues::Cues;
pub use summary::summarise;

use self::{draft::Draft, plain::Plain, turn::Turn};
use crate::{
    record::{Conversation, Message, Role, Statement, Trigger},
    text::rules::COMMANDS,
};

/// The log-odds from which a claim is active, and pending.
const ACTIVE: f32 = 0.4;
const PENDING: f32 = -0.1;

/// A statement that may be worth keeping.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// Its trigger is the best that it can get.
    statement: Statement,
    sentence: String,
    /// Absent when the wording has settled it, as with "Remember: …".
    cues: Option<Cues>,
    /// What its surroundings take off its log-odds.
    doubt: f32,
}

impl Candidate {
    /// What to embed.
    pub fn sentence(&self) -> &str {
        &self.sentence
    }
}

/// Reads `messages[from..]`, with the earlier ones as context. The result is the same in one call or many.
pub fn candidates(conversation: &Conversation, messages: &[Message], from: usize) -> Vec<Candidate> {
    let in_character = modes::in_character(messages, from);
    let is_read = |&index: &usize| messages[index].role == Role::User && !in_character[index - from];
    let turn = |index| Turn::of(conversation, &messages[..index], &messages[index]);
    (from..messages.len()).filter(is_read).filter_map(turn).flat_map(reading::read).collect()
}

/// Decides between active, pending and nothing. `vector` is the embedding of [`Candidate::sentence`].
pub fn judge(candidate: Candidate, vector: &[f32], classifier: &Classifier) -> Option<Statement> {
    let Candidate { mut statement, cues, doubt, .. } = candidate;
    let Some(cues) = cues else { return Some(statement) };
    let odds = classifier.keep.score(vector, &cues) - doubt;
    statement.kind = cues.kind().unwrap_or_else(|| classifier.kind(vector, &cues));
    if odds < ACTIVE {
        statement.trigger = Trigger::Guess;
    }
    // Amid talk a near miss is seldom a note, and would only fill the list of suggestions.
    (odds >= if doubt > 0.0 { ACTIVE } else { PENDING }).then_some(statement)
}

/// Whether the rules find a claim in a sentence sent alone. The classifier is fitted on those only.
pub fn reaches_classifier(sentence: &str) -> bool {
    let remarks = remarks::of(&frames::own(frames::typed(sentence)));
    remarks.iter().any(|remark| remark.act == remarks::Act::Claim && plain::words(&remark.text) > 1)
}

/// The statement for a `remember()` call: the whole text, whatever it looks like.
pub fn requested(conversation: &Conversation, message: &Message) -> Statement {
    let text = message.text.trim();
    let trigger = request_trigger(&Plain::of(&text[..text.floor_char_boundary(frames::LONGEST_SENTENCE)]));
    Draft::new(0..message.text.len(), text.to_owned(), trigger).into_statement(conversation, message)
}

fn request_trigger(request: &Plain) -> Trigger {
    if request.is(&COMMANDS, "manner") { Trigger::StandingRequest } else { Trigger::Request }
}
