//! The token table, in four or eight bits a value.

use crate::pack::Pack;

/// The positive half of the sixteen levels that lose least on normally distributed values (Lloyd–Max).
const LEVELS: [f32; 8] = [0.1284, 0.3881, 0.6568, 0.9424, 1.2562, 1.6180, 2.0690, 2.7326];
/// A vocabulary up to this size is cheap to keep whole in eight bits.
const SMALL_VOCABULARY: usize = 65_536;
/// Larger ones list their common tokens first, and this many get eight bits.
const COMMON_TOKENS: u32 = 12_000;
/// So does a row with a value this many standard deviations out, which four bits would clip. Special tokens have such
/// values, and the model depends on them.
const OUTLIER: f32 = 4.5;

pub fn add(pack: &mut Pack, mut table: Vec<f32>, width: usize) {
    let means = column_means(&table, width, |value, _| value);
    let variances = column_means(&table, width, |value, column| (value - means[column]) * (value - means[column]));
    let spreads: Vec<f32> = variances.iter().map(|variance| variance.sqrt().max(1e-12)).collect();
    let is_small = table.len() / width <= SMALL_VOCABULARY;
    let levels: Vec<f32> = LEVELS.iter().rev().map(|level| -level).chain(LEVELS).collect();
    let (mut scales, mut fine_tokens, mut fine_rows, mut coarse_rows) = (vec![], vec![], vec![], vec![]);
    for (token, row) in (0..).zip(table.chunks_exact_mut(width)) {
        for ((value, mean), spread) in row.iter_mut().zip(&means).zip(&spreads) {
            *value = (*value - mean) / spread;
        }
        let peak = row.iter().fold(1e-20, |peak, value| value.abs().max(peak));
        let energy: f32 = row.iter().map(|value| value * value).sum();
        if is_small || token < COMMON_TOKENS || peak > OUTLIER * (energy / width as f32).sqrt() {
            fine_tokens.push(token);
            fine_rows.extend(row.iter().map(|value| (value / peak * 127.0).round() as i8));
            scales.push(peak / 127.0);
        } else {
            scales.push(round_coarsely(row, energy, &levels, &mut coarse_rows));
        }
    }
    pack.tensor("table.scales", &scales);
    pack.tensor("table.fine_tokens", &fine_tokens);
    pack.tensor("table.fine_rows", &fine_rows);
    pack.tensor("table.coarse_rows", &coarse_rows);
    pack.tensor("table.levels", &levels);
    pack.tensor("table.means", &means);
    pack.tensor("table.spreads", &spreads);
}

pub fn column_means(table: &[f32], width: usize, term: impl Fn(f32, usize) -> f32) -> Vec<f32> {
    let mut sums = vec![0.0_f64; width];
    for row in table.chunks_exact(width) {
        for (column, (sum, &value)) in sums.iter_mut().zip(row).enumerate() {
            *sum += f64::from(term(value, column));
        }
    }
    sums.iter().map(|sum| (sum / (table.len() / width) as f64) as f32).collect()
}

/// Appends a row's codes, two to a byte, and returns their scale. `energy` is the row's sum of squares.
fn round_coarsely(row: &[f32], energy: f32, levels: &[f32], codes: &mut Vec<u8>) -> f32 {
    let spread = (energy / row.len() as f32).sqrt();
    let borders: [f32; 15] = std::array::from_fn(|at| (levels[at] + levels[at + 1]) / 2.0 * spread);
    let nearest: Vec<usize> = row.iter().map(|value| borders.iter().filter(|&border| value > border).count()).collect();
    codes.extend(nearest.as_chunks().0.iter().map(|[even, odd]| (even | odd << 4) as u8));
    // This scale keeps the row's length along its own direction, which least squares would shorten.
    energy / row.iter().zip(&nearest).map(|(value, &code)| value * levels[code]).sum::<f32>()
}
