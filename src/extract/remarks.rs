//! The separate things that one message says, found without looking at the rest of the chat.

use std::ops::Range;

use super::{
    clauses,
    frames::Sentence,
    lists,
    plain::{Plain, group, marked, matches, tidy},
};
use crate::text::rules::{COMMANDS, FRAMES};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Act {
    Claim,
    /// "No wait, it's 9072". The new value starts at this offset of the text.
    Correction(usize),
    Requirements,
    Remember,
    Forget,
    /// A wish about this one answer, with the aspect that it concerns.
    Instruction(&'static str),
}

pub struct Remark {
    pub bytes: Range<usize>,
    pub text: String,
    pub act: Act,
}

pub fn of(sentences: &[Sentence]) -> Vec<Remark> {
    let mut remarks: Vec<Remark> = Vec::new();
    let mut index = 0;
    let mut is_dictating = false;
    while let Some(sentence) = sentences.get(index) {
        if let Some(list) = lists::at(sentences, index) {
            let act = if sentence.plain.is(&COMMANDS, "remember") { Act::Remember } else { Act::Requirements };
            remarks.push(Remark {
                bytes: sentence.start..sentences[list.sentences.end - 1].end(),
                text: list.text,
                act,
            });
            index = list.sentences.end;
            continue;
        }
        let points_back = group(&COMMANDS, "remember that", &sentence.plain.text);
        let end = points_back.as_ref().map_or(sentence.plain.text.len(), |range| range.start);
        let found = in_sentence(sentence, end);
        // "Remember: I'm vegan. I also hate celery." goes on to the end of its line.
        is_dictating = is_dictating && sentence.breaks == 0
            || group(&COMMANDS, "remember", &sentence.plain.text)
                .is_some_and(|command| sentence.plain.text[command].contains(':'));
        // "I'm vegan. Remember that." reaches into the sentence before; "I'm vegan, remember that" does not.
        let reach = if found.is_empty() && points_back.is_some() && index > 0 {
            sentences[index - 1].start
        } else {
            sentence.start
        };
        remarks.extend(found);
        if points_back.is_some() || is_dictating {
            let meant = remarks.iter_mut().filter(|remark| remark.bytes.start >= reach && remark.act == Act::Claim);
            meant.for_each(|remark| remark.act = Act::Remember);
        }
        index += 1;
    }
    remarks
}

fn in_sentence(sentence: &Sentence, end: usize) -> Vec<Remark> {
    let plain = &sentence.plain;
    let text = &plain.text[..end];
    let remark = |range: Range<usize>, act| {
        let bytes = plain.bytes(range.clone());
        Remark {
            bytes: sentence.start + bytes.start..sentence.start + bytes.end,
            text: tidy(plain.original(range)),
            act,
        }
    };
    let shifted = |range: Range<usize>, by: usize| range.start + by..range.end + by;
    if let Some((range, aspect)) = instruction(plain) {
        return vec![remark(range, Act::Instruction(aspect))];
    }
    if let Some(meant) = group(&COMMANDS, "forget", text) {
        let first = clauses::dictated(&text[meant.clone()]).into_iter().take(1);
        return first.map(|range| remark(shifted(range, meant.start), Act::Forget)).collect();
    }
    let mut commands: Vec<_> = matches(&COMMANDS, "remember", text).map(|(_, found)| marked(&found)).collect();
    commands
        .retain(|command| !COMMANDS.has("reminiscence", &text[command.end..]) && !COMMANDS.has("recollection", text));
    if sentence.start > 0 && COMMANDS.has("reminder", text) {
        commands.clear();
    }
    commands.sort_by_key(|command| command.start);
    commands.dedup_by(|later, earlier| later.start < earlier.end);
    if commands.is_empty() && FRAMES.has("once", text) {
        return Vec::new();
    }

    let told = &text[..commands.first().map_or(end, |command| command.start)];
    let cue = group(&COMMANDS, "correction", told).unwrap_or(0..0);
    let mut remarks = Vec::new();
    for claim in clauses::claims(&told[cue.end..]).into_iter().map(|claim| shifted(claim, cue.end)) {
        remarks.push(if remarks.is_empty() && !cue.is_empty() {
            let value = tidy(plain.original(claim.clone()));
            let whole = remark(cue.start..claim.end, Act::Claim);
            Remark { act: Act::Correction(whole.text.rfind(&value).unwrap_or(0)), ..whole }
        } else {
            remark(claim, Act::Claim)
        });
    }
    for (index, command) in commands.iter().enumerate() {
        let dictated = &text[command.end..commands.get(index + 1).map_or(end, |next| next.start)];
        remarks.extend(
            clauses::dictated(dictated).into_iter().map(|range| remark(shifted(range, command.end), Act::Remember)),
        );
    }
    remarks
}

fn instruction(plain: &Plain) -> Option<(Range<usize>, &'static str)> {
    matches(&COMMANDS, "instruction", &plain.text).next().map(|(rule, found)| (marked(&found), rule.name))
}
