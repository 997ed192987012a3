//! The sets under `training/` that the gate is fitted on.

use std::{fs, path::Path};

use aforesaid::record::Kind;
use anyhow::{Context, Result};
use serde::{Deserialize, de::DeserializeOwned};

use super::FOLDS;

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

#[derive(Deserialize, Clone)]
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
    /// As the opening of a chat, it takes up earlier work.
    #[serde(default)]
    pub resumes: bool,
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
    pub pairs: Vec<Pair>,
}

/// A request, and a memory that should shape the answer to it.
#[derive(Deserialize)]
pub struct Pair {
    pub prompt: String,
    pub memory: String,
    pub kind: Kind,
}

impl Area {
    /// Its pairs, each with its fold.
    pub fn dealt(&self) -> impl Iterator<Item = (usize, &Pair)> {
        (0..FOLDS).cycle().skip(self.phrases.len()).zip(&self.pairs)
    }
}

impl Persona {
    /// Somebody with every memory in one fold of the areas' pairs. Those of a request's own area may help it too.
    pub fn of_pairs(areas: &[Area], fold: usize) -> Self {
        let mut persona = Self { memories: Vec::new(), prompts: Vec::new() };
        for area in areas {
            let pairs = || area.dealt().filter(|(own, _)| *own == fold).map(|(_, pair)| pair);
            for Pair { prompt, memory, kind } in pairs() {
                let may = pairs().map(|other| other.memory.clone()).filter(|other| other != memory).collect();
                persona.memories.push(Note { id: memory.clone(), text: memory.clone(), kind: *kind });
                persona.prompts.push(Asked {
                    text: prompt.clone(),
                    recent: Vec::new(),
                    needs: vec![memory.clone()],
                    may,
                });
            }
        }
        persona
    }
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
