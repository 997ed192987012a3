//! Multinomial logistic regression with a ridge penalty. It uses no randomness, so a fit can be repeated.

const STEPS: i32 = 400;
const RATE: f32 = 0.03;

pub struct Example {
    /// Each should vary by about 1, since all share one penalty.
    pub features: Vec<f32>,
    pub class: usize,
    pub weight: f32,
}

/// One class's logit is `bias + weights · features`.
pub struct Line {
    pub weights: Vec<f32>,
    pub bias: f32,
}

/// Minimises the weighted mean cross-entropy plus `penalty / 2` times the squared weights, by full-batch Adam.
pub fn fit(examples: &[Example], classes: usize, penalty: f32) -> Vec<Line> {
    let width = examples.first().map_or(0, |example| example.features.len());
    let total_weight: f32 = examples.iter().map(|example| example.weight).sum();
    // A row for each class: its weights, then its bias.
    let mut parameters = vec![0.0; classes * (width + 1)];
    let (mut mean, mut variance) = (parameters.clone(), parameters.clone());
    for step in 1..=STEPS {
        let mut gradient: Vec<f32> = parameters.iter().map(|parameter| parameter * penalty).collect();
        gradient.chunks_mut(width + 1).for_each(|row| row[width] = 0.0);
        for example in examples {
            let logits = parameters.chunks(width + 1).map(|row| row[width] + dot(&row[..width], &example.features));
            for (class, (row, probability)) in gradient.chunks_mut(width + 1).zip(softmax(logits.collect())).enumerate()
            {
                let error = (probability - f32::from(class == example.class)) * example.weight / total_weight;
                row.iter_mut().zip(&example.features).for_each(|(slope, feature)| *slope += error * feature);
                row[width] += error;
            }
        }
        let rate = RATE * (1.0 - step as f32 / (STEPS + 1) as f32);
        for (index, slope) in gradient.into_iter().enumerate() {
            mean[index] = 0.9 * mean[index] + 0.1 * slope;
            variance[index] = 0.99 * variance[index] + 0.01 * slope * slope;
            let spread = (variance[index] / (1.0 - 0.99f32.powi(step))).sqrt();
            parameters[index] -= rate * mean[index] / (1.0 - 0.9f32.powi(step)) / (spread + 1e-8);
        }
    }
    parameters.chunks(width + 1).map(|row| Line { weights: row[..width].to_vec(), bias: row[width] }).collect()
}

/// Summed in lanes, which lets the compiler use vector instructions.
pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (one, other) in one.chunks(8).zip(other.chunks(8)) {
        lanes.iter_mut().zip(one.iter().zip(other)).for_each(|(lane, (one, other))| *lane += one * other);
    }
    lanes.iter().sum()
}

fn softmax(mut logits: Vec<f32>) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).exp());
    let sum: f32 = logits.iter().sum();
    logits.into_iter().map(|odds| odds / sum).collect()
}
