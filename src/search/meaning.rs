//! The passages nearest to the query's vector: a scan of signs, then exact products for the most promising.

use rustc_hash::FxHashSet;

use super::{
    Signals, Weights,
    vectors::{Direction, Probe},
    view::{Best, View},
};

/// About how many passages stand for all of them in means and deviations.
const SAMPLE: usize = 256;
/// Exact products are taken for this many passages, and for one in `EXACT_ONE_IN` more.
const EXACT: usize = 800;
const EXACT_ONE_IN: usize = 40;
/// Unrelated texts have centred cosines of about 0, give or take this. It counts as `PRIOR_PASSAGES` passages.
const PRIOR_DEVIATION: f32 = 0.1;
const PRIOR_PASSAGES: f32 = 8.0;
/// A few passages say little about a store's theme, so it is averaged with this many that have none.
const THEMELESS_PASSAGES: f32 = 30.0;
const REJECTED: u16 = u16::MAX;

/// A segment, and a slot in it.
pub type Slot = (usize, usize);

/// A direction, with how the admitted passages spread along it.
pub struct Axis {
    direction: Direction,
    mean: f32,
    deviation: f32,
}

pub struct Meaning<'a> {
    view: &'a View<'a>,
    probe: Probe,
    /// By segment and slot.
    disagreements: Vec<Vec<u16>>,
    /// How many admitted passages have each disagreement.
    tally: Vec<usize>,
    sample: Vec<Slot>,
    /// What the admitted passages have in common. A passage that is close to everything says little about anything.
    theme: Vec<f32>,
}

impl<'a> Meaning<'a> {
    /// `None` if no admitted passage has a vector.
    pub fn new(view: &'a View, probe: Probe, weights: &Weights) -> Option<Self> {
        let mut disagreements: Vec<_> =
            view.segments.iter().map(|segment| segment.vectors.disagreements(&probe)).collect();
        let mut embedded: usize = disagreements.iter().map(Vec::len).sum();
        for (number, segment) in view.segments.iter().enumerate().filter(|&(number, _)| view.partial[number]) {
            let rejected =
                segment.slots.iter().enumerate().filter(|&(passage, _)| view.owner(number, passage).is_none());
            for slot in rejected.filter_map(|(_, &slot)| slot) {
                disagreements[number][usize::from(slot)] = REJECTED;
                embedded -= 1;
            }
        }
        let last_lot = (u64::from(u32::MAX) * SAMPLE as u64).checked_div(embedded as u64)?;
        let (mut tally, mut sample) = (vec![0; probe.most_disagreement() + 1], Vec::new());
        for (number, (segment, scanned)) in view.segments.iter().zip(&disagreements).enumerate() {
            let from = sample.len();
            for (slot, (&disagreement, lot)) in scanned.iter().zip(segment.vectors.lots()).enumerate() {
                let Some(tied) = tally.get_mut(usize::from(disagreement)) else { continue };
                *tied += 1;
                if u64::from(lot) <= last_lot {
                    sample.push((lot, (number, slot)));
                }
            }
            // So that sums do not depend on the order in which vectors arrived.
            sample[from..].sort_unstable_by_key(|&(_, (_, slot))| segment.vectors.passage(slot));
        }
        // Equal vectors draw the same lot, and a thousand "continue"s must not become the whole sample.
        let mut drawn = FxHashSet::default();
        let sample: Vec<Slot> =
            sample.into_iter().filter_map(|(lot, slot)| drawn.insert(lot).then_some(slot)).collect();
        let mut theme = vec![0.0; probe.unit.len()];
        let share = weights.theme / (sample.len() as f32 + THEMELESS_PASSAGES);
        sample.iter().for_each(|&(segment, slot)| view.segments[segment].vectors.add_to(&mut theme, slot, share));
        Some(Self { view, probe, disagreements, tally, sample, theme })
    }

    /// The query, less the theme.
    pub fn query(&self) -> Axis {
        self.axis(&Vec::from_iter(self.probe.unit.iter().zip(&self.theme).map(|(value, theme)| value - theme)))
    }

    /// The query as it came.
    pub fn plain_query(&self) -> Axis {
        self.axis(&self.probe.unit)
    }

    fn axis(&self, values: &[f32]) -> Axis {
        let direction = Direction::new(values);
        let cosines: Vec<f32> = self.sample.iter().map(|&slot| self.cosine(&direction, slot)).collect();
        let count = cosines.len() as f32 + PRIOR_PASSAGES;
        let mean = cosines.iter().sum::<f32>() / count;
        let squares: f32 = cosines.iter().map(|cosine| (cosine - mean).powi(2)).sum();
        Axis { direction, mean, deviation: ((squares + PRIOR_PASSAGES * PRIOR_DEVIATION.powi(2)) / count).sqrt() }
    }

    #[inline]
    fn cosine(&self, direction: &Direction, (segment, slot): Slot) -> f32 {
        self.view.segments[segment].vectors.cosine(slot, direction)
    }

    /// In standard deviations above the mean.
    pub fn along(&self, axis: &Axis, slot: Slot) -> f32 {
        (self.cosine(&axis.direction, slot) - axis.mean) / axis.deviation
    }

    /// The entries of the passages that are furthest along an axis near the query's.
    pub fn best(&self, axis: &Axis, count: usize) -> Vec<usize> {
        let mut left =
            EXACT.max(count.saturating_mul(4)).saturating_add(self.tally.iter().sum::<usize>() / EXACT_ONE_IN);
        let within = |&&tied: &&usize| left.checked_sub(tied).map(|rest| left = rest).is_some();
        let cut_off = self.tally.iter().take_while(within).count() as u16;
        let mut best = Best::new(count, f32::MIN);
        for (number, (segment, scanned)) in self.view.segments.iter().zip(&self.disagreements).enumerate() {
            // Loops with no branches let the processor fetch the next vector during a product.
            let promising: Vec<usize> = (0..scanned.len()).filter(|&slot| scanned[slot] <= cut_off).collect();
            let cosines: Vec<f32> =
                promising.iter().map(|&slot| segment.vectors.cosine(slot, &axis.direction)).collect();
            for (slot, cosine) in promising.into_iter().zip(cosines) {
                if best.would_keep(cosine)
                    && let Some(entry) = self.view.owner(number, segment.vectors.passage(slot))
                {
                    best.offer(cosine, entry);
                }
            }
        }
        best.finish()
    }

    /// An entry's passages, each with its slot if it has a vector.
    pub fn slots(&self, entry: usize) -> impl Iterator<Item = Option<Slot>> {
        let segment = self.view.entries[entry].segment();
        let slots = &self.view.segments[segment].slots[self.view.row(entry).passages()];
        slots.iter().map(move |slot| Some((segment, (*slot)?.into())))
    }

    /// The passage of an entry that is furthest along an axis.
    pub fn nearest(&self, axis: &Axis, entry: usize) -> Option<(f32, Slot)> {
        let scored = self.slots(entry).flatten().map(|slot| (self.along(axis, slot), slot));
        scored.max_by(|one, other| one.0.total_cmp(&other.0))
    }

    /// Adds the signals that come from vectors. `plain` is [`plain_query`](Self::plain_query).
    pub fn explain(&self, plain: &Axis, entry: usize, signals: &mut Signals) {
        if let Some((cosine_z, (segment, slot))) = self.nearest(plain, entry) {
            let centred_cosine = self.cosine(&plain.direction, (segment, slot));
            let cosine = self.view.segments[segment].vectors.raw_cosine(slot, centred_cosine, &self.probe);
            *signals = Signals { embedded: true, cosine, centred_cosine, cosine_z, ..*signals };
        }
    }
}
