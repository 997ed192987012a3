//! Reading a prompt: which part of it asks, and whether it leans on the turns before. The cost is bounded.

use super::words::Words;
use crate::text::{Language, block, ends, prose, rules::PROMPTS, terms::fold};

/// How much of each end of a prompt is read at all.
const READ_BYTES: usize = 4096;
/// How much of each end of its prose is searched for.
const SOUGHT_BYTES: usize = 600;
/// With fewer content words of its own, a prompt ("fix this") is about what it pastes.
const LEAST_OWN_WORDS: f32 = 4.0;
const PASTE_BYTES: usize = 120;
/// Prose this long between short first and last paragraphs is a pasted document.
const DOCUMENT_BYTES: usize = 900;
const FRAMING_BYTES: usize = 300;
/// A prompt with more content words stands by itself.
const MOST_FOLLOW_UP_WORDS: f32 = 9.0;
/// How much of each earlier turn a follow-up borrows, from each end.
const TURN_BYTES: usize = 80;

#[derive(Debug)]
pub struct Prompt {
    /// What to embed and to search for.
    pub query: String,
    pub language: Language,
    /// The writer's own words, without what is pasted or borrowed.
    pub own: String,
    pub(super) words: Words,
    /// It says too little without what it pastes.
    leans_on_paste: bool,
}

impl Prompt {
    /// `text` has no block in it.
    pub fn read(text: &str) -> Self {
        let (own, pasted) = own_and_pasted(text.trim());
        let words = Words::of(&own);
        let pasted = if words.size() < LEAST_OWN_WORDS { ends(&pasted, PASTE_BYTES) } else { String::new() };
        Self {
            query: joined([&*own, &pasted]),
            language: Language::of(if own.is_empty() { &pasted } else { &own }),
            leans_on_paste: !pasted.is_empty(),
            own,
            words,
        }
    }

    /// Whether it cannot be understood alone: "and for staging?", "那个要多久".
    pub fn leans_on_earlier_turns(&self) -> bool {
        let folded = fold(&self.own);
        !self.leans_on_paste
            && (0.5..=MOST_FOLLOW_UP_WORDS).contains(&self.words.size())
            && PROMPTS.has("follow-up", &folded)
            && !PROMPTS.has("fresh-start", &folded)
    }

    /// Reads it as following `turns`, oldest first, if it leans on them.
    pub fn after(mut self, turns: &[impl AsRef<str>]) -> Self {
        if !turns.is_empty() && self.leans_on_earlier_turns() {
            let gist = |turn: &str| ends(&own_and_pasted(block::strip(turn).text.trim()).0, TURN_BYTES);
            let gists: Vec<String> =
                turns[turns.len().saturating_sub(2)..].iter().map(|turn| gist(turn.as_ref())).collect();
            let earlier = joined(gists.iter().map(String::as_str));
            self.query = joined([&*earlier, &self.query]);
        }
        self
    }
}

fn own_and_pasted(text: &str) -> (String, String) {
    if !text.contains('\n') {
        return (ends(text, SOUGHT_BYTES), String::new());
    }
    let text = readable_part(text);
    let (mut own, mut pasted, mut read) = (Vec::new(), Vec::new(), 0);
    for span in prose::spans(&text) {
        pasted.push(&text[read..span.start]);
        own.extend(text[span.clone()].lines().filter(|line| !line.trim().is_empty()));
        read = span.end;
    }
    pasted.push(&text[read..]);
    let length = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
    if length(&own) > DOCUMENT_BYTES {
        let frames = |line: Option<&&str>| usize::from(line.is_some_and(|line| line.len() <= FRAMING_BYTES));
        let body = frames(own.first())..own.len() - frames(own.last());
        if body.len() < own.len() && length(&own[body.clone()]) > DOCUMENT_BYTES {
            pasted.extend(own.drain(body));
        }
    }
    (ends(&joined(own), SOUGHT_BYTES), joined(pasted))
}

/// Both ends of a long text, with a fence mended where the cut left one open.
fn readable_part(text: &str) -> String {
    if text.len() <= 2 * READ_BYTES {
        return text.to_owned();
    }
    let (head, tail) = (text.floor_char_boundary(READ_BYTES), text.ceil_char_boundary(text.len() - READ_BYTES));
    let fence = if text[head..tail].matches("```").count() % 2 == 1 { "```\n" } else { "" };
    // The tail starts on a whole line if it has one: half a line of code can pass for prose.
    let tail = text[tail..].split_once('\n').map_or(&text[tail..], |(_, rest)| rest);
    let head = text[..head].rsplit_once('\n').map_or(&text[..head], |(lines, _)| lines);
    format!("{head}\n{fence}{tail}")
}

fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUESTION: &str = "Why does the nightly invoice export for Parcelwise stall here?";

    #[test]
    fn a_question_is_found_at_either_end_of_any_paste() {
        let code = "let total = rows.iter().map(|row| row.cents).sum();\n".repeat(20_000);
        let article =
            format!("{}\n\n", "The committee met again and talked at length of the harbour. ".repeat(8)).repeat(500);
        for paste in [format!("```\n{code}```"), code, article] {
            assert_eq!(Prompt::read(&format!("{paste}\n{QUESTION}")).query, QUESTION);
            assert_eq!(Prompt::read(&format!("{QUESTION}\n{paste}")).query, QUESTION);
        }
    }

    #[test]
    fn a_bare_request_is_about_what_it_pastes() {
        assert!(Prompt::read("fix this\n```\nledger_sync: amounts differ\n```").query.contains("ledger_sync"));
    }

    #[test]
    fn only_a_prompt_that_leans_on_earlier_turns_borrows_them() {
        let borrows =
            |text| Prompt::read(text).after(&["Where is production?", "In Frankfurt."]).query.contains("Frankfurt");
        for text in ["and for staging?", "how do I back it up", "那預算呢", "这个怎么备份"] {
            assert!(borrows(text), "{text}");
        }
        for text in ["Who wrote Middlemarch?", "thanks, that worked", "换个话题，这附近有什么好吃的"] {
            assert!(!borrows(text), "{text}");
        }
    }
}
