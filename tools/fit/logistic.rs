//! Multinomial logistic regression with a ridge penalty. It uses no randomness, so a fit can be repeated.

use crate::adam::Adam;

const STEPS: i32 = 300;
const RATE: f32 = 0.05;

pub struct Example {
    /// Columns and their values; the rest are 0. All columns share one penalty, so their scale matters.
    pub features: Vec<(usize, f32)>,
    pub class: usize,
    pub weight: f32,
}

/// One class's logit is `bias + weights · features`.
pub struct Line {
    pub weights: Vec<f32>,
    pub bias: f32,
}

/// Minimises the weighted mean cross-entropy plus `penalty / 2` times the squared weights, by full-batch Adam.
pub fn fit(examples: &[Example], columns: usize, classes: usize, penalty: f32) -> Vec<Line> {
    let total_weight: f32 = examples.iter().map(|example| example.weight).sum();
    // A row for each class: its weights, then its bias.
    let mut parameters = vec![0.0; classes * (columns + 1)];
    let mut adam = Adam::new(parameters.len(), RATE, STEPS);
    for _ in 0..STEPS {
        let mut gradient: Vec<f32> = parameters.iter().map(|parameter| parameter * penalty).collect();
        gradient.chunks_mut(columns + 1).for_each(|row| row[columns] = 0.0);
        for Example { features, class, weight } in examples {
            let logit =
                |row: &[f32]| row[columns] + features.iter().map(|&(column, value)| row[column] * value).sum::<f32>();
            let probabilities = softmax(parameters.chunks(columns + 1).map(logit).collect());
            for (index, row) in gradient.chunks_mut(columns + 1).enumerate() {
                let error = (probabilities[index] - f32::from(index == *class)) * weight / total_weight;
                features.iter().for_each(|&(column, value)| row[column] += error * value);
                row[columns] += error;
            }
        }
        adam.step(&mut parameters, &gradient);
    }
    parameters.chunks(columns + 1).map(|row| Line { weights: row[..columns].to_vec(), bias: row[columns] }).collect()
}

pub fn softmax(mut logits: Vec<f32>) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).exp());
    let sum: f32 = logits.iter().sum();
    logits.into_iter().map(|odds| odds / sum).collect()
}
