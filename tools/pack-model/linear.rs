//! A linear layer's weights, rotated, rounded to seven bits and laid out as the kernels read them.

use anyhow::{Result, ensure};
use bytemuck::{cast, cast_slice};

use crate::format::{BLOCK, PANEL, ROTATION_GAIN, RUN, STEP, WEIGHT_ZERO, WEIGHTS, rotate};

pub struct Quantised {
    pub weights: Vec<u8>,
    pub scales: Vec<f32>,
    pub biases: Vec<f32>,
}

/// `weights` has a row of `inputs` for each output. In a gated layer the first half of the outputs gates the second.
pub fn quantise(weights: &[f32], biases: &[f32], inputs: usize, gated: bool) -> Result<Quantised> {
    let outputs = weights.len() / inputs;
    ensure!(
        inputs.is_multiple_of(RUN * STEP) && outputs.is_multiple_of(BLOCK),
        "a layer of {inputs} inputs and {outputs} outputs is not supported: both must be multiples of {BLOCK}"
    );
    let half = BLOCK / 2;
    let mut layer = Quantised { weights: vec![0; weights.len()], scales: Vec::new(), biases: Vec::new() };
    for place in 0..outputs {
        let output = if gated { place / half % 2 * (outputs / 2) + place / BLOCK * half + place % half } else { place };
        let runs = weights[output * inputs..][..inputs].as_chunks::<{ RUN * STEP }>().0;
        let runs = Vec::from_iter(runs.iter().map(|&run| rotate(&cast(run))));
        let scale = runs.iter().map(|run| WEIGHTS.unit(run)).fold(0.0, f32::max);
        let panel = &mut layer.weights[place / PANEL * PANEL * inputs..];
        for (input, weight) in cast_slice::<_, f32>(&runs).iter().enumerate() {
            let at = (input / STEP * PANEL + place % PANEL) * STEP + input % STEP;
            panel[at] = ((weight / scale).round() as i32 + WEIGHT_ZERO) as u8;
        }
        layer.scales.push(scale / ROTATION_GAIN);
        layer.biases.push(biases.get(output).copied().unwrap_or_default());
    }
    Ok(layer)
}
