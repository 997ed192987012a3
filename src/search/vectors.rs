//! Vectors as 8-bit offsets from the model's centre, with their signs apart for a first, rough scan.
//! Raw vectors all point much the same way, and would spend their bits on what they share.

use bytemuck::{Pod, Zeroable};
use wide::{i16x8, i32x4};

use crate::embed::dot;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::codec::{Reader, Writer};

/// Dimensions are padded to whole blocks.
const BLOCK: usize = 64;
const USUAL_BLOCKS: usize = 384 / BLOCK;
/// Small enough that no sum overflows 32 bits in 4,096 dimensions.
const QUERY_RANGE: f32 = 4095.0;

/// The model whose vectors an index holds.
pub struct Space {
    pub fingerprint: u64,
    pub centre: Vec<f32>,
}

impl Space {
    pub fn new(tag: &str, centre: &[f32]) -> Self {
        let fingerprint = xxh3_64_with_seed(bytemuck::cast_slice(centre), xxh3_64(tag.as_bytes()));
        Self { fingerprint, centre: centre.to_vec() }
    }

    /// In dimensions, padded.
    pub fn width(&self) -> usize {
        self.centre.len().next_multiple_of(BLOCK)
    }

    /// `None` for what cannot be one of this model's vectors.
    pub fn offset(&self, vector: &[f32]) -> Option<Offset> {
        let mut values: Vec<f32> = vector.iter().zip(&self.centre).map(|(value, centre)| value - centre).collect();
        let length = dot(&values, &values).sqrt().max(f32::EPSILON);
        let lean = dot(&values, &self.centre);
        values.resize(self.width(), 0.0);
        (vector.len() == self.centre.len() && !vector.is_empty() && lean.is_finite()).then_some(Offset {
            values,
            length,
            lean,
        })
    }

    pub fn probe(&self, vector: &[f32]) -> Option<Probe> {
        let offset = self.offset(vector)?;
        let typical = offset.length / (self.centre.len() as f32).sqrt();
        let above = |share: f32| offset.bits(move |value| value.abs() > share * typical);
        let masks = offset.bits(|value| value > 0.0).zip(above(0.4)).zip(above(1.2));
        Some(Probe {
            unit: offset.values.iter().map(|value| value / offset.length).collect(),
            masks: masks.map(|((signs, large), largest)| [signs, large, largest]).collect(),
            length: offset.length,
            lean: offset.lean + dot(&self.centre, &self.centre),
        })
    }
}

/// The size of a step, and each value in steps, of which the largest has `range`.
fn quantise(values: &[f32], range: f32) -> (f32, Vec<i16>) {
    let step = values.iter().fold(f32::EPSILON, |most, value| most.max(value.abs())) / range;
    (step, values.iter().map(|value| (value / step).round_ties_even() as i16).collect())
}

/// A vector less the centre.
pub struct Offset {
    values: Vec<f32>,
    length: f32,
    /// Its product with the centre, which gives back the raw cosine.
    lean: f32,
}

impl Offset {
    fn bits(&self, test: impl Fn(f32) -> bool) -> impl Iterator<Item = u64> {
        let pack = move |block: &[f32]| block.iter().fold(0, |bits, &value| bits << 1 | u64::from(test(value)));
        self.values.chunks_exact(BLOCK).map(pack)
    }
}

/// A query's vector.
pub struct Probe {
    /// Its offset from the centre, at unit length.
    pub unit: Vec<f32>,
    /// For each block: its signs, where it is large, and where it is largest.
    masks: Vec<[u64; 3]>,
    length: f32,
    lean: f32,
}

impl Probe {
    pub fn most_disagreement(&self) -> usize {
        self.masks.len() * BLOCK * 2
    }
}

/// A direction from the centre, laid out for products with stored vectors.
pub struct Direction {
    /// The even and the odd dimensions of each 16.
    codes: Vec<[i16x8; 2]>,
    /// At unit length.
    step: f32,
}

impl Direction {
    pub fn new(values: &[f32]) -> Self {
        let (step, codes) = quantise(values, QUERY_RANGE);
        let lanes = |block: &[i16], odd: usize| i16x8::from_array(std::array::from_fn(|lane| block[2 * lane + odd]));
        let codes = codes.chunks_exact(16).map(|block| [lanes(block, 0), lanes(block, 1)]).collect();
        Self { codes, step: step / dot(values, values).sqrt().max(f32::EPSILON) }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    passage: u32,
    step: f32,
    length: f32,
    lean: f32,
}

/// One segment's vectors, in slots by order of arrival.
#[derive(Default)]
pub struct Vectors {
    heads: Vec<Head>,
    signs: Vec<u64>,
    codes: Vec<[i16; 8]>,
    /// Blocks in each vector.
    blocks: usize,
}

impl Vectors {
    pub fn len(&self) -> usize {
        self.heads.len()
    }

    /// In dimensions, padded. `None` with no vectors.
    pub fn width(&self) -> Option<usize> {
        (self.len() > 0).then_some(self.blocks * BLOCK)
    }

    pub fn passage(&self, slot: usize) -> usize {
        self.heads[slot].passage as usize
    }

    pub fn push(&mut self, passage: usize, offset: &Offset) {
        let (step, codes) = quantise(&offset.values, i8::MAX.into());
        let codes: Vec<u8> = codes.into_iter().map(|code| code as u8).collect();
        self.blocks = offset.values.len() / BLOCK;
        self.heads.push(Head { passage: passage as u32, step, length: offset.length, lean: offset.lean });
        self.signs.extend(offset.bits(|value| value > 0.0));
        self.codes.extend(codes.chunks_exact(16).map(bytemuck::pod_read_unaligned::<[i16; 8]>));
    }

    pub fn copy(&mut self, passage: usize, from: &Self, slot: usize) {
        self.blocks = from.blocks;
        self.heads.push(Head { passage: passage as u32, ..from.heads[slot] });
        self.signs.extend_from_slice(from.signs(slot));
        self.codes.extend_from_slice(from.codes(slot));
    }

    pub fn append(&mut self, other: Self) {
        if self.heads.is_empty() {
            *self = other;
        } else {
            self.heads.extend(other.heads);
            self.signs.extend(other.signs);
            self.codes.extend(other.codes);
        }
    }

    pub fn truncate(&mut self, slots: usize) {
        self.heads.truncate(slots);
        self.signs.truncate(slots * self.blocks);
        self.codes.truncate(slots * self.blocks * 4);
    }

    pub fn shrink_to_fit(&mut self) {
        self.heads.shrink_to_fit();
        self.signs.shrink_to_fit();
        self.codes.shrink_to_fit();
    }

    fn signs(&self, slot: usize) -> &[u64] {
        &self.signs[slot * self.blocks..][..self.blocks]
    }

    fn codes(&self, slot: usize) -> &[[i16; 8]] {
        &self.codes[slot * self.blocks * 4..][..self.blocks * 4]
    }

    /// For each slot, how many signs differ from the query's: twice where it is largest, and not where it is small.
    pub fn disagreements(&self, probe: &Probe) -> Vec<u16> {
        #[inline(always)]
        fn scan(signs: &[u64], masks: &[[u64; 3]]) -> Vec<u16> {
            let differ = |(held, [signs, large, largest]): (&u64, &[u64; 3])| {
                ((held ^ signs) & large).count_ones() + ((held ^ signs) & largest).count_ones()
            };
            signs.chunks_exact(masks.len()).map(|held| held.iter().zip(masks).map(differ).sum::<u32>() as u16).collect()
        }
        // With the usual size known, the loop is unrolled and the masks stay at hand.
        match <[_; USUAL_BLOCKS]>::try_from(&probe.masks[..]) {
            Ok(masks) => scan(&self.signs, &masks),
            Err(_) => scan(&self.signs, &probe.masks),
        }
    }

    /// For each slot, an evenly spread number that depends only on its vector: for sampling.
    pub fn lots(&self) -> impl Iterator<Item = u32> {
        let first_signs = self.signs.iter().step_by(self.blocks.max(1));
        first_signs.map(|signs| (signs.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32)
    }

    /// The cosine about the centre.
    #[inline]
    pub fn cosine(&self, slot: usize, direction: &Direction) -> f32 {
        let mut sums = i32x4::ZERO;
        for (&pairs, [even, odd]) in self.codes(slot).iter().zip(&direction.codes) {
            // Each lane holds two codes, which shifts widen with their signs.
            let pairs = i16x8::from_array(pairs);
            sums += ((pairs << 8_u32) >> 8_u32).dot(*even) + (pairs >> 8_u32).dot(*odd);
        }
        let head = self.heads[slot];
        sums.reduce_add() as f32 * direction.step * head.step / head.length
    }

    /// The cosine about the origin, from that about the centre.
    pub fn raw_cosine(&self, slot: usize, centred: f32, probe: &Probe) -> f32 {
        let head = self.heads[slot];
        centred * head.length * probe.length + head.lean + probe.lean
    }

    /// Adds a vector's offset, at length `weight`.
    pub fn add_to(&self, sum: &mut [f32], slot: usize, weight: f32) {
        let step = weight * self.heads[slot].step / self.heads[slot].length;
        let codes: &[i8] = bytemuck::cast_slice(self.codes(slot));
        sum.iter_mut().zip(codes).for_each(|(sum, &code)| *sum += step * f32::from(code));
    }

    /// Writes the slots from `first` on.
    pub fn write(&self, first: usize, writer: &mut Writer) {
        writer.array(&self.heads[first..]);
        writer.array(&self.signs[first * self.blocks..]);
        writer.array(&self.codes[first * self.blocks * 4..]);
    }

    pub fn read(reader: &mut Reader) -> Option<Self> {
        let (heads, signs, codes): (Vec<_>, Vec<_>, _) = (reader.array()?, reader.array()?, reader.array()?);
        let vectors = Self { blocks: signs.len() / heads.len().max(1), heads, signs, codes };
        let Self { blocks, heads, signs, codes } = &vectors;
        let is_whole = signs.len() == heads.len() * blocks && codes.len() == signs.len() * 4;
        (is_whole && (*blocks > 0 || heads.is_empty())).then_some(vectors)
    }
}
