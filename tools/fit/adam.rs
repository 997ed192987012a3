//! Adam, with a rate that falls to nothing over a set number of steps.

pub struct Adam {
    mean: Vec<f32>,
    variance: Vec<f32>,
    rate: f32,
    steps: i32,
    taken: i32,
}

impl Adam {
    pub fn new(parameters: usize, rate: f32, steps: i32) -> Self {
        Self { mean: vec![0.0; parameters], variance: vec![0.0; parameters], rate, steps, taken: 0 }
    }

    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32]) {
        self.taken += 1;
        let rate = self.rate * (1.0 - self.taken as f32 / (self.steps + 1) as f32);
        let (mean_seen, variance_seen) = (1.0 - 0.9f32.powi(self.taken), 1.0 - 0.99f32.powi(self.taken));
        let moments = self.mean.iter_mut().zip(&mut self.variance);
        for ((parameter, slope), (mean, variance)) in parameters.iter_mut().zip(gradient).zip(moments) {
            *mean = 0.9 * *mean + 0.1 * slope;
            *variance = 0.99 * *variance + 0.01 * slope * slope;
            *parameter -= rate * *mean / mean_seen / ((*variance / variance_seen).sqrt() + 1e-8);
        }
    }
}
