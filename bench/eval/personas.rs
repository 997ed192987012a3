//! The gate on personas left out of fitting: in their own stores, before the model is up, and in stores of 3 and 30,000.

use std::collections::BTreeMap;

use aforesaid::{
    Engine,
    embed::{Model, PROMPT_TOKENS},
    engine::{RecallOptions, RememberOptions},
    recall::{Gate, Prompt},
    record::{Kind, Settings, Tier, Time},
    store::RamStore,
};
use anyhow::Result;
use pollster::block_on;
use serde::Deserialize;

use crate::{Context, Score, pool::Pool, recall::Tally};

const SMALL_STORE: usize = 3;
const LARGE_STORE: usize = 30_000;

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
        scores.extend(own.scores("personas", true));
        scores.extend(by_words.scores("personas, by keyword alone", true));
        scores.extend(small.scores("personas, 3 memories", false));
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

/// Search and the gate alone, since remembering so many one by one takes minutes. All the personas share the store.
fn among_strangers(context: &Context, personas: &[Persona]) -> Result<[Score; 3]> {
    let (model, strangers) = (&*context.model, context.arbitrary_sentences(LARGE_STORE)?);
    let notes: Vec<&Note> = personas.iter().flat_map(|persona| &persona.memories).collect();
    let own = notes.iter().map(|note| (&*note.text, note.kind));
    let memories: Vec<_> = own.chain(strangers.iter().map(|text| (&**text, Kind::Fact))).collect();
    let (pool, gate, all) = (Pool::of(model, &memories)?, Gate::of(model)?, Vec::from_iter(0..memories.len()));
    let mut counts = [(0, 0); 3];
    for Persona { memories: own, prompts } in personas {
        for Asked { text, recent, needs, field, .. } in prompts {
            let prompt = Prompt::read(text).after(recent);
            let vector = model.embed(&[&prompt.query], PROMPT_TOKENS)?.remove(0);
            let (places, matches) = pool.search(&all, &prompt, Some(&gate.senses.aimed(&vector, model.centre())));
            let weighed = places.iter().zip(Gate::weigh(Some((&gate, model.centre(), &vector)), &prompt, &matches));
            let mut passed = weighed.filter(|(_, probability)| *probability >= Settings::default().threshold);
            let is_needed = |text: &str| own.iter().any(|note| note.text == text && needs.contains(&note.id));
            let (count, of) = &mut counts[if needs.is_empty() { 1 + usize::from(*field) } else { 0 }];
            *count += usize::from(passed.any(|(&place, _)| needs.is_empty() || is_needed(memories[place].0)));
            *of += 1;
        }
    }
    let score = |name, (count, of)| Score::share(format!("recall, personas among 30,000: {name}"), count, of);
    Ok([
        score("a needed memory passes", counts[0]),
        score("unrelated prompts with a pass", counts[1]).at_most(0.1),
        score("own-field prompts with a pass", counts[2]).at_most(0.1),
    ])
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
    fn scores(self, name: &str, is_own_store: bool) -> Vec<Score> {
        let mut scores = vec![self.found.score(&format!("{name}: the block holds a needed memory"))];
        scores.extend(is_own_store.then(|| self.helpful.score(&format!("{name}: items that help")).at_least(0.7)));
        let silences = [(self.needless, "unrelated"), (self.in_field, "own-field"), (self.unanswered, "unanswerable")];
        let silences = silences.into_iter().filter(|(tally, _)| !tally.is_empty());
        scores.extend(
            silences.map(|(tally, sort)| tally.score(&format!("{name}: {sort} prompts with a block")).at_most(0.1)),
        );
        scores
    }
}
