//! Scores the shipped defaults on the evaluation sets. `npm run eval` runs it; `docs/quality.md` has the figures.

mod cache;
mod cases;
mod changes;
mod data;
mod extraction;
mod lives;
mod personas;
mod recall;
mod retrieval;
mod score;

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
    process::ExitCode,
    rc::Rc,
};

use aforesaid::{
    Engine,
    record::{Id, Role},
    store::RamStore,
    text::sentences,
};
use anyhow::{Result, ensure};
use cache::Cached;
use clap::{Parser, ValueEnum};
use data::Conversation;
use pollster::block_on;
pub use score::Score;
use serde::de::DeserializeOwned;

/// Where arbitrary sentences come from, and how long they are.
const SPOKEN: [&str; 5] = ["memdaily", "memora", "locomo", "realmem", "beam"];
const SENTENCE_BYTES: Range<usize> = 24..160;

#[derive(Parser)]
#[command(name = "eval")]
struct Arguments {
    /// The folder that holds `data/`, `cases/` and `lives/`.
    folder: PathBuf,
    /// Run only these parts.
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Run only these sets, such as `locomo,urs`.
    #[arg(long, value_delimiter = ',')]
    sets: Vec<String>,
    /// Score only the subset that CI does.
    #[arg(long)]
    quick: bool,
    /// List what was got wrong.
    #[arg(long)]
    errors: bool,
    /// How many chats of strangers each shared life is buried among.
    #[arg(long, default_value_t = 200)]
    among: usize,
    #[arg(long, default_value = "dist/model")]
    pack: PathBuf,
    /// Where vectors are kept between runs.
    #[arg(long, default_value = "target/vectors")]
    cache: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Cases,
    Extraction,
    Changes,
    Retrieval,
    Recall,
    Lives,
}

pub struct Context {
    pub model: Rc<Cached>,
    /// A part then scores only what is cheap to embed, and gives targets only to what it scored whole.
    pub quick: bool,
    pub among: usize,
    folder: PathBuf,
    sets: Vec<String>,
}

impl Context {
    pub fn wants(&self, set: &str) -> bool {
        self.sets.is_empty() || self.sets.iter().any(|wanted| wanted == set)
    }

    /// `data/<set>/<file>.jsonl`.
    pub fn read<T: DeserializeOwned>(&self, set: &str, file: &str) -> Result<Vec<T>> {
        data::read_lines(&self.folder.join(format!("data/{set}/{file}.jsonl")))
    }

    /// `bench/sets/<name>.jsonl`, which is part of the project.
    pub fn read_own<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        data::read_lines(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("bench/sets/{name}.jsonl")))
    }

    /// Statements of many users, in an order that is fixed and means nothing.
    pub fn arbitrary_sentences(&self, count: usize) -> Result<Vec<String>> {
        let mut all = BTreeMap::new();
        for set in SPOKEN {
            let chats: Vec<Conversation> = self.read(set, "conversations")?;
            for said in chats.iter().flat_map(|chat| &chat.messages).filter(|message| message.role == Role::User) {
                let own = sentences::split(&said.text).into_iter().map(|bytes| &said.text[bytes]);
                let own = own.filter(|text| SENTENCE_BYTES.contains(&text.len()) && !sentences::is_question(text));
                all.extend(own.map(|text| (Id::of(&[text.as_bytes()]), text.to_owned())));
            }
        }
        Ok(all.into_values().take(count).collect())
    }

    /// An empty store.
    pub fn engine(&self) -> Result<Engine<RamStore>> {
        let mut engine = block_on(Engine::open(RamStore::default()))?;
        engine.use_model(self.model.clone());
        Ok(engine)
    }
}

/// Observes a conversation at its own time, and derives its memories. Its passages get no vectors:
/// call `Engine::idle` for those.
pub fn learn(engine: &mut Engine<RamStore>, conversation: &Conversation) -> Result<()> {
    block_on(engine.observe(&conversation.chat(), conversation.started_at))?;
    Ok(block_on(engine.find_memories(conversation.started_at))?)
}

fn main() -> Result<ExitCode> {
    let Arguments { folder, only, sets, quick, errors, among, pack, cache } = Arguments::parse();
    let context = Context { model: Rc::new(Cached::open(&pack, &cache)?), quick, among, folder, sets };
    let (mut scored, mut all_hold) = (0, true);
    for part in Part::value_variants().iter().filter(|part| only.is_empty() || only.contains(part)) {
        context.model.reads.set(*part != Part::Retrieval);
        let scores = match part {
            Part::Cases => cases::run(&context)?,
            Part::Extraction => extraction::run(&context)?,
            Part::Changes => changes::run(&context)?,
            Part::Retrieval => retrieval::run(&context)?,
            Part::Recall => recall::run(&context)?,
            Part::Lives => lives::run(&context)?,
        };
        for score in scores {
            println!("{score}");
            score.errors.iter().filter(|_| errors).for_each(|error| println!("    {}", error.replace('\n', " ⏎ ")));
            (scored, all_hold) = (scored + 1, all_hold && score.holds());
        }
    }
    ensure!(scored > 0, "nothing was scored: those parts have no such set");
    Ok(if all_hold { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
