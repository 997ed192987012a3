//! A list of requirements, which is one memory: its items mean little apart.

use std::ops::Range;

use super::{
    clauses,
    frames::Sentence,
    plain::{group, headed, tidy, words},
};
use crate::text::{
    Language,
    rules::{CLAUSES, COMMANDS, FRAMES},
};

const MOST_WORDS: usize = 220;

pub struct List {
    /// Which sentences it covers, heading first.
    pub sentences: Range<usize>,
    pub text: String,
}

/// The list that `sentences[heading]` opens. Bullets are not looked for, since a page shows none.
pub fn at(sentences: &[Sentence], heading: usize) -> Option<List> {
    let title = &sentences[heading].plain;
    let is_heading = title.is(&FRAMES, "requirements") || title.text.ends_with(':') && title.is(&COMMANDS, "remember");
    if !is_heading || sentences.get(heading + 1)?.breaks == 0 {
        return None;
    }
    let mut length = 0;
    let is_item = |&(index, sentence): &(usize, &Sentence)| {
        let plain = &sentence.plain;
        length += words(&plain.text);
        let is_parted = index > 0 && sentence.breaks > 1 && !sentence.is_marked;
        let is_request = plain.text.ends_with('?') || plain.is(&CLAUSES, "plea") && clauses::only_asks(&plain.text);
        length <= MOST_WORDS && !is_parted && !is_request
    };
    let items: Vec<_> = sentences[heading + 1..]
        .iter()
        .enumerate()
        .take_while(is_item)
        .map(|(_, item)| tidy(item.plain.source))
        .collect();
    let separator = if Language::of(title.source) == Language::Chinese { "；" } else { "; " };
    let lead_in = group(&COMMANDS, "remember", &title.text).or_else(|| group(&CLAUSES, "lead-in", &title.text));
    let name = tidy(title.original(lead_in.map_or(0, |range| range.end)..title.text.len()));
    let text = if name.is_empty() { items.join(separator) } else { headed(&name, &items.join(separator)) };
    (!items.is_empty()).then(|| List { sentences: heading..heading + 1 + items.len(), text })
}
