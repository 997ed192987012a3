//! Where a query's words stand in a text, as the index would match them.

use std::ops::Range;

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::{is_han, terms::terms};

pub struct Highlighter {
    terms: FxHashSet<String>,
    /// A query with a pair of characters in it does not light up each of them alone.
    has_pairs: bool,
}

impl Highlighter {
    pub fn new(query: &str) -> Self {
        let terms: FxHashSet<String> = terms(query).into_iter().collect();
        let has_pairs = terms.iter().any(|term| term.chars().filter(|character| is_han(*character)).count() > 1);
        Self { terms, has_pairs }
    }

    /// In UTF-16 units, as JavaScript counts. Ranges that touch are joined.
    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let (mut ranges, mut offset) = (Vec::<Range<usize>>::new(), 0);
        let mut previous: Option<(usize, usize)> = None;
        for (byte, word) in text.split_word_bound_indices() {
            let (end, is_character) = (offset + word.encode_utf16().count(), word.starts_with(is_han));
            let pair = previous.filter(|&(from, _)| is_character && self.holds_pair(&text[from..byte + word.len()]));
            let is_lit = !(is_character && self.has_pairs) && terms(word).iter().any(|term| self.terms.contains(term));
            if let Some(start) = pair.map(|(_, start)| start).or(is_lit.then_some(offset)) {
                match ranges.last_mut() {
                    Some(last) if last.end >= start => last.end = end,
                    _ => ranges.push(start..end),
                }
            }
            (previous, offset) = (is_character.then_some((byte, offset)), end);
        }
        ranges
    }

    fn holds_pair(&self, pair: &str) -> bool {
        terms(pair).iter().any(|term| term.chars().count() > 1 && self.terms.contains(term))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lit(query: &str, text: &str) -> Vec<String> {
        let units: Vec<u16> = text.encode_utf16().collect();
        Highlighter::new(query).ranges(text).into_iter().map(|range| String::from_utf16_lossy(&units[range])).collect()
    }

    #[test]
    fn it_lights_other_forms_of_a_word_and_no_stop_word() {
        assert_eq!(lit("the failing queue", "🙂 The Queues failed on Python 3.12"), ["Queues", "failed"]);
    }

    #[test]
    fn it_lights_chinese_words_in_either_script() {
        assert_eq!(lit("灰度发布", "遷移採用灰度發布，速度不重要"), ["灰度發布"]);
        assert_eq!(lit("猫", "我养了一只猫"), ["猫"]);
    }
}
