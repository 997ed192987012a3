//! `tokenizer.json`, turned into tables that need no parsing.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokenizers::{Model, ModelWrapper, PostProcessor, PostProcessorWrapper};

use crate::format::{Algorithm, EMPTY_SLOT, MERGE_SPLIT_BITS, TokenizerSettings, probe};
use crate::pack::Pack;
use crate::source::Source;

/// How far below the rarest token an unknown character scores, as in SentencePiece.
const UNKNOWN_PENALTY: f64 = 10.0;

#[derive(Deserialize)]
struct File {
    added_tokens: Vec<AddedToken>,
    normalizer: Box<RawValue>,
    pre_tokenizer: Box<RawValue>,
    post_processor: PostProcessorWrapper,
    model: ModelWrapper,
}

#[derive(Deserialize)]
struct AddedToken {
    id: u32,
}

/// The parts of a model that `tokenizers` shows only by serialising it.
#[derive(Deserialize)]
struct Hidden {
    #[serde(default)]
    merges: Vec<(String, String)>,
    unk_id: Option<u32>,
}

pub fn add(pack: &mut Pack, source: &Source) -> Result<()> {
    let File { added_tokens, normalizer, pre_tokenizer, post_processor, model } = source.json("tokenizer.json")?;
    let hidden: Hidden = serde_json::from_slice(&serde_json::to_vec(&model)?)?;
    let tokens: Vec<String> = (0..model.get_vocab_size() as u32).map_while(|id| model.id_to_token(id)).collect();
    ensure!(tokens.len() == model.get_vocab_size(), "the vocabulary's ids have gaps");
    let (text, bounds) = end_to_end(tokens.iter().map(String::as_bytes));
    pack.tensor("vocabulary.text", &text);
    pack.tensor("vocabulary.bounds", &bounds);
    pack.tensor("vocabulary.slots", &slots(&tokens, &added_tokens));

    let algorithm = match &model {
        ModelWrapper::BPE(pairs) => {
            let marked =
                pairs.continuing_subword_prefix.iter().chain(&pairs.end_of_word_suffix).any(|mark| !mark.is_empty());
            ensure!(!marked && !pairs.byte_fallback && pairs.unk_token.is_none(), "only byte-level BPE is supported");
            add_merges(pack, &model, &hidden.merges)?;
            Algorithm::BytePairs { whole_words: pairs.ignore_merges }
        }
        ModelWrapper::WordPiece(pieces) => Algorithm::WordPiece {
            unknown: pieces.token_to_id(&pieces.unk_token).context("the vocabulary has no unknown token")?,
            continuation: pieces.continuing_subword_prefix.clone(),
            longest_word: pieces.max_input_chars_per_word,
        },
        ModelWrapper::Unigram(unigram) => {
            ensure!(!unigram.byte_fallback(), "Unigram with byte fallback is not supported");
            pack.tensor("vocabulary.scores", &unigram.iter().map(|(_, score)| *score).collect::<Vec<_>>());
            Algorithm::Unigram {
                unknown: hidden.unk_id.context("the vocabulary has no unknown token")?,
                unknown_score: unigram.min_score - UNKNOWN_PENALTY,
                longest_token: tokens.iter().map(String::len).fold(char::MAX.len_utf8(), usize::max),
            }
        }
        ModelWrapper::WordLevel(_) => bail!("word-level tokenizers are not supported"),
    };
    let frame = post_processor.process(Default::default(), None, true).map_err(anyhow::Error::from_boxed)?;
    let &[opening, closing] = frame.get_ids() else {
        bail!("only one special token on each side of a text is supported")
    };
    let settings =
        TokenizerSettings { normalizer, pre_tokenizer, algorithm, opening, closing, max_tokens: source.max_tokens };
    pack.property("tokenizer", serde_json::to_string(&settings)?);
    Ok(())
}

/// Half empty, so that a miss ends soon. Added tokens are left out, so that no text can produce one.
fn slots(tokens: &[String], added: &[AddedToken]) -> Vec<u32> {
    let mut slots = vec![EMPTY_SLOT; tokens.len() * 2 + 1];
    for (id, token) in (0..).zip(tokens).filter(|(id, _)| added.iter().all(|added| added.id != *id)) {
        let free = probe(token, slots.len()).find(|&slot| slots[slot] == EMPTY_SLOT).expect("half the slots are empty");
        slots[free] = id;
    }
    slots
}

fn add_merges(pack: &mut Pack, model: &ModelWrapper, ranked: &[(String, String)]) -> Result<()> {
    ensure!(ranked.len() < 1 << (u32::BITS - MERGE_SPLIT_BITS), "the tokenizer has too many merges");
    let mut by_token = vec![Vec::new(); model.get_vocab_size()];
    for (rank, (left, right)) in (0_u32..).zip(ranked) {
        ensure!(left.len() < 1 << MERGE_SPLIT_BITS, "the tokenizer has too long a token");
        let id = model.token_to_id(&format!("{left}{right}")).context("a merge makes no token")?;
        by_token[id as usize].push(rank << MERGE_SPLIT_BITS | left.len() as u32);
    }
    let (merges, bounds) = end_to_end(by_token.iter().map(Vec::as_slice));
    pack.tensor("vocabulary.merges", &merges);
    pack.tensor("vocabulary.merge_bounds", &bounds);
    Ok(())
}

fn end_to_end<'a, T: Copy + 'a>(lists: impl Iterator<Item = &'a [T]>) -> (Vec<T>, Vec<u32>) {
    let (mut items, mut bounds) = (Vec::new(), vec![0]);
    for list in lists {
        items.extend(list);
        bounds.push(items.len() as u32);
    }
    (items, bounds)
}
