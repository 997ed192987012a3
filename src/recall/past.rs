//! Earlier chats as lines: excerpts and summaries.

use std::ops::Range;

use super::{Draft, Filter, Prompt, Quote, Reason, filter::BOLD, words::Words};
use crate::{
    record::{Conversation, Id, Message, Role, Time},
    text::{Language, block::Label, sentences},
};

const SUMMARY_BYTES: usize = 400;
/// How much of a reply is quoted to a prompt that asks what was said.
const REPLY_BYTES: usize = 320;
/// What any word of a reply is worth, against one that the prompt has.
const NEWS: f32 = 0.5;
/// "OK." says nothing.
const LEAST_WORTH: f32 = 1.0;

impl Prompt {
    /// The run of sentences in a passage of `text` that says most, and most on what the prompt is about.
    pub fn best_part(&self, text: &str, passage: Range<usize>) -> Option<Range<usize>> {
        let sentences = sentences::split(text.get(passage.clone())?);
        let mut sentences =
            Vec::from_iter(sentences.iter().map(|own| passage.start + own.start..passage.start + own.end));
        // Cheers and questions echo the subject, and say nothing of it.
        let is_small_talk = |bytes: &Range<usize>| text[bytes.clone()].ends_with(['!', '！', '?', '？']);
        if !sentences.iter().all(is_small_talk) {
            sentences.retain(|bytes| !is_small_talk(bytes));
        }
        let run = |first: usize| {
            let start = sentences[first].start;
            let whole = sentences[first..].iter().take_while(|sentence| sentence.end - start <= REPLY_BYTES).last();
            let bytes = start..whole.map_or_else(|| text.floor_char_boundary(start + REPLY_BYTES), |last| last.end);
            let words = Words::of(&text[bytes.clone()]);
            (words.whole().filter(|term| self.words.has(term)).count() as f32 + NEWS * words.size(), bytes)
        };
        (0..sentences.len())
            .rev()
            .map(run)
            .filter(|(worth, _)| *worth > LEAST_WORTH)
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, bytes)| bytes)
    }
}

impl Draft {
    /// Part of a message, behind its chat's title and its speaker: Claude's words must not pass for the user's.
    pub fn excerpt(
        id: Id,
        chat: &Conversation,
        title: Option<&str>,
        message: &Message,
        quote: Quote,
        language: Language,
    ) -> Self {
        let speaker = language.pick(match quote.role {
            Role::User => ["I said: ", "我说：", "我說："],
            Role::Assistant => ["Claude said: ", "Claude 说：", "Claude 說："],
        });
        let stop = if language.is_chinese() { "。" } else { ". " };
        let title = title.map(|title| title.trim_end_matches(['.', '。']).to_owned() + stop).unwrap_or_default();
        let text = format!("{title}{speaker}{}", quote.text);
        Self { id, label: Label::Excerpt, quote: Some((message.key, quote)), ..Self::about(chat, text, message.at) }
    }

    /// A chat in one line: its title, what it set out to do, and `notes`, which are its memories as they stand.
    pub fn summary(chat: &Conversation, messages: &[Message], filter: &Filter, notes: &[&str]) -> Option<Self> {
        let purpose = filter.purpose(chat, messages).filter(|purpose| !notes.contains(purpose));
        let mut length = 0;
        let fits = |part: &&str| {
            length += part.len();
            length <= SUMMARY_BYTES
        };
        let parts = filter.title(chat).into_iter().chain(purpose).chain(notes.iter().copied());
        let kept = Vec::from_iter(parts.take_while(fits));
        (!kept.is_empty()).then(|| Self::about(chat, kept.join(" | "), messages.last().and_then(|last| last.at)))
    }

    pub fn because(self, reason: Reason) -> Self {
        Self { reason, ..self }
    }

    /// Marks the words of an excerpt that matched the prompt. `None` if the filter took them out.
    pub fn matching(self, part: &str) -> Option<Self> {
        let part = part.trim().replace(BOLD, "");
        self.text.contains(&part).then(|| Self { matched: Some(part).filter(|part| !part.is_empty()), ..self })
    }

    fn about(chat: &Conversation, text: String, at: Option<Time>) -> Self {
        Self {
            id: chat.key(),
            text,
            label: Label::Summary,
            to_verify: false,
            memory: None,
            quote: None,
            matched: None,
            at,
            conversation: chat.id.clone(),
            scope: chat.scope.clone(),
            reason: Reason::Past,
        }
    }
}
