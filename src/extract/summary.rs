//! A chat in five parts, made of its own sentences.

use super::{
    clauses, frames,
    plain::{tidy, words},
    proposals::Proposals,
};
use crate::{
    record::{Kind, Message, Role, Statement, Summary, SummaryLine, Trigger},
    text::{canonical::is_erased, rules::CLAUSES},
};

const LINES_A_PART: usize = 6;
const LONGEST_LINE_WORDS: usize = 60;

/// Background is what the chat set out to do and the facts given; options include those that Claude last offered.
pub fn summarise(messages: &[Message], statements: &[Statement]) -> Summary {
    let mut summary = Summary::default();
    let is_kept = |statement: &&Statement| {
        let is_abandoned = messages.iter().any(|message| message.abandoned && message.key == statement.source.message);
        !is_abandoned && !matches!(statement.trigger, Trigger::Retraction | Trigger::Instruction)
    };
    let spoken = |role| messages.iter().filter(move |message| message.role == role && !message.abandoned);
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
    for line in spoken(Role::Assistant).rev().take(10).map(offered).find(|lines| !lines.is_empty()).unwrap_or_default()
    {
        add(&mut summary.options, line);
    }
    if let Some(line) = spoken(Role::User).take(5).find_map(purpose) {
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

fn offered(reply: &Message) -> Vec<SummaryLine> {
    let proposals = Proposals::of(&reply.text);
    let options = proposals.options.into_iter().filter(|_| proposals.is_choice).take(LINES_A_PART / 2);
    options.map(|text| SummaryLine { text, message: reply.key }).collect()
}

/// The first real request of a message, or failing that its first real sentence.
fn purpose(message: &Message) -> Option<SummaryLine> {
    let sentences = frames::typed(&message.text);
    let real = || {
        sentences.iter().map(|sentence| &sentence.plain).filter(|plain| {
            (3..=LONGEST_LINE_WORDS).contains(&words(&plain.text))
                && !is_erased(plain.source)
                && !plain.is(&CLAUSES, "greeting")
        })
    };
    let purpose = real().find(|plain| clauses::only_asks(&plain.text)).or_else(|| real().next())?;
    Some(SummaryLine { text: tidy(purpose.source), message: message.key })
}
