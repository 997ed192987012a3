//! Fits the recall gate to the personas under `training/recall/`, each put to stores of many sizes.

mod network;
mod personas;
mod pool;
mod senses;

use std::ops::Range;

use aforesaid::{
    embed::{Model, PROMPT_TOKENS},
    recall::{Appeal, Features, Gate, KeywordGate, Prompt, Sense, Vocabulary, measure},
    record::Kind,
    text::Language,
};
use anyhow::Result;
use fastrand::Rng;
use network::{Example, Schedule};
use personas::{Loose, Persona, Sentence, Wants, read};
use pool::Pool;
use senses::{appeal, areas};
use serde::Deserialize;

const FOLDS: usize = 5;
const SCHEDULE: Schedule = Schedule { steps: 4000, penalty: 4e-4 };
// What each mistake costs, against one idle line in a wanted block. These set what the threshold lets through.
/// Missing the best memory that a prompt needs. An answer is poorer without a taste, but lost without a fact.
const MISSED_TASTE: f32 = 7.0;
const MISSED_AFFAIR: f32 = 11.0;
const MISSED_FURTHER: f32 = 2.0;
/// Misses count for this share when only words are there to go by: they are weaker, and stand in only briefly.
const BY_WORDS: f32 = 0.5;
/// Adding to a prompt that needs nothing.
const INTRUSION: f32 = 4.0;
/// A stranger's memory has no label, and may well help a personal prompt.
const STRANGER: f32 = 0.35;
const MIDDLING_STORE: usize = 200;
const SMALL_STORE: usize = 50;
const TINY_STORE: usize = 3;

pub struct Fitted {
    /// The contents of a pack's `gate.json`.
    pub gate: String,
    /// The contents of `models/keyword-gate.json`.
    pub keyword_gate: String,
}

/// A prompt, with places in the pool.
struct Case {
    prompt: Prompt,
    vector: Vec<f32>,
    /// Empty if it needs nothing.
    wants: Vec<Wants>,
    /// A persona's prompts share a fold.
    fold: usize,
    /// The memories whose bearing on it is known.
    own: Range<usize>,
    needs: Vec<usize>,
    may: Vec<usize>,
}

pub fn fit(model: &dyn Model) -> Result<Fitted> {
    let personas: Vec<Persona> = read(&["recall/en", "recall/zh"])?;
    let loose: Vec<Loose> = read(&["recall/prompts"])?;
    let sentences: Vec<Sentence> = read(&["extraction/en", "extraction/zh"])?;
    let vocabulary =
        Vocabulary::of(sentences.iter().map(|line| &*line.text).chain(loose.iter().map(|line| &*line.text)));

    let mut random = Rng::with_seed(0);
    let (mut memories, mut cases, mut stores) = (Vec::<(&str, Kind)>::new(), Vec::new(), Vec::new());
    let case = |prompt: Prompt, wants, fold, own| -> Result<Case> {
        let vector = model.embed(&[&prompt.query], PROMPT_TOKENS)?.remove(0);
        Ok(Case { prompt, vector, wants, fold: fold % FOLDS, own, needs: Vec::new(), may: Vec::new() })
    };
    for (number, persona) in personas.iter().enumerate() {
        let own = memories.len()..memories.len() + persona.memories.len();
        memories.extend(persona.memories.iter().map(|note| (&*note.text, note.kind)));
        let places = |ids: &[String]| {
            Vec::from_iter(
                own.clone().zip(&persona.memories).filter(|(_, note)| ids.contains(&note.id)).map(|(place, _)| place),
            )
        };
        for asked in &persona.prompts {
            let sort =
                |&place: &usize| if Appeal::is_taste(memories[place].1) { Wants::Tastes } else { Wants::Affairs };
            let wants = places(&asked.needs).iter().map(sort).collect();
            let case = case(Prompt::read(&asked.text).after(&asked.recent), wants, number, own.clone())?;
            cases.push(Case { needs: places(&asked.needs), may: places(&asked.may), ..case });
        }
        stores.push(own);
    }
    for (number, Loose { text, wants }) in loose.iter().enumerate() {
        let wants = Vec::from_iter(Some(*wants).filter(|wants| *wants != Wants::Nothing));
        let own = if !wants.is_empty() { 0..0 } else { stores[random.u32(..stores.len() as u32) as usize].clone() };
        cases.push(case(Prompt::read(text), wants, number, own)?);
    }
    // Chatter, pastes and one-off requests from the extraction sets stand for the untidy side of real prompts.
    let untidy = sentences.iter().filter(|line| line.label == "none").step_by(3).map(|line| Prompt::read(&line.text));
    for (number, prompt) in untidy.filter(|prompt| !prompt.is_about_the_writer()).enumerate() {
        cases.push(case(prompt, Vec::new(), number, stores[random.u32(..stores.len() as u32) as usize].clone())?);
    }
    memories.extend(sentences.iter().filter_map(|line| Some((&*line.text, Kind::deserialize(&line.label).ok()?))));
    let pool = Pool::of(model, &memories)?;
    let languages: Vec<Language> = memories.iter().map(|(text, _)| Language::of(text)).collect();

    // The network must see appeal as it will be for a new prompt, so each fold's comes from a fit to the others.
    let appeals: Vec<Appeal> =
        (0..FOLDS).map(|fold| appeal(model, &Vec::from_iter(cases.iter().filter(|case| case.fold != fold)))).collect();
    let areas = areas(model)?;
    let (mut with_meaning, mut by_words) = (Examples::default(), Examples::default());
    for case in cases.iter().filter(|case| !case.own.is_empty()) {
        let sense = Sense::new(&case.vector, model.centre(), &appeals[case.fold], &areas);
        for store in stores_for(case, &pool, &languages, &mut random) {
            for (examples, vector) in [(&mut with_meaning, Some(&*case.vector)), (&mut by_words, None)] {
                let (places, matches) = pool.search(&store, &case.prompt, vector);
                let features = measure(&case.prompt, vector.and(Some(&sense)), &matches, &vocabulary);
                let first = places.iter().find(|place| case.needs.contains(place));
                for (&place, features) in places.iter().zip(features) {
                    examples.add(case, place, first.copied(), store.len(), &features);
                }
            }
        }
    }
    let gate = Gate {
        appeal: appeal(model, &Vec::from_iter(&cases)),
        areas,
        network: network::fit(&with_meaning.rows, with_meaning.inputs, SCHEDULE),
    };
    let network = network::fit(&by_words.rows, by_words.inputs, SCHEDULE);
    Ok(Fitted {
        gate: serde_json::to_string(&gate)? + "\n",
        keyword_gate: serde_json::to_string(&KeywordGate { vocabulary, network })? + "\n",
    })
}

/// The persona's store, tiny parts of it, and large stores around it; with what the prompt needs, and without.
fn stores_for(case: &Case, pool: &Pool, languages: &[Language], random: &mut Rng) -> Vec<Vec<usize>> {
    let own = Vec::from_iter(case.own.clone());
    let mut idle = own.clone();
    idle.retain(|place| !case.needs.contains(place) && !case.may.contains(place));
    random.shuffle(&mut idle);
    let nearest = pool.search(&idle, &case.prompt, Some(&case.vector)).0;
    let mut strangers =
        Vec::from_iter((0..languages.len()).filter(|&place| languages[place] == languages[case.own.start]));
    random.shuffle(&mut strangers);
    let among = |count: usize| [&own, &strangers[..count]].concat();
    let mut stores = vec![own.clone(), among(MIDDLING_STORE), Vec::from_iter(0..languages.len()), idle[..1].to_vec()];
    stores.push([&nearest[..1], &idle[..2]].concat());
    if let Some(&needed) = random.choice(&case.needs) {
        stores.extend([vec![needed], vec![needed, idle[0], idle[1]], idle, [&*case.needs, &case.may].concat()]);
        stores.push([&[needed], &strangers[..SMALL_STORE]].concat());
    } else {
        // Tastes and limits bear a little on everything, so a store of them is the hardest to keep quiet.
        stores.push(strangers.into_iter().filter(|&place| pool.is_taste(place)).take(SMALL_STORE).collect());
    }
    stores
}

#[derive(Default)]
struct Examples {
    inputs: Vec<String>,
    rows: Vec<Example>,
}

impl Examples {
    fn add(&mut self, case: &Case, place: usize, first: Option<usize>, stored: usize, features: &Features) {
        if self.inputs.is_empty() {
            let named = features.of_words.iter().chain(features.of_meaning.iter().flatten());
            self.inputs = named.map(|(name, _)| (*name).to_owned()).collect();
        }
        let miss = match () {
            () if first != Some(place) => MISSED_FURTHER,
            () if case.wants.contains(&Wants::Affairs) => MISSED_AFFAIR,
            () => MISSED_TASTE,
        };
        let (helps, weight) = match () {
            () if features.is_foreign || case.may.contains(&place) => return,
            () if case.needs.contains(&place) => {
                (true, if features.of_meaning.is_some() { miss } else { miss * BY_WORDS })
            }
            // A new store seldom holds what a personal prompt needs, and its few memories must not stand in.
            () if case.wants.is_empty() || (first.is_none() && stored <= TINY_STORE) => (false, INTRUSION),
            () if case.own.contains(&place) => (false, 1.0),
            () => (false, STRANGER),
        };
        self.rows.push(Example { features: features.values(), helps, weight });
    }
}
