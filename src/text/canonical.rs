//! The part of a message that is the same on a page and in an export.
//!
//! A page renders Markdown and curls quotes; an export holds the source. Ids are made from what both keep.

use std::ops::Range;

use crate::record::Span;

/// Stands where forgotten text was, once for each canonical character, so that later spans keep their place.
pub const ERASED: char = '█';

pub fn canonical(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    each_kept(text, |_, character| kept.push(character));
    kept
}

/// The canonical span of a byte range of `text`.
pub fn span_of(text: &str, bytes: Range<usize>) -> Span {
    spans_of(text, &[bytes])[0]
}

/// The same for ranges that are in order and apart, in one pass.
pub fn spans_of(text: &str, ranges: &[Range<usize>]) -> Vec<Span> {
    let mut edges = ranges.iter().flat_map(|bytes| [bytes.start, bytes.end]).peekable();
    let (mut places, mut index) = (Vec::new(), 0);
    each_kept(text, |offset, _| {
        while edges.next_if(|&edge| edge <= offset).is_some() {
            places.push(index);
        }
        index += 1;
    });
    places.resize(2 * ranges.len(), index);
    places.as_chunks().0.iter().map(|&[start, end]| Span { start, end }).collect()
}

/// The bytes of each span, from its first canonical character to its last. They come in order and apart.
pub fn bytes_of(text: &str, spans: &[Span]) -> Vec<Range<usize>> {
    let (mut ranges, mut next, mut index) = (vec![0..0; spans.len()], 0, 0);
    each_kept(text, |offset, character| {
        while spans.get(next).is_some_and(|span| span.end <= index) {
            next += 1;
        }
        if let Some(span) = spans.get(next).filter(|span| span.start <= index) {
            let start = if span.start == index { offset } else { ranges[next].start };
            ranges[next] = start..offset + character.len_utf8();
        }
        index += 1;
    });
    ranges
}

/// `text` with the characters of `spans` blotted out. They come in order of their starts, and may overlap.
pub fn erase(text: &str, spans: impl IntoIterator<Item = Span>) -> String {
    let (mut erased, mut spans) = (String::with_capacity(text.len()), spans.into_iter().peekable());
    let (mut index, mut copied, mut end) = (0, 0, 0);
    each_kept(text, |offset, character| {
        let is_inside = index < end;
        while let Some(span) = spans.next_if(|span| span.start <= index) {
            end = end.max(span.end);
        }
        if index < end {
            // Inside a span only line breaks stay: spaces would show the length of each word.
            erased.extend(text[copied..offset].chars().filter(|&between| !is_inside || between == '\n'));
            erased.push(ERASED);
            copied = offset + character.len_utf8();
        }
        index += 1;
    });
    erased + &text[copied..]
}

pub fn is_erased(text: &str) -> bool {
    text.contains(ERASED)
}

fn each_kept(text: &str, mut keep: impl FnMut(usize, char)) {
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let content = without_line_marks(line);
        let offset = line_start + line.len() - content.len();
        let mut skip_to = 0;
        for (index, character) in content.char_indices() {
            if index < skip_to {
                continue;
            }
            if character == ']' {
                skip_to = index + link_target_length(&content[index..]);
            } else if !is_markup(character) {
                keep(offset + index, character);
            }
        }
        line_start += line.len();
    }
}

#[inline]
fn is_markup(character: char) -> bool {
    match character {
        '\t'..='\r' | ' ' | '*' | '_' | '~' | '`' | '|' | '\\' | '[' | '\'' | '"' => true,
        '\0'..='\x7F' => false,
        '‘' | '’' | '“' | '”' | '\u{200B}' | '\u{2060}' | '\u{FEFF}' => true,
        _ => character.is_whitespace(),
    }
}

/// Drops quote, heading and list marks, and whole fence and rule lines.
fn without_line_marks(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches(|character: char| character.is_whitespace() || character == '>');
        let is_language = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-".contains(&byte));
        let is_fence = line.starts_with("```") && is_language(line.trim_start_matches('`').trim());
        if is_fence || line.chars().all(|character| character.is_whitespace() || "-|:".contains(character)) {
            return "";
        }
        let (mark, rest) = line.split_once(' ').unwrap_or(("", line));
        let number = mark.strip_suffix(['.', ')']).unwrap_or_default();
        let is_number = (1..=3).contains(&number.len()) && number.bytes().all(|byte| byte.is_ascii_digit());
        let is_heading = !mark.is_empty() && mark.bytes().all(|byte| byte == b'#');
        if !(is_number || is_heading || matches!(mark, "-" | "+" | "*" | "•")) {
            return line;
        }
        line = rest;
    }
}

/// The length of a leading `](https://…)`, which a page does not show.
fn link_target_length(text: &str) -> usize {
    let target = text.strip_prefix("](http").and_then(|rest| rest.split_inclusive([')', ' ', ']']).next());
    target.filter(|target| target.ends_with(')')).map_or(0, |target| "](http".len() + target.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rendered_reply_equals_its_source() {
        let source = "## Plan\n\n1. Use **BullMQ** (it's on [npm](https://npmjs.com/bullmq))\n- run `npm i`\n\n---\n\
                      > \"quoted\"\n```js\nlet a_b = 1;\n```\n| a | b |\n|---|:-:|\n| 1 | 2 |";
        let page = "Plan\nUse BullMQ (it’s on npm)\nrun npm i\n“quoted”\nlet a_b = 1;\na\tb\n1\t2";
        assert_eq!(canonical(source), canonical(page));
    }

    #[test]
    fn what_changes_meaning_is_kept() {
        for (one, other) in [
            ("C++", "C#"),
            ("-5", "5"),
            ("3.12", "312"),
            ("👍", "👎"),
            ("ok.", "ok?"),
            ("1.", "2."),
            ("```", "```我不吃香菜"),
        ] {
            assert_ne!(canonical(one), canonical(other));
        }
    }

    #[test]
    fn erasing_keeps_later_spans_in_place() {
        let text = "I use **Vim** daily. 我不吃香菜。";
        let later = |text: &str| span_of(text, text.find('我').unwrap()..text.len());
        let erased = erase(text, [span_of(text, 0..20)]);
        assert_eq!(erased, "█████████████ 我不吃香菜。");
        assert_eq!(later(&erased), later(text));
    }

    #[test]
    fn many_spans_are_found_and_erased_at_once() {
        let text = "one two. three four. five";
        let [first, last] = spans_of(text, &[0..7, 21..25])[..] else { panic!() };
        assert_eq!(erase(text, [first, Span { start: 2, end: 4 }, last]), "██████. three four. ████");
    }
}
