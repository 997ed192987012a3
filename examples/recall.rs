//! The engine without JavaScript. It imports a Claude export into RAM, and prints as JSON the memories found and
//! what each prompt recalls: `cargo run --example recall -- conversations.json "What did we choose?"`

use std::{env, fs, path::Path, rc::Rc};

use aforesaid::{
    Engine,
    embed::Encoder,
    engine::{ListOptions, RecallOptions},
    record::{Scope, Time},
    store::RamStore,
};
use anyhow::{Context, Result};

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (file, prompts) = arguments.split_first().context("usage: recall FILE [PROMPT…]")?;
    let now: Time = jiff::Timestamp::now().to_string().parse()?;
    pollster::block_on(async {
        let mut engine = Engine::open(RamStore::default()).await?;
        engine.use_model(Rc::new(Encoder::open(Path::new("dist/model"))?));
        engine.import(&fs::read(file)?, &Scope::default(), now).await?;
        engine.idle(now).await?;

        let mut blocks = Vec::new();
        for prompt in prompts {
            blocks.push(engine.recall(prompt, &RecallOptions::default(), now).await?.block);
        }
        let memories = engine.list(&ListOptions::default(), now).await?;
        println!("{}", serde_json::json!({ "memories": memories, "blocks": blocks }));
        Ok(())
    })
}
