//! Fits what belongs to a model pack, from the training sets in this repository alone.

mod classifier;
mod logistic;

use std::{fs, path::PathBuf};

use aforesaid::embed::Encoder;
use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// The pack's folder, where the fitted files are written.
    pack: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { pack } = Arguments::parse();
    let model = Encoder::open(&pack)?;
    fs::write(pack.join("classifier.json"), classifier::fit(&model)?)?;
    Ok(())
}
