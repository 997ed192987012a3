//! From messages to statements and summaries. `docs/extraction.md` describes the steps.
//!
//! Everything here is pure, and comes in two steps so that the embedding between them can run elsewhere.

mod answers;
mod classifier;
mod clauses;
mod cues;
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

use std::ops::Range;

pub use classifier::{Classifier, Scorer};
pub use cues::Cues;
pub use summary::summarise;

use self::{plain::Plain, topics::About};
use crate::{
    record::{Conversation, Id, Kind, Message, Role, Source, Statement, Trigger},
    text::{canonical::span_of, dates, rules::COMMANDS},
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
    let read = |index| reading::read(conversation, &messages[..index], &messages[index]);
    (from..messages.len()).filter(is_read).flat_map(read).collect()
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
    (odds >= PENDING).then_some(statement)
}

/// Whether the rules find a claim in a sentence sent alone. The classifier is fitted on those only.
pub fn reaches_classifier(sentence: &str) -> bool {
    let remarks = remarks::of(&frames::own(frames::typed(sentence)));
    remarks.iter().any(|remark| remark.act == remarks::Act::Claim && plain::words(&remark.text) > 1)
}

/// The statement for a `remember()` call: the whole text, whatever it looks like.
pub fn requested(conversation: &Conversation, message: &Message) -> Statement {
    let text = message.text.trim();
    let plain = Plain::of(&text[..text.floor_char_boundary(frames::LONGEST_SENTENCE)]);
    let cues = Cues::of(plain.source);
    let draft = Draft {
        bytes: 0..message.text.len(),
        text: text.to_owned(),
        trigger: request_trigger(&plain),
        about: About::of(&plain),
        kind: cues.kind().unwrap_or(Kind::Fact),
        is_event: cues.is_event(),
    };
    draft.into_statement(conversation, message)
}

fn request_trigger(request: &Plain) -> Trigger {
    if request.is(&COMMANDS, "manner") { Trigger::StandingRequest } else { Trigger::Request }
}

/// A statement, before it is dated and tied to its source.
struct Draft {
    bytes: Range<usize>,
    text: String,
    kind: Kind,
    trigger: Trigger,
    about: About,
    /// Whether it is over once the day that it names has passed.
    is_event: bool,
}

impl Draft {
    fn into_statement(self, conversation: &Conversation, message: &Message) -> Statement {
        let span = span_of(&message.text, self.bytes.clone());
        let (text, expires) = match message.at {
            Some(said) => {
                let resolved = dates::resolve(&self.text, said);
                let last_day = resolved.dates.into_iter().max().filter(|&day| self.is_event && day >= said.date());
                (resolved.text, last_day.map(|day| said.end_of(day)))
            }
            None => (self.text, None),
        };
        Statement {
            id: Id::of_statement(message.key, span),
            source: Source { conversation: conversation.id.clone(), message: message.key, span },
            at: message.at,
            quote: message.text[self.bytes].trim().to_owned(),
            tags: topics::tags(&text, conversation.title.as_deref()),
            text,
            kind: if self.trigger == Trigger::StandingRequest { Kind::Preference } else { self.kind },
            trigger: self.trigger,
            subject: self.about.subject.map(|subject| subject.name),
            topic: self.about.topic,
            expires,
        }
    }
}
