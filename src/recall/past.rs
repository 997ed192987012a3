//! Earlier chats as lines: excerpts and summaries.

use std::ops::Range;

use super::{Draft, Prompt, Reason, gate::vocabulary, item::part_of, words::Words};
use crate::{
    record::{Conversation, Message, Role, SummaryLine, Time},
    text::{Language, block::Label, is_han, rules::COURTESIES, sentences, terms::fold},
};

const SUMMARY_BYTES: usize = 600;
/// What any word of an excerpt is worth, against one that the prompt has.
const NEWS: f32 = 0.3;
/// What a name or a number is worth besides.
const DETAIL: f32 = 0.4;
const SMALL_TALK: f32 = 0.2;
/// Words that speak of an earlier chat, and not of what it was about.
const ABOUT_CHATTING: &str = "last time other day left leave off previous earlier chat conversation session discussion \
    thread say suggest tell mention recommend discuss talk talking speak work cover ask remind recap summarise summarize \
    summary continue pick carry let get go back ok okay hi hey yesterday today week month ago remember \
    上次 上回 之前 以前 先前 那天 前几天 昨天 今天 上周 上个月 聊天 对话 说到 讲到 讨论 提问 继续 接着 总结 回顾 记得 内容 来着 的了吧吗呢啊啥";

impl Prompt {
    /// Whether it names nothing but the earlier chat itself: "where did we leave off?"
    pub fn asks_only_where_we_were(&self) -> bool {
        let idle = Words::of(ABOUT_CHATTING);
        // Chinese is judged by its characters, since pairs straddle words.
        self.words.iter().all(|(term, _)| idle.has(term) || term.chars().filter(|&one| is_han(one)).count() == 2)
    }

    /// About `bytes` of a passage of `text`: the sentences that say most on what the prompt is about, and their worth.
    pub fn best_part(&self, text: &str, passage: Range<usize>, bytes: usize) -> (Range<usize>, f32) {
        let passage = text.floor_char_boundary(passage.start)..text.floor_char_boundary(passage.end);
        let sentences = sentences::split(&text[passage.clone()]);
        let sentences: Vec<_> =
            sentences.iter().map(|own| passage.start + own.start..passage.start + own.end).collect();
        let worths: Vec<f32> = sentences.iter().map(|own| self.worth(&text[own.clone()], bytes)).collect();
        let window = |first: usize| {
            let start = sentences[first].start;
            let whole = sentences[first..].iter().take_while(|sentence| sentence.end - start <= bytes).count();
            let end = if whole == 0 { cut(text, start, bytes) } else { sentences[first + whole - 1].end };
            (start..end, worths[first..first + whole.max(1)].iter().sum::<f32>())
        };
        let windows = (0..sentences.len()).rev().filter(|&first| worths[first] > 0.0).map(window);
        windows
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .unwrap_or((passage.start..passage.end.min(cut(text, passage.start, bytes)), 0.0))
    }

    /// Of the first `bytes` of a sentence. Cheers, questions and lead-ins echo the subject, and say nothing of it.
    fn worth(&self, sentence: &str, bytes: usize) -> f32 {
        let words = Words::of(&sentence[..sentence.floor_char_boundary(bytes)]);
        let is_small_talk = sentences::is_question(sentence)
            || sentence.ends_with(['!', '！', ':', '：'])
            || COURTESIES.has("courtesy", &fold(sentence));
        let worth = words.mass(vocabulary(), |term, _| self.mentions(term))
            + NEWS * words.mass(vocabulary(), |_, _| true)
            + DETAIL * words.mass(vocabulary(), |term, word| word.is_name || term.starts_with(char::is_numeric));
        if is_small_talk { SMALL_TALK * worth } else { worth }
    }
}

/// Where `bytes` from `start` end, or a little before if that keeps a word whole.
fn cut(text: &str, start: usize, bytes: usize) -> usize {
    let end = text.floor_char_boundary(start + bytes);
    text[start..end]
        .rfind(' ')
        .filter(|&space| end < text.len() && space > bytes / 2)
        .map_or(end, |space| start + space)
}

impl Draft {
    /// Part of a message, with who said it: Claude's words must not pass for the user's.
    pub fn excerpt(chat: &Conversation, message: &Message, bytes: Range<usize>, language: Language) -> Self {
        let speaker = match (message.role, language) {
            (Role::User, Language::English) => "I said: ",
            (Role::User, Language::Chinese) => "我说：",
            (Role::Assistant, Language::English) => "Claude said: ",
            (Role::Assistant, Language::Chinese) => "Claude 说：",
        };
        let text = speaker.to_owned() + &part_of(&message.text, bytes);
        Self { id: message.key, label: Label::Excerpt, ..Self::about(chat, text, message.at) }
    }

    /// A chat in one line. `withheld` are texts that are no longer true.
    pub fn summary(chat: &Conversation, at: Option<Time>, withheld: &[String]) -> Option<Self> {
        let summary = chat.summary.as_ref()?;
        let parts = [&summary.background[..summary.background.len().min(1)], &summary.conclusions, &summary.todos];
        let lines =
            parts.into_iter().flatten().map(|SummaryLine { text, .. }| text).filter(|text| !withheld.contains(text));
        let mut length = 0;
        let fits = |text: &&String| {
            length += text.len();
            length <= SUMMARY_BYTES
        };
        let kept: Vec<&str> = chat.title.iter().chain(lines).take_while(fits).map(String::as_str).collect();
        (!kept.is_empty()).then(|| Self::about(chat, kept.join(" | "), at))
    }

    pub fn because(self, reason: Reason) -> Self {
        Self { reason, ..self }
    }

    pub(super) fn about(chat: &Conversation, text: String, at: Option<Time>) -> Self {
        Self {
            id: chat.key(),
            text,
            label: Label::Summary,
            to_verify: false,
            memory: None,
            at,
            conversation: chat.id.clone(),
            scope: chat.scope.clone(),
            reason: Reason::Past,
        }
    }
}
