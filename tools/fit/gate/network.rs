//! Fits a small network by seeded, minibatch Adam. Several are fitted and averaged, which smooths their quirks.

use aforesaid::recall::{Linear, Network, dot};
use fastrand::Rng;

const MEMBERS: usize = 4;
const UNITS: usize = 12;
const BATCH: usize = 256;
const RATE: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub steps: i32,
    pub penalty: f32,
}

/// More of these never lowers the probability, and more of the next never raises it. Left free, a network turns
/// round where it has no examples, and refuses a memory for sharing every word.
const FOR: [&str; 24] = [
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
const AGAINST: [&str; 7] =
    ["missed", "outdone", "unmet names", "other subject", "behind in area", "behind in rank", "behind the nearest"];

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

    // The scaling is folded into the weights, so that the network takes features as they are measured.
    let mut network = Network { inputs, hidden: Vec::new(), output: Linear { weights: Vec::new(), bias: 0.0 } };
    for seed in 0..MEMBERS {
        let parameters = descend(&examples, &directions, schedule, &mut Rng::with_seed(seed as u64));
        let (hidden, output) = parameters.split_at(parameters.len() - UNITS - 1);
        for row in hidden.chunks(means.len() + 1) {
            let weights: Vec<f32> =
                row.iter().zip(&deviations).map(|(weight, deviation)| rounded(weight / deviation)).collect();
            network.hidden.push(Linear { bias: rounded(row[means.len()] - dot(&weights, &means)), weights });
        }
        network.output.weights.extend(output[..UNITS].iter().map(|weight| rounded(weight / MEMBERS as f32)));
        network.output.bias = rounded(network.output.bias + output[UNITS] / MEMBERS as f32);
    }
    network
}

/// A row for each hidden unit, then the output's weights and its bias. Each example's last feature is 1.
fn descend(
    examples: &[Example],
    directions: &[f32],
    Schedule { steps, penalty }: Schedule,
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
        (0..UNITS * (width + 1) + 1).map(|_| (random.f32() - 0.5) * 3.0 / (width as f32).sqrt()).collect();
    (0..UNITS).for_each(|unit| parameters[UNITS * width + unit] = 0.25 * side(unit));
    let (mut mean, mut variance) = (vec![0.0; parameters.len()], vec![0.0; parameters.len()]);
    for step in 1..=steps {
        let mut gradient: Vec<f32> = parameters.iter().map(|parameter| parameter * penalty).collect();
        *gradient.last_mut().expect("there is a bias") = 0.0;
        let (hidden, output) = parameters.split_at(UNITS * width);
        let (hidden_slopes, output_slopes) = gradient.split_at_mut(UNITS * width);
        for example in (0..BATCH).map(|_| draw(random.f64())) {
            let mut levels = [1.0; UNITS + 1];
            levels
                .iter_mut()
                .zip(hidden.chunks(width))
                .for_each(|(level, row)| *level = dot(row, &example.features).max(0.0));
            let probability = 1.0 / (1.0 + (-dot(output, &levels)).exp());
            let error = (probability - f32::from(example.helps)) / BATCH as f32;
            output_slopes.iter_mut().zip(levels).for_each(|(slope, level)| *slope += error * level);
            for (unit, row) in hidden_slopes.chunks_mut(width).enumerate().filter(|(unit, _)| levels[*unit] > 0.0) {
                row.iter_mut()
                    .zip(&example.features)
                    .for_each(|(slope, feature)| *slope += error * output[unit] * feature);
            }
        }
        let rate = RATE * (1.0 - step as f32 / (steps + 1) as f32);
        for (index, slope) in gradient.into_iter().enumerate() {
            mean[index] = 0.9 * mean[index] + 0.1 * slope;
            variance[index] = 0.99 * variance[index] + 0.01 * slope * slope;
            let spread: f32 = (variance[index] / (1.0 - 0.99f32.powi(step))).sqrt();
            parameters[index] -= rate * mean[index] / (1.0 - 0.9f32.powi(step)) / (spread + 1e-8);
        }
        for unit in 0..UNITS {
            let bound = directions.iter().enumerate().map(|(input, direction)| (unit * width + input, *direction));
            for (index, direction) in bound.chain([(UNITS * width + unit, 1.0)]) {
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
