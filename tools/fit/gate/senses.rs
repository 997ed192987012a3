//! Fits what a vector says by itself: a prompt's appeal, and the areas.

use aforesaid::{
    embed::{Model, PROMPT_TOKENS},
    recall::{Appeal, Areas, Linear, dot},
};
use anyhow::Result;

use super::{
    Case,
    network::{self, Example, Schedule},
    personas::{Area, Wants, read},
};
use crate::logistic;

const APPEAL_PENALTY: f32 = 0.03;
const SCHEDULE: Schedule = Schedule { steps: 500, penalty: 0.01 };

pub fn appeal(model: &dyn Model, cases: &[&Case]) -> Appeal {
    let example = |case: &&Case| Example { features: case.vector.clone(), helps: !case.wants.is_empty(), weight: 1.0 };
    Appeal {
        any: network::fit(&Vec::from_iter(cases.iter().map(example)), Vec::new(), SCHEDULE),
        tastes: probe(model, cases, |wants| wants.contains(&Wants::Tastes)),
        affairs: probe(model, cases, |wants| wants.contains(&Wants::Affairs)),
    }
}

fn probe(model: &dyn Model, cases: &[&Case], is_positive: fn(&[Wants]) -> bool) -> Linear {
    let centre = model.centre();
    let scale = (centre.len() as f32 / (1.0 - dot(centre, centre))).sqrt();
    let example = |case: &&Case| {
        let features = case.vector.iter().zip(centre).map(|(value, mean)| (value - mean) * scale).enumerate().collect();
        logistic::Example { features, class: usize::from(is_positive(&case.wants)), weight: 1.0 }
    };
    let lines = logistic::fit(&Vec::from_iter(cases.iter().map(example)), centre.len(), 2, APPEAL_PENALTY);
    let slopes = lines[1].weights.iter().zip(&lines[0].weights);
    let weights: Vec<f32> = slopes.map(|(yes, no)| network::rounded((yes - no) * scale)).collect();
    Linear { bias: network::rounded(lines[1].bias - lines[0].bias - dot(&weights, centre)), weights }
}

/// Each area's direction is what sets its phrases apart from all the others'.
pub fn areas(model: &dyn Model) -> Result<Areas> {
    let mean = |vectors: &[Vec<f32>]| -> Vec<f32> {
        let column = |place| vectors.iter().map(|vector: &Vec<f32>| vector[place]).sum::<f32>() / vectors.len() as f32;
        (0..model.centre().len()).map(column).collect()
    };
    let embedded =
        |area: &Area| Ok(mean(&model.embed(&Vec::from_iter(area.phrases.iter().map(String::as_str)), PROMPT_TOKENS)?));
    let means = read(&["recall/areas"])?.iter().map(embedded).collect::<Result<Vec<_>>>()?;
    let middle = mean(&means);
    let direction = |mean: &Vec<f32>| {
        let offset: Vec<f32> = mean.iter().zip(&middle).map(|(value, middle)| value - middle).collect();
        let length = dot(&offset, &offset).sqrt();
        offset.iter().map(|value| network::rounded(value / length)).collect()
    };
    Ok(Areas(means.iter().map(direction).collect()))
}
