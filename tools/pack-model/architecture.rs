//! ModernBERT and BERT, written out in the encoder's four operators.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use crate::format::{AIM, BLOCK, INTENTS};
use crate::pack::Attribute::{Flag, Float, Int, Text};
use crate::pack::{Attribute, Pack};
use crate::source::{Pooling, Source, Tensors};
use crate::tuning::{Adapter, Tuning};
use crate::{linear, table};

#[derive(Deserialize)]
#[serde(tag = "model_type", rename_all = "lowercase")]
enum Architecture {
    ModernBert(ModernBert),
    Bert(Bert),
}

#[derive(Deserialize)]
struct ModernBert {
    hidden_activation: String,
    intermediate_size: usize,
    norm_eps: f32,
    global_attn_every_n_layers: usize,
    local_attention: usize,
    global_rope_theta: f64,
    local_rope_theta: f64,
}

#[derive(Deserialize)]
struct Bert {
    hidden_act: String,
    intermediate_size: usize,
    layer_norm_eps: f32,
    position_embedding_type: Option<String>,
}

pub fn add(pack: &mut Pack, source: &Source, tuning: Option<&Tuning>) -> Result<()> {
    let width = source.config.hidden_size;
    let head_size = width / source.config.num_attention_heads;
    ensure!(head_size.is_multiple_of(8), "heads of size {head_size} are not supported");
    let architecture = source.json("config.json")?;
    let (layers, first_only) = (source.config.num_hidden_layers, source.pooling == Pooling::First);
    let mut builder = Builder { pack, source, width, prefix: "", change: Change::None, layers, first_only };
    let output = builder.pooled(&architecture)?;
    builder.pack.close_graph(&output, width);

    let Some(tuning) = tuning else { return Ok(()) };
    for name in AIM {
        builder.pack.tensor(name, &tuning.aim.get(name)?);
    }
    builder.pack.tensor(INTENTS, &tuning.intents()?);
    builder = Builder { prefix: "help.", change: Change::Merged(&tuning.encoder), ..builder };
    let output = builder.pooled(&architecture)?;
    builder.pack.output(&output, "texts", width);

    let (change, layers) = (Change::Beside(&tuning.reader), tuning.reader_layers()?);
    builder = Builder { prefix: "reader.", change, layers, first_only: false, ..builder };
    let rows = builder.body(&architecture)?;
    let (mut weights, biases) = (tuning.reader.get("head.weight")?, tuning.reader.get("head.bias")?);
    weights.resize(BLOCK * width, 0.0);
    let odds = builder.product("head", linear::quantise(&weights, &biases, width, false)?, &rows, Then::default());
    builder.pack.output(&odds, "tokens", BLOCK);
    Ok(())
}

/// How a body takes in its low-rank difference from the published model.
#[derive(Clone, Copy)]
enum Change<'a> {
    None,
    /// Into a copy of the weights, which costs space and no time.
    Merged(&'a Tensors),
    /// As two thin layers beside the published weights, which costs time and little space.
    Beside(&'a Tensors),
}

/// What follows a linear layer's product.
#[derive(Default)]
struct Then<'a> {
    activation: Option<&'a str>,
    gated: bool,
    residual: Option<&'a str>,
}

fn plus(residual: &str) -> Then<'_> {
    Then { residual: Some(residual), ..Then::default() }
}

struct Builder<'a> {
    pack: &'a mut Pack,
    source: &'a Source,
    width: usize,
    /// Keeps the names of one body's nodes and tensors apart from another's.
    prefix: &'a str,
    change: Change<'a>,
    layers: usize,
    /// Only each text's first token is wanted of the last layer.
    first_only: bool,
}

impl Builder<'_> {
    /// A body that gives one row for each text.
    fn pooled(&mut self, architecture: &Architecture) -> Result<String> {
        let rows = self.body(architecture)?;
        if self.source.pooling == Pooling::First {
            return Ok(rows);
        }
        Ok(self.node("Pool", "mean", &[&rows, "lengths"], &[("first_only", Flag(false))]))
    }

    fn node(&mut self, operator: &str, name: &str, inputs: &[&str], attributes: &[(&str, Attribute)]) -> String {
        self.pack.node(operator, &format!("{}{name}", self.prefix), inputs, attributes)
    }

    fn body(&mut self, architecture: &Architecture) -> Result<String> {
        match architecture {
            Architecture::ModernBert(config) => self.modern_bert(config),
            Architecture::Bert(config) => self.bert(config),
        }
    }

    /// The bodies share one table.
    fn table(&mut self, name: &str) -> Result<()> {
        if self.prefix.is_empty() {
            table::add(self.pack, self.source.tensors.get(name)?, self.width);
        }
        Ok(())
    }

    fn modern_bert(&mut self, config: &ModernBert) -> Result<String> {
        let (width, epsilon) = (self.width, config.norm_eps);
        self.table("embeddings.tok_embeddings.weight")?;
        let global = self.rotations("rotations.global", config.global_rope_theta);
        let local = self.rotations("rotations.local", config.local_rope_theta);
        let mut rows = self.norm("embeddings.norm", "rows", epsilon)?;
        for layer in 0..self.layers {
            let name = |part: &str| format!("layers.{layer}.{part}");
            let normed = if layer == 0 { rows.clone() } else { self.norm(&name("attn_norm"), &rows, epsilon)? };
            let heads = self.linear(&[name("attn.Wqkv")], &normed, width, Then::default())?;
            let is_global = layer.is_multiple_of(config.global_attn_every_n_layers);
            let (rotations, window) =
                if is_global { (&global, None) } else { (&local, Some(config.local_attention / 2)) };
            let mixed = self.attention(layer, &heads, Some(rotations), window, &mut rows);
            rows = self.linear(&[name("attn.Wo")], &mixed, width, plus(&rows))?;
            let normed = self.norm(&name("mlp_norm"), &rows, epsilon)?;
            let gate = Then { activation: Some(&config.hidden_activation), gated: true, residual: None };
            let inner = self.linear(&[name("mlp.Wi")], &normed, width, gate)?;
            rows = self.linear(&[name("mlp.Wo")], &inner, config.intermediate_size, plus(&rows))?;
        }
        self.norm("final_norm", &rows, epsilon)
    }

    fn bert(&mut self, config: &Bert) -> Result<String> {
        if let Some(kind) = config.position_embedding_type.as_ref().filter(|&kind| kind != "absolute") {
            bail!("{kind} positions are not supported");
        }
        let (width, epsilon) = (self.width, config.layer_norm_eps);
        self.table("embeddings.word_embeddings.weight")?;
        let positions = self.source.tensors.get("embeddings.position_embeddings.weight")?;
        let types = self.source.tensors.get("embeddings.token_type_embeddings.weight")?;
        let with_type = positions.iter().zip(types[..width].iter().cycle()).map(|(position, kind)| position + kind);
        self.pack.tensor("table.positions", &with_type.take(self.source.max_tokens * width).collect::<Vec<_>>());

        let mut rows = self.norm("embeddings.LayerNorm", "rows", epsilon)?;
        for layer in 0..self.layers {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            let parts = ["attention.self.query", "attention.self.key", "attention.self.value"].map(name);
            let heads = self.linear(&parts, &rows, width, Then::default())?;
            let mixed = self.attention(layer, &heads, None, None, &mut rows);
            rows = self.linear(&[name("attention.output.dense")], &mixed, width, plus(&rows))?;
            rows = self.norm(&name("attention.output.LayerNorm"), &rows, epsilon)?;
            let activate = Then { activation: Some(&config.hidden_act), ..Then::default() };
            let inner = self.linear(&[name("intermediate.dense")], &rows, width, activate)?;
            rows = self.linear(&[name("output.dense")], &inner, config.intermediate_size, plus(&rows))?;
            rows = self.norm(&name("output.LayerNorm"), &rows, epsilon)?;
        }
        Ok(rows)
    }

    fn norm(&mut self, name: &str, input: &str, epsilon: f32) -> Result<String> {
        let (gains, biases) = (format!("{name}.weight"), format!("{name}.bias"));
        self.pack.tensor(&gains, &self.source.tensors.get(&gains)?);
        self.pack.tensor(&biases, &self.source.tensors.optional(&biases)?.unwrap_or_else(|| vec![0.0; self.width]));
        Ok(self.node("Norm", name, &[input, &gains, &biases], &[("epsilon", Float(epsilon))]))
    }

    /// One layer from several that share an input, with their outputs side by side.
    fn linear(&mut self, parts: &[String], input: &str, inputs: usize, then: Then) -> Result<String> {
        let (mut weights, mut biases) = (Vec::new(), Vec::new());
        for part in parts {
            weights.extend(self.source.tensors.get(&format!("{part}.weight"))?);
            biases.extend(self.source.tensors.optional(&format!("{part}.bias"))?.unwrap_or_default());
        }
        let (name, mut beside) = (&parts[0], None);
        if let Change::Merged(tensors) | Change::Beside(tensors) = self.change
            && let Some(adapter) = Adapter::of(tensors, name, inputs)?
        {
            if let Change::Merged(_) = self.change {
                adapter.add_to(&mut weights);
            } else {
                let (down, up) = adapter.widened(BLOCK);
                let (down, up) =
                    (linear::quantise(&down, &[], inputs, false)?, linear::quantise(&up, &[], BLOCK, then.gated)?);
                let thin = self.product(&format!("{name}.down"), down, input, Then::default());
                beside = Some(self.product(
                    &format!("{name}.up"),
                    up,
                    &thin,
                    Then { residual: then.residual, ..Then::default() },
                ));
            }
        }
        let layer = linear::quantise(&weights, &biases, inputs, then.gated)?;
        Ok(self.product(name, layer, input, Then { residual: beside.as_deref().or(then.residual), ..then }))
    }

    fn product(&mut self, name: &str, layer: linear::Quantised, input: &str, then: Then) -> String {
        let name = &format!("{}{name}", self.prefix);
        let weights = self.pack.tensor(&format!("{name}.weight"), &layer.weights);
        let scales = self.pack.tensor(&format!("{name}.scale"), &layer.scales);
        let biases = self.pack.tensor(&format!("{name}.bias"), &layer.biases);
        let inputs: Vec<&str> = [input, &weights, &scales, &biases].into_iter().chain(then.residual).collect();
        let mut attributes = vec![("gated", Flag(then.gated))];
        attributes.extend(then.activation.map(|activation| ("activation", Text(activation))));
        self.pack.node("Linear", name, &inputs, &attributes)
    }

    /// When only first tokens matter from here on, this also narrows `rows` to them.
    fn attention(
        &mut self,
        layer: usize,
        heads: &str,
        rotations: Option<&str>,
        window: Option<usize>,
        rows: &mut String,
    ) -> String {
        let config = &self.source.config;
        let first_only = self.first_only && layer + 1 == self.layers;
        if first_only {
            *rows = self.node("Pool", "first", &[rows, "lengths"], &[("first_only", Flag(true))]);
        }
        let inputs: Vec<&str> = [heads, "lengths"].into_iter().chain(rotations).collect();
        let mut attributes = vec![("heads", Int(config.num_attention_heads)), ("first_only", Flag(first_only))];
        attributes.extend(window.map(|window| ("window", Int(window))));
        self.node("Attention", &format!("attention.{layer}"), &inputs, &attributes)
    }

    fn rotations(&mut self, name: &str, theta: f64) -> String {
        let half = self.width / self.source.config.num_attention_heads / 2;
        let row = |position: usize| {
            let angles = (0..half).map(move |pair| position as f64 / theta.powf(pair as f64 / half as f64));
            angles.clone().map(f64::cos).chain(angles.map(f64::sin)).map(|value| value as f32)
        };
        self.pack.tensor(name, &(0..self.source.max_tokens).flat_map(row).collect::<Vec<_>>())
    }
}
