//! The passages nearest to the query's vector: a scan of signs, then exact products for the most promising.

use super::{
    vectors::{Cosines, Probe},
    view::{Best, Place, View},
};

/// How many passages stand for all of them in the mean, the deviation and the rough scan's cut-off.
const SAMPLE: usize = 384;
/// Exact products are taken for this many passages, and for one in `EXACT_ONE_IN` more.
const EXACT: usize = 1500;
const EXACT_ONE_IN: usize = 25;
/// Unrelated texts have centred cosines of about 0, give or take this. It counts as `PRIOR_PASSAGES` passages.
const PRIOR_DEVIATION: f32 = 0.1;
const PRIOR_PASSAGES: f32 = 8.0;

pub struct Meaning<'a> {
    view: &'a View<'a>,
    probe: Probe,
    /// The admitted passages that have vectors, with their slots.
    embedded: Vec<(Place, u16)>,
    mean: f32,
    deviation: f32,
}

impl<'a> Meaning<'a> {
    /// `None` if no admitted passage has a vector.
    pub fn new(view: &'a View, probe: Probe) -> Option<Self> {
        let mut embedded = Vec::with_capacity(view.passages);
        for (number, segment) in view.segments.iter().enumerate().filter(|(_, segment)| segment.vectors.len() > 0) {
            let admitted = segment.slots.iter().enumerate().filter(|&(passage, _)| view.admits(number, passage));
            embedded.extend(admitted.filter_map(|(passage, &slot)| Some((Place::new(number, passage), slot?))));
        }
        let mut meaning = Self { view, probe, embedded, mean: 0.0, deviation: 0.0 };
        let sample: Vec<f32> = meaning.sample().map(|held| meaning.exact(held).centred).collect();
        let count = sample.len() as f32 + PRIOR_PASSAGES;
        meaning.mean = sample.iter().sum::<f32>() / count;
        let squares: f32 = sample.iter().map(|cosine| (cosine - meaning.mean).powi(2)).sum();
        meaning.deviation = ((squares + PRIOR_PASSAGES * PRIOR_DEVIATION.powi(2)) / count).sqrt();
        (!sample.is_empty()).then_some(meaning)
    }

    /// Spread by the golden ratio, since an even stride could land on one speaker's turns only.
    fn sample(&self) -> impl Iterator<Item = (Place, u16)> {
        let count = self.embedded.len();
        (0..count.min(SAMPLE)).map(move |step| {
            let share = u64::from((step as u32).wrapping_mul(0x9E37_79B9));
            self.embedded[if count <= SAMPLE { step } else { ((share * count as u64) >> 32) as usize }]
        })
    }

    #[inline]
    fn rough(&self, (passage, slot): (Place, u16)) -> u32 {
        self.view.segments[passage.segment()].vectors.disagreement(slot.into(), &self.probe)
    }

    #[inline]
    fn exact(&self, (passage, slot): (Place, u16)) -> Cosines {
        self.view.segments[passage.segment()].vectors.cosines(slot.into(), &self.probe)
    }

    pub fn best(&self, count: usize) -> impl Iterator<Item = Place> + use<> {
        let exact = EXACT.max(count.saturating_mul(4)).saturating_add(self.embedded.len() / EXACT_ONE_IN);
        let mut promising = self.embedded.clone();
        if exact < self.embedded.len() {
            let mut sample: Vec<u32> = self.sample().map(|held| self.rough(held)).collect();
            let cut_off = *sample.select_nth_unstable(exact * SAMPLE / self.embedded.len()).1;
            promising.retain(|&held| self.rough(held) <= cut_off);
        }
        let mut best = Best::new(count, f32::MIN);
        promising.into_iter().for_each(|held| best.offer(self.exact(held).centred, held.0));
        best.finish()
    }

    pub fn cosines(&self, passage: Place) -> Option<Cosines> {
        Some(self.exact((passage, self.view.segments[passage.segment()].slots[passage.within()]?)))
    }

    pub fn z_score(&self, cosines: Cosines) -> f32 {
        (cosines.centred - self.mean) / self.deviation
    }
}
