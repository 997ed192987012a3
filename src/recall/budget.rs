//! A block that grows line by line within its budget.

use super::Draft;
use crate::{
    record::Masking,
    text::{
        Language,
        block::{self, Line},
        estimate_tokens,
    },
};

pub struct Budget<'a> {
    masking: &'a Masking,
    language: Language,
    max_tokens: u32,
    lines: Vec<Line>,
}

impl<'a> Budget<'a> {
    pub fn new(max_tokens: u32, masking: &'a Masking, language: Language) -> Self {
        Self { masking, language, max_tokens, lines: Vec::new() }
    }

    /// One with the same room, and no lines.
    pub fn emptied(&self) -> Self {
        Self { lines: Vec::new(), ..*self }
    }

    /// The tokens of its line, without the block's frame.
    pub fn cost(&self, draft: &Draft) -> u32 {
        let block = block::render(&[draft.line(self.masking)], self.language);
        estimate_tokens(block.split_inclusive('\n').nth(1).unwrap_or_default())
    }

    /// Adds its line at the end, if the block then stays within the budget.
    pub fn add(&mut self, draft: &Draft) -> bool {
        self.insert(self.lines.len(), draft)
    }

    pub fn insert(&mut self, place: usize, draft: &Draft) -> bool {
        self.lines.insert(place, draft.line(self.masking));
        let fits = estimate_tokens(&self.block()) <= self.max_tokens;
        if !fits {
            self.lines.remove(place);
        }
        fits
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn block(&self) -> String {
        block::render(&self.lines, self.language)
    }
}
