//! Fits the extraction classifier of a model pack, from the training sets in this repository alone.

mod adam;
#[path = "../../bench/eval/cache.rs"]
mod cache;
mod classifier;
mod logistic;

use std::{fs, path::PathBuf};

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// The pack's folder, where the fitted file is written.
    pack: PathBuf,
    /// Where vectors are kept between runs.
    #[arg(long, default_value = "target/vectors")]
    cache: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { pack, cache } = Arguments::parse();
    let model = cache::Cached::open(&pack, &cache)?;
    fs::write(pack.join("classifier.json"), classifier::fit(&model)?)?;
    Ok(())
}
