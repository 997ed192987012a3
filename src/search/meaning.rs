//! The passages nearest to the query's vector: a scan of signs, then exact products for the most promising.

use super::{
    vectors::{Cosines, Probe},
    view::{Best, Place, View},
};

/// About how many passages stand for all of them in the mean and the deviation.
const SAMPLE: usize = 384;
/// Exact products are taken for this many passages, and for one in `EXACT_ONE_IN` more.
const EXACT: usize = 1200;
const EXACT_ONE_IN: usize = 40;
/// Unrelated texts have centred cosines of about 0, give or take this. It counts as `PRIOR_PASSAGES` passages.
const PRIOR_DEVIATION: f32 = 0.1;
const PRIOR_PASSAGES: f32 = 8.0;
const REJECTED: u16 = u16::MAX;

pub struct Meaning<'a> {
    view: &'a View<'a>,
    probe: Probe,
    /// By segment and slot.
    disagreements: Vec<Vec<u16>>,
    /// How many admitted passages have each disagreement.
    tally: Vec<usize>,
    mean: f32,
    deviation: f32,
}

impl<'a> Meaning<'a> {
    /// `None` if no admitted passage has a vector.
    pub fn new(view: &'a View, probe: Probe) -> Option<Self> {
        let mut tally = vec![0; probe.most_disagreement() + 1];
        let (mut disagreements, mut sample) = (Vec::new(), Vec::new());
        let mut embedded = 0;
        for (segment, mask) in view.segments.iter().zip(&view.masks) {
            let admitted = |(slot, admitted): (&Option<u16>, &bool)| slot.is_some() && *admitted;
            embedded += match mask.len() {
                0 => segment.vectors.len(),
                _ => segment.slots.iter().zip(mask).filter(|&pair| admitted(pair)).count(),
            };
        }
        let last_lot = (u64::from(u32::MAX) * SAMPLE as u64).checked_div(embedded as u64)?;
        for (segment, mask) in view.segments.iter().zip(&view.masks) {
            let mut scanned = segment.vectors.disagreements(&probe);
            for (slot, _) in segment.slots.iter().zip(mask).filter(|(_, admitted)| !**admitted) {
                slot.iter().for_each(|&slot| scanned[usize::from(slot)] = REJECTED);
            }
            for (slot, &disagreement) in scanned.iter().enumerate().filter(|(_, held)| **held != REJECTED) {
                tally[usize::from(disagreement)] += 1;
                if u64::from(segment.vectors.lot(slot)) <= last_lot {
                    sample.push(segment.vectors.cosines(slot, &probe).centred);
                }
            }
            disagreements.push(scanned);
        }
        // Sorted, so that the sums do not depend on the order in which vectors arrived.
        sample.sort_unstable_by(f32::total_cmp);
        let count = sample.len() as f32 + PRIOR_PASSAGES;
        let mean = sample.iter().sum::<f32>() / count;
        let squares: f32 = sample.iter().map(|cosine| (cosine - mean).powi(2)).sum();
        let deviation = ((squares + PRIOR_PASSAGES * PRIOR_DEVIATION.powi(2)) / count).sqrt();
        Some(Self { view, probe, disagreements, tally, mean, deviation })
    }

    pub fn best(&self, count: usize) -> impl Iterator<Item = Place> + use<> {
        let mut left = EXACT.max(count.saturating_mul(4)).saturating_add(self.tally.iter().sum::<usize>() / EXACT_ONE_IN);
        let cut_off = self.tally.iter().take_while(|&&tied| left.checked_sub(tied).map(|rest| left = rest).is_some());
        let cut_off = cut_off.count() as u16;
        let mut best = Best::new(count, f32::MIN);
        for (number, (segment, scanned)) in self.view.segments.iter().zip(&self.disagreements).enumerate() {
            let promising: Vec<usize> = (0..scanned.len()).filter(|&slot| scanned[slot] <= cut_off).collect();
            for slot in promising {
                let place = Place::new(number, segment.vectors.passage(slot));
                best.offer(segment.vectors.cosines(slot, &self.probe).centred, place);
            }
        }
        best.finish()
    }

    pub fn cosines(&self, passage: Place) -> Option<Cosines> {
        let segment = &self.view.segments[passage.segment()];
        Some(segment.vectors.cosines(segment.slots[passage.within()]?.into(), &self.probe))
    }

    pub fn z_score(&self, cosines: Cosines) -> f32 {
        (cosines.centred - self.mean) / self.deviation
    }
}
