//! Where a memory shows in a chat, so that forgetting can reach all of it.

use std::collections::BTreeSet;

use super::{Likeness, Nearness};
use crate::{
    record::{Id, Message, Role, Span, Statement},
    text::{canonical::spans_of, sentences},
};

/// The spans of a chat to blot out. Where the memory was said, by its `own` statements, those are its sources and every
/// sentence about it. In a chat that was only sent it, they are Claude's. Nothing of a `spared` statement is among them.
pub fn echoes(
    likeness: &Likeness,
    messages: &[Message],
    own: &[Statement],
    spared: &[Statement],
) -> BTreeSet<(Id, Span)> {
    let is_source = |message: Option<&Message>| {
        message.is_some_and(|message| own.iter().any(|own| own.source.message == message.key))
    };
    let mut echoes = BTreeSet::from_iter(own.iter().map(|own| (own.source.message, own.source.span)));
    for (position, message) in messages.iter().enumerate() {
        let is_beside = is_source(messages.get(position + 1)) || is_source(messages[..position].last());
        let nearness = match message.role {
            Role::User if own.is_empty() => continue,
            Role::Assistant if own.is_empty() => Nearness::Elsewhere,
            Role::Assistant if is_beside => Nearness::Beside,
            _ => Nearness::SameChat,
        };
        let sentences = sentences::split(&message.text);
        for (bytes, span) in sentences.iter().zip(spans_of(&message.text, &sentences)) {
            let is_here = |one: &Statement| one.source.message == message.key && one.source.span.overlaps(span);
            let is_echo = own.iter().any(is_here) || likeness.is_in(&message.text[bytes.clone()], nearness);
            if is_echo && !spared.iter().any(is_here) {
                echoes.insert((message.key, span));
            }
        }
    }
    echoes
}

/// The sentences of a message that `wanted` picks.
pub fn sentences_where(message: &Message, wanted: impl Fn(&str) -> bool) -> Vec<Span> {
    let mut sentences = sentences::split(&message.text);
    sentences.retain(|bytes| wanted(&message.text[bytes.clone()]));
    if sentences.is_empty() { Vec::new() } else { spans_of(&message.text, &sentences) }
}
