//! The sets under `training/` that the gate is fitted on.

use std::{fs, path::Path};

use aforesaid::record::Kind;
use anyhow::{Context, Result};
use serde::{Deserialize, de::DeserializeOwned};

#[derive(Deserialize)]
pub struct Persona {
    pub memories: Vec<Note>,
    pub prompts: Vec<Asked>,
}

#[derive(Deserialize)]
pub struct Note {
    pub id: String,
    pub text: String,
    pub kind: Kind,
}

#[derive(Deserialize)]
pub struct Asked {
    pub text: String,
    #[serde(default)]
    pub recent: Vec<String>,
    pub needs: Vec<String>,
    pub may: Vec<String>,
}

/// A prompt that belongs to no persona.
#[derive(Deserialize)]
pub struct Loose {
    pub text: String,
    pub wants: Wants,
}

/// What would help to know of a prompt's writer.
#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Wants {
    Nothing,
    Tastes,
    Affairs,
}

/// An area of life or work, by what people say in it.
#[derive(Deserialize)]
pub struct Area {
    pub phrases: Vec<String>,
}

/// A line of the extraction sets.
#[derive(Deserialize)]
pub struct Sentence {
    pub text: String,
    /// A kind, or "none".
    pub label: serde_json::Value,
}

/// The lines of these files of `training/`, one after another.
pub fn read<T: DeserializeOwned>(files: &[&str]) -> Result<Vec<T>> {
    let mut lines = Vec::new();
    for file in files {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("training/{file}.jsonl"));
        for (index, line) in fs::read_to_string(&path).with_context(|| path.display().to_string())?.lines().enumerate()
        {
            lines.push(serde_json::from_str(line).with_context(|| format!("{}, line {}", path.display(), index + 1))?);
        }
    }
    Ok(lines)
}
