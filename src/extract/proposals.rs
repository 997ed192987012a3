//! What Claude proposed, and which of it the user accepted.

use std::ops::Range;

use super::{
    frames::{self, Sentence},
    plain::{Plain, group, headed, matches, tidy, words},
};
use crate::{
    record::Trigger,
    text::{prose, rules::PROPOSALS, terms::terms},
};

/// Only this much of a reply is searched, in bytes.
const LONGEST_REPLY: usize = 12_000;
/// In a reply longer than this, in words, "that" could be many things.
const BRIEF_REPLY: usize = 120;
const LONGEST_PROPOSAL: usize = 30;

pub struct Acceptance {
    /// The accepting words, in their plain sentence.
    pub range: Range<usize>,
    manner: Manner,
}

enum Manner {
    /// "The second one": an option, counted from 0, or the last.
    Pick(Option<usize>),
    /// "Go with that".
    Adopt,
    /// "Sounds good", which may be mere politeness.
    Approve,
    /// "Yes", which settles only a direct question.
    Assent,
}

/// The sentence in which the user accepts something, if any does.
pub fn acceptance(sentences: &[Sentence]) -> Option<(usize, Acceptance)> {
    if sentences.iter().take(2).any(|sentence| sentence.plain.is(&PROPOSALS, "refusal")) {
        return None;
    }
    let find = |label| {
        let mut near = sentences.iter().take(3).enumerate();
        near.find_map(|(index, sentence)| Some((index, group(&PROPOSALS, label, &sentence.plain.text)?)))
    };
    if let Some((index, range)) = find("pick") {
        let manner = Manner::Pick(place(&sentences[index].plain.text[range.clone()])?);
        return Some((index, Acceptance { range, manner }));
    }
    let manners = [("adopt", Manner::Adopt), ("approve", Manner::Approve), ("assent", Manner::Assent)];
    manners
        .into_iter()
        .find_map(|(label, manner)| find(label).map(|(index, range)| (index, Acceptance { range, manner })))
}

/// Which place "the second", "B" or "方案二" names; the inner `None` is the last.
fn place(text: &str) -> Option<Option<usize>> {
    matches(&PROPOSALS, "place", text).next().map(|(rule, _)| rule.name.parse::<usize>().ok().map(|number| number - 1))
}

pub struct Proposals {
    pub options: Vec<String>,
    /// Whether the options are alternatives by Claude's own word, and not steps or examples.
    pub is_choice: bool,
    /// What the options are for, when the reply says so.
    pub theme: Option<String>,
    advice: Vec<String>,
    /// "Shall we use X?"
    question: Option<String>,
    opening: Option<String>,
    pub is_brief: bool,
}

impl Proposals {
    pub fn of(reply: &str) -> Self {
        let reply = &reply[..reply.floor_char_boundary(LONGEST_REPLY)];
        let sentences = frames::sentences_in(reply, prose::spans(reply));
        let options = options(reply, &sentences);
        let content = |sentence: &Sentence, label| {
            let proposed = sentence.plain.capture(&PROPOSALS, label)?;
            let plain = Plain::of(proposed);
            match group(&PROPOSALS, "option name", &plain.text) {
                Some(name) => Some(nth(&options, place(&plain.text[name])?)?.clone()),
                None => is_plain_proposal(&plain).then(|| tidy(proposed)),
            }
        };
        let opening = sentences.iter().map(|sentence| &sentence.plain).find(|plain| !plain.is(&PROPOSALS, "preamble"));
        Self {
            is_choice: sentences.iter().any(|sentence| sentence.plain.is(&PROPOSALS, "alternatives")),
            theme: sentences.iter().find_map(|sentence| sentence.plain.capture(&PROPOSALS, "theme")).map(tidy),
            advice: sentences.iter().filter_map(|sentence| content(sentence, "advice")).collect(),
            question: sentences.last().and_then(|last| content(last, "proposing question")),
            opening: opening
                .filter(|plain| is_plain_proposal(plain) && !plain.text.ends_with(['?', ':']))
                .map(|plain| tidy(plain.source)),
            is_brief: sentences.iter().map(|sentence| words(&sentence.plain.text)).sum::<usize>() <= BRIEF_REPLY,
            options,
        }
    }

    /// The one thing that the reply recommends, if it is a name that can stand in for "it".
    pub fn named_advice(self) -> Option<String> {
        let [advice] = self.advice.try_into().ok()?;
        Plain::of(&advice).capture(&PROPOSALS, "name").map(tidy)
    }

    /// What was accepted, and how surely. After "which should I use?" a brief reply is a proposal however it is put.
    pub fn resolve(&self, accepted: &Acceptance, was_asked_to_choose: bool) -> Option<(String, Trigger)> {
        let surely = |is_sure| if is_sure { Trigger::Conclusion } else { Trigger::Guess };
        let is_sole = self.advice.len() == 1;
        let advice = self.advice.first().cloned();
        match accepted.manner {
            Manner::Pick(place) => {
                // A bare "2" may be the answer to anything.
                let is_choice = self.is_choice || was_asked_to_choose || accepted.range.len() > 2;
                nth(&self.options, place)
                    .filter(|option| is_choice && !option.ends_with(['?', '？']))
                    .map(|option| (option.clone(), Trigger::Conclusion))
            }
            Manner::Adopt => {
                let opening =
                    self.opening.clone().filter(|_| was_asked_to_choose && self.is_brief && self.options.is_empty());
                let is_sure = self.is_brief || is_sole && was_asked_to_choose;
                advice.or(self.question.clone()).or(opening).map(|proposal| (proposal, surely(is_sure)))
            }
            Manner::Approve | Manner::Assent if self.is_brief && self.question.is_some() => {
                self.question.clone().map(|proposal| (proposal, Trigger::Conclusion))
            }
            Manner::Approve if self.is_brief && is_sole && was_asked_to_choose => {
                advice.map(|proposal| (proposal, Trigger::Conclusion))
            }
            Manner::Approve | Manner::Assent => None,
        }
    }
}

pub fn speaks_of(reply: &str, name: &str) -> bool {
    let (offered, named) = (terms(&reply[..reply.floor_char_boundary(LONGEST_REPLY)]), terms(name));
    !named.is_empty() && named.iter().all(|term| offered.contains(term))
}

/// Whether a capitalised name inside `text` is also in the reply.
pub fn shares_a_name(reply: &str, text: &str) -> bool {
    let mut names = text.split(|character: char| !character.is_ascii_alphanumeric()).skip(1);
    names.any(|name| name.len() > 2 && name.starts_with(char::is_uppercase) && reply.contains(name))
}

/// "job queue for the resizer: BullMQ", without saying "for the resizer" twice.
pub fn under(heading: &str, proposal: &str) -> String {
    let purpose = heading.find(" for ").map_or("", |at| &heading[at..]);
    if proposal.to_lowercase().contains(&heading.to_lowercase()) {
        proposal.to_owned()
    } else {
        headed(heading, proposal.strip_suffix(purpose).unwrap_or(proposal))
    }
}

fn is_plain_proposal(plain: &Plain) -> bool {
    (1..=LONGEST_PROPOSAL).contains(&words(&plain.text)) && !plain.is(&PROPOSALS, "empty proposal")
}

fn nth(options: &[String], place: Option<usize>) -> Option<&String> {
    place.map_or(options.last(), |place| options.get(place))
}

/// Options that carry a name ("Option B: …"), or else the items of the one list, or else the sides of an "or".
fn options(reply: &str, sentences: &[Sentence]) -> Vec<String> {
    let mut named = Vec::new();
    for plain in sentences.iter().map(|sentence| &sentence.plain) {
        for (_, found) in matches(&PROPOSALS, "named option", &plain.text) {
            let (Some(name), Some(content)) = (found.name("name"), found.name("content")) else { continue };
            if place(name.as_str()) == Some(Some(named.len())) {
                named.push(plain.original(content.range()));
            }
        }
    }
    let sides = || {
        let either = sentences.iter().rev().find_map(|sentence| {
            let (_, found) = matches(&PROPOSALS, "either", &sentence.plain.text).next()?;
            Some(found.iter().skip(1).flatten().map(|side| sentence.plain.original(side.range())).collect())
        });
        either.unwrap_or_default()
    };
    let found = [named, items(reply, sentences)].into_iter().find(|options| options.len() > 1).unwrap_or_else(sides);
    found.into_iter().map(gist).collect()
}

fn items<'a>(reply: &str, sentences: &[Sentence<'a>]) -> Vec<&'a str> {
    let mark = |sentence: &Sentence| reply[..sentence.start].rsplit('\n').next().unwrap_or_default();
    let marked_by = |is_mark: fn(char) -> bool| -> Vec<&Sentence> {
        sentences
            .iter()
            .filter(|sentence| {
                sentence.is_marked
                    && mark(sentence).trim_start_matches("### ").trim_start_matches("## ").starts_with(is_mark)
            })
            .collect()
    };
    let mut items = marked_by(|first| first.is_ascii_digit());
    // Numbers that start again belong to several lists, and "the second" could be in any.
    if items.iter().filter(|item| mark(item).starts_with('1')).count() > 1 {
        return Vec::new();
    }
    if items.is_empty() {
        items = marked_by(|first| "-*+•".contains(first));
    }
    if items.is_empty() {
        // A page shows no marks: there, a list is the lines under a colon.
        let below = sentences.iter().skip_while(|sentence| !sentence.plain.text.ends_with(':')).skip(1);
        let lines = below.filter(|sentence| sentence.breaks > 0).enumerate();
        let list =
            lines.take_while(|(index, line)| (*index == 0 || line.breaks == 1) && !line.plain.text.ends_with('?'));
        items = list.map(|(_, line)| line).collect();
    }
    items.into_iter().map(|item| item.plain.source).collect()
}

/// An option without its sales pitch, when that is long.
fn gist(option: &str) -> String {
    let plain = Plain::of(option);
    let name = group(&PROPOSALS, "pitch", &plain.text).map(|pitch| plain.original(0..pitch.start));
    tidy(name.filter(|_| words(option) > 12).unwrap_or(option))
}
