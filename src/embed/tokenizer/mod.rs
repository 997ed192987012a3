//! Text to token ids. `tokenizers` normalises and splits; the vocabulary is ours, because building theirs takes
//! seconds and more memory than the model. Special tokens are not in it, so a text that spells one stays text.

mod byte_pairs;
mod unigram;
mod vocabulary;
mod word_piece;

use std::ops::Range;

use tokenizers::{
    NormalizedString, Normalizer, NormalizerWrapper, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer,
    PreTokenizerWrapper,
};
use tract_onnx::tract_core::internal::{TractResult, ensure};

use self::byte_pairs::BytePairs;
use self::unigram::Unigram;
use self::vocabulary::Vocabulary;
use self::word_piece::WordPiece;
use super::format::{Algorithm, TokenizerSettings};
use super::weights::Weights;
use crate::{Error, Result};

/// How much of a long text is read for each token wanted. Prose takes four or five bytes a token.
const BYTES_A_TOKEN: usize = 16;
const SPECIAL_TOKENS: usize = 2;

trait WordCutter: Send + Sync {
    fn cut(&self, word: &str, tokens: &mut Vec<u32>);
}

pub struct Tokenizer {
    normalizer: Option<NormalizerWrapper>,
    pre_tokenizer: PreTokenizerWrapper,
    cutter: Box<dyn WordCutter>,
    vocabulary: Vocabulary,
    opening: u32,
    closing: u32,
    max_tokens: usize,
}

impl Tokenizer {
    pub fn new(settings: TokenizerSettings, weights: &Weights) -> TractResult<Self> {
        ensure!(settings.max_tokens > SPECIAL_TOKENS, "the tokenizer leaves no room for text");
        let vocabulary = Vocabulary::new(weights)?;
        let cutter: Box<dyn WordCutter> = match settings.algorithm {
            Algorithm::BytePairs { whole_words } => Box::new(BytePairs {
                vocabulary,
                merges: weights.view("vocabulary.merges")?,
                merge_bounds: weights.view("vocabulary.merge_bounds")?,
                whole_words,
            }),
            Algorithm::WordPiece { unknown, continuation, longest_word } => {
                Box::new(WordPiece { vocabulary, unknown, continuation, longest_word })
            }
            Algorithm::Unigram { unknown, unknown_score, longest_token } => {
                let scores = weights.view("vocabulary.scores")?;
                Box::new(Unigram { vocabulary, scores, unknown, unknown_score, longest_token })
            }
        };
        Ok(Self {
            normalizer: serde_json::from_str(settings.normalizer.get())?,
            pre_tokenizer: serde_json::from_str(settings.pre_tokenizer.get())?,
            cutter,
            vocabulary: Vocabulary::new(weights)?,
            opening: settings.opening,
            closing: settings.closing,
            max_tokens: settings.max_tokens,
        })
    }

    /// At most `budget` ids, or the model's own limit. A longer text loses its middle, which is never read.
    pub fn encode(&self, text: &str, budget: usize) -> Result<Vec<u32>> {
        if budget <= SPECIAL_TOKENS {
            return Err(Error::InvalidArgument(format!("a budget of {budget} tokens leaves no room for text")));
        }
        let room = budget.min(self.max_tokens) - SPECIAL_TOKENS;
        let reach = room * BYTES_A_TOKEN / 2;
        let parts = if text.len() <= 2 * reach {
            [text, ""]
        } else {
            [&text[..text.floor_char_boundary(reach)], &text[text.ceil_char_boundary(text.len() - reach)..]]
        };
        let mut tokens = vec![self.opening];
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            self.each_word(part, |word, _| self.cutter.cut(word, &mut tokens))?;
        }
        if tokens.len() > 1 + room {
            tokens.drain(1 + room.div_ceil(2)..tokens.len() - room / 2);
        }
        tokens.push(self.closing);
        Ok(tokens)
    }

    /// The ids of a text up to the model's limit and, for each but the special two, its last byte in the text.
    /// That is exact for byte pairs, whose tokens are spelled with one character a byte.
    pub fn locate(&self, text: &str) -> Result<(Vec<u32>, Vec<usize>)> {
        let (mut tokens, mut bytes) = (vec![self.opening], Vec::new());
        self.each_word(text, |word, place| {
            self.cutter.cut(word, &mut tokens);
            let mut end = place.start;
            for &token in &tokens[1 + bytes.len()..] {
                end = place.end.min(end + self.vocabulary.characters(token));
                bytes.push(end.saturating_sub(1));
            }
        })?;
        bytes.truncate(self.max_tokens - SPECIAL_TOKENS);
        tokens.truncate(1 + bytes.len());
        tokens.push(self.closing);
        Ok((tokens, bytes))
    }

    /// Visits each normalised word, with its bytes in `text`.
    fn each_word(&self, text: &str, mut visit: impl FnMut(&str, Range<usize>)) -> Result<()> {
        let failed = |cause| Error::Model(format!("its tokenizer failed: {cause}"));
        let mut normalized = NormalizedString::from(text);
        if let Some(normalizer) = &self.normalizer {
            normalizer.normalize(&mut normalized).map_err(failed)?;
        }
        let mut words = PreTokenizedString::from(normalized);
        self.pre_tokenizer.pre_tokenize(&mut words).map_err(failed)?;
        for (word, (start, end), _) in words.get_splits(OffsetReferential::Original, OffsetType::Byte) {
            visit(word, start..end);
        }
        Ok(())
    }
}
