//! Fits what belongs to a model pack, from the training sets in this repository alone.

mod adam;
#[path = "../../bench/eval/cache.rs"]
mod cache;
mod classifier;
mod gate;
mod logistic;

use std::{fs, path::PathBuf};

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// The pack's folder, where the fitted files are written.
    pack: PathBuf,
    /// Also write the gate that needs no model, which the build takes from `models/keyword-gate.json`.
    #[arg(long)]
    keyword_gate: Option<PathBuf>,
    /// Where vectors are kept between runs.
    #[arg(long, default_value = "target/vectors")]
    cache: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { pack, keyword_gate, cache } = Arguments::parse();
    let model = cache::Cached::open(&pack, &cache)?;
    fs::write(pack.join("classifier.json"), classifier::fit(&model)?)?;
    let fitted = gate::fit(&model)?;
    fs::write(pack.join("gate.json"), fitted.gate)?;
    if let Some(path) = keyword_gate {
        fs::write(path, fitted.keyword_gate)?;
    }
    Ok(())
}
