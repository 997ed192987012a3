//! A statement, before it is dated and tied to its source.

use std::ops::Range;

use super::{
    Cues,
    frames::LONGEST_SENTENCE,
    plain::Plain,
    topics::{self, About},
};
use crate::{
    record::{Conversation, Id, Kind, Message, Source, Statement, Trigger},
    text::{canonical::span_of, dates},
};

pub struct Draft {
    /// Of the message.
    pub bytes: Range<usize>,
    pub text: String,
    pub kind: Kind,
    pub trigger: Trigger,
    pub about: About,
    /// Whether it is over once the day that it names has passed.
    pub is_event: bool,
    pub cues: Cues,
}

impl Draft {
    pub fn new(bytes: Range<usize>, text: String, trigger: Trigger) -> Self {
        let start = &text[..text.floor_char_boundary(LONGEST_SENTENCE)];
        let (about, cues) = (About::of(&Plain::of(start)), Cues::of(start));
        Self { bytes, text, kind: cues.kind().unwrap_or(Kind::Fact), trigger, about, is_event: cues.is_event(), cues }
    }

    /// Takes a fuller text, and reads everything anew from it.
    pub fn reword(&mut self, text: String) {
        *self = Self::new(self.bytes.clone(), text, self.trigger);
    }

    pub fn into_statement(self, conversation: &Conversation, message: &Message) -> Statement {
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
