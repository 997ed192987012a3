//! A chat in five parts, made of its own sentences.

use super::plain::tidy;
use crate::{
    record::{Kind, Message, Role, Statement, Summary, SummaryLine, Trigger},
    text::{canonical::is_erased, prose},
};

const LINES_A_PART: usize = 6;
/// A shorter sentence is a greeting, and a longer one no line.
const PURPOSE_BYTES: std::ops::Range<usize> = 14..400;

/// Background is what the chat set out to do, and the facts given.
pub fn summarise(messages: &[Message], statements: &[Statement]) -> Summary {
    let mut summary = Summary::default();
    let is_kept = |statement: &&Statement| {
        let is_abandoned = messages.iter().any(|message| message.abandoned && message.key == statement.source.message);
        !is_abandoned
            && !statement.set_aside
            && !matches!(statement.trigger, Trigger::Retraction | Trigger::Instruction)
    };
    for statement in statements.iter().filter(is_kept) {
        let part = match statement.kind {
            Kind::Fact => &mut summary.background,
            Kind::Decision | Kind::Constraint | Kind::Progress => &mut summary.conclusions,
            Kind::Option => &mut summary.options,
            Kind::Preference => &mut summary.preferences,
            Kind::Todo => &mut summary.todos,
        };
        add(part, SummaryLine { text: statement.text.clone(), message: statement.source.message });
    }
    let turns = messages.iter().filter(|message| message.role == Role::User && !message.abandoned);
    if let Some(line) = turns.take(5).find_map(purpose) {
        summary.background.retain(|fact| !line.text.contains(&fact.text));
        summary.background.insert(0, line);
    }
    summary
}

/// A full part loses its oldest line, since later words settle more.
fn add(part: &mut Vec<SummaryLine>, line: SummaryLine) {
    part.retain(|earlier| earlier.text != line.text);
    if part.len() == LINES_A_PART {
        part.remove(0);
    }
    part.push(line);
}

/// A turn's first question, or failing that its first sentence.
fn purpose(message: &Message) -> Option<SummaryLine> {
    let sentences = prose::sentences(&message.text).into_iter().map(|bytes| &message.text[bytes]);
    let mut real = sentences.filter(|sentence| PURPOSE_BYTES.contains(&sentence.len()) && !is_erased(sentence));
    let purpose =
        real.clone().find(|sentence| crate::text::sentences::is_question(sentence)).or_else(|| real.next())?;
    Some(SummaryLine { text: tidy(purpose), message: message.key })
}
