//! The entries that a query admits. Every statistic is taken over these alone, so one scope never sways another.

use super::{Attributes, segment::Segment};

/// A passage, or an entry by its row. Places are in order of insertion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    segment: u16,
    within: u16,
}

impl Place {
    pub fn new(segment: usize, within: usize) -> Self {
        Self { segment: segment as u16, within: within as u16 }
    }

    pub fn segment(self) -> usize {
        self.segment.into()
    }

    pub fn within(self) -> usize {
        self.within.into()
    }
}

pub struct View<'a> {
    pub segments: &'a [Segment],
    /// For each segment, whether each passage is admitted. Empty where all are.
    pub masks: Vec<Vec<bool>>,
    /// Each entry, with a short hash of its chat.
    pub entries: Vec<(Place, u16)>,
    pub passages: usize,
    /// How many terms they have in all.
    pub length: u64,
}

impl<'a> View<'a> {
    pub fn new(segments: &'a [Segment], admits: &dyn Fn(&Attributes) -> bool) -> Self {
        let mut entries = Vec::with_capacity(segments.iter().map(|segment| segment.rows.len()).sum());
        let (mut masks, mut passages, mut length) = (Vec::new(), 0, 0);
        for (number, segment) in segments.iter().enumerate() {
            let mut mask = Vec::new();
            let rows = segment.attributes.iter().zip(&segment.rows).zip(&segment.removed);
            for (within, ((attributes, row), &removed)) in rows.enumerate() {
                if !removed && admits(attributes) {
                    entries.push((Place::new(number, within), chat_hash(attributes)));
                    passages += row.passages().len();
                    length += u64::from(row.length);
                } else {
                    mask.resize(segment.spans.len(), true);
                    mask[row.passages()].fill(false);
                }
            }
            masks.push(mask);
        }
        Self { segments, masks, entries, passages, length }
    }

    #[inline]
    pub fn admits(&self, segment: usize, passage: usize) -> bool {
        self.masks[segment].get(passage).is_none_or(|&admitted| admitted)
    }

    pub fn attributes(&self, entry: Place) -> &'a Attributes {
        &self.segments[entry.segment()].attributes[entry.within()]
    }

    pub fn entry_of(&self, passage: Place) -> Place {
        Place::new(passage.segment(), self.segments[passage.segment()].spans[passage.within()].row.into())
    }

    pub fn passages_of(&self, entry: Place) -> impl Iterator<Item = Place> + use<> {
        let passages = self.segments[entry.segment()].rows[entry.within()].passages();
        passages.map(move |passage| Place::new(entry.segment(), passage))
    }
}

pub fn chat_hash(attributes: &Attributes) -> u16 {
    attributes.chat.short() as u16
}

/// Keeps the places with the highest scores. Of equal ones, the earlier stay.
pub struct Best {
    count: usize,
    kept: Vec<(f32, Place)>,
    floor: f32,
}

impl Best {
    pub fn new(count: usize, floor: f32) -> Self {
        Self { count, kept: Vec::new(), floor }
    }

    #[inline]
    pub fn offer(&mut self, score: f32, place: Place) {
        if score >= self.floor {
            self.kept.push((score, place));
            if self.kept.len() > self.count.saturating_mul(3) {
                self.trim();
            }
        }
    }

    pub fn finish(mut self) -> impl Iterator<Item = Place> {
        self.trim();
        self.kept.into_iter().map(|(_, place)| place)
    }

    fn trim(&mut self) {
        if self.kept.len() > self.count {
            let order = |one: &(f32, Place), other: &(f32, Place)| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1));
            self.floor = self.kept.select_nth_unstable_by(self.count, order).1.0;
            self.kept.truncate(self.count);
        }
    }
}
