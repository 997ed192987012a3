//! WordPiece: the longest token that starts what is left of a word, again and again.

use super::WordCutter;
use super::vocabulary::Vocabulary;

pub struct WordPiece {
    pub vocabulary: Vocabulary,
    pub unknown: u32,
    /// What marks a token that does not start a word.
    pub continuation: String,
    /// In characters.
    pub longest_word: usize,
}

impl WordPiece {
    fn pieces(&self, word: &str) -> Option<Vec<u32>> {
        if word.chars().count() > self.longest_word {
            return None;
        }
        let mut pieces = Vec::new();
        let mut start = 0;
        while start < word.len() {
            let mark = if start == 0 { "" } else { &self.continuation };
            let rest = [mark, &word[start..]].concat();
            let (id, end) = (mark.len() + 1..=rest.len())
                .rev()
                .find_map(|end| Some((self.vocabulary.id(rest.get(..end)?)?, end)))?;
            pieces.push(id);
            start += end - mark.len();
        }
        Some(pieces)
    }
}

impl WordCutter for WordPiece {
    fn cut(&self, word: &str, tokens: &mut Vec<u32>) {
        tokens.extend(self.pieces(word).unwrap_or_else(|| vec![self.unknown]));
    }
}
