//! From the reader's judgement of a message to statements and summaries. `docs/internals/pipeline.md` has the steps.

mod commands;
mod draft;
mod plain;
mod spans;
mod summary;

pub use summary::summarise;

use self::{draft::Draft, spans::Cutter};
use crate::{
    reading::{Tokens, Window, clauses},
    record::{Conversation, Message, Role, Statement, Trigger},
    text::{
        canonical::{canonical, is_erased},
        prose,
        secrets::REDACTED,
        sentences,
    },
};

/// Words are cut out as a note from each of these probabilities in turn, so that a sure note keeps its own edges.
const CUTS: [f32; 2] = [0.5, PENDING];
/// The mean worth from which a note is active, and pending.
const ACTIVE: f32 = 0.76;
const PENDING: f32 = 0.3;
/// A limit, a standing instruction and a trait of the user are the last things to miss.
const ACTIVE_IF_VITAL: f32 = 0.66;
/// What Claude said is a note from this worth, and is never only pending.
const AGREED: f32 = 0.5;
/// A wish needs little, since it must come in three chats before it is even proposed.
const WISH: f32 = 0.15;
/// From this many canonical bytes on, a sentence that is also in Claude's reply was copied from it.
const SHORTEST_ECHO: usize = 24;

/// A message that has been read, in its chat.
#[derive(Clone, Copy)]
pub struct Said<'a> {
    pub conversation: &'a Conversation,
    pub message: &'a Message,
    pub tokens: &'a Tokens,
}

/// A turn's own notes and commands, or what the user accepted of a reply. `before` is the message before it.
pub fn statements(said: Said, before: Option<&Message>) -> Vec<Statement> {
    let mut drafts = if said.message.role == Role::User { of_turn(said, before) } else { of_reply(said) };
    drafts.retain(|draft| {
        let words = &said.message.text[draft.bytes.clone()];
        !is_blotted(words) && words.contains(char::is_alphanumeric)
    });
    drafts.sort_by_key(|draft| draft.bytes.start);
    let mut statements = Vec::from_iter(drafts.into_iter().map(|draft| draft.into_statement(said)));
    // An index holds each id once.
    statements.dedup_by_key(|statement| statement.id);
    statements
}

fn of_turn(said: Said, before: Option<&Message>) -> Vec<Draft> {
    let text = &said.message.text;
    let reply = before.filter(|before| before.role == Role::Assistant).map(|reply| canonical(&reply.text));
    let mut sentences = prose::sentences(text);
    sentences.retain(|bytes| {
        let own = canonical(&text[bytes.clone()]);
        own.len() < SHORTEST_ECHO || reply.as_ref().is_none_or(|reply| !reply.contains(&own))
    });
    let mut drafts = commands::find(said, &sentences);
    drafts.retain(|draft| !text[draft.bytes.clone()].contains(REDACTED));
    let commands = drafts.len();
    for sentence in sentences.into_iter().filter(|sentence| !said.tokens.within(sentence).is_empty()) {
        let commanded = drafts[..commands].iter().map(|draft| draft.claimed.clone());
        let clauses = clauses::split(&text[sentence.clone()]).into_iter();
        let clauses = clauses.map(|clause| sentence.start + clause.start..sentence.start + clause.end);
        let blotted = clauses.filter(|clause| is_blotted(&text[clause.clone()])).map(|clause| {
            // A secret can swallow the stop after it, so what follows may be another sentence.
            let secret = text[clause.clone()].rfind(REDACTED).filter(|_| !is_erased(&text[clause.clone()]));
            clause.start..secret.map_or(clause.end, |at| clause.start + at + REDACTED.len())
        });
        let mut cutter = Cutter::new(text, said.tokens, sentence.clone(), commanded.chain(blotted));
        for (bytes, worth) in CUTS.into_iter().flat_map(|least| cutter.cut(least, |token| token.worth)) {
            let least = if draft::is_vital(said.tokens, text, &bytes) { ACTIVE_IF_VITAL } else { ACTIVE };
            // A note that ends as a question does not say that it is so.
            let is_sure = worth >= least && !sentences::is_question(text[bytes.clone()].trim_end());
            drafts.push(Draft::new(bytes, if is_sure { Trigger::Conclusion } else { Trigger::Guess }));
        }
        let wishes = cutter.cut(WISH, |token| token.wish);
        drafts.extend(wishes.into_iter().map(|(bytes, _)| Draft::new(bytes, Trigger::Instruction)));
    }
    drafts
}

/// A clause that held a secret, or forgotten text, is no note.
fn is_blotted(words: &str) -> bool {
    is_erased(words) || words.contains(REDACTED)
}

/// A reply that nobody answered was not accepted.
fn of_reply(Said { message, tokens, .. }: Said) -> Vec<Draft> {
    let sentences = sentences::split(&message.text).into_iter().filter(|_| tokens.is_answered);
    let cut = |sentence| Cutter::new(&message.text, tokens, sentence, []).cut(AGREED, |token| token.worth);
    sentences.flat_map(cut).map(|(bytes, _)| Draft::new(bytes, Trigger::Conclusion)).collect()
}

/// The statement for a text that is handed over by itself: all of it, whatever it looks like. It waits for [`label`].
pub fn requested(conversation: &Conversation, message: &Message) -> Statement {
    let statement = draft::statement(conversation, message, 0..message.text.len(), message.text.trim());
    Statement { trigger: Trigger::Request, unlabelled: true, ..statement }
}

/// What the reader is given to label a statement.
pub fn window(statement: &Statement) -> Window {
    Window::alone(&statement.text)
}

/// Gives a statement its kind and subject, unless it came with them. `tokens` are those of its [`window`].
pub fn label(statement: Statement, tokens: &Tokens) -> Statement {
    let text = statement.text.clone();
    Statement { unlabelled: false, ..draft::labelled(statement, tokens, &text, &(0..text.len())) }
}
