//! Fits what a prompt says by itself: its appeal, by its vector and by its wording, and the areas.

use std::collections::BTreeMap;

use aforesaid::{
    embed::{Model, PROMPT_TOKENS},
    recall::{Appeal, Areas, Linear, Wording},
    search::dot,
};
use anyhow::Result;

use super::{
    cases::Case,
    network::{self, Example, Schedule},
    personas::{Area, Wants},
};
use crate::logistic;

const APPEAL_PENALTY: f32 = 0.03;
const WORDING_PENALTY: f32 = 1e-4;
/// A word or a pair gets a weight when this many prompts have it.
const LEAST_PROMPTS: usize = 6;
/// Few of the prompts take up earlier work, so each counts for several.
const RESUMING: f32 = 5.0;
const SCHEDULE: Schedule = Schedule { units: 12, steps: 500, penalty: 0.01 };

/// Whether a thing is so of a prompt, and the weight of that example.
type Label = Option<(bool, f32)>;

fn for_tastes(case: &Case) -> Label {
    Some((case.wants.contains(&Wants::Tastes), 1.0))
}

fn for_affairs(case: &Case) -> Label {
    Some((case.wants.contains(&Wants::Affairs), 1.0))
}

fn resumes(case: &Case) -> Label {
    case.resumes.map(|resumes| (resumes, if resumes { RESUMING } else { 1.0 }))
}

pub fn wording(cases: &[&Case]) -> Wording {
    let grams: Vec<_> = cases.iter().map(|case| Wording::grams(&case.prompt)).collect();
    let mut columns: BTreeMap<&String, usize> = BTreeMap::new();
    grams.iter().flat_map(|(grams, _)| grams).for_each(|gram| *columns.entry(gram).or_default() += 1);
    columns.retain(|_, prompts| *prompts >= LEAST_PROMPTS);
    columns.values_mut().enumerate().for_each(|(number, column)| *column = number);
    let lines = [for_tastes, for_affairs, resumes].map(|label| {
        let examples = cases.iter().zip(&grams).filter_map(|(case, (grams, value))| {
            let ((is_so, weight), known) = (label(case)?, grams.iter().filter_map(|gram| columns.get(gram)));
            let features = known.map(|&column| (column, *value)).collect();
            Some(logistic::Example { features, class: usize::from(is_so), weight })
        });
        logistic::fit(&Vec::from_iter(examples), columns.len(), 2, WORDING_PENALTY)
    });
    let weights = |of: &dyn Fn(&logistic::Line) -> f32| {
        lines.each_ref().map(|lines| ((of(&lines[1]) - of(&lines[0])) * 10.0).round() / 10.0)
    };
    let each = columns.into_iter().map(|(gram, column)| (gram.clone(), weights(&|line| line.weights[column])));
    Wording { bias: weights(&|line| line.bias), weights: each.collect() }
}

pub fn appeal(model: &dyn Model, cases: &[&Case]) -> Appeal {
    let example = |case: &&Case| Example { features: case.vector.clone(), helps: !case.wants.is_empty(), weight: 1.0 };
    Appeal {
        any: network::fit(&Vec::from_iter(cases.iter().map(example)), Vec::new(), SCHEDULE),
        tastes: probe(model, cases, for_tastes),
        affairs: probe(model, cases, for_affairs),
        resumes: probe(model, cases, resumes),
    }
}

fn probe(model: &dyn Model, cases: &[&Case], label: fn(&Case) -> Label) -> Linear {
    let centre = model.centre();
    let scale = (centre.len() as f32 / (1.0 - dot(centre, centre))).sqrt();
    let example = |case: &&Case| {
        let features = case.vector.iter().zip(centre).map(|(value, mean)| (value - mean) * scale).enumerate().collect();
        label(case).map(|(is_so, weight)| logistic::Example { features, class: usize::from(is_so), weight })
    };
    let lines = logistic::fit(&Vec::from_iter(cases.iter().filter_map(example)), centre.len(), 2, APPEAL_PENALTY);
    let slopes = lines[1].weights.iter().zip(&lines[0].weights);
    let weights: Vec<f32> = slopes.map(|(yes, no)| network::rounded((yes - no) * scale)).collect();
    Linear { bias: network::rounded(lines[1].bias - lines[0].bias - dot(&weights, centre)), weights }
}

/// Each area's direction is what sets its texts apart from all the others'. The pairs of fold `held_out` are not read.
pub fn areas(model: &dyn Model, areas: &[Area], held_out: usize) -> Result<Areas> {
    let mean = |vectors: &[Vec<f32>]| -> Vec<f32> {
        let column = |place| vectors.iter().map(|vector: &Vec<f32>| vector[place]).sum::<f32>() / vectors.len() as f32;
        (0..model.centre().len()).map(column).collect()
    };
    let embedded = |area: &Area| {
        let pairs =
            area.dealt().filter(|(fold, _)| *fold != held_out).flat_map(|(_, pair)| [&pair.prompt, &pair.memory]);
        Ok(mean(&model.embed(&Vec::from_iter(area.phrases.iter().chain(pairs).map(String::as_str)), PROMPT_TOKENS)?))
    };
    let means = areas.iter().map(embedded).collect::<Result<Vec<_>>>()?;
    let middle = mean(&means);
    let direction = |mean: &Vec<f32>| {
        let offset: Vec<f32> = mean.iter().zip(&middle).map(|(value, middle)| value - middle).collect();
        let length = dot(&offset, &offset).sqrt();
        offset.iter().map(|value| network::rounded(value / length)).collect()
    };
    Ok(Areas(means.iter().map(direction).collect()))
}
