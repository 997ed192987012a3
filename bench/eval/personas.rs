//! Recall on personas left out of training: in their own stores, before the model is up, and in stores of 3 and 30,000.

use std::collections::BTreeMap;

use aforesaid::{
    Engine,
    engine::{RecallOptions, RememberOptions},
    record::{Edit, Kind, Tier, Time},
    store::RamStore,
};
use anyhow::Result;
use pollster::block_on;
use serde::Deserialize;

use crate::{Context, Score, recall::Tally};

const SMALL_STORE: usize = 3;
const LARGE_STORE: usize = 30_000;
const STRANGERS_A_SCOPE: usize = 100;

#[derive(Deserialize)]
struct Persona {
    memories: Vec<Note>,
    prompts: Vec<Asked>,
}

#[derive(Deserialize, Clone)]
struct Note {
    id: String,
    text: String,
    kind: Kind,
}

#[derive(Deserialize, Clone)]
struct Asked {
    text: String,
    #[serde(default)]
    recent: Vec<String>,
    needs: Vec<String>,
    may: Vec<String>,
    /// A general question in the persona's own field.
    #[serde(default)]
    field: bool,
}

pub fn run(context: &Context) -> Result<Vec<Score>> {
    let personas: Vec<Persona> = context.read_own("personas")?;
    let mut scores = Vec::new();
    if context.wants("personas") {
        let [mut own, mut by_words, mut small, mut foreign] = std::array::from_fn(|_| Tallies::default());
        for (number, Persona { memories, prompts }) in personas.iter().enumerate() {
            own.ask(&mut context.engine()?, memories, prompts)?;
            by_words.ask(&mut block_on(Engine::open(RamStore::default()))?, memories, prompts)?;
            for few in memories.chunks_exact(SMALL_STORE) {
                small.ask(&mut context.engine()?, few, prompts)?;
            }
            let theirs = &personas[(number + 1) % personas.len()].memories;
            let personal = Vec::from_iter(prompts.iter().filter(|asked| !asked.needs.is_empty()).cloned());
            for store in [&theirs[..1], &theirs[1..=SMALL_STORE], theirs] {
                let store = Vec::from_iter(store.iter().map(|note| Note { id: String::new(), ..note.clone() }));
                foreign.ask(&mut context.engine()?, &store, &personal)?;
            }
        }
        scores.extend(own.scores("personas", 0.7, true));
        scores.extend(by_words.scores("personas, by keyword alone", 0.1, true));
        scores.extend(small.scores("personas, 3 memories", 0.65, false));
        scores.push(foreign.unanswered.score("personas, another's store: personal prompts with a block").at_most(0.1));
    }
    if context.wants("large") && !context.quick {
        scores.extend(among_strangers(context, &personas)?);
    }
    Ok(scores)
}

fn now() -> Time {
    "2026-01-05".parse().expect("it is a date")
}

/// All the personas share one store with other people's sentences. Those lie in small scopes and are marked for the
/// whole account, so that they are recalled everywhere, and do not replace each other or a persona's.
fn among_strangers(context: &Context, personas: &[Persona]) -> Result<Vec<Score>> {
    let (mut engine, mut tallies) = (context.engine()?, Tallies::default());
    context.model.reads.set(false);
    let edit = Edit { account_wide: Some(true), ..Edit::default() };
    for (number, text) in context.arbitrary_sentences(LARGE_STORE)?.iter().enumerate() {
        let scope = format!("default/{}", number / STRANGERS_A_SCOPE).parse()?;
        let options =
            RememberOptions { scope, kind: Some(Kind::Fact), tier: Some(Tier::Reference), ..Default::default() };
        let id = block_on(engine.remember(text, &options, now()))?.id;
        block_on(engine.edit(id, &edit, now()))?;
    }
    context.model.reads.set(true);
    for Persona { memories, prompts } in personas {
        tallies.ask(&mut engine, memories, prompts)?;
    }
    Ok(tallies.scores("personas among 30,000", 0.5, false))
}

#[derive(Default)]
struct Tallies {
    found: Tally,
    helpful: Tally,
    needless: Tally,
    in_field: Tally,
    /// Prompts that need a memory which the store lacks.
    unanswered: Tally,
}

impl Tallies {
    fn ask(&mut self, engine: &mut Engine<RamStore>, memories: &[Note], prompts: &[Asked]) -> Result<()> {
        let mut names = BTreeMap::new();
        for Note { id, text, kind } in memories {
            let options = RememberOptions { kind: Some(*kind), tier: Some(Tier::Reference), ..Default::default() };
            names.insert(block_on(engine.remember(text, &options, now()))?.id, id);
        }
        for Asked { text, recent, needs, may, field } in prompts {
            let options = RecallOptions { recent: recent.clone(), ..RecallOptions::default() };
            let recall = block_on(engine.recall(text, &options, now()))?;
            let sent: Vec<_> = recall.items.iter().map(|item| names.get(&item.id).copied()).collect();
            let is_among = |name: &Option<&String>, ids: &[String]| name.is_some_and(|name| ids.contains(name));
            match (needs.is_empty(), field) {
                (true, true) => self.in_field.expect_nothing(text, &recall),
                (true, false) => self.needless.expect_nothing(text, &recall),
                _ if memories.iter().any(|note| needs.contains(&note.id)) => {
                    self.found.expect(sent.iter().any(|name| is_among(name, needs)), text, &recall);
                }
                _ if memories.iter().any(|note| may.contains(&note.id)) => {}
                _ => self.unanswered.expect_nothing(text, &recall),
            }
            let judged = sent.iter().filter(|name| !is_among(name, may));
            judged.for_each(|name| self.helpful.expect(is_among(name, needs), text, &recall));
        }
        Ok(())
    }

    /// Only in a persona's own store is it known of every item whether it helps, and is every need met.
    fn scores(self, name: &str, floor: f64, is_own_store: bool) -> Vec<Score> {
        let mut scores = vec![self.found.score(&format!("{name}: the block holds a needed memory")).at_least(floor)];
        scores.extend(is_own_store.then(|| self.helpful.score(&format!("{name}: items that help")).at_least(0.7)));
        let silences = [(self.needless, "unrelated"), (self.in_field, "own-field"), (self.unanswered, "unanswerable")];
        let silences = silences.into_iter().filter(|(tally, _)| !tally.is_empty());
        scores.extend(
            silences.map(|(tally, sort)| tally.score(&format!("{name}: {sort} prompts with a block")).at_most(0.1)),
        );
        scores
    }
}
