//! Fits a small network by seeded, minibatch Adam. Several are fitted and averaged, which smooths their quirks.

use aforesaid::{
    recall::{Linear, Network},
    search::dot,
};
use fastrand::Rng;

use crate::adam::Adam;

const MEMBERS: usize = 4;
const BATCH: usize = 256;
const RATE: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Schedule {
    /// Of each member.
    pub units: usize,
    pub steps: i32,
    pub penalty: f32,
}

/// More of these never lowers the probability, and more of the next never raises it. Left free, a network turns
/// round where it has no examples, and refuses a memory for sharing every word.
const FOR: &[&str] = &[
    "news",
    "share of its question",
    "lead in its question",
    "news in its question",
    "share of last question",
    "link",
    "worded for memories",
    "worded for its kind",
    "plain cosine",
    "beyond the best",
    "shared",
    "shared words",
    "rarest shared",
    "shared names",
    "share of prompt",
    "share of a sentence",
    "share of memory",
    "share of leader",
    "borrowed",
    "bm25 of best",
    "query coverage",
    "rarest match",
    "personal",
    "recollects",
    "subject named",
    "appeal",
    "appeal to its kind",
    "same area",
    "ahead in area",
    "definiteness",
    "cosine",
    "centred cosine",
    "cosine z",
    "ahead of the next",
];
const AGAINST: &[&str] = &[
    "outdone in its question",
    "unmet in its question",
    "place",
    "store size",
    "missed",
    "outdone",
    "unmet names",
    "other subject",
    "behind in area",
    "behind in rank",
    "behind the nearest",
];

pub struct Example {
    /// They may have any scale.
    pub features: Vec<f32>,
    pub helps: bool,
    pub weight: f32,
}

/// `inputs` names the features, or is empty if they have no names.
pub fn fit(examples: &[Example], inputs: Vec<String>, schedule: Schedule) -> Network {
    let column = |input: usize| examples.iter().map(move |example| f64::from(example.features[input]));
    let count = examples.len() as f64;
    let moments = |input| {
        let mean = column(input).sum::<f64>() / count;
        let variance = column(input).map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        (mean as f32, variance.sqrt().max(1e-3) as f32)
    };
    let (means, deviations): (Vec<f32>, Vec<f32>) = (0..examples[0].features.len()).map(moments).unzip();
    let standard = |example: &Example| {
        let values = example.features.iter().zip(&means).zip(&deviations);
        Example {
            features: values.map(|((value, mean), deviation)| (value - mean) / deviation).chain([1.0]).collect(),
            ..*example
        }
    };
    let examples: Vec<Example> = examples.iter().map(standard).collect();

    let direction = |name: &String| f32::from(FOR.contains(&&**name)) - f32::from(AGAINST.contains(&&**name));
    let directions: Vec<f32> = inputs.iter().map(direction).collect();

    let units = schedule.units;
    // The scaling is folded into the weights, so that the network takes features as they are measured.
    let mut network = Network { inputs, hidden: Vec::new(), output: Linear { weights: Vec::new(), bias: 0.0 } };
    for seed in 0..MEMBERS {
        let parameters = descend(&examples, &directions, schedule, &mut Rng::with_seed(seed as u64));
        let (hidden, output) = parameters.split_at(parameters.len() - units - 1);
        for row in hidden.chunks(means.len() + 1) {
            let weights: Vec<f32> =
                row.iter().zip(&deviations).map(|(weight, deviation)| rounded(weight / deviation)).collect();
            network.hidden.push(Linear { bias: rounded(row[means.len()] - dot(&weights, &means)), weights });
        }
        network.output.weights.extend(output[..units].iter().map(|weight| rounded(weight / MEMBERS as f32)));
        network.output.bias = rounded(network.output.bias + output[units] / MEMBERS as f32);
    }
    network
}

/// A row for each hidden unit, then the output's weights and its bias. Each example's last feature is 1.
fn descend(
    examples: &[Example],
    directions: &[f32],
    Schedule { units, steps, penalty }: Schedule,
    random: &mut Rng,
) -> Vec<f32> {
    let width = examples[0].features.len();
    // Examples are drawn by weight, so that the few that matter most are met often.
    let add = |sum: &mut f64, example: &Example| {
        *sum += f64::from(example.weight);
        Some(*sum)
    };
    let sums: Vec<f64> = examples.iter().scan(0.0, add).collect();
    let draw = |lot: f64| &examples[sums.partition_point(|sum| *sum < lot * sums[sums.len() - 1])];
    // Even units argue for the memory, and odd ones against.
    let side = |unit: usize| if unit.is_multiple_of(2) { 1.0 } else { -1.0 };
    let mut parameters: Vec<f32> =
        (0..units * (width + 1) + 1).map(|_| (random.f32() - 0.5) * 3.0 / (width as f32).sqrt()).collect();
    (0..units).for_each(|unit| parameters[units * width + unit] = 0.25 * side(unit));
    let mut levels = vec![1.0; units + 1];
    let mut adam = Adam::new(parameters.len(), RATE, steps);
    for _ in 0..steps {
        let mut gradient: Vec<f32> = parameters.iter().map(|parameter| parameter * penalty).collect();
        *gradient.last_mut().expect("there is a bias") = 0.0;
        let (hidden, output) = parameters.split_at(units * width);
        let (hidden_slopes, output_slopes) = gradient.split_at_mut(units * width);
        for example in (0..BATCH).map(|_| draw(random.f64())) {
            levels
                .iter_mut()
                .zip(hidden.chunks(width))
                .for_each(|(level, row)| *level = dot(row, &example.features).max(0.0));
            let probability = 1.0 / (1.0 + (-dot(output, &levels)).exp());
            let error = (probability - f32::from(example.helps)) / BATCH as f32;
            output_slopes.iter_mut().zip(&levels).for_each(|(slope, level)| *slope += error * level);
            for (unit, row) in hidden_slopes.chunks_mut(width).enumerate().filter(|(unit, _)| levels[*unit] > 0.0) {
                row.iter_mut()
                    .zip(&example.features)
                    .for_each(|(slope, feature)| *slope += error * output[unit] * feature);
            }
        }
        adam.step(&mut parameters, &gradient);
        for unit in 0..units {
            let bound = directions.iter().enumerate().map(|(input, direction)| (unit * width + input, *direction));
            for (index, direction) in bound.chain([(units * width + unit, 1.0)]) {
                if parameters[index] * direction * side(unit) < 0.0 {
                    parameters[index] = 0.0;
                }
            }
        }
    }
    parameters
}

pub fn rounded(weight: f32) -> f32 {
    (weight * 1e3).round() / 1e3
}
