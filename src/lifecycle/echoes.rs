//! Where a memory shows in a chat, so that forgetting can reach all of it.

use std::collections::BTreeSet;

use crate::{
    record::{Id, Memory, Message, Role, Span, Statement},
    text::{canonical::spans_of, sentences, terms::terms},
};

/// The share of a memory's terms that makes a sentence an echo of it.
const ECHO: f32 = 0.6;
/// A reply just before or after it was said is about it, so less will do: "Noted, no shellfish."
const ECHO_IN_A_NEIGHBOUR: f32 = 0.25;

/// What a memory says, for recognising it in other words.
pub struct Likeness(Vec<BTreeSet<String>>);

impl Likeness {
    pub fn of(memory: &Memory) -> Self {
        let wordings = memory.evidence.iter().map(|evidence| &evidence.quote).chain([&memory.text]);
        let wordings: BTreeSet<BTreeSet<String>> = wordings.map(|text| terms(text).into_iter().collect()).collect();
        Self(wordings.into_iter().filter(|wording| !wording.is_empty()).collect())
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.share_in(text) >= ECHO
    }

    /// Whether a sentence repeats it. `is_beside` says that it is in a reply next to where the memory was said.
    pub fn is_echoed_by(&self, sentence: &str, is_beside: bool) -> bool {
        self.share_in(sentence) >= if is_beside { ECHO_IN_A_NEIGHBOUR } else { ECHO }
    }

    fn share_in(&self, text: &str) -> f32 {
        let present: BTreeSet<String> = terms(text).into_iter().collect();
        let share = |wording: &BTreeSet<String>| wording.intersection(&present).count() as f32 / wording.len() as f32;
        self.0.iter().map(share).fold(0.0, f32::max)
    }

    /// The spans of a chat to blot out: the memory's source sentences, and their echoes in the replies.
    /// A sentence that also holds one of the `others` loses only the memory's own clause.
    pub fn traces(&self, messages: &[Message], own: &[Statement], others: &[Statement]) -> BTreeSet<(Id, Span)> {
        let is_source = |message: Option<&Message>| {
            message.is_some_and(|message| own.iter().any(|own| own.source.message == message.key))
        };
        let mut traces = BTreeSet::new();
        for (position, message) in messages.iter().enumerate() {
            for source in own.iter().map(|own| &own.source).filter(|source| source.message == message.key) {
                let sentence = whole_sentences(&message.text, source.span);
                let shared = others
                    .iter()
                    .any(|other| other.source.message == message.key && other.source.span.overlaps(sentence));
                traces.insert((message.key, if shared { source.span } else { sentence }));
            }
            if message.role == Role::Assistant {
                let is_neighbour = is_source(messages.get(position + 1)) || is_source(messages[..position].last());
                let mut echoes = sentences::split(&message.text);
                echoes.retain(|bytes| self.is_echoed_by(&message.text[bytes.clone()], is_neighbour));
                traces.extend(spans_of(&message.text, &echoes).into_iter().map(|span| (message.key, span)));
            }
        }
        traces
    }
}

fn whole_sentences(text: &str, span: Span) -> Span {
    let touched = spans_of(text, &sentences::split(text)).into_iter().filter(|sentence| sentence.overlaps(span));
    touched
        .fold(span, |whole, sentence| Span { start: whole.start.min(sentence.start), end: whole.end.max(sentence.end) })
}
