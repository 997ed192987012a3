//! ModernBERT and BERT, written out in the encoder's four operators.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use crate::pack::Attribute::{Flag, Float, Int, Text};
use crate::pack::Pack;
use crate::source::{Pooling, Source};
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

pub fn add(pack: &mut Pack, source: &Source) -> Result<()> {
    let width = source.config.hidden_size;
    let head_size = width / source.config.num_attention_heads;
    ensure!(head_size.is_multiple_of(8), "heads of size {head_size} are not supported");
    let mut builder = Builder { pack, source, width };
    let mut output = match source.json("config.json")? {
        Architecture::ModernBert(config) => builder.modern_bert(&config)?,
        Architecture::Bert(config) => builder.bert(&config)?,
    };
    if source.pooling == Pooling::Mean {
        output = pack.node("Pool", "mean", &[&output, "lengths"], &[("first_only", Flag(false))]);
    }
    pack.close_graph(&output, width);
    Ok(())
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
}

impl Builder<'_> {
    fn modern_bert(&mut self, config: &ModernBert) -> Result<String> {
        let (width, epsilon) = (self.width, config.norm_eps);
        table::add(self.pack, self.source.tensor("embeddings.tok_embeddings.weight")?, width);
        let global = self.rotations("rotations.global", config.global_rope_theta);
        let local = self.rotations("rotations.local", config.local_rope_theta);
        let mut rows = self.norm("embeddings.norm", "rows", epsilon)?;
        for layer in 0..self.source.config.num_hidden_layers {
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
        table::add(self.pack, self.source.tensor("embeddings.word_embeddings.weight")?, width);
        let positions = self.source.tensor("embeddings.position_embeddings.weight")?;
        let types = self.source.tensor("embeddings.token_type_embeddings.weight")?;
        let with_type = positions.iter().zip(types[..width].iter().cycle()).map(|(position, kind)| position + kind);
        self.pack.tensor("table.positions", &with_type.take(self.source.max_tokens * width).collect::<Vec<_>>());

        let mut rows = self.norm("embeddings.LayerNorm", "rows", epsilon)?;
        for layer in 0..self.source.config.num_hidden_layers {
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
        self.pack.tensor(&gains, &self.source.tensor(&gains)?);
        self.pack.tensor(&biases, &self.source.optional_tensor(&biases)?.unwrap_or_else(|| vec![0.0; self.width]));
        Ok(self.pack.node("Norm", name, &[input, &gains, &biases], &[("epsilon", Float(epsilon))]))
    }

    /// One layer from several that share an input, with their outputs side by side.
    fn linear(&mut self, parts: &[String], input: &str, inputs: usize, then: Then) -> Result<String> {
        let (mut weights, mut biases) = (Vec::new(), Vec::new());
        for part in parts {
            weights.extend(self.source.tensor(&format!("{part}.weight"))?);
            biases.extend(self.source.optional_tensor(&format!("{part}.bias"))?.unwrap_or_default());
        }
        let layer = linear::quantise(&weights, &biases, inputs, then.gated)?;
        let name = &parts[0];
        let weights = self.pack.tensor(&format!("{name}.weight"), &layer.weights);
        let scales = self.pack.tensor(&format!("{name}.scale"), &layer.scales);
        let biases = self.pack.tensor(&format!("{name}.bias"), &layer.biases);
        let inputs: Vec<&str> = [input, &weights, &scales, &biases].into_iter().chain(then.residual).collect();
        let mut attributes = vec![("gated", Flag(then.gated))];
        attributes.extend(then.activation.map(|activation| ("activation", Text(activation))));
        Ok(self.pack.node("Linear", name, &inputs, &attributes))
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
        let first_only = self.source.pooling == Pooling::First && layer + 1 == config.num_hidden_layers;
        if first_only {
            *rows = self.pack.node("Pool", "first", &[rows, "lengths"], &[("first_only", Flag(true))]);
        }
        let inputs: Vec<&str> = [heads, "lengths"].into_iter().chain(rotations).collect();
        let mut attributes = vec![("heads", Int(config.num_attention_heads)), ("first_only", Flag(first_only))];
        attributes.extend(window.map(|window| ("window", Int(window))));
        self.pack.node("Attention", &format!("attention.{layer}"), &inputs, &attributes)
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
