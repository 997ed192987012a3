//! The token table: four bits a value, or eight for the tokens that are common or hard to round.

use tract_onnx::tract_core::internal::{TractResult, ensure};

use super::weights::{View, Weights};

pub struct TokenTable {
    /// Each column's mean and standard deviation, which were taken out before rounding.
    means: View<f32>,
    spreads: View<f32>,
    /// One for each token.
    scales: View<f32>,
    /// The tokens that have eight bits, in order, and their rows.
    fine_tokens: View<u32>,
    fine_rows: View<i8>,
    /// The other tokens' rows, and what each of the sixteen codes stands for.
    coarse_rows: View<u8>,
    levels: View<f32>,
    /// A row for each position, in models that have no rotary positions.
    positions: Option<View<f32>>,
}

impl TokenTable {
    pub fn new(weights: &Weights) -> TractResult<Self> {
        let table = Self {
            means: weights.view("table.means")?,
            spreads: weights.view("table.spreads")?,
            scales: weights.view("table.scales")?,
            fine_tokens: weights.view("table.fine_tokens")?,
            fine_rows: weights.view("table.fine_rows")?,
            coarse_rows: weights.view("table.coarse_rows")?,
            levels: weights.view("table.levels")?,
            positions: weights.has("table.positions").then(|| weights.view("table.positions")).transpose()?,
        };
        let (width, fine) = (table.width(), &*table.fine_tokens);
        let is_sound = width > 0
            && width.is_multiple_of(4)
            && table.levels.len() == 16
            && fine.is_sorted_by(|one, next| one < next)
            && fine.last().is_none_or(|&last| table.has(last))
            && table.fine_rows.len() == fine.len() * width
            && table.coarse_rows.len() * 2 == (table.scales.len() - fine.len()) * width;
        ensure!(is_sound, "the token table's parts do not fit together");
        Ok(table)
    }

    pub fn width(&self) -> usize {
        self.means.len()
    }

    pub fn has(&self, token: u32) -> bool {
        (token as usize) < self.scales.len()
    }

    /// A row for each token of one text.
    pub fn look_up(&self, tokens: &[u32]) -> Vec<f32> {
        let mut rows = vec![0.0; tokens.len() * self.width()];
        for (row, &token) in rows.chunks_exact_mut(self.width()).zip(tokens) {
            self.decode(token, row);
            let scale = self.scales[token as usize];
            for ((value, spread), mean) in row.iter_mut().zip(&*self.spreads).zip(&*self.means) {
                *value = *value * scale * spread + mean;
            }
        }
        for (value, position) in rows.iter_mut().zip(self.positions.as_deref().unwrap_or_default()) {
            *value += position;
        }
        rows
    }

    fn decode(&self, token: u32, row: &mut [f32]) {
        match self.fine_tokens.binary_search(&token) {
            Ok(index) => {
                let codes = &self.fine_rows[index * row.len()..];
                row.iter_mut().zip(codes).for_each(|(value, &code)| *value = code.into());
            }
            Err(fine_before) => {
                let (codes, levels) =
                    (&self.coarse_rows[(token as usize - fine_before) * (row.len() / 2)..], &*self.levels);
                for (pair, code) in row.as_chunks_mut().0.iter_mut().zip(codes) {
                    *pair = [levels[usize::from(code & 15)], levels[usize::from(code >> 4)]];
                }
            }
        }
    }
}
