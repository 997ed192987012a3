//! What of a prompt is the user's word.

use std::sync::LazyLock;

use regex::Regex;

use crate::{exchange::fields::tidy, text::secrets::redact};

/// A command, its output, or a turn that Claude Code wrote, which opens with a tag such as `<task-notification>`.
static UNTYPED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:/[\w:-]+(?:\s|$)|<(?:[a-z]+(?:[-_][a-z]+)+|channel|tick)[\s>]|\[Request interrupted)")
        .expect("a valid pattern")
});
/// What Claude Code or an editor puts beside the typed text.
static ADDED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<system-reminder>.*?</system-reminder>|<ide_[a-z_]+>.*?</ide_[a-z_]+>").expect("a valid pattern")
});
const PASTE: &str = "<pasted_content";

/// The prompt with each paste as a quotation, or `None` if no person wrote it.
pub fn own_words(prompt: &str) -> Option<String> {
    let prompt = tidy(prompt);
    let mut words = String::new();
    let mut rest = prompt.as_str();
    while let Some((typed, tag)) = rest.split_once(PASTE) {
        let (attributes, pasted) = tag.split_once('>').unwrap_or(("", tag));
        // The closing tag repeats the id, so that pasted text cannot end its own paste.
        let (pasted, after) = pasted.split_once(&format!("</pasted_content{attributes}>")).unwrap_or((pasted, ""));
        words += &format!("{}\n\n{}\n\n", ADDED.replace_all(typed, "").trim(), quoted(pasted));
        rest = after;
    }
    words += ADDED.replace_all(rest, "").trim();
    Some(words.trim().to_owned()).filter(|words| !words.is_empty() && !UNTYPED.is_match(words))
}

fn quoted(pasted: &str) -> String {
    // Secrets go first, since a key of several lines is known by its shape. Backticks would open a fence.
    let pasted = redact(pasted.trim()).replace("```", "~~~");
    Vec::from_iter(pasted.lines().map(|line| format!("> {line}"))).join("\n")
}
