//! Making a statement that stands alone out of a part of a message.

use std::ops::Range;

use super::{
    Said,
    plain::{headed, tidy},
};
use crate::{
    embed::Judgement,
    reading::{Tokens, clauses},
    record::{Conversation, Id, Kind, Message, Role, Source, Statement, Trigger},
    text::{
        canonical::{is_erased, span_of},
        dates,
        rules::TAGS,
        secrets::REDACTED,
        terms::fold,
    },
};

/// A flag of the reader's counts from this mean probability.
const LIKELY: f32 = 0.5;
/// A note is only offered for the profile, so that needs less.
const ABOUT_ME: f32 = 0.25;
/// Only this much of a text is read for its tags.
const TAGGED_BYTES: usize = 1500;

pub struct Draft {
    /// Of the message.
    pub bytes: Range<usize>,
    /// The same with its command, if it has one. No other note is cut from these.
    pub claimed: Range<usize>,
    pub trigger: Trigger,
}

impl Draft {
    pub fn new(bytes: Range<usize>, trigger: Trigger) -> Self {
        Self { claimed: bytes.clone(), bytes, trigger }
    }

    /// A note that leans on what was said before it goes behind its subject, or failing that its chat's title.
    pub fn into_statement(self, Said { conversation, message, tokens }: Said) -> Statement {
        let Self { bytes, trigger, .. } = self;
        let (is_note, agreed) =
            (!matches!(trigger, Trigger::Retraction | Trigger::Instruction), message.role != Role::User);
        let leans = is_note && is_likely(tokens, &bytes, |token| token.leans);
        let mut earlier = tokens.subjects.iter().filter(|subject| leans && subject.bytes.end <= bytes.start);
        let subject = earlier.next_back().map(|subject| tidy(&subject.name)).filter(|name| may_be_shown(name));
        let needs_heading = leans || (agreed && subject_in(tokens, &bytes).is_none());
        // A figure in a title repeats a fact, and would outlive an edit of that fact's note.
        let is_topic = |title: &&str| may_be_shown(title) && !title.contains(char::is_numeric);
        let title = conversation.title.as_deref().filter(|_| needs_heading).filter(is_topic);

        let mut text = tidy(&message.text[bytes.clone()]);
        // In a chat between several people, "I" is whoever is speaking.
        let speaker = message.speaker.as_deref().filter(|_| !agreed);
        for heading in [subject.as_deref().or(title), speaker].into_iter().flatten() {
            if !fold(&text).contains(&fold(heading)) {
                text = headed(heading, &text);
            }
        }
        let plain = statement(conversation, message, bytes.clone(), &text);
        let mut statement = labelled(Statement { trigger, agreed, subject, ..plain }, tokens, &message.text, &bytes);
        statement.subject = statement.subject.or(speaker.map(str::to_owned));
        statement
    }
}

/// With its dates made absolute, and as yet a plain fact.
pub fn statement(conversation: &Conversation, message: &Message, bytes: Range<usize>, text: &str) -> Statement {
    let span = span_of(&message.text, bytes.clone());
    let text = message.at.map_or_else(|| text.to_owned(), |said| dates::resolve(text, said).text);
    Statement {
        id: Id::of_statement(message.key, span),
        source: Source { conversation: conversation.id.clone(), message: message.key, span },
        at: message.at,
        quote: message.text[bytes].trim_matches(|end: char| end.is_whitespace() || ",，.。".contains(end)).to_owned(),
        tags: tags(&text, conversation.title.as_deref()),
        text,
        kind: Kind::Fact,
        trigger: Trigger::Conclusion,
        subject: None,
        topic: None,
        expires: None,
        about_me: false,
        agreed: false,
        by_assistant: false,
        set_aside: false,
        unlabelled: false,
    }
}

/// Adds what the reader says of these bytes of `text`. A kind other than a plain fact, and a subject, stay.
pub fn labelled(mut statement: Statement, tokens: &Tokens, text: &str, bytes: &Range<usize>) -> Statement {
    let likelihood = |kind: Kind| tokens.mean(bytes, |token| token.kinds[kind as usize]);
    let likeliest = Kind::ALL.into_iter().filter_map(|kind| Some((likelihood(kind)?, kind)));
    let likeliest = likeliest.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(Kind::Fact, |(_, kind)| kind);
    let is_manner = is_manner(tokens, text, bytes);
    statement.kind = match statement.kind {
        _ if statement.agreed => Kind::Decision,
        Kind::Fact if is_manner || statement.trigger == Trigger::Instruction => Kind::Preference,
        Kind::Fact => likeliest,
        given => given,
    };
    if is_manner && statement.trigger == Trigger::Request {
        statement.trigger = Trigger::StandingRequest;
    }
    statement.subject = statement.subject.or_else(|| subject_in(tokens, bytes));
    statement.about_me = !statement.agreed && is_about_me(tokens, bytes);
    // A to-do or an appointment is over once the last day that it names has passed.
    if let Some(said) = statement.at.filter(|_| statement.kind == Kind::Todo) {
        let last_day = dates::resolve(&statement.text, said).dates.into_iter().max();
        statement.expires = last_day.filter(|&day| day >= said.date()).map(|day| said.end_of(day));
    }
    statement
}

pub fn is_vital(tokens: &Tokens, text: &str, bytes: &Range<usize>) -> bool {
    is_likely(tokens, bytes, |token| token.kinds[Kind::Constraint as usize])
        || is_manner(tokens, text, bytes)
        || is_about_me(tokens, bytes)
}

/// Whether it is a standing instruction. A reason or an example may follow its first clause.
fn is_manner(tokens: &Tokens, text: &str, bytes: &Range<usize>) -> bool {
    let first_clause = bytes.start..bytes.start + clauses::split(&text[bytes.clone()]).first().map_or(0, |own| own.end);
    [bytes, &first_clause].into_iter().any(|bytes| is_likely(tokens, bytes, |token| token.manner))
}

fn is_about_me(tokens: &Tokens, bytes: &Range<usize>) -> bool {
    tokens.mean(bytes, |token| token.about_me) >= Some(ABOUT_ME)
}

fn is_likely(tokens: &Tokens, bytes: &Range<usize>, flag: fn(&Judgement) -> f32) -> bool {
    tokens.mean(bytes, flag).is_some_and(|mean| mean >= LIKELY)
}

fn subject_in(tokens: &Tokens, bytes: &Range<usize>) -> Option<String> {
    let inside =
        tokens.subjects.iter().filter(|subject| bytes.start < subject.bytes.end && subject.bytes.end <= bytes.end);
    inside.map(|subject| tidy(&subject.name)).find(|name| may_be_shown(name))
}

fn may_be_shown(heading: &str) -> bool {
    !heading.is_empty() && !is_erased(heading) && !heading.contains(REDACTED.trim_matches(['[', ']']))
}

/// A coarse domain (work, study or life), then any finer ones. The title speaks only when the text does not.
fn tags(text: &str, title: Option<&str>) -> Vec<String> {
    let fields = |text: &str| {
        let folded = fold(&text[..text.floor_char_boundary(TAGGED_BYTES)]);
        Vec::from_iter(TAGS.fired(&folded).filter_map(|rule| rule.name.split_once('/')))
    };
    let found = [Some(text), title].into_iter().flatten().map(fields).find(|fields| !fields.is_empty());
    let Some(fields) = found else { return vec!["life".to_owned()] };
    let mut tags = vec![fields[0].0.to_owned()];
    for (_, field) in fields {
        tags.extend((!tags.iter().any(|known| known == field)).then(|| field.to_owned()));
    }
    tags
}
