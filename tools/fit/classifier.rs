//! Fits the extraction classifier to the sentences under `training/extraction/`.

use std::{collections::BTreeSet, fs, path::Path};

use aforesaid::{
    embed::{Model, PASSAGE_TOKENS},
    extract::{Class, Classifier, Cues},
    record::Kind,
};
use anyhow::{Context, Result};
use serde::Deserialize;

use crate::logistic::{self, Example, dot};

const TRAINING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/training/extraction");
const CLASSES: [(&str, Option<Kind>); 8] = [
    ("none", None),
    ("decision", Some(Kind::Decision)),
    ("constraint", Some(Kind::Constraint)),
    ("preference", Some(Kind::Preference)),
    ("fact", Some(Kind::Fact)),
    ("progress", Some(Kind::Progress)),
    ("todo", Some(Kind::Todo)),
    ("option", Some(Kind::Option)),
];
const PENALTY: f32 = 0.02;
/// A cue counts for this much against one dimension of the embedding, and so is penalised less.
const CUE_VALUE: f32 = 4.0;

#[derive(Deserialize)]
struct Labelled {
    text: String,
    label: String,
}

/// The contents of `classifier.json` for this model.
pub fn fit(model: &dyn Model) -> Result<String> {
    let sentences = read(Path::new(TRAINING))?;
    // Claims reach the classifier without their full stop.
    let texts: Vec<&str> = sentences.iter().map(|(text, _)| text.trim_end_matches(['.', '!', '。', '！'])).collect();
    let cues: Vec<Cues> = texts.iter().map(|text| Cues::of(text)).collect();
    let labels: BTreeSet<&str> = cues.iter().flat_map(|cues| cues.labels().iter().copied()).collect();
    let centre = model.centre();
    let mut vectors = model.embed(&texts, PASSAGE_TOKENS)?;
    vectors.iter_mut().for_each(|vector| vector.iter_mut().zip(centre).for_each(|(value, mean)| *value -= mean));
    let squares: f32 = vectors.iter().map(|vector| dot(vector, vector)).sum();
    let scale = ((vectors.len() * centre.len()) as f32 / squares).sqrt();

    let example = |((vector, cues), &(_, class)): ((&Vec<f32>, &Cues), &(String, usize))| {
        let fired = labels.iter().map(|label| if cues.labels().contains(label) { CUE_VALUE } else { 0.0 });
        Example { features: vector.iter().map(|value| value * scale).chain(fired).collect(), class, weight: 1.0 }
    };
    let examples: Vec<Example> = vectors.iter().zip(&cues).zip(&sentences).map(example).collect();
    let lines = logistic::fit(&examples, CLASSES.len(), PENALTY);

    // Centring and scaling are folded into the weights, so that the classifier takes a vector as the model gives it.
    let class = |(line, (_, kind)): (logistic::Line, (&str, Option<Kind>))| {
        let (for_vector, for_cues) = line.weights.split_at(centre.len());
        let weights: Vec<f32> = for_vector.iter().map(|weight| rounded(weight * scale)).collect();
        let cues = labels.iter().zip(for_cues).map(|(&label, weight)| (label.to_owned(), rounded(weight * CUE_VALUE)));
        Class { kind, bias: rounded(line.bias - dot(&weights, centre)), cues: cues.collect(), weights }
    };
    Ok(serde_json::to_string(&Classifier { classes: lines.into_iter().zip(CLASSES).map(class).collect() })? + "\n")
}

fn read(folder: &Path) -> Result<Vec<(String, usize)>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<BTreeSet<_>>>()?;
    let mut sentences = Vec::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|end| end == "jsonl")) {
        for (index, line) in fs::read_to_string(path)?.lines().enumerate() {
            let place = || format!("{}, line {}", path.display(), index + 1);
            let Labelled { text, label } = serde_json::from_str(line).with_context(place)?;
            let class = CLASSES.iter().position(|&(name, _)| name == label);
            sentences.push((text, class.with_context(|| format!("{}: unknown label {label:?}", place()))?));
        }
    }
    Ok(sentences)
}

fn rounded(weight: f32) -> f32 {
    (weight * 1e3).round() / 1e3
}
