//! `Attention(rows, lengths, rotations?)`: multi-head self-attention within each text. A row holds a token's queries,
//! then its keys, then its values.
//!
//! Eight queries go side by side in the lanes of a vector, so the softmax never has to add across lanes.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use bytemuck::{cast, cast_slice};
use tract_onnx::tract_core::internal::TractResult;
use wide::{f32x4, f32x8};

use super::math::exp2;
use super::{Definition, Operands, Operator};
use crate::embed::weights::View;

const QUERIES: usize = 8;

/// One number for each of `QUERIES` queries.
type Lanes = [f32x4; 2];

pub struct Attention {
    heads: usize,
    /// How far a token sees to either side, when not the whole text.
    window: Option<usize>,
    /// For each position, half a head of cosines and half a head of sines.
    rotations: Option<View<f32x4>>,
    /// In the last layer of a model that pools its first token, no other token's output matters.
    first_only: bool,
}

impl Attention {
    pub fn new(definition: &Definition) -> TractResult<Self> {
        Ok(Self {
            heads: definition.node.get_attr("heads")?,
            window: definition.node.get_attr_opt("window")?,
            rotations: definition.has_input(2).then(|| definition.weights(2)).transpose()?,
            first_only: definition.node.get_attr("first_only")?,
        })
    }

    /// The tokens that some queries can see. The first is a multiple of four, where a group of keys starts.
    fn visible(&self, first_query: usize, length: usize) -> Range<usize> {
        let Some(window) = self.window else { return 0..length };
        first_query.saturating_sub(window) / 4 * 4..length.min(window.saturating_add(first_query + QUERIES))
    }

    fn attend(&self, head: &mut Head, first_query: usize, visible: Range<usize>) {
        let Head { size, queries, keys, values, scores, mixed, padded, .. } = head;
        let queries = &queries[first_query / QUERIES * *size * 4..][..*size * 4];
        let groups = keys.chunks_exact(*size * 4).skip(visible.start / 4).take(visible.len().div_ceil(4));
        for (keys, scores) in groups.zip(scores.as_chunks_mut().0) {
            product(keys, queries, scores);
        }
        let scores = &mut scores[..visible.len()];
        if let Some(window) = self.window {
            hide_distant(scores, visible.start as f32 - first_query as f32, window as f32);
        }
        let shares = exponentiate(scores);
        for (values, mixed) in values.chunks_exact(*padded).zip(mixed.as_chunks_mut().0) {
            product(&values[visible.clone()], scores, mixed);
        }
        for [low, high] in mixed {
            (*low, *high) = (*low * shares[0], *high * shares[1]);
        }
    }
}

impl Operator for Attention {
    fn width(&self, input: usize) -> Option<usize> {
        input.is_multiple_of(self.heads.checked_mul(3 * 2)?).then_some(input / 3)
    }

    fn pools(&self) -> bool {
        self.first_only
    }

    fn apply(&self, operands: &Operands, mut output: &mut [f32x4]) {
        let width = operands.width / 3;
        let size = width / self.heads;
        for text in operands.texts() {
            let length = text.len() / operands.width;
            let wanted = if self.first_only { 1 } else { length };
            let output = output.split_off_mut(..wanted * width).expect("the output has room for every text");
            let mut head = Head::new(size, length);
            for column in (0..width).step_by(size) {
                head.load(text, width, column, self.rotations.as_deref());
                for (group, output) in output.chunks_mut(QUERIES * width).enumerate() {
                    self.attend(&mut head, group * QUERIES, self.visible(group * QUERIES, length));
                    head.store(output, width, column);
                }
            }
        }
    }
}

/// One head of one text, laid out for `product`.
struct Head {
    /// In vectors.
    size: usize,
    /// The text's length, rounded up to whole groups of queries.
    padded: usize,
    /// By eight tokens, then by dimension.
    queries: Vec<Lanes>,
    /// By four tokens, then by dimension.
    keys: Vec<f32x4>,
    /// By four dimensions, then by token.
    values: Vec<f32x4>,
    /// Queries or keys by token, on their way to being transposed.
    staged: Vec<f32x4>,
    /// For the queries in hand: by token, and by dimension.
    scores: Vec<Lanes>,
    mixed: Vec<Lanes>,
}

impl Head {
    fn new(size: usize, length: usize) -> Self {
        let padded = length.next_multiple_of(QUERIES);
        let (vectors, lanes) = (|| vec![f32x4::ZERO; padded * size], |count| vec![[f32x4::ZERO; 2]; count]);
        let (queries, scores, mixed) = (lanes(padded * size / 2), lanes(padded), lanes(size * 4));
        Self { size, padded, queries, keys: vectors(), values: vectors(), staged: vectors(), scores, mixed }
    }

    fn load(&mut self, text: &[f32x4], width: usize, column: usize, rotations: Option<&[f32x4]>) {
        let size = self.size;
        let part = |index: usize| text.chunks_exact(3 * width).map(move |row| &row[index * width + column..][..size]);
        // With this factor in the queries, the softmax needs only powers of two.
        let factor = LOG2_E / (size as f32 * 4.0).sqrt();

        stage(part(0), rotations, &mut self.staged, size);
        for (tokens, queries) in self.staged.chunks_exact(QUERIES * size).zip(self.queries.chunks_exact_mut(4 * size)) {
            for (at, queries) in queries.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let (low, high) = (transposed(&tokens[at..], size), transposed(&tokens[4 * size + at..], size));
                for lane in 0..4 {
                    queries[lane] = [low[lane] * factor, high[lane] * factor];
                }
            }
        }
        stage(part(1), rotations, &mut self.staged, size);
        for (tokens, keys) in self.staged.chunks_exact(4 * size).zip(self.keys.chunks_exact_mut(4 * size)) {
            for (at, keys) in keys.as_chunks_mut().0.iter_mut().enumerate() {
                *keys = transposed(&tokens[at..], size);
            }
        }
        for (token, row) in part(2).enumerate() {
            for (at, &value) in row.iter().enumerate() {
                self.values[at * self.padded + token] = value;
            }
        }
    }

    /// Writes what the queries in hand gathered into their rows.
    fn store(&self, rows: &mut [f32x4], width: usize, column: usize) {
        for (half, rows) in (0..2).zip(rows.chunks_mut(4 * width)) {
            for (at, [a, b, c, d]) in self.mixed.as_chunks().0.iter().enumerate() {
                let by_token = f32x4::transpose([a[half], b[half], c[half], d[half]]);
                for (place, value) in rows[column + at..].iter_mut().step_by(width).zip(by_token) {
                    *place = value;
                }
            }
        }
    }
}

/// Copies one head's part of each row, turned by its position if the model has rotary positions.
#[inline(always)]
fn stage<'a>(parts: impl Iterator<Item = &'a [f32x4]>, rotations: Option<&[f32x4]>, staged: &mut [f32x4], size: usize) {
    let pairs = parts.zip(staged.chunks_exact_mut(size));
    let Some(rotations) = rotations else { return pairs.for_each(|(part, staged)| staged.copy_from_slice(part)) };
    for ((part, staged), rotation) in pairs.zip(rotations.chunks_exact(size)) {
        for (first, second) in (0..size / 2).zip(size / 2..size) {
            let (cosine, sine) = (rotation[first], rotation[second]);
            staged[first] = part[first] * cosine - part[second] * sine;
            staged[second] = part[second] * cosine + part[first] * sine;
        }
    }
}

#[inline(always)]
fn transposed(rows: &[f32x4], stride: usize) -> [f32x4; 4] {
    f32x4::transpose([rows[0], rows[stride], rows[2 * stride], rows[3 * stride]])
}

/// Four sums for each query: `sums[i]` adds up `factors[n][i] * lanes[n]`.
#[inline(never)]
fn product(factors: &[f32x4], lanes: &[Lanes], sums: &mut [Lanes; 4]) {
    let mut totals = [f32x8::ZERO; 4];
    for (factors, &lanes) in cast_slice::<_, [f32; 4]>(factors).iter().zip(lanes) {
        let lanes: f32x8 = cast(lanes);
        for at in 0..4 {
            totals[at] += lanes * f32x8::splat(factors[at]);
        }
    }
    *sums = cast(totals);
}

/// `offset` is the position of the first score's token, counted from the first query.
fn hide_distant(scores: &mut [Lanes], offset: f32, window: f32) {
    let mut distances = f32x8::splat(offset) - f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    for score in scores {
        *score = cast(
            distances.abs().simd_gt(f32x8::splat(window)).select(f32x8::splat(f32::MIN), cast::<_, f32x8>(*score)),
        );
        distances += f32x8::ONE;
    }
}

/// Turns scores into weights, and returns what each query's weights must be multiplied by to add up to one.
fn exponentiate(scores: &mut [Lanes]) -> Lanes {
    let peak = scores.iter().fold(scores[0], |peak, score| [peak[0].fast_max(score[0]), peak[1].fast_max(score[1])]);
    let mut total = [f32x4::ZERO; 2];
    for score in scores {
        *score = [exp2(score[0] - peak[0]), exp2(score[1] - peak[1])];
        total = [total[0] + score[0], total[1] + score[1]];
    }
    [f32x4::ONE / total[0], f32x4::ONE / total[1]]
}
