//! Unigram: the likeliest way to cut a word, by the Viterbi algorithm.

use super::WordCutter;
use super::vocabulary::Vocabulary;
use crate::embed::weights::View;

pub struct Unigram {
    pub vocabulary: Vocabulary,
    /// Each token's log probability.
    pub scores: View<f64>,
    pub unknown: u32,
    pub unknown_score: f64,
    /// In bytes.
    pub longest_token: usize,
}

/// The last token on the best path to some place in the word.
#[derive(Clone, Copy)]
struct Arrival {
    score: f64,
    start: usize,
    id: u32,
}

impl WordCutter for Unigram {
    fn cut(&self, word: &str, tokens: &mut Vec<u32>) {
        let mut best = vec![Arrival { score: f64::NEG_INFINITY, start: 0, id: self.unknown }; word.len() + 1];
        best[0].score = 0.0;
        for (start, first) in word.char_indices() {
            for end in start + 1..=word.len().min(start.saturating_add(self.longest_token)) {
                let (id, score) = match word.get(start..end).and_then(|token| self.vocabulary.id(token)) {
                    Some(id) => (id, self.scores.get(id as usize).copied().unwrap_or(self.unknown_score)),
                    None if end - start == first.len_utf8() => (self.unknown, self.unknown_score),
                    None => continue,
                };
                let score = score + best[start].score;
                if score > best[end].score {
                    best[end] = Arrival { score, start, id };
                }
            }
        }
        let mut backwards = Vec::new();
        let mut end = word.len();
        while end > 0 {
            backwards.push(best[end].id);
            end = best[end].start;
        }
        backwards.dedup_by(|a, b| a == b && *a == self.unknown);
        tokens.extend(backwards.into_iter().rev());
    }
}
