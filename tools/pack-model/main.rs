//! Packs a sentence-transformers model folder for the encoder. `tools/pack-model.mjs` is the way to call it.

mod architecture;
#[path = "../../src/embed/format.rs"]
#[allow(dead_code, reason = "the encoder uses the rest")]
mod format;
mod linear;
mod onnx;
mod pack;
mod source;
mod table;
mod tuning;
mod vocabulary;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use clap::Parser;

use crate::format::CENTRES;
use crate::pack::Pack;
use crate::source::Source;
use crate::tuning::Tuning;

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
    /// A command that is given the pack's folder, and prints the vectors of ordinary text in each space.
    #[arg(last = true, required = true)]
    embed: Vec<String>,
}

fn main() -> Result<()> {
    let Arguments { source, out, name, licence, tuning, embed } = Arguments::parse();
    let source = Source::open(&source)?;
    let mut pack = Pack::new(name, licence);
    let tuning = tuning.as_deref().map(Tuning::open).transpose()?;
    architecture::add(&mut pack, &source, tuning.as_ref())?;
    vocabulary::add(&mut pack, &source)?;

    // A centre is the mean of those vectors, so the pack is written twice.
    let (width, centres) = (source.config.hidden_size, &CENTRES[..1 + usize::from(tuning.is_some())]);
    centres.iter().for_each(|name| _ = pack.tensor(name, &vec![0.0_f32; width]));
    pack.write(&out)?;
    let embedded = Command::new(&embed[0]).args(&embed[1..]).arg(&out).stderr(Stdio::inherit()).output()?;
    ensure!(embedded.status.success(), "the pack does not run");
    for (name, vectors) in centres.iter().zip(serde_json::from_slice::<Vec<Vec<f32>>>(&embedded.stdout)?) {
        pack.tensor(name, &table::column_means(&vectors, width, |value, _| value));
    }
    pack.write(&out)
}
