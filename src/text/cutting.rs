//! Making a long text fit.

use std::ops::Range;

pub const ELLIPSIS: &str = "…";

/// At most `bytes` of each end.
pub fn ends(text: &str, bytes: usize) -> String {
    if text.len() <= 2 * bytes {
        return text.to_owned();
    }
    let (head, tail) = (text.floor_char_boundary(bytes), text.ceil_char_boundary(text.len() - bytes));
    format!("{} {ELLIPSIS} {}", &text[..head], &text[tail..])
}

/// Ranges that cover the text, of about equal length and at most `longest` bytes. There is at least one.
pub fn stretches(text: &str, longest: usize) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut start = 0;
    while text.len() - start > longest {
        let left = text.len() - start;
        let even = left / left.div_ceil(longest);
        let from = text.floor_char_boundary(start + even * 2 / 3);
        let to = text.floor_char_boundary(start + longest.min(even * 4 / 3));
        let end = from + best_cut(&text[from..to]);
        stretches.push(start..end);
        start = end;
    }
    stretches.push(start..text.len());
    stretches
}

/// After the last line; failing that, the last sentence, clause or word.
fn best_cut(window: &str) -> usize {
    const BREAKS: [&[&str]; 4] =
        [&["\n"], &[". ", "? ", "! ", "。", "？", "！"], &[", ", "; ", "，", "；", "、"], &[" "]];
    let after_last = |mark: &&str| {
        let last = mark.chars().next()?;
        window.rmatch_indices(last).find(|&(at, _)| window[at..].starts_with(mark)).map(|(at, _)| at + mark.len())
    };
    BREAKS.iter().find_map(|marks| marks.iter().filter_map(after_last).max()).unwrap_or(window.len())
}
