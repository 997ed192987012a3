//! Byte-pair encoding: neighbours are merged, best rank first and leftmost first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::WordCutter;
use super::vocabulary::{Vocabulary, entry};
use crate::embed::format::MERGE_SPLIT_BITS;
use crate::embed::weights::View;

pub struct BytePairs {
    pub vocabulary: Vocabulary,
    /// For each token, the merges that make it.
    pub merges: View<u32>,
    pub merge_bounds: View<u32>,
    /// Whether a word that is itself a token skips merging.
    pub whole_words: bool,
}

impl BytePairs {
    /// Where the merge of `pair[..split]` and `pair[split..]` ranks, if there is one.
    fn rank(&self, pair: &str, split: usize) -> Option<u32> {
        let merges = entry(&self.merges, &self.merge_bounds, self.vocabulary.id(pair)?);
        merges.iter().copied().find(|merge| (merge % (1 << MERGE_SPLIT_BITS)) as usize == split)
    }
}

impl WordCutter for BytePairs {
    fn cut(&self, word: &str, tokens: &mut Vec<u32>) {
        if self.whole_words
            && let Some(id) = self.vocabulary.id(word)
        {
            return tokens.push(id);
        }
        let mut is_cut: Vec<bool> = (0..=word.len()).map(|at| word.is_char_boundary(at)).collect();
        let after = |is_cut: &[bool], at: usize| (at + 1..is_cut.len()).find(|&next| is_cut[next]);
        // The merge that would remove the cut at `middle`.
        let merge_at = |is_cut: &[bool], middle: usize| {
            let (start, end) = ((0..middle).rfind(|&at| is_cut[at])?, after(is_cut, middle)?);
            Some(Reverse((self.rank(&word[start..end], middle - start)?, start, middle, end)))
        };
        let mut queue: BinaryHeap<_> = word.char_indices().filter_map(|(at, _)| merge_at(&is_cut, at)).collect();
        while let Some(Reverse((_, start, middle, end))) = queue.pop() {
            if is_cut[start] && is_cut[middle] && is_cut[end] {
                is_cut[middle] = false;
                queue.extend([start, end].into_iter().filter_map(|at| merge_at(&is_cut, at)));
            }
        }
        let mut start = 0;
        while let Some(end) = after(&is_cut, start) {
            tokens.extend(self.vocabulary.id(&word[start..end]));
            start = end;
        }
    }
}
