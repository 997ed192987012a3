//! The lines that a person wrote as prose.
//!
//! Lines are judged by their shape, not parsed as Markdown: a page shows code without its fences, and most people
//! paste code and logs with none.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{rules::PASTED, sentences};

/// The start of a line is enough to know it by.
const INSPECTED: usize = 400;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Prose,
    Blank,
    /// Fenced or quoted: where it ends is certain.
    Marked,
    /// Code, a log or data, known only by its look.
    Pasted,
}

/// Runs of the writer's own lines: no code, logs, quoted paragraphs, transcripts or pasted data, fenced or not.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut shapes = shapes(&lines);
    mark_transcript(&lines, &mut shapes);
    let quotations = sentences::quotations(text);
    let mut spans: Vec<Range<usize>> = Vec::new();
    let (mut offset, mut continues) = (0, false);
    for (index, line) in lines.iter().enumerate() {
        let range = offset + line.len() - line.trim_start().len()..offset + line.trim_end().len();
        offset += line.len();
        if shapes[index] == Shape::Blank {
            continue;
        }
        let quotation = quotations.get(quotations.partition_point(|quotation| quotation.end < range.end));
        let is_quoted = quotation.is_some_and(|quotation| quotation.start <= range.start);
        // A wordy line in the midst of code is a comment, a string or a wrapped log message.
        let is_enclosed =
            index > 0 && shapes[index - 1] == Shape::Pasted && shapes.get(index + 1) == Some(&Shape::Pasted);
        let is_prose = shapes[index] == Shape::Prose && !is_quoted && !is_enclosed;
        match spans.last_mut() {
            Some(span) if is_prose && continues => span.end = range.end,
            _ if is_prose => spans.push(range),
            _ => {}
        }
        continues = is_prose;
    }
    spans
}

/// The sentences of those lines.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let split = |span: Range<usize>| {
        let sentences = sentences::split(&text[span.clone()]).into_iter();
        sentences.map(move |bytes| span.start + bytes.start..span.start + bytes.end)
    };
    spans(text).into_iter().flat_map(split).collect()
}

fn shapes(lines: &[&str]) -> Vec<Shape> {
    let mut fence: Option<&str> = None;
    let mut previous = Shape::Blank;
    let shape_of = |line: &&str| {
        let content = line.trim();
        let opener = ["```", "~~~", "\"\"\"", "'''"].into_iter().find(|mark| content.contains(mark));
        previous = match (fence, opener) {
            (None, _) if is_opening_tag(content) => {
                fence = Some("</");
                Shape::Marked
            }
            (Some(mark), _) => {
                fence = fence.filter(|_| !content.contains(mark));
                Shape::Marked
            }
            (None, Some(mark)) if content.starts_with(mark) => {
                fence = (content.matches(mark).count() == 1).then_some(mark);
                Shape::Marked
            }
            (None, Some("```")) if content.matches("```").count() == 1 => {
                fence = opener;
                Shape::Prose
            }
            _ if content.is_empty() => Shape::Blank,
            _ if content.starts_with('>') => Shape::Marked,
            _ if previous == Shape::Pasted && line.starts_with([' ', '\t']) => Shape::Pasted,
            _ if looks_pasted(&content[..content.floor_char_boundary(INSPECTED)]) => Shape::Pasted,
            _ => Shape::Prose,
        };
        previous
    };
    lines.iter().map(shape_of).collect()
}

/// `<document>` on a line of its own, which is how people and programs wrap text for a model.
fn is_opening_tag(line: &str) -> bool {
    let name = line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    name.is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(['<', '/', '@']))
}

fn looks_pasted(line: &str) -> bool {
    let symbols = line.bytes().filter(|byte| b"{}[]<>=;|\\\t".contains(byte)).count();
    symbols >= 4 && symbols * 9 > line.len() || PASTED.fired(line).next().is_some()
}

/// "Ana: …", "Bo: …", "Ana: …": a label that comes back is a speaker, whereas a form names each field once.
fn mark_transcript(lines: &[&str], shapes: &mut [Shape]) {
    let mut turns: FxHashMap<&str, usize> = FxHashMap::default();
    for name in lines.iter().filter_map(|line| speaker(line)) {
        *turns.entry(name).or_default() += 1;
    }
    if turns.len() > 1 && turns.values().any(|&count| count > 1) {
        for (line, shape) in lines.iter().zip(shapes) {
            if speaker(line).is_some() {
                *shape = Shape::Marked;
            }
        }
    }
}

fn speaker(line: &str) -> Option<&str> {
    let (name, said) = line.split_once([':', '：'])?;
    let is_name = name.len() <= 18 && name.chars().all(|character| character.is_alphabetic() || character == ' ');
    (is_name && !said.trim().is_empty()).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prose(text: &str) -> Vec<&str> {
        spans(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn code_is_left_out_with_or_without_its_fence() {
        let code = "def total(rows):\n    # we always round down\n    return sum(rows)";
        assert_eq!(prose(&format!("Look:\n```py\n{code}\n```\nWhy?")), ["Look:", "Why?"]);
        assert_eq!(prose(&format!("Look:\n{code}\nWhy?")), ["Look:", "Why?"]);
    }

    #[test]
    fn logs_quotes_and_transcripts_are_left_out() {
        assert_eq!(prose("看看\n[ERROR] 我们决定重试\n> 我住在海边\n“我从不迟到。\n真的。”\n谢了"), ["看看", "谢了"]);
        assert_eq!(prose("Ana: I quit\nBo: I moved\nAna: ok\nthoughts?"), ["thoughts?"]);
    }

    #[test]
    fn paragraphs_and_forms_are_prose() {
        let text = "We use C++ (mostly).\n\nBudget: $40\nCity: Oslo\n- no ads;\n- no tracking";
        assert_eq!(prose(text), [text]);
    }
}
