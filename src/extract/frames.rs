//! Which sentences of a message are the user speaking for themselves.

use std::ops::Range;

use super::plain::{Plain, group, words};
use crate::text::{
    prose,
    rules::{COMMANDS, FRAMES},
    sentences,
};

/// Nobody types more than this: the middle of a longer message was pasted.
const TYPED_WORDS: usize = 450;
pub const TYPED_BYTES: usize = 8000;
/// How much is read at each end of such a message, in bytes.
const END_BYTES: usize = 600;
pub const LONGEST_SENTENCE: usize = 1500;

pub struct Sentence<'a> {
    /// Where it starts in the message.
    pub start: usize,
    pub plain: Plain<'a>,
    /// The line breaks before it, up to 2.
    pub breaks: usize,
    /// Whether a bullet or a number stands before it.
    pub is_marked: bool,
    /// Whether code, a log or a quotation stands just before it.
    follows_paste: bool,
}

impl Sentence<'_> {
    pub fn end(&self) -> usize {
        self.start + self.plain.source.len()
    }
}

/// The prose sentences of a message; of a very long one, those of its first and last lines.
pub fn typed(text: &str) -> Vec<Sentence<'_>> {
    let spans = prose::spans(text);
    let total = |measure: fn(&str) -> usize| spans.iter().map(|span| measure(&text[span.clone()])).sum::<usize>();
    let is_long = total(str::len) > TYPED_BYTES || total(words) > TYPED_WORDS;
    sentences_in(text, if is_long { ends(text, &spans) } else { spans })
}

/// In words.
pub fn length(sentences: &[Sentence]) -> usize {
    sentences.iter().map(|sentence| words(&sentence.plain.text)).sum()
}

pub fn sentences_in(text: &str, spans: Vec<Range<usize>>) -> Vec<Sentence<'_>> {
    let mut read = Vec::new();
    let mut previous_end = 0;
    for span in spans {
        for range in sentences::split(&text[span.clone()]).into_iter().filter(|range| range.len() <= LONGEST_SENTENCE) {
            let (start, end) = (span.start + range.start, span.start + range.end);
            let breaks = text[previous_end..start].matches('\n').take(2).count();
            let is_marked = !text[previous_end..start].rsplit('\n').next().unwrap_or_default().trim().is_empty();
            let follows_paste = previous_end < span.start;
            read.push(Sentence { start, plain: Plain::of(&text[start..end]), breaks, is_marked, follows_paste });
            previous_end = end;
        }
    }
    read
}

fn ends(text: &str, spans: &[Range<usize>]) -> Vec<Range<usize>> {
    let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return Vec::new() };
    let opening = text[first.clone()].lines().next().unwrap_or_default();
    let closing = text[last.clone()].lines().next_back().unwrap_or_default();
    let ends = [first.start..first.start + opening.len(), last.end - closing.len()..last.end];
    ends.into_iter().filter(|range| range.len() <= END_BYTES).collect()
}

/// Leaves out recalled notes, exercises, suppositions, jokes, and text that is handed over to be worked on.
pub fn own(mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    // A message that opens with "Remember: …" means it, whatever words follow.
    let opens_with_command = sentences
        .first()
        .is_some_and(|first| group(&COMMANDS, "remember", &first.plain.text).is_some_and(|command| command.start == 0));
    let rest = sentences.split_off(usize::from(opens_with_command));
    sentences.extend(unframed(rest));
    sentences
}

fn unframed(mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    drop_notes(&mut sentences);
    if sentences.iter().any(|sentence| sentence.plain.is(&FRAMES, "unreal")) {
        return Vec::new();
    }
    drop_material(&mut sentences);
    cut_at(&mut sentences, "supposition");
    if !sentences.iter().any(|sentence| sentence.plain.is(&FRAMES, "game over")) {
        cut_at(&mut sentences, "game");
    }
    let jokes: Vec<bool> = sentences.iter().map(|sentence| sentence.plain.is(&FRAMES, "joke")).collect();
    // "Just kidding" on its own takes back the sentence before it.
    let takes_back = |index: usize| jokes.get(index) == Some(&true) && words(&sentences[index].plain.text) <= 4;
    let meant: Vec<bool> = (0..jokes.len()).map(|index| !jokes[index] && !takes_back(index + 1)).collect();
    sentences.into_iter().zip(meant).filter_map(|(sentence, meant)| meant.then_some(sentence)).collect()
}

/// A block of recalled notes, in any wording, runs from its heading to its end mark, or else to a blank line.
fn drop_notes(sentences: &mut Vec<Sentence>) {
    let mut from = 0;
    while let Some(start) = (from..sentences.len()).find(|&index| sentences[index].plain.is(&FRAMES, "notes")) {
        let after = |skip: usize| start + skip..sentences.len();
        let end_mark = after(1).find(|&index| sentences[index].plain.is(&FRAMES, "notes end")).map(|index| index + 1);
        let first_note = after(1).find(|&index| sentences[index].breaks > 0).unwrap_or(start) - start;
        let blank_line = after(first_note + 1).find(|&index| sentences[index].breaks > 1);
        sentences.drain(start..end_mark.or(blank_line).unwrap_or(sentences.len()));
        from = start;
    }
    sentences.retain(|sentence| !sentence.plain.is(&FRAMES, "note"));
}

/// Text to work on follows the request, unless the request points back or nothing follows it.
fn drop_material(sentences: &mut Vec<Sentence>) {
    if let Some(index) = sentences.iter().rposition(|sentence| sentence.plain.is(&FRAMES, "material above")) {
        sentences.drain(..=index);
    }
    let comes_last = sentences.last().is_some_and(|last| {
        let asked = group(&FRAMES, "language work", &last.plain.text);
        asked.is_some_and(|asked| {
            !last.plain.text[asked.start..].contains([':', '"'])
                && (words(&last.plain.text[asked.end..]) <= 3 || asked.start == 0)
        })
    });
    if comes_last || sentences.last().is_some_and(|last| last.plain.is(&FRAMES, "about the text")) {
        sentences.clear();
    }
    // When code or a log comes next, that is what is meant, and the prose after it is the user's again.
    let is_handed_over =
        |pair: &[Sentence]| pair[1].breaks > 0 && !pair[1].follows_paste && pair[0].plain.is(&FRAMES, "points below");
    if let Some(index) = sentences.windows(2).position(is_handed_over) {
        sentences.truncate(index);
    }
    cut_at(sentences, "language work");
    cut_at(sentences, "material");
}

/// Drops everything from the first match of `label` on.
fn cut_at(sentences: &mut Vec<Sentence>, label: &str) {
    let found = sentences
        .iter()
        .enumerate()
        .find_map(|(index, sentence)| group(&FRAMES, label, &sentence.plain.text).map(|range| (index, range.start)));
    let Some((index, at)) = found else { return };
    sentences.truncate(index + 1);
    let plain = &sentences[index].plain;
    // What comes before in the same clause ("can you…", "my friend wrote…") belongs to the frame.
    match plain.text[..at].rfind([',', ';']) {
        Some(clause_end) => sentences[index].plain = Plain::of(plain.original(0..clause_end)),
        None => sentences.truncate(index),
    }
}
