//! Months of one person's chats and then their prompts, by the whole path from `observe` to `recall`.

use std::{collections::BTreeMap, fs, path::Path};

use aforesaid::{
    engine::{ListOptions, RecallOptions},
    exchange::{Chat, ChatMessage},
    recall::{Reason, Recall},
    record::{Role, Status, Time},
};
use anyhow::{Context as _, Result};
use pollster::block_on;
use serde::Deserialize;

use crate::{
    Context, Score,
    data::Stranger,
    recall::{Tally, shown},
};

/// The floors for the project's own lives, a little under what the shipped model scores.
const FLOORS: [(&str, f64); 4] =
    [("right", 0.76), ("right, implicit", 0.72), ("silent", 0.92), ("not misleading", 0.92)];
const MOST_TOKENS: f64 = 350.0;
const STRANGERS_PROMPTS: usize = 50;

#[derive(Deserialize)]
struct File {
    people: Vec<Person>,
}

#[derive(Deserialize)]
struct Person {
    conversations: Vec<Conversation>,
    probes: Vec<Probe>,
}

#[derive(Deserialize)]
struct Conversation {
    id: String,
    title: Option<String>,
    at: Time,
    messages: Vec<Turn>,
    #[serde(default)]
    not_theirs: Vec<String>,
    #[serde(default)]
    keep: Vec<Worthwhile>,
}

#[derive(Deserialize)]
struct Worthwhile {
    contains: Vec<String>,
}

#[derive(Deserialize)]
struct Turn {
    role: Role,
    text: String,
}

#[derive(Deserialize)]
struct Probe {
    at: Time,
    kind: String,
    prompt: String,
    block_contains: Vec<String>,
    #[serde(default)]
    outdated: Vec<String>,
}

#[derive(Default)]
struct Tallies {
    figures: BTreeMap<String, Tally>,
    tokens: Vec<u32>,
    /// For `--errors` to list, since key words cannot tell whether the other lines help.
    blocks: Vec<String>,
}

pub fn run(context: &Context) -> Result<Vec<Score>> {
    let mut scores = Vec::new();
    if context.wants("own-lives") {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("bench/sets/lives");
        scores.extend(replay(context, &folder, 1..=4, &[], 0)?.scores("own lives", &FLOORS));
    }
    for (set, numbers) in [("lives-1-4", 1..=4), ("lives-5-8", 5..=8)] {
        if context.wants(set) && !context.quick {
            let strangers = context.read("real-chats", "test")?;
            let tallies = replay(context, &context.folder.join("lives"), numbers, &strangers, context.among)?;
            scores.extend(tallies.scores(set, &[]));
        }
    }
    Ok(scores)
}

/// Each life has `among` of the strangers' chats spread between its own.
fn replay(
    context: &Context,
    folder: &Path,
    numbers: impl Iterator<Item = u32>,
    strangers: &[Stranger],
    among: usize,
) -> Result<Tallies> {
    let mut tallies = Tallies::default();
    for path in numbers.map(|number| folder.join(format!("life-{number}.json"))) {
        let file = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        for Person { mut conversations, probes } in serde_json::from_slice::<File>(&file)?.people {
            let (first, last, now) = (conversations[0].at, conversations[conversations.len() - 1].at, probes[0].at);
            let at = |number: usize| first.plus_days(last.days_since(first) * number as f64 / among as f64);
            conversations.extend(strangers.iter().take(among).enumerate().map(|(number, one)| one.chat(at(number))));
            conversations.sort_by_key(|conversation| conversation.at);
            let mut engine = context.engine()?;
            for conversation in &conversations {
                block_on(engine.observe(&conversation.chat(), now))?;
            }
            block_on(engine.idle(now))?;
            let mut texts = |status| -> Result<String> {
                let memories = block_on(engine.list(&ListOptions { status: Some(status), ..Default::default() }, now))?;
                Ok(memories.iter().map(|memory| memory.text.to_lowercase() + "\n").collect())
            };
            let active = texts(Status::Active)?;
            let ever_kept = [active.clone(), texts(Status::Superseded)?, texts(Status::Archived)?].concat();
            conversations.iter().for_each(|conversation| tallies.check_notes(conversation, &active, &ever_kept));

            let mut recall = |prompt: &str| block_on(engine.recall(prompt, &RecallOptions::default(), now));
            let foreign = Vec::from_iter(conversations.iter().flat_map(|conversation| &conversation.not_theirs));
            for probe in &probes {
                tallies.judge(probe, &recall(&probe.prompt)?, &foreign);
            }
            for Stranger { turns, .. } in strangers.iter().rev().take(STRANGERS_PROMPTS) {
                tallies.expect_silence("silent on strangers' prompts", &turns[0], &recall(&turns[0])?);
            }
        }
    }
    Ok(tallies)
}

impl Stranger {
    fn chat(&self, at: Time) -> Conversation {
        let exchange = |text: &String| {
            [(Role::User, text.clone()), (Role::Assistant, "OK.".to_owned())].map(|(role, text)| Turn { role, text })
        };
        let messages = self.turns.iter().flat_map(exchange).collect();
        Conversation { id: self.id.clone(), title: None, at, messages, not_theirs: Vec::new(), keep: Vec::new() }
    }
}

impl Conversation {
    fn chat(&self) -> Chat {
        let message = |(minute, turn): (u32, &Turn)| ChatMessage {
            id: Some(format!("{}/{minute}", self.id)),
            at: Some(self.at.plus_days(f64::from(minute) / 1440.0)).into(),
            ..ChatMessage::new(turn.role, &turn.text)
        };
        let messages = (0..).zip(&self.messages).map(message).collect();
        Chat { id: self.id.clone(), title: self.title.clone(), messages, ..Chat::default() }
    }
}

impl Tallies {
    fn check_notes(&mut self, chat: &Conversation, active: &str, ever_kept: &str) {
        let mut expect = |name: &str, is_met, words: &[String]| {
            let tally = self.figures.entry(name.to_owned()).or_default();
            tally.expect(is_met, &format!("{} {words:?}", chat.id), &Recall::default());
        };
        for Worthwhile { contains } in &chat.keep {
            expect("kept", contains.iter().all(|word| ever_kept.contains(&word.to_lowercase())), contains);
        }
        if !chat.not_theirs.is_empty() {
            let is_left_out = !chat.not_theirs.iter().any(|word| active.contains(&word.to_lowercase()));
            expect("foreign text left out", is_left_out, &chat.not_theirs);
        }
    }

    fn judge(&mut self, probe: &Probe, recall: &Recall, foreign: &[&String]) {
        if probe.block_contains.is_empty() {
            return self.expect_silence("silent", &probe.prompt, recall);
        }
        let block = recall.block.to_lowercase();
        let has = |word: &String| block.contains(&word.to_lowercase());
        let (is_found, is_foreign) = (probe.block_contains.iter().all(has), foreign.iter().copied().any(has));
        let asked = format!("{} {:?}", probe.prompt, probe.block_contains);
        let mut expect =
            |name: &str, is_met| self.figures.entry(name.to_owned()).or_default().expect(is_met, &asked, recall);
        expect("right", is_found && !is_foreign);
        expect(&format!("right, {}", probe.kind), is_found && !is_foreign);
        if !probe.outdated.is_empty() {
            expect("no old state without the new", is_found || !probe.outdated.iter().any(has));
        }
        if !block.is_empty() {
            expect("not misleading", !is_foreign && (is_found || !probe.outdated.iter().any(has)));
            self.tokens.push(recall.tokens);
            self.blocks.push(shown(&probe.prompt, recall));
        }
    }

    fn expect_silence(&mut self, name: &str, prompt: &str, recall: &Recall) {
        let is_silent = recall.items.iter().all(|item| item.reason == Reason::Core);
        self.figures.entry(name.to_owned()).or_default().expect(is_silent, prompt, recall);
    }

    fn scores(self, set: &str, floors: &[(&str, f64)]) -> Vec<Score> {
        let score = |(name, tally): (String, Tally)| {
            let floor = floors.iter().filter(|(figure, _)| *figure == name);
            floor.fold(tally.score(&format!("{set}: {name}")), |score, (_, floor)| score.at_least(*floor))
        };
        let tokens = f64::from(self.tokens.iter().sum::<u32>()) / self.tokens.len() as f64;
        let tokens = Score::new(format!("recall, {set}: tokens in a block"), tokens)
            .at_most(MOST_TOKENS)
            .with_errors(self.blocks);
        self.figures.into_iter().map(score).chain([tokens]).collect()
    }
}
