//! Packs a sentence-transformers model folder for the encoder. `tools/pack-model.mjs` is the way to call it.

mod architecture;
mod linear;
mod pack;
mod source;
mod table;
mod vocabulary;

use std::path::PathBuf;

use aforesaid::embed::{Encoder, Model, PASSAGE_TOKENS};
use anyhow::Result;
use clap::Parser;

use crate::pack::Pack;
use crate::source::Source;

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
}

fn main() -> Result<()> {
    let Arguments { source, out, name, licence } = Arguments::parse();
    let source = Source::open(&source)?;
    let mut pack = Pack::new(name, licence);
    architecture::add(&mut pack, &source)?;
    vocabulary::add(&mut pack, &source)?;

    // The centre comes from running the pack, so it is written twice.
    pack.tensor("centre", &vec![0.0_f32; source.config.hidden_size]);
    pack.write(&out)?;
    let vectors = Encoder::open(&out)?.embed(&ORDINARY_TEXT.lines().collect::<Vec<_>>(), PASSAGE_TOKENS)?;
    let mean = |column: usize| vectors.iter().map(|vector| vector[column]).sum::<f32>() / vectors.len() as f32;
    pack.tensor("centre", &(0..source.config.hidden_size).map(mean).collect::<Vec<_>>());
    pack.write(&out)
}
