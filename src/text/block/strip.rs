//! Takes blocks out of a message. Where a damaged block's end is in doubt, the text stays: it may be the user's.

use std::{borrow::Cow, ops::Range};

use jiff::civil::Date;

use super::{
    EARLIER_INTRODUCTION, INTRODUCTION, Label, Line,
    tags::{self, Meaning, Tag},
};

const BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
const BULLETS: [char; 8] = ['-', '*', '+', '•', '·', '◦', '–', '—'];
const EMPHASIS: [char; 3] = ['*', '`', '\\'];
/// More unlisted text than this between two lines is a message, not an edit.
const MOST_ADDED_BYTES: usize = 400;

#[derive(Debug, Clone, PartialEq)]
pub struct Stripped<'a> {
    pub text: Cow<'a, str>,
    pub lines: Vec<Line>,
}

/// A tag with what leads up to it: quote marks, a bullet, a date.
struct Mark {
    range: Range<usize>,
    meaning: Meaning,
    date: Option<Date>,
    starts_line: bool,
    /// A start with its introduction, or a line dated and spelt as ours are, needs no other mark to be believed.
    convincing: bool,
    /// Whether an end follows before any other start.
    closed: bool,
}

pub fn strip(text: &str) -> Stripped<'_> {
    let marks = marks(text);
    let (mut kept, mut lines, mut copied, mut framed) = (Vec::new(), Vec::new(), 0, false);
    let mut is_open = false;
    for block in marks.chunk_by(|mark, next| continues(text, mark, next)) {
        let (first, last) = (&block[0], &block[block.len() - 1]);
        if !is_ours(block, is_open && text[copied..first.range.start.max(copied)].trim().is_empty()) {
            continue;
        }
        is_open = last.meaning != Meaning::End;
        let end = last.range.end + tail_length(text, block);
        let start = if first.meaning == Meaning::End { list_start(text, first.range.start) } else { first.range.start };
        kept.push(&text[copied..start.max(copied)]);
        copied = end.max(copied);
        framed |= first.meaning == Meaning::Start || last.meaning == Meaning::End;
        for (index, mark) in block.iter().enumerate() {
            let Meaning::Line { label, to_verify } = mark.meaning else { continue };
            let rest = &text[mark.range.end..block.get(index + 1).map_or(end, |next| next.range.start)];
            let text = rest.split(BREAKS).next().unwrap_or_default().trim().to_owned();
            lines.push(Line { date: mark.date, label, to_verify, text });
        }
    }
    let untouched = Stripped { text: Cow::Borrowed(text), lines: Vec::new() };
    if kept.is_empty() {
        return untouched;
    }
    kept.push(&text[copied..]);
    let kept: Vec<&str> = kept.into_iter().map(trim_blank_lines).filter(|piece| !piece.is_empty()).collect();
    // A block comes with a prompt, so bare lines that are the whole message are the user's own notes.
    if kept.is_empty() && !framed { untouched } else { Stripped { text: Cow::Owned(kept.join("\n\n")), lines } }
}

fn marks(text: &str) -> Vec<Mark> {
    let mut marks: Vec<Mark> = Vec::new();
    for tag in tags::find(text) {
        let floor = marks.last().map_or(0, |mark| mark.range.end);
        marks.extend((tag.range.start >= floor).then(|| mark(text, floor, tag)).flatten());
    }
    let mut closed = false;
    for mark in marks.iter_mut().rev() {
        mark.closed = closed || mark.meaning == Meaning::End;
        closed = mark.closed && mark.meaning != Meaning::Start;
    }
    marks
}

fn mark(text: &str, floor: usize, Tag { range, inside, meaning }: Tag) -> Option<Mark> {
    let is_line = matches!(meaning, Meaning::Line { .. });
    let mut before = text[floor..range.start].trim_end_matches(EMPHASIS);
    let (mut date, mut listed) = (None, false);
    if is_line {
        let spaced = before.trim_end_matches(is_space);
        let dated = spaced.trim_end_matches(EMPHASIS);
        let split = dated.split_at_checked(dated.len().saturating_sub("2025-04-02".len()));
        date = split.and_then(|(_, date)| date.parse().ok().filter(|_| date.matches('-').count() == 2));
        before = split.filter(|_| date.is_some()).map_or(spaced, |(rest, _)| rest.trim_end_matches(EMPHASIS));
        let unlisted = before.trim_end_matches(is_space).strip_suffix(BULLETS);
        listed = unlisted.is_some();
        before = unlisted.unwrap_or(before);
    }
    let margin = before.trim_end_matches(|character: char| {
        is_space(character)
            || character.is_ascii_digit()
            || ">#.)\\".contains(character)
            || BULLETS.contains(&character)
    });
    let starts_line = margin.ends_with(BREAKS) || floor + margin.len() == 0;
    if is_line && !starts_line && !listed && date.is_none() {
        return None;
    }
    let emphasised = text[..range.start].ends_with(['*', '`']);
    let mut after = &text[range.end..];
    if emphasised {
        after = after.trim_start_matches(['*', '`']);
    }
    let introduced =
        INTRODUCTION.iter().chain(&EARLIER_INTRODUCTION).find_map(|words| after.trim_start().strip_prefix(words));
    let convincing = match meaning {
        Meaning::Start => introduced.inspect(|rest| after = rest).is_some(),
        Meaning::End => starts_line && after.trim_start_matches(is_space).chars().next().is_none_or(is_break),
        // Logs have dated warnings too.
        Meaning::Line { label, .. } => {
            starts_line && date.is_some() && label != Label::Warning && !inside.contains(char::is_uppercase)
        }
    };
    let range = floor + if starts_line { margin.len() } else { before.len() }..text.len() - after.len();
    Some(Mark { range, meaning, date, starts_line, convincing, closed: false })
}

/// Whether `next` belongs to the same block as `mark`, with all that lies between them.
fn continues(text: &str, mark: &Mark, next: &Mark) -> bool {
    if mark.meaning == Meaning::End || next.meaning == Meaning::Start {
        return false;
    }
    let gap = &text[mark.range.end..next.range.start];
    let Some((_, below)) = gap.split_once(BREAKS) else {
        return next.meaning != Meaning::End || !gap.contains("  ") || gap.ends_with("  ");
    };
    if !next.starts_line {
        return false;
    }
    let added: usize = below.split(BREAKS).filter(|line| !is_listed(line)).map(|line| unquoted(line).len()).sum();
    if next.closed {
        return added <= MOST_ADDED_BYTES;
    }
    let after_blank_line = gap.matches('\n').count() > 1;
    added == 0 && (next.convincing || !after_blank_line || mark.meaning == Meaning::Start)
}

/// Talk about a tag is not a block. Nor are lines with no start or end, which anyone's log of decisions may look
/// like, unless one has wording that only we use, or they go on from a block that has not ended.
fn is_ours(block: &[Mark], goes_on: bool) -> bool {
    let lines = block.iter().filter(|mark| matches!(mark.meaning, Meaning::Line { .. })).count();
    let is_telling = |mark: &Mark| {
        use Meaning::Line;
        matches!(mark.meaning, Line { label: Label::Excerpt | Label::Correction, .. } | Line { to_verify: true, .. })
    };
    let is_framed = lines < block.len();
    (is_framed && lines > 0)
        || (block.iter().any(|mark| mark.convincing) && (is_framed || goes_on || block.iter().any(is_telling)))
}

/// How much text after a block's last mark is still the block's.
fn tail_length(text: &str, block: &[Mark]) -> usize {
    let last = &block[block.len() - 1];
    if !matches!(last.meaning, Meaning::Line { .. }) {
        return 0;
    }
    // A memory has no double space, so one is a blank line that the page flattened.
    let rest = &text[last.range.end..];
    let mut characters = rest.char_indices();
    let stop = characters.find(|&(at, character)| is_break(character) || (at > 0 && rest[at..].starts_with("  ")));
    match stop {
        Some((at, character)) if last.starts_line || character == ' ' => at,
        None if last.starts_line => rest.len(),
        _ => 0,
    }
}

/// Where the list that ends at `end` begins.
fn list_start(text: &str, end: usize) -> usize {
    let list = text[..end].split_inclusive('\n').rev().take_while(|line| is_listed(line));
    end - list.map(str::len).sum::<usize>()
}

fn is_listed(line: &str) -> bool {
    unquoted(line).strip_prefix(BULLETS).is_some_and(|rest| rest.starts_with(is_space))
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches(|character: char| character.is_whitespace() || character == '>')
}

/// Trims a piece of the message, but keeps the indent of its first line.
fn trim_blank_lines(piece: &str) -> &str {
    let blank = &piece[..piece.len() - piece.trim_start().len()];
    let indent = blank.rsplit_once(BREAKS).map_or(0, |(_, indent)| indent.len());
    piece[blank.len() - indent..].trim_end()
}

fn is_break(character: char) -> bool {
    BREAKS.contains(&character)
}

fn is_space(character: char) -> bool {
    character.is_whitespace() && !is_break(character)
}
