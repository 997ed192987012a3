//! The one filter that a chat's text passes on its way to Claude, as an excerpt, a summary or a brief. What the user
//! did to a memory applies to its source span, and to what repeats it in that chat.

use std::{collections::BTreeSet, ops::Range};

use crate::{
    lifecycle::{Likeness, Nearness},
    record::{Conversation, Id, Memory, Message, Role, Source, Span},
    text::{
        ELLIPSIS,
        canonical::{bytes_of, canonical, is_erased, spans_of},
        sentences,
        terms::terms,
    },
};

/// A quotation often starts or ends inside a pair of these.
pub(super) const BOLD: &str = "**";

/// What is left of a sentence whose words are withheld.
const STOPS: [char; 4] = ['.', ',', '。', '，'];

/// For one chat.
#[derive(Default)]
pub struct Filter {
    /// Each by [`Id::short`] of its message's key.
    spans: Vec<(u64, Span)>,
    memories: Vec<Withheld>,
}

struct Withheld {
    likeness: Likeness,
    /// The terms that an edit took out.
    removed: BTreeSet<String>,
    /// Of the message that said it.
    position: Option<u32>,
}

/// Text that has passed the filter.
#[derive(Debug, Clone)]
pub struct Quote {
    pub(crate) text: String,
    pub(crate) role: Role,
}

impl Filter {
    /// `id` is an excerpt's or a foreign span's, or the chat's key for its title.
    pub fn withhold_span(&mut self, id: Id) {
        self.spans.push((id.short(), id.span()));
    }

    /// `said` is the text that the memory had before any edit, and `position` that of its message.
    pub fn withhold(
        &mut self,
        memory: &Memory,
        likeness: Likeness,
        source: &Source,
        said: &str,
        position: Option<u32>,
    ) {
        self.withhold_span(Id::of_excerpt(source.message, source.span));
        let kept = terms(&memory.text);
        let removed = terms(said).into_iter().filter(|term| !kept.contains(term) && term.chars().count() > 1);
        self.memories.push(Withheld { likeness, removed: removed.collect(), position });
    }

    /// Those bytes of a message, with an ellipsis for each part that is withheld. `None` if all of it is.
    pub fn quote(&self, message: &Message, position: u32, bytes: Range<usize>) -> Option<Quote> {
        let text = &message.text;
        let spans = self.spans.iter().filter(|(own, _)| *own == message.key.short());
        let mut hidden = Vec::from_iter(spans.flat_map(|(_, span)| bytes_of(text, &[*span])));
        let beside = (message.role == Role::Assistant).then_some(position);
        let sentences = sentences::split(text.get(bytes.clone())?);
        let sentences = sentences.into_iter().map(|own| bytes.start + own.start..bytes.start + own.end);
        hidden.extend(sentences.filter(|sentence| !self.allows(&text[sentence.clone()], beside)));
        hidden.retain(|hidden| hidden.start < bytes.end && bytes.start < hidden.end);
        hidden.sort_by_key(|hidden| hidden.start);

        let (mut parts, mut read) = (Vec::new(), bytes.start);
        for hidden in hidden {
            parts.push(&text[read..hidden.start.max(read)]);
            read = read.max(hidden.end.min(bytes.end));
        }
        parts.push(&text[read..bytes.end]);
        parts.iter_mut().skip(1).for_each(|part| *part = part.trim_start_matches(STOPS));
        let shown = parts.into_iter().map(|part| if part.contains(char::is_alphanumeric) { part.trim() } else { "" });
        let mut pieces =
            Vec::from_iter(shown.flat_map(|part| [ELLIPSIS, part]).skip(1).filter(|part| !part.is_empty()));
        pieces.dedup();
        pieces
            .iter()
            .any(|piece| *piece != ELLIPSIS)
            .then(|| Quote { text: pieces.join(" ").replace(BOLD, ""), role: message.role })
    }

    pub fn title<'a>(&self, chat: &'a Conversation) -> Option<&'a str> {
        let is_withheld = self.spans.iter().any(|(own, _)| *own == chat.key().short());
        chat.title.as_deref().filter(|title| !is_withheld && self.allows(title, None))
    }

    /// What the chat set out to do, if that sentence may go whole.
    pub fn purpose<'a>(&self, chat: &'a Conversation, messages: &[Message]) -> Option<&'a str> {
        let line = chat.summary.as_ref()?.background.first()?;
        let message = messages.iter().find(|message| message.key == line.message)?;
        let sentences = sentences::split(&message.text);
        let wanted = canonical(&line.text);
        let place = sentences.iter().position(|bytes| canonical(&message.text[bytes.clone()]).contains(&wanted))?;
        let span = spans_of(&message.text, &sentences[place..=place])[0];
        let is_hidden = self.spans.iter().any(|(own, hidden)| *own == message.key.short() && hidden.overlaps(span));
        (!is_hidden && self.allows(&line.text, None)).then_some(&line.text)
    }

    /// `reply` is the position of the reply that the sentence is in.
    pub fn allows(&self, sentence: &str, reply: Option<u32>) -> bool {
        let repeats = |withheld: &Withheld| {
            let is_beside = reply.zip(withheld.position).is_some_and(|(reply, said)| reply.abs_diff(said) == 1);
            withheld.likeness.is_in(sentence, if is_beside { Nearness::Beside } else { Nearness::SameChat })
                || terms(sentence).iter().any(|term| withheld.removed.contains(term))
        };
        !is_erased(sentence) && !self.memories.iter().any(repeats)
    }
}
