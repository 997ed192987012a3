//! What `recall` returns, and the line that each item becomes.

use std::ops::Range;

use super::{Prompt, Quote, words::Words};
use crate::{
    record::{Id, Kind, Masking, Memory, Role, Scope, Tier, Time, Why, shared},
    text::{
        ELLIPSIS, Language,
        block::{self, Label, Line},
        canonical::canonical,
        estimate_tokens,
        masking::mask,
    },
};

/// Of a longer memory, the block takes only the passage that matched.
const LONGEST_LINE_TOKENS: u32 = 250;
const SHOWN_WORDS: usize = 4;

const AGREED: [&str; 3] = ["Claude said, and I agreed: ", "Claude 说，我同意了：", "Claude 說，我同意了："];

shared! {
    #[derive(Default)]
    pub struct Recall {
        /// What goes before the prompt. Empty when nothing helps.
        pub block: String,
        pub tokens: u32,
        /// One for each line of the block, in its order.
        pub items: Vec<RecallItem>,
        /// To show, and never to send without a click. Pass a clicked one's id in `include`.
        pub suggestions: Vec<RecallItem>,
    }

    pub struct RecallItem {
        /// A memory's id, or one that stands for an excerpt's span or a summary's chat.
        pub id: Id,
        pub text: String,
        /// Absent from an excerpt or a summary, as is the tier.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub kind: Option<Kind>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub tier: Option<Tier>,
        /// Of an excerpt: its parts, for showing it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub excerpt: Option<ExcerptParts>,
        pub at: Option<Time>,
        /// The chat that it came from.
        pub conversation: String,
        pub scope: Scope,
        pub reason: Reason,
        /// The prompt's words that it shares.
        pub words: Vec<String>,
        /// The reason and the words as a phrase, in the prompt's language.
        pub why: String,
        /// What its line costs.
        pub tokens: u32,
    }

    pub struct ExcerptParts {
        /// The key of its message.
        pub message: Id,
        pub role: Role,
        /// The words themselves, without the title and the speaker.
        pub quote: String,
        /// The part of them that matched the prompt.
        pub matched: String,
    }

    #[derive(Copy, Eq)]
    pub enum Reason {
        Core,
        Words,
        Meaning,
        /// It replaces a memory that this chat was sent.
        Correction,
        /// It was said after the line before it, and may have changed that.
        LastWord,
        /// The prompt goes against it.
        Warning,
        /// The prompt asks what was said, or what is known of the user.
        Past,
        /// The user asked for it.
        Picked,
        /// Only suggestions have this and the next three.
        Pending,
        NearMiss,
        OtherScope,
        /// It has a word that looks like a password.
        MaybeSecret,
    }
}

impl Reason {
    fn phrase(self, words: &[String], language: Language) -> String {
        let phrase = language.pick(match self {
            Self::Core => ["Core memory", "核心记忆", "核心記憶"],
            Self::Words => ["Words matched", "词语匹配", "詞語相符"],
            Self::Meaning => ["Close in meaning", "意思相近", "意思相近"],
            Self::Correction => {
                ["Replaces a memory sent to this chat", "更正此前发给本对话的记忆", "更正先前傳給本對話的記憶"]
            }
            Self::LastWord => {
                ["Said later, and may change the line above", "后来说的，可能改变上一条", "後來說的，可能改變上一條"]
            }
            Self::Warning => ["The prompt may go against this", "提问可能与此冲突", "提問可能與此衝突"],
            Self::Past => ["From an earlier chat", "来自以前的对话", "來自以前的對話"],
            Self::Picked => ["Picked by you", "由你选择", "由你選擇"],
            Self::Pending => ["Not confirmed yet", "尚未确认", "尚未確認"],
            Self::NearMiss => ["May be related", "可能相关", "可能相關"],
            Self::MaybeSecret => ["May hold a secret", "可能含有密码", "可能含有密碼"],
            Self::OtherScope => ["From another project", "来自其他项目", "來自其他專案"],
        });
        match self {
            Self::Words if language.is_chinese() => format!("{phrase}：{}", words.join("、")),
            Self::Words => format!("{phrase}: {}", words.join(", ")),
            _ => phrase.to_owned(),
        }
    }
}

/// Something that may become an item and its line.
#[derive(Debug, Clone)]
pub struct Draft {
    pub(super) id: Id,
    pub(super) text: String,
    pub(super) label: Label,
    pub(super) to_verify: bool,
    pub(super) memory: Option<(Kind, Tier)>,
    /// Of an excerpt, with its message's key.
    pub(super) quote: Option<(Id, Quote)>,
    pub(super) matched: Option<String>,
    pub(super) at: Option<Time>,
    pub(super) conversation: String,
    pub(super) scope: Scope,
    pub(super) reason: Reason,
}

impl Draft {
    pub fn of(memory: &Memory, reason: Reason) -> Self {
        Self {
            id: memory.id,
            text: match memory.why {
                Why::Agreed => [Language::of(&memory.text).pick(AGREED), &memory.text].concat(),
                _ => memory.text.clone(),
            },
            label: match reason {
                Reason::Correction => Label::Correction,
                Reason::Warning => Label::Warning,
                _ => Label::Kind(memory.kind),
            },
            to_verify: memory.to_verify.is_some(),
            memory: Some((memory.kind, memory.tier)),
            quote: None,
            matched: None,
            at: memory.at,
            conversation: memory.conversation().to_owned(),
            scope: memory.scope.clone(),
            reason,
        }
    }

    pub fn id(&self) -> Id {
        self.id
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Whether it is this last word, or an excerpt that holds it whole.
    pub(super) fn says(&self, last: &Draft) -> bool {
        let words = last.quote.as_ref().map_or(&last.text, |(_, quote)| &quote.text);
        let is_its_source = self.quote.is_some() && self.conversation == last.conversation && self.at == last.at;
        self.id == last.id || (last.reason == Reason::LastWord && is_its_source && self.text.contains(words))
    }

    pub(super) fn narrowed(mut self, passage: Range<usize>) -> Self {
        if estimate_tokens(&self.text) > LONGEST_LINE_TOKENS && !passage.is_empty() {
            self.text = part_of(&self.text, passage);
        }
        self
    }

    pub(super) fn line(&self, masking: &Masking) -> Line {
        let text = block::flatten(&mask(&self.text, masking));
        Line { date: self.at.map(Time::date), label: self.label, to_verify: self.to_verify, text }
    }

    pub(super) fn into_item(self, prompt: &Prompt, tokens: u32) -> RecallItem {
        let mut words =
            Words::of(self.quote.as_ref().map_or(&self.text, |(_, quote)| &quote.text)).found_in(&prompt.own);
        words.truncate(SHOWN_WORDS);
        let reason = if self.reason == Reason::Meaning && !words.is_empty() { Reason::Words } else { self.reason };
        let Self { id, text, at, conversation, scope, memory, quote, matched, .. } = self;
        let excerpt = quote.map(|(message, Quote { text, role })| ExcerptParts {
            message,
            role,
            matched: matched.unwrap_or_else(|| text.clone()),
            quote: text,
        });
        let (why, (kind, tier)) = (reason.phrase(&words, prompt.language), memory.unzip());
        RecallItem { id, text, kind, tier, excerpt, at, conversation, scope, reason, words, why, tokens }
    }
}

/// A range of `text`, with an ellipsis where it was cut.
fn part_of(text: &str, bytes: Range<usize>) -> String {
    let (start, end) = (text.floor_char_boundary(bytes.start), text.floor_char_boundary(bytes.end));
    let cut = |rest: &str| if rest.trim().is_empty() { "" } else { ELLIPSIS };
    [cut(&text[..start]), text[start..end].trim(), cut(&text[end..])].concat()
}

/// Whether a line that came back in a message is this memory's, or parts of it.
pub fn is_line_of(line: &Line, memory: &Memory, masking: &Masking) -> bool {
    let written = canonical(&Draft::of(memory, Reason::Picked).line(masking).text);
    let is_part = |part: &str| written.contains(&canonical(part));
    let is_cut = line.text.contains(ELLIPSIS) && line.text.contains(char::is_alphanumeric);
    written == canonical(&line.text) || (is_cut && line.text.split(ELLIPSIS).all(is_part))
}

/// What stands for an excerpt's or a summary's line among the things that a chat was sent.
pub fn mark_of(line: &Line) -> Id {
    Id::of(&[b"line", canonical(&line.text).as_bytes()])
}
