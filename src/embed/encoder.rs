//! The model itself: tokenizer, token table and graph.

use tract_onnx::Onnx;
use tract_onnx::tract_core::internal::{Framework, TractErrorContext, TractResult};

use super::Model;
use super::graph::Graph;
use super::table::TokenTable;
use super::tokenizer::Tokenizer;
use super::weights::{View, Weights};
use crate::{Error, Result};

/// Short texts share one pass over the weights, up to about this many tokens. More would fall out of the cache.
const TOKENS_A_PASS: usize = 96;

pub struct Encoder {
    tag: String,
    centre: View<f32>,
    fitted: Vec<(String, String)>,
    tokenizer: Tokenizer,
    table: TokenTable,
    graph: Graph,
}

impl Encoder {
    pub(super) fn assemble(
        tag: String,
        mut onnx: &[u8],
        weights: Vec<u8>,
        start: usize,
        fitted: Vec<(String, String)>,
    ) -> TractResult<Self> {
        let model = Onnx::default().proto_model_for_read(&mut onnx)?;
        let graph = model.graph.context("the pack has no graph")?;
        let settings = model.metadata_props.iter().find(|entry| entry.key == "tokenizer");
        let settings = serde_json::from_str(&settings.context("the pack has no tokenizer")?.value)?;
        let weights = Weights::new(weights, start, &graph.initializer)?;
        let table = TokenTable::new(&weights)?;
        Ok(Self {
            tag,
            centre: weights.view("centre")?,
            fitted,
            tokenizer: Tokenizer::new(settings, &weights)?,
            graph: Graph::new(&graph, table.width(), &weights)?,
            table,
        })
    }

    /// The ids that the model sees for a text: at most `budget`, counting the two special tokens around it.
    pub fn tokens(&self, text: &str, budget: usize) -> Result<Vec<u32>> {
        self.tokenizer.encode(text, budget)
    }

    /// Which int8 kernel this processor or engine got. They differ only in speed.
    pub fn kernel(&self) -> &'static str {
        self.graph.kernel_name
    }

    fn pass(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        if let Some(token) = texts.iter().flatten().find(|&&token| !self.table.has(token)) {
            return Err(Error::Model(format!("its table has no token {token}")));
        }
        let rows: Vec<f32> = texts.iter().map(|tokens| self.table.look_up(tokens)).collect::<Vec<_>>().concat();
        let lengths: Vec<u32> = texts.iter().map(|tokens| tokens.len() as u32).collect();
        let pooled = self.graph.run(&rows, &lengths).map_err(|cause| Error::Model(format!("{cause:#}")))?;
        if pooled.is_empty() || pooled.len() != texts.len() * self.centre.len() {
            return Err(Error::Model("its graph does not give one vector for each text".to_owned()));
        }
        let vectors: Vec<Vec<f32>> = pooled.chunks(self.centre.len()).map(unit_length).collect();
        // No index takes such a vector, so the background work would ask for it for ever.
        if !vectors.iter().flatten().chain(&*self.centre).all(|value| value.is_finite()) {
            return Err(Error::Model("it gives values that are not numbers".to_owned()));
        }
        Ok(vectors)
    }
}

impl Model for Encoder {
    fn tag(&self) -> &str {
        &self.tag
    }

    fn centre(&self) -> &[f32] {
        &self.centre
    }

    fn embed(&self, texts: &[&str], budget: usize) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::with_capacity(texts.len());
        let mut waiting = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            waiting.push(self.tokens(text, budget)?);
            if index + 1 == texts.len() || waiting.iter().map(Vec::len).sum::<usize>() >= TOKENS_A_PASS {
                vectors.extend(self.pass(&waiting)?);
                waiting.clear();
            }
        }
        Ok(vectors)
    }

    fn fitted(&self, name: &str) -> Option<&str> {
        self.fitted.iter().find(|(held, _)| held == name).map(|(_, json)| json.as_str())
    }
}

fn unit_length(vector: &[f32]) -> Vec<f32> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter().map(|value| value / length).collect()
}
