//! Fits the recall gate to the personas under `training/recall/`, each put to stores of many sizes.

mod aim;
mod cases;
mod network;
mod personas;
mod pool;
mod senses;

use aforesaid::{
    embed::Model,
    recall::{Features, Gate, KeywordGate, Senses, Vocabulary, Wording, measure},
    record::Kind,
    text::Language,
};
use anyhow::Result;
use cases::{Case, Cases};
use fastrand::Rng;
use network::{Example, Schedule};
use personas::{Area, Loose, Persona, Sentence, Wants, read};
use pool::Pool;
use serde::Deserialize;

const FOLDS: usize = 5;
const SCHEDULE: Schedule = Schedule { units: 20, steps: 7000, penalty: 1e-4 };
// What each mistake costs, against one idle line in a wanted block. These set what the threshold lets through.
/// Missing the best memory that a prompt needs. An answer is poorer without a taste, but lost without a fact.
const MISSED_TASTE: f32 = 5.5;
const MISSED_AFFAIR: f32 = 15.0;
const MISSED_FURTHER: f32 = 3.0;
/// Misses count for this share when only words are there to go by: they are weaker, and stand in only briefly.
const BY_WORDS: f32 = 0.4;
/// Adding to a prompt that needs nothing.
const INTRUSION: f32 = 8.0;
/// A new store seldom holds what a personal prompt needs, and its few memories must not stand in.
const STAND_IN: f32 = 20.0;
/// The same for each memory of a larger store.
const UNRELATED: f32 = 5.0;
/// Half of the unrelated memories are in the other language, and few of the needed ones. They count for this share,
/// or the gate would take another language for another subject.
const OTHER_LANGUAGE: f32 = 0.3;
/// Another fact on the same person or thing is more distracting than another taste.
const IDLE_AFFAIR: f32 = 2.0;
/// A stranger's memory has no label, and may well help a personal prompt.
const STRANGER: f32 = 0.2;
const MIDDLING_STORE: usize = 200;
const SMALL_STORE: usize = 50;
const TINY_STORE: usize = 3;

pub struct Fitted {
    /// The contents of a pack's `gate.json`.
    pub gate: String,
    /// The contents of `models/keyword-gate.json`.
    pub keyword_gate: String,
}

pub fn fit(model: &dyn Model) -> Result<Fitted> {
    let areas: Vec<Area> = read(&["recall/areas"])?;
    let mut personas: Vec<Persona> = (0..FOLDS).map(|fold| Persona::of_pairs(&areas, fold)).collect();
    personas.extend(read(&["recall/en", "recall/zh"])?);
    let loose: Vec<Loose> = read(&["recall/prompts"])?;
    let sentences: Vec<Sentence> = read(&["extraction/en", "extraction/zh"])?;
    let vocabulary =
        Vocabulary::of(sentences.iter().map(|line| &*line.text).chain(loose.iter().map(|line| &*line.text)));

    let cases = Cases::new(model, &personas, &loose, &sentences)?;
    let strangers = sentences.iter().filter_map(|line| Some((&*line.text, Kind::deserialize(&line.label).ok()?)));
    let memories: Vec<_> = cases.memories.iter().copied().chain(strangers).collect();
    let pool = Pool::of(model, &memories)?;
    let languages: Vec<Language> = memories.iter().map(|(text, _)| Language::of(text)).collect();

    let fit_without = |fold: usize| -> Result<(Senses, Wording)> {
        let cases = Vec::from_iter(cases.all.iter().filter(|case| case.fold != fold));
        let areas = senses::areas(model, &areas, fold)?;
        let aim = aim::fit(&cases, &pool.directions, model.centre(), &areas);
        Ok((Senses { appeal: senses::appeal(model, &cases), areas, aim }, senses::wording(&cases)))
    };
    let (mut with_meaning, mut by_words, mut random) = (Examples::default(), Examples::default(), Rng::with_seed(0));
    for fold in 0..FOLDS {
        // The networks must see a prompt as they will a new one, so each fold is read by a fit to the others.
        let (senses, wording) = fit_without(fold)?;
        for case in cases.all.iter().filter(|case| case.fold == fold && !case.own.is_empty()) {
            let (sense, aimed) =
                (senses.read(&case.vector, model.centre()), senses.aimed(&case.vector, model.centre()));
            let stores =
                stores_for(case, &aimed, &pool, &languages, &mut random).into_iter().map(|store| (store, false));
            let unrelated = unrelated_stores(case, &cases, &mut random).into_iter().map(|store| (store, true));
            for (store, is_unrelated) in stores.chain(unrelated) {
                for (examples, vector) in [(&mut with_meaning, Some(&*aimed)), (&mut by_words, None)] {
                    let (places, matches) = pool.search(&store, &case.prompt, vector);
                    let features = measure(&case.prompt, vector.and(Some(&sense)), &matches, &vocabulary, &wording);
                    let first = places.iter().find(|place| case.needs.contains(place));
                    for (&place, features) in places.iter().zip(features) {
                        let cost =
                            cost(case, place, first.copied(), is_unrelated.then_some(store.len()), vector.is_some());
                        let share =
                            if is_unrelated && languages[place] != case.prompt.language { OTHER_LANGUAGE } else { 1.0 };
                        examples.add(&features, cost.map(|(helps, weight)| (helps, weight * share)));
                    }
                }
            }
        }
    }
    let (senses, wording) = fit_without(FOLDS)?;
    let gate = Gate { senses, network: network::fit(&with_meaning.rows, with_meaning.inputs, SCHEDULE) };
    let network = network::fit(&by_words.rows, by_words.inputs, SCHEDULE);
    Ok(Fitted {
        gate: serde_json::to_string(&gate)? + "\n",
        keyword_gate: serde_json::to_string(&KeywordGate { vocabulary, wording, network })? + "\n",
    })
}

/// The persona's store, tiny parts of it, and large stores around it; with what the prompt needs, and without.
fn stores_for(case: &Case, aimed: &[f32], pool: &Pool, languages: &[Language], random: &mut Rng) -> Vec<Vec<usize>> {
    let own = Vec::from_iter(case.own.clone());
    let mut idle = own.clone();
    idle.retain(|place| !case.needs.contains(place) && !case.may.contains(place));
    random.shuffle(&mut idle);
    let nearest = pool.search(&idle, &case.prompt, Some(aimed)).0;
    let mut strangers =
        Vec::from_iter((0..languages.len()).filter(|&place| languages[place] == languages[case.own.start]));
    random.shuffle(&mut strangers);
    let among = |count: usize| [&own, &strangers[..count]].concat();
    let mut stores = vec![own.clone(), among(MIDDLING_STORE), Vec::from_iter(0..languages.len()), idle[..1].to_vec()];
    stores.push([&nearest[..1], &idle[..2]].concat());
    if let Some(&needed) = random.choice(&case.needs) {
        stores.extend([vec![needed], vec![needed, idle[0], idle[1]], idle, [&*case.needs, &case.may].concat()]);
        stores.push([&[needed], &strangers[..SMALL_STORE]].concat());
    } else if case.wants.is_empty() {
        // Tastes and limits bear a little on everything, so a store of them is the hardest to keep quiet.
        stores.push(strangers.into_iter().filter(|&place| pool.is_taste(place)).take(SMALL_STORE).collect());
    }
    stores
}

/// For a prompt that wants memories, stores that have nothing to do with it: a few of its persona's other memories
/// and, unless any taste might help it, another persona's.
fn unrelated_stores(case: &Case, cases: &Cases, random: &mut Rng) -> Vec<Vec<usize>> {
    let mut other = Vec::from_iter(cases.any_store(random));
    other.retain(|place| !case.own.contains(place));
    random.shuffle(&mut other);
    if case.wants.is_empty() || other.is_empty() {
        return Vec::new();
    }
    let mut stores = vec![other[..1].to_vec(), other[1..4].to_vec()];
    stores.extend((!case.wants.contains(&Wants::Tastes)).then_some(other));
    stores
}

/// Whether a match helps, and what it costs to get that wrong. `first` is the best match that the prompt needs, and
/// `unrelated` the size of a store that has nothing to do with it.
fn cost(
    case: &Case,
    place: usize,
    first: Option<usize>,
    unrelated: Option<usize>,
    has_vector: bool,
) -> Option<(bool, f32)> {
    let miss = match () {
        () if first != Some(place) => MISSED_FURTHER,
        () if case.wants.contains(&Wants::Affairs) => MISSED_AFFAIR,
        () => MISSED_TASTE,
    };
    Some(match unrelated {
        Some(..=TINY_STORE) => (false, STAND_IN),
        Some(_) => (false, UNRELATED),
        None if case.may.contains(&place) => return None,
        None if case.needs.contains(&place) => (true, if has_vector { miss } else { miss * BY_WORDS }),
        None if case.wants.is_empty() => (false, INTRUSION),
        None if !case.own.contains(&place) => (false, STRANGER),
        None if case.wants.contains(&Wants::Affairs) => (false, IDLE_AFFAIR),
        None => (false, 1.0),
    })
}

#[derive(Default)]
struct Examples {
    inputs: Vec<String>,
    rows: Vec<Example>,
}

impl Examples {
    fn add(&mut self, features: &Features, cost: Option<(bool, f32)>) {
        if self.inputs.is_empty() {
            let named = features.of_words.iter().chain(features.of_meaning.iter().flatten());
            self.inputs = named.map(|(name, _)| (*name).to_owned()).collect();
        }
        let cost = cost.filter(|_| !features.is_foreign);
        self.rows.extend(cost.map(|(helps, weight)| Example { features: features.values(), helps, weight }));
    }
}
