//! The block of memories that goes in front of a prompt: writing it, and taking it out again.

mod strip;
mod tags;
#[cfg(test)]
mod tests;

use jiff::civil::Date;

use super::Language;
use crate::record::Kind;
pub use strip::{Stripped, strip};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub date: Option<Date>,
    pub label: Label,
    pub to_verify: bool,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Kind(Kind),
    Correction,
    Warning,
    Summary,
    Excerpt,
}

/// One piece of the block's wording, in each [`Language`].
type Wording = [&'static str; 3];

const START: Wording = ["Known memories", "已知记忆", "已知記憶"];
const INTRODUCTION: Wording = [
    "From my earlier chats. Use only what helps; where lines disagree, the later one holds.",
    "摘自我以前的对话，相关时再参考；如有冲突，以较晚的为准。",
    "摘自我以前的對話，相關時再參考；如有衝突，以較晚的為準。",
];
/// Stored chats and exports hold blocks with this one.
const EARLIER_INTRODUCTION: [&str; 2] =
    ["My notes from earlier chats. Use them only where they help.", "以下是我以前对话的笔记，相关时再参考。"];
const END: Wording = ["End of memories", "记忆结束", "記憶結束"];
const TO_VERIFY: Wording = [", to verify", "，待核实", "，待核實"];
const LABELS: [(Label, Wording); 11] = [
    (Label::Kind(Kind::Decision), ["decision", "决定", "決定"]),
    (Label::Kind(Kind::Constraint), ["constraint", "约束", "約束"]),
    (Label::Kind(Kind::Preference), ["preference", "偏好", "偏好"]),
    (Label::Kind(Kind::Fact), ["fact", "事实", "事實"]),
    (Label::Kind(Kind::Progress), ["progress", "进展", "進展"]),
    (Label::Kind(Kind::Todo), ["todo", "待办", "待辦"]),
    (Label::Kind(Kind::Option), ["option", "备选", "備選"]),
    (Label::Correction, ["correction", "更正", "更正"]),
    (Label::Warning, ["warning", "注意", "注意"]),
    (Label::Summary, ["summary", "摘要", "摘要"]),
    (Label::Excerpt, ["excerpt", "摘录", "摘錄"]),
];

/// The block, with no line break after it. No lines give no block.
pub fn render(lines: &[Line], language: Language) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let column = language as usize;
    let mut block = format!("[{}] {}\n", START[column], INTRODUCTION[column]);
    for line in lines {
        let date = line.date.map(|date| format!("{date} ")).unwrap_or_default();
        let (_, label) = LABELS.iter().find(|(label, _)| *label == line.label).expect("every label has its wording");
        let doubt = if line.to_verify { TO_VERIFY[column] } else { "" };
        block += &format!("- {date}[{}{doubt}] {}\n", label[column], flatten(&line.text));
    }
    block + "[" + END[column] + "]"
}

/// A memory's text as the block holds it: one line, nothing hidden, and round brackets on anything that reads as a tag.
pub fn flatten(text: &str) -> String {
    let visible: String =
        text.chars().filter(|&character| character.is_whitespace() || !is_hidden(character)).collect();
    let line = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    let disarmed = tags::find(&line).map(|tag| (tag.range, format!("({})", tag.inside)));
    super::masking::splice(&line, disarmed).into_owned()
}

/// Controls, direction overrides and invisible tag letters. Joiners stay: emoji and Persian need them.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{AD}' | '\u{61C}' | '\u{180E}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
        || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{E0000}'..='\u{E007F}')
}
