//! Fits the turns that take a prompt's vector towards the memories that it needs, and away from other prompts'.

use aforesaid::{
    recall::{Aim, Areas, Turn, add, direction},
    search::dot,
};
use fastrand::Rng;

use super::{cases::Case, network::rounded};
use crate::{adam::Adam, logistic::softmax};

const TURNS: usize = 32;
const STEPS: i32 = 150;
const BATCH: usize = 128;
const RATE: f32 = 0.02;
const PENALTY: f32 = 0.05;
/// From a cosine to a logit.
const SHARPNESS: f32 = 15.0;

/// `memories` are their directions from the centre, by place.
pub fn fit(cases: &[&Case], memories: &[Vec<f32>], centre: &[f32], areas: &Areas) -> Aim {
    let prompts = cases.iter().filter(|case| !case.needs.is_empty()).map(|&case| {
        let (own, _) = direction(&case.vector, centre);
        (case, areas.lean(&own), own)
    });
    let (prompts, width, mut random) = (Vec::from_iter(prompts), centre.len(), Rng::with_seed(0));
    // Each turn's `from`, then its `to`, which starts at nothing.
    let start = |index: usize| if index % (2 * width) < width { (random.f32() - 0.5) * 0.1 } else { 0.0 };
    let mut parameters: Vec<f32> = (0..TURNS * 2 * width).map(start).collect();
    let mut adam = Adam::new(parameters.len(), RATE, STEPS);
    for _ in 0..STEPS {
        let mut gradient: Vec<f32> = parameters.iter().map(|parameter| parameter * PENALTY).collect();
        let turns = || parameters.chunks(2 * width).map(|turn| turn.split_at(width));
        let draw = |_| random.choice(&prompts).and_then(|prompt| Some((prompt, *random.choice(&prompt.0.needs)?)));
        let batch: Vec<_> = (0..BATCH).filter_map(draw).collect();
        for ((case, leaning, own), needed) in &batch {
            let levels: Vec<f32> = turns().map(|(from, _)| dot(from, own)).collect();
            let mut aimed = leaning.clone();
            turns().zip(&levels).for_each(|((_, to), &level)| add(&mut aimed, to, level));
            let rivals = batch.iter().map(|(_, place)| place);
            let rivals = rivals.filter(|place| !case.needs.contains(place) && !case.may.contains(place));
            let choices: Vec<&[f32]> = [needed].into_iter().chain(rivals).map(|&place| &*memories[place]).collect();
            let mut errors = softmax(choices.iter().map(|memory| SHARPNESS * dot(memory, &aimed)).collect());
            errors[0] -= 1.0;
            let mut slope = vec![0.0; width];
            choices
                .iter()
                .zip(errors)
                .for_each(|(memory, error)| add(&mut slope, memory, error * SHARPNESS / BATCH as f32));
            for ((slopes, (_, to)), level) in gradient.chunks_mut(2 * width).zip(turns()).zip(levels) {
                add(&mut slopes[..width], own, dot(to, &slope));
                add(&mut slopes[width..], &slope, level);
            }
        }
        adam.step(&mut parameters, &gradient);
    }
    let short = |weights: &[f32]| weights.iter().copied().map(rounded).collect();
    Aim(parameters
        .chunks(2 * width)
        .map(|turn| Turn { from: short(&turn[..width]), to: short(&turn[width..]) })
        .collect())
}
