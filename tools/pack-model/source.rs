//! A model's folder, as sentence-transformers publishes it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// No budget comes near this, and it bounds the tables of positions.
const MAX_TOKENS: usize = 512;

#[derive(Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    max_position_embeddings: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pooling {
    First,
    Mean,
}

pub struct Source {
    folder: PathBuf,
    pub tensors: Tensors,
    pub config: Config,
    pub pooling: Pooling,
    pub max_tokens: usize,
}

impl Source {
    pub fn open(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Module {
            r#type: String,
        }
        #[derive(Deserialize)]
        struct Reading {
            max_seq_length: usize,
            #[serde(default)]
            do_lower_case: bool,
        }
        for Module { r#type } in read_json::<Vec<Module>>(&folder.join("modules.json"))? {
            let known = [".Transformer", ".Pooling", ".Normalize"].iter().any(|name| r#type.ends_with(name));
            ensure!(known, "the module {type} is not supported");
        }
        let pooling: Map<String, Value> = read_json(&folder.join("1_Pooling/config.json"))?;
        let modes =
            pooling.iter().filter(|(_, on)| **on == true).filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
        let pooling = match modes.collect::<Vec<_>>()[..] {
            ["cls_token"] => Pooling::First,
            ["mean_tokens"] => Pooling::Mean,
            ref other => bail!("pooling by {other:?} is not supported"),
        };
        let config: Config = read_json(&folder.join("config.json"))?;
        let reading: Reading = read_json(&folder.join("sentence_bert_config.json"))?;
        ensure!(!reading.do_lower_case, "lower-casing outside the tokenizer is not supported");
        let max_tokens = MAX_TOKENS.min(reading.max_seq_length).min(config.max_position_embeddings);
        let tensors = Tensors::open(folder.join("model.safetensors"))?;
        Ok(Self { folder: folder.to_owned(), tensors, config, pooling, max_tokens })
    }

    pub fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        read_json(&self.folder.join(file))
    }
}

/// A safetensors file.
pub struct Tensors {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Tensors {
    pub fn open(path: PathBuf) -> Result<Self> {
        Ok(Self { bytes: read(&path)?, path })
    }

    fn parsed(&self) -> Result<SafeTensors<'_>> {
        SafeTensors::deserialize(&self.bytes).with_context(|| format!("{} is damaged", self.path.display()))
    }

    pub fn names(&self) -> Result<Vec<String>> {
        Ok(self.parsed()?.names().into_iter().map(str::to_owned).collect())
    }

    pub fn get(&self, name: &str) -> Result<Vec<f32>> {
        self.optional(name)?.with_context(|| format!("{} has no {name}", self.path.display()))
    }

    pub fn optional(&self, name: &str) -> Result<Option<Vec<f32>>> {
        let Ok(tensor) = self.parsed()?.tensor(name) else { return Ok(None) };
        let bytes = tensor.data();
        Ok(Some(match tensor.dtype() {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect(),
            Dtype::F16 => bytes.as_chunks().0.iter().map(|&value| f16::from_le_bytes(value).into()).collect(),
            Dtype::BF16 => bytes.as_chunks().0.iter().map(|&value| bf16::from_le_bytes(value).into()).collect(),
            other => bail!("{name} holds {other}, which is not supported"),
        }))
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&read(path)?).with_context(|| format!("cannot use {}", path.display()))
}
