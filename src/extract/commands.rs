//! "Remember: …" and "forget that …", which `rules/commands/` finds in any part of a message.

use std::ops::Range;

use super::{
    Draft, Said,
    plain::{Plain, group},
};
use crate::{
    embed::Judgement,
    reading::clauses,
    record::Trigger,
    text::{rules::COMMANDS, sentences},
};

/// A command is looked for in this much of a sentence, and dictates no more.
const LONGEST_SENTENCE: usize = 1500;
/// A command in mid-message is part of a paste from this probability.
const FOREIGN: f32 = 0.75;
/// Dictation ends before a clause of less worth, such as the request that follows it. With no colon, it needs this too.
const STILL_DICTATING: f32 = 0.05;

/// `sentences` are the bytes of the user's own.
pub fn find(said: Said, sentences: &[Range<usize>]) -> Vec<Draft> {
    let Said { message, tokens, .. } = said;
    let text = &message.text;
    // Whose words they are is decided apart, by `is_own`.
    let worth_if_own = |token: &Judgement| token.worth / (1.0 - token.foreign).max(f32::EPSILON);
    let has_worth = |bytes: &Range<usize>| tokens.mean(bytes, worth_if_own).is_none_or(|own| own >= STILL_DICTATING);
    let (mut drafts, mut dictation) = (Vec::<Draft>::new(), None::<Dictation>);
    for (index, whole) in sentences.iter().enumerate() {
        let sentence = whole.start..text.floor_char_boundary(whole.end.min(whole.start + LONGEST_SENTENCE));
        let plain = Plain::of(&text[sentence.clone()]);
        let placed = |range| {
            let bytes = plain.bytes(range);
            sentence.start + bytes.start..sentence.start + bytes.end
        };
        let mut request = |bytes: Range<usize>| {
            let clauses = clauses::split(&text[bytes.clone()]).into_iter();
            let mut clauses = clauses.map(|clause| bytes.start + clause.start..bytes.start + clause.end).skip(1);
            let first_end = clauses.clone().next().map_or(bytes.end, |second| second.start);
            let end = clauses.rfind(|clause| has_worth(clause)).map_or(first_end, |last| last.end);
            let claimed = if bytes.end > sentence.start { sentence.start..end } else { bytes.start..sentence.end };
            drafts.push(Draft { claimed, ..Draft::new(bytes.start..end, Trigger::Request) });
        };
        let before = index.checked_sub(1).map(|before| sentences[before].clone());
        let gap = before.as_ref().map_or("", |before| &text[before.end..sentence.start]);
        dictation = dictation.filter(|dictation| dictation.goes_on_after(gap));
        let is_own = |command: &Range<usize>| {
            let from_there = placed(command.start..plain.text.len());
            from_there.start == 0 || tokens.mean(&from_there, |token| token.foreign).is_none_or(|own| own < FOREIGN)
        };

        if let Some(command) = group(&COMMANDS, "remember that", &plain.text).filter(is_own) {
            let said_first = sentence.start..placed(command.clone()).start;
            let is_heading = plain.text.ends_with(':');
            let meant = if said_first.is_empty() { before.filter(|_| !is_heading) } else { Some(said_first) };
            meant.into_iter().for_each(request);
        } else if let Some(command) = remember(&plain.text).filter(is_own) {
            let (dictated, has_colon) = (placed(command.end..plain.text.len()), plain.text[command].contains(':'));
            if dictated.is_empty() {
                dictation = Some(Dictation::List { has_begun: false });
            } else if has_colon || has_worth(&dictated) {
                dictation = has_colon.then_some(Dictation::Line);
                request(dictated);
            }
        } else if let Some(meant) = group(&COMMANDS, "forget", &plain.text).filter(is_own) {
            let end = placed(meant).end;
            let mut next_clauses = clauses::starts(plain.source).into_iter().map(|start| sentence.start + start);
            let claimed = sentence.start..next_clauses.find(|&start| start >= end).unwrap_or(sentence.end);
            drafts.push(Draft { claimed, ..Draft::new(sentence.start..end, Trigger::Retraction) });
        } else if let Some(state) = &mut dictation {
            let is_item = matches!(state, Dictation::List { .. }) && !sentences::is_question(plain.source);
            if let Dictation::List { has_begun } = state {
                *has_begun = true;
            }
            if is_item || has_worth(&sentence) {
                request(sentence.clone());
            }
        }
    }
    drafts.dedup_by(|later, earlier| later.bytes.start < earlier.bytes.end);
    drafts
}

/// What a colon opens: the rest of its line or, at the end of one, the lines up to the next blank one.
#[derive(Clone, Copy)]
enum Dictation {
    Line,
    List { has_begun: bool },
}

impl Dictation {
    fn goes_on_after(self, gap: &str) -> bool {
        let breaks = gap.matches('\n').count();
        match self {
            Self::Line => breaks == 0,
            Self::List { has_begun } => !has_begun || breaks < 2,
        }
    }
}

fn remember(plain: &str) -> Option<Range<usize>> {
    let command = group(&COMMANDS, "remember", plain)?;
    let rest = &plain[command.end..];
    let is_heading = rest.is_empty() && plain.ends_with(':');
    let dictates = plain[command.clone()].contains(':') && !rest.is_empty()
        || !COMMANDS.has("reminiscence", rest) && !COMMANDS.has("recollection", plain);
    (is_heading || dictates).then_some(command)
}
