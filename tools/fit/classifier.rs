//! Fits the extraction classifier to the sentences under `training/extraction/`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use aforesaid::{
    embed::{Model, PASSAGE_TOKENS, Space},
    extract::{Classifier, Cues, Scorer, reaches_classifier},
    record::Kind,
};
use anyhow::{Context, Result};
use serde::Deserialize;

use crate::logistic::{self, Example, Line};

const TRAINING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/training/extraction");
const PENALTY: f32 = 0.16;
/// What a cue and a word count for against one dimension of the embedding. A larger value is penalised less.
const CUE_VALUE: f32 = 10.0;
const WORD_VALUE: f32 = 6.0;
/// A word or pair of words gets a weight when this many sentences have it.
const LEAST_SENTENCES: usize = 4;

#[derive(Deserialize)]
struct Labelled {
    text: String,
    label: Label,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Label {
    None,
    #[serde(untagged)]
    Kept(Kind),
}

struct Sentence {
    /// Less the model's centre.
    vector: Vec<f32>,
    cues: Cues,
    label: Label,
}

/// The contents of `classifier.json` for this model.
pub fn fit(model: &dyn Model) -> Result<String> {
    let mut labelled = read(Path::new(TRAINING))?;
    // "Can I be allergic to figs?" never gets past the rules, and would only teach that allergies do not matter.
    labelled.retain(|line| matches!(line.label, Label::Kept(_)) || reaches_classifier(&line.text));
    let texts: Vec<&str> = labelled.iter().map(|line| line.text.trim_end_matches(['.', '!', '。', '！'])).collect();
    let vectors = model.embed(Space::Meaning, &texts, PASSAGE_TOKENS)?;
    let sentence = |(vector, Labelled { text, label }): (Vec<f32>, Labelled)| Sentence {
        vector: vector.iter().zip(model.centre(Space::Meaning)).map(|(value, mean)| value - mean).collect(),
        cues: Cues::of(&text),
        label,
    };
    let sentences: Vec<Sentence> = vectors.into_iter().zip(labelled).map(sentence).collect();

    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    sentences
        .iter()
        .flat_map(|sentence| sentence.cues.features())
        .for_each(|name| *counts.entry(name).or_default() += 1);
    let mut values: BTreeMap<&str, f32> =
        counts.into_iter().filter(|&(_, count)| count >= LEAST_SENTENCES).map(|(name, _)| (name, WORD_VALUE)).collect();
    let cues: BTreeMap<&str, f32> =
        sentences.iter().flat_map(|sentence| sentence.cues.labels()).map(|&label| (label, CUE_VALUE)).collect();
    values.extend(&cues);

    let all: Vec<_> =
        sentences.iter().map(|sentence| (sentence, usize::from(matches!(sentence.label, Label::Kept(_))))).collect();
    let [_, keep] = scorers(&all, &values, model.centre(Space::Meaning));
    let kinds =
        [Kind::Decision, Kind::Constraint, Kind::Preference, Kind::Fact, Kind::Progress, Kind::Todo, Kind::Option];
    let class = |label: &Label| kinds.iter().position(|kind| matches!(label, Label::Kept(kept) if kept == kind));
    let kept: Vec<_> = sentences.iter().filter_map(|sentence| Some((sentence, class(&sentence.label)?))).collect();
    let kinds = kinds.into_iter().zip(scorers::<7>(&kept, &cues, model.centre(Space::Meaning))).collect();
    Ok(serde_json::to_string(&Classifier { keep, kinds })? + "\n")
}

/// For each class, its log-odds against the first. `values` names the features to use beside the embedding.
fn scorers<const CLASSES: usize>(
    sentences: &[(&Sentence, usize)],
    values: &BTreeMap<&str, f32>,
    centre: &[f32],
) -> [Scorer; CLASSES] {
    let squares: f32 = sentences.iter().flat_map(|(sentence, _)| &sentence.vector).map(|value| value * value).sum();
    let scale = ((sentences.len() * centre.len()) as f32 / squares).sqrt();
    let columns: BTreeMap<&str, (usize, f32)> =
        values.iter().enumerate().map(|(index, (&name, &value))| (name, (centre.len() + index, value))).collect();
    let example = |&(sentence, class): &(&Sentence, usize)| {
        let wording = sentence.cues.features().filter_map(|name| columns.get(name).copied());
        let features = sentence.vector.iter().map(|value| value * scale).enumerate().chain(wording).collect();
        Example { features, class, weight: 1.0 }
    };
    let examples: Vec<Example> = sentences.iter().map(example).collect();
    let lines = logistic::fit(&examples, centre.len() + columns.len(), CLASSES, PENALTY);

    // Centring and scaling are folded into the weights, so that a scorer takes a vector as the model gives it.
    let scorer = |line: &Line| {
        let weight = |column: usize, value: f32| rounded((line.weights[column] - lines[0].weights[column]) * value);
        let vector: Vec<f32> = (0..centre.len()).map(|column| weight(column, scale)).collect();
        let shift: f32 = vector.iter().zip(centre).map(|(weight, mean)| weight * mean).sum();
        let features = columns.iter().map(|(&name, &(column, value))| (name.to_owned(), weight(column, value)));
        Scorer { bias: rounded(line.bias - lines[0].bias - shift), vector, features: features.collect() }
    };
    std::array::from_fn(|class| scorer(&lines[class]))
}

fn read(folder: &Path) -> Result<Vec<Labelled>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<BTreeSet<_>>>()?;
    let mut labelled = Vec::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|end| end == "jsonl")) {
        for (index, line) in fs::read_to_string(path)?.lines().enumerate() {
            labelled
                .push(serde_json::from_str(line).with_context(|| format!("{}, line {}", path.display(), index + 1))?);
        }
    }
    Ok(labelled)
}

fn rounded(weight: f32) -> f32 {
    (weight * 1e3).round() / 1e3
}
