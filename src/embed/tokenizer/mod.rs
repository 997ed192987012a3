//! Text to token ids. `tokenizers` normalises and splits; the vocabulary is ours, because building theirs takes
//! seconds and more memory than the model. Special tokens are not in it, so a text that spells one stays text.

mod byte_pairs;
mod unigram;
mod vocabulary;
mod word_piece;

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
            self.cut(part, &mut tokens).map_err(|cause| Error::Model(format!("its tokenizer failed: {cause}")))?;
        }
        if tokens.len() > 1 + room {
            tokens.drain(1 + room.div_ceil(2)..tokens.len() - room / 2);
        }
        tokens.push(self.closing);
        Ok(tokens)
    }

    fn cut(&self, text: &str, tokens: &mut Vec<u32>) -> tokenizers::Result<()> {
        let mut normalized = NormalizedString::from(text);
        if let Some(normalizer) = &self.normalizer {
            normalizer.normalize(&mut normalized)?;
        }
        let mut words = PreTokenizedString::from(normalized);
        self.pre_tokenizer.pre_tokenize(&mut words)?;
        for (word, ..) in words.get_splits(OffsetReferential::Normalized, OffsetType::None) {
            self.cutter.cut(word, tokens);
        }
        Ok(())
    }
}
