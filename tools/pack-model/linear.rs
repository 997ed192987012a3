//! A linear layer's weights, rotated, rounded to seven bits and laid out as the kernels read them.

use aforesaid::embed::format::{BLOCK, PANEL, ROTATION_GAIN, ROTATION_SPAN, STEP, WEIGHT_ZERO, rotate};
use anyhow::{Result, ensure};
use bytemuck::cast;

pub struct Quantised {
    pub weights: Vec<u8>,
    pub scales: Vec<f32>,
    pub biases: Vec<f32>,
}

/// `weights` has a row of `inputs` for each output. In a gated layer the first half of the outputs gates the second.
pub fn quantise(weights: &[f32], biases: &[f32], inputs: usize, gated: bool) -> Result<Quantised> {
    let outputs = weights.len() / inputs;
    ensure!(
        inputs.is_multiple_of(ROTATION_SPAN) && outputs.is_multiple_of(BLOCK),
        "a layer of {inputs} inputs and {outputs} outputs is not supported: both must be multiples of {BLOCK}"
    );
    let half = BLOCK / 2;
    let mut layer = Quantised { weights: vec![0; weights.len()], scales: Vec::new(), biases: Vec::new() };
    for place in 0..outputs {
        let output = if gated { place / half % 2 * (outputs / 2) + place / BLOCK * half + place % half } else { place };
        let spans = weights[output * inputs..][..inputs].as_chunks::<ROTATION_SPAN>().0;
        let row: Vec<f32> =
            spans.iter().flat_map(|&span| cast::<_, [f32; ROTATION_SPAN]>(rotate(cast(span)))).collect();
        let scale = row.iter().fold(1e-20, |peak, weight| weight.abs().max(peak)) / (WEIGHT_ZERO - 1) as f32;
        let panel = &mut layer.weights[place / PANEL * PANEL * inputs..];
        for (input, weight) in row.iter().enumerate() {
            let at = (input / STEP * PANEL + place % PANEL) * STEP + input % STEP;
            panel[at] = ((weight / scale).round() as i32 + WEIGHT_ZERO) as u8;
        }
        layer.scales.push(scale / ROTATION_GAIN);
        layer.biases.push(biases.get(output).copied().unwrap_or_default());
    }
    Ok(layer)
}
