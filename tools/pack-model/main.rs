//! Packs a sentence-transformers model folder for the encoder. `tools/pack-model.mjs` is the way to call it.

mod architecture;
mod linear;
mod pack;
mod source;
mod table;
mod tuning;
mod vocabulary;

use std::path::PathBuf;

use aforesaid::embed::{Encoder, Model, PASSAGE_TOKENS, Space, format::CENTRES};
use anyhow::Result;
use clap::Parser;

use crate::pack::Pack;
use crate::source::Source;
use crate::tuning::Tuning;

/// Everyday messages in English and Chinese, one a line. Their mean vector is the pack's centre.
const ORDINARY_TEXT: &str = include_str!("ordinary.txt");

#[derive(Parser)]
struct Arguments {
    source: PathBuf,
    out: PathBuf,
    #[arg(long)]
    name: String,
    #[arg(long)]
    licence: String,
    /// A folder with the differences that `training/` made for this model.
    #[arg(long)]
    tuning: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { source, out, name, licence, tuning } = Arguments::parse();
    let source = Source::open(&source)?;
    let mut pack = Pack::new(name, licence);
    let tuning = tuning.as_deref().map(Tuning::open).transpose()?;
    architecture::add(&mut pack, &source, tuning.as_ref())?;
    vocabulary::add(&mut pack, &source)?;

    // The centres come from running the pack, so it is written twice.
    let spaces = &[Space::Meaning, Space::Help][..1 + usize::from(tuning.is_some())];
    CENTRES[..spaces.len()].iter().for_each(|name| _ = pack.tensor(name, &vec![0.0_f32; source.config.hidden_size]));
    pack.write(&out)?;
    let encoder = Encoder::open(&out)?;
    for (&space, name) in spaces.iter().zip(CENTRES) {
        let vectors = encoder.embed(space, &ORDINARY_TEXT.lines().collect::<Vec<_>>(), PASSAGE_TOKENS)?;
        let mean = |column: usize| vectors.iter().map(|vector| vector[column]).sum::<f32>() / vectors.len() as f32;
        pack.tensor(name, &(0..source.config.hidden_size).map(mean).collect::<Vec<_>>());
    }
    pack.write(&out)
}
