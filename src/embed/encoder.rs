//! The model itself: tokenizer, token table and graph.

use std::rc::Rc;

use tract_onnx::Onnx;
use tract_onnx::tract_core::internal::{Framework, TractErrorContext, TractResult};

use super::aim::Aim;
use super::format::{BLOCK, CENTRES, INTENTS};
use super::graph::Graph;
use super::table::TokenTable;
use super::tokenizer::Tokenizer;
use super::vector::{dot, unit_length};
use super::weights::{View, Weights};
use super::{Comparison, Intent, Judgement, Model, Space, kernel};
use crate::{Error, Result};

/// Short texts share one pass over the weights, up to about this many tokens. More would fall out of the cache.
const TOKENS_A_PASS: usize = 96;

pub struct Encoder {
    tag: String,
    kernel_name: &'static str,
    tokenizer: Tokenizer,
    table: TokenTable,
    meaning: Body,
    tuned: Option<Tuned>,
    /// What reads for a model that is not tuned.
    lender: Option<Rc<Encoder>>,
}

struct Body {
    graph: Graph,
    centre: View<f32>,
}

struct Tuned {
    help: Body,
    reader: Graph,
    intents: View<f32>,
    aim: Aim,
}

impl Encoder {
    pub(super) fn assemble(tag: String, mut onnx: &[u8], weights: Vec<u8>, start: usize) -> TractResult<Self> {
        let model = Onnx::default().proto_model_for_read(&mut onnx)?;
        let graph = model.graph.context("the pack has no graph")?;
        let settings = model.metadata_props.iter().find(|entry| entry.key == "tokenizer");
        let settings = serde_json::from_str(&settings.context("the pack has no tokenizer")?.value)?;
        let weights = Weights::new(weights, start, &graph.initializer)?;
        let table = TokenTable::new(&weights)?;
        let (kernel_name, kernel) = kernel::fastest().context("this engine's SIMD instructions give wrong results")?;
        let output = |number| Graph::new(&graph, number, table.width(), &weights, kernel);
        let body = |number| TractResult::Ok(Body { graph: output(number)?, centre: weights.view(CENTRES[number])? });
        let tuned = || {
            let (intents, aim) = (weights.view(INTENTS)?, Aim::new(&weights)?);
            TractResult::Ok(Tuned { help: body(1)?, reader: output(2)?, intents, aim })
        };
        let (meaning, tuned) = (body(0)?, weights.has(INTENTS).then(tuned).transpose()?);
        Ok(Self {
            tag,
            kernel_name,
            tokenizer: Tokenizer::new(settings, &weights)?,
            table,
            meaning,
            tuned,
            lender: None,
        })
    }

    pub fn is_tuned(&self) -> bool {
        self.tuned.is_some()
    }

    /// Keeps this model's vectors, and has a tuned one read for it.
    pub fn reading_with(self, tuned: Rc<Encoder>) -> Self {
        Self { tag: format!("{}+{}", self.tag, tuned.tag), lender: Some(tuned), ..self }
    }

    /// The model that reads for this one, with its reader.
    fn reader(&self) -> Option<(&Self, &Graph)> {
        let model = self.lender.as_deref().unwrap_or(self);
        Some((model, &model.tuned.as_ref()?.reader))
    }

    fn body(&self, space: Space) -> &Body {
        self.tuned.as_ref().filter(|_| space == Space::Help).map_or(&self.meaning, |tuned| &tuned.help)
    }

    /// The ids that the model sees for a text: at most `budget`, counting the two special tokens around it.
    pub fn tokens(&self, text: &str, budget: usize) -> Result<Vec<u32>> {
        self.tokenizer.encode(text, budget)
    }

    /// Which int8 kernel this processor or engine got. They differ only in speed.
    pub fn kernel(&self) -> &'static str {
        self.kernel_name
    }

    fn run(&self, graph: &Graph, texts: &[Vec<u32>]) -> Result<Vec<f32>> {
        if let Some(token) = texts.iter().flatten().find(|&&token| !self.table.has(token)) {
            return Err(Error::Model(format!("its table has no token {token}")));
        }
        let rows: Vec<f32> = texts.iter().map(|tokens| self.table.look_up(tokens)).collect::<Vec<_>>().concat();
        let lengths: Vec<u32> = texts.iter().map(|tokens| tokens.len() as u32).collect();
        graph.run(&rows, &lengths).map_err(|cause| Error::Model(format!("{cause:#}")))
    }

    fn pass(&self, Body { graph, centre }: &Body, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let pooled = self.run(graph, texts)?;
        if pooled.is_empty() || pooled.len() != texts.len() * centre.len() {
            return Err(Error::Model("its graph does not give one vector for each text".to_owned()));
        }
        let vectors: Vec<Vec<f32>> = pooled.chunks(centre.len()).map(unit_length).collect();
        // No index takes such a vector, so the background work would ask for it for ever.
        if !vectors.iter().flatten().chain(&**centre).all(|value| value.is_finite()) {
            return Err(Error::Model("it gives values that are not numbers".to_owned()));
        }
        Ok(vectors)
    }
}

impl Model for Encoder {
    fn tag(&self) -> &str {
        &self.tag
    }

    fn centre(&self, space: Space) -> &[f32] {
        &self.body(space).centre
    }

    fn embed(&self, space: Space, texts: &[&str], budget: usize) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::with_capacity(texts.len());
        let mut waiting = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            waiting.push(self.tokens(text, budget)?);
            if index + 1 == texts.len() || waiting.iter().map(Vec::len).sum::<usize>() >= TOKENS_A_PASS {
                vectors.extend(self.pass(self.body(space), &waiting)?);
                waiting.clear();
            }
        }
        Ok(vectors)
    }

    fn aim(&self, vector: &[f32]) -> Vec<f32> {
        self.tuned.as_ref().map_or_else(|| vector.to_vec(), |tuned| tuned.aim.apply(vector, &self.meaning.centre))
    }

    fn intent(&self, vector: &[f32]) -> Option<Intent> {
        let odds = |row: &[f32]| dot(row, vector) + row[vector.len()];
        let odds: Vec<f32> = self.tuned.as_ref()?.intents.chunks_exact(vector.len() + 1).map(odds).collect();
        let [needs_memory, looks_back, profile, recap] = odds.try_into().ok()?;
        Some(Intent { needs_memory, looks_back, profile, recap })
    }

    fn read(&self, window: &str) -> Result<Vec<Judgement>> {
        let Some((model, reader)) = self.reader() else { return Ok(Vec::new()) };
        let (tokens, bytes) = model.tokenizer.locate(window)?;
        let odds = model.run(reader, &[tokens])?;
        // The first row is the opening token's.
        let rows = odds.as_chunks().0.iter().skip(1);
        Ok(bytes.into_iter().zip(rows).map(|(byte, row)| Judgement::of(byte, row)).collect())
    }

    fn compare(&self, pairs: &[String]) -> Result<Vec<Comparison>> {
        let Some((model, reader)) = self.reader() else { return Ok(vec![Comparison::default(); pairs.len()]) };
        let compare = |pair: &String| {
            let odds = model.run(reader, &[model.tokenizer.locate(pair)?.0])?;
            Ok(odds.first_chunk::<BLOCK>().map(Comparison::of).unwrap_or_default())
        };
        pairs.iter().map(compare).collect()
    }
}
