//! Cuts a long text into passages that fit the model's budget, and says which get a vector.

use std::ops::Range;

use super::postings::CAPACITY;
use crate::text::stretches;

/// About 110 tokens, in English and in Chinese alike.
const PASSAGE_BYTES: usize = 520;
/// Embedding is the main cost of an import, and replies are most of the text. A reply's opening says what it is about.
const EMBEDDED_OF_REPLY: usize = 2;
/// The middle of a very long message from the user is a paste.
const EMBEDDED_AT_EACH_END: usize = 4;

/// Ranges that cover the text, of about equal length. There is at least one, and they fit in one segment.
pub fn split(text: &str) -> Vec<Range<usize>> {
    stretches(text, PASSAGE_BYTES.max(text.len() / (CAPACITY / 8)))
}

pub fn is_embedded(ordinal: usize, count: usize, from_user: bool) -> bool {
    if from_user {
        ordinal < EMBEDDED_AT_EACH_END || ordinal + EMBEDDED_AT_EACH_END >= count
    } else {
        ordinal < EMBEDDED_OF_REPLY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_cover_any_text_and_fit_a_segment() {
        for text in [String::new(), "短".into(), "没有标点".repeat(500_000), "x".repeat(521), "a b\n".repeat(2_000_000)]
        {
            let passages = split(&text);
            assert!(passages.len() <= CAPACITY);
            assert_eq!(passages.into_iter().map(|bytes| &text[bytes]).collect::<String>(), text);
        }
    }

    #[test]
    fn passages_end_with_their_sentences() {
        for (sentence, end) in
            [("Version 3.12 is out, and it is faster. ", "faster. "), ("新版本发布了，速度更快。", "。")]
        {
            let text = sentence.repeat(60);
            let passages = split(&text);
            assert!(passages.len() > 3);
            assert!(passages.into_iter().all(|bytes| bytes.len() <= PASSAGE_BYTES && text[bytes].ends_with(end)));
        }
    }
}
