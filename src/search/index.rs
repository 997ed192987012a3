//! The index's entries and vectors, as they are in memory.

use std::{collections::BinaryHeap, iter, ops::Range};

use super::{
    Attributes, Entry, Hit, Passage, Query, Weights,
    analyser::{self, Analyser},
    passages,
    persist::Location,
    rank,
    segment::Segment,
    vectors::{Direction, Space},
};
use crate::record::Id;

/// Entries, searchable by their words and their meaning. It holds no text.
pub struct Index {
    /// In order of insertion.
    pub(super) segments: Vec<Segment>,
    pub(super) location: Location,
    /// The fingerprint of the model that made the segments' vectors.
    pub(super) model: u64,
    space: Option<Space>,
    analyser: Analyser,
}

impl Index {
    pub(super) fn empty(location: Location) -> Self {
        Self { segments: Vec::new(), location, model: 0, space: None, analyser: Analyser::default() }
    }

    /// Adds an entry whose id the index does not hold. It is found at once.
    pub fn insert(&mut self, entry: &Entry) {
        self.insert_cut(entry, &passages::split(entry.text));
    }

    /// The same, for an entry that comes with its passages: a few, and at least one.
    pub fn insert_cut(&mut self, entry: &Entry, passages: &[Range<usize>]) {
        if !self.segments.last().is_some_and(|last| last.has_room(passages.len())) {
            self.segments.push(Segment::new());
        }
        let last = self.segments.len() - 1;
        self.segments[last].insert(entry, passages, &mut self.analyser);
    }

    /// The next [`stage`](Self::stage) leaves no trace of the entry in any stored value.
    pub fn remove(&mut self, id: Id) {
        if let Some((segment, row)) = self.find(id) {
            self.segments[segment].removed[row] = true;
            self.segments[segment].removals += 1;
        }
    }

    /// Changes an entry's attributes, other than its id, and keeps its terms and vectors.
    pub fn update(&mut self, id: Id, change: impl FnOnce(&mut Attributes)) {
        if let Some((segment, row)) = self.find(id) {
            let mut attributes = self.segments[segment].attributes[row];
            change(&mut attributes);
            self.segments[segment].set_attributes(row, Attributes { id, ..attributes });
        }
    }

    pub fn get(&self, id: Id) -> Option<Attributes> {
        self.find(id).map(|(segment, row)| self.segments[segment].attributes[row])
    }

    pub fn is_from_user(&self, id: Id) -> bool {
        self.find(id).is_some_and(|(segment, row)| self.segments[segment].rows[row].from_user != 0)
    }

    /// In order of insertion.
    pub fn entries(&self) -> impl Iterator<Item = Attributes> {
        self.segments.iter().flat_map(|segment| segment.live_rows().map(|row| segment.attributes[row]))
    }

    /// Those that are the user's, or those that are not, in order of insertion.
    pub fn entries_by(&self, from_user: bool) -> impl Iterator<Item = Attributes> {
        self.segments.iter().flat_map(move |segment| {
            let rows = segment.live_rows().filter(move |&row| (segment.rows[row].from_user != 0) == from_user);
            rows.map(|row| segment.attributes[row])
        })
    }

    /// In order of insertion.
    pub fn with_key(&self, key: u64) -> Vec<Attributes> {
        self.with(analyser::of_key(key))
    }

    /// The entries that have a term in their text or context, in order of insertion.
    pub fn with_term(&self, term: &str) -> Vec<Attributes> {
        let mut entries = self.with(analyser::of_text(term.as_bytes()));
        entries.dedup();
        entries
    }

    fn with(&self, term: analyser::Term) -> Vec<Attributes> {
        self.segments.iter().flat_map(|segment| segment.rows_with(term).map(|row| segment.attributes[row])).collect()
    }

    /// Vectors are neither taken nor compared before this. Those of another model are dropped.
    pub fn use_model(&mut self, tag: &str, centre: &[f32]) {
        self.space = Some(Space::new(tag, centre));
        self.drop_foreign_vectors();
    }

    pub(super) fn drop_foreign_vectors(&mut self) {
        let Some(space) = &self.space else { return };
        let is_foreign = std::mem::replace(&mut self.model, space.fingerprint) != space.fingerprint;
        let unfit =
            self.segments.iter_mut().filter(|segment| is_foreign || segment.vectors.width() != Some(space.width()));
        unfit.for_each(Segment::drop_vectors);
    }

    /// The passages that wait for a vector, newest first.
    pub fn unembedded(&self) -> impl Iterator<Item = Passage> {
        let waiting = self.segments.iter().enumerate().flat_map(|(number, segment)| {
            let at = |passage: usize| segment.attributes[usize::from(segment.spans[passage].row)].at;
            segment.waiting().map(move |passage| (at(passage), number, passage))
        });
        let mut waiting: BinaryHeap<_> = waiting.collect();
        iter::from_fn(move || waiting.pop()).map(|(_, number, passage)| {
            let segment = &self.segments[number];
            let span = segment.spans[passage];
            let row = segment.rows[usize::from(span.row)];
            Passage {
                attributes: segment.attributes[usize::from(span.row)],
                bytes: span.bytes(),
                ordinal: passage - row.passages().start,
                digest: row.digest,
                model: self.space.as_ref().map(|space| space.fingerprint),
            }
        })
    }

    pub fn unembedded_count(&self) -> usize {
        self.segments.iter().map(Segment::waiting_count).sum()
    }

    /// Does nothing if the entry has gone or changed, or the model has, since the passage was handed out.
    pub fn set_vector(&mut self, passage: &Passage, vector: &[f32]) {
        if let Some(space) = &self.space
            && passage.model.is_none_or(|model| model == space.fingerprint)
            && let Some(offset) = space.offset(vector)
            && let Some((number, row)) = self.find(passage.attributes.id)
            && let row = self.segments[number].rows[row]
            && row.digest == passage.digest
            && let Some(place) = row.passages().nth(passage.ordinal)
        {
            self.segments[number].set_vector(place, &offset);
        }
    }

    /// The best entries, best first. It works with no, some or all vectors.
    pub fn search(&self, query: &Query, weights: &Weights) -> Vec<Hit> {
        let probe = self.space.as_ref().zip(query.vector).and_then(|(space, vector)| space.probe(vector));
        rank::search(&self.segments, query, probe, weights)
    }

    /// The other admitted entries whose first passage has a centred cosine of `least` or more with this one's.
    /// Each figure depends on the two passages alone.
    pub fn near(&self, id: Id, least: f32, admits: impl Fn(&Attributes) -> bool) -> Vec<(f32, Attributes)> {
        let slot_of =
            |segment: &Segment, row: usize| segment.slots[segment.rows[row].passages().start].map(usize::from);
        let (Some(space), Some((number, row))) = (&self.space, self.find(id)) else { return Vec::new() };
        let Some(slot) = slot_of(&self.segments[number], row) else { return Vec::new() };
        let mut offset = vec![0.0; space.centre.len()];
        self.segments[number].vectors.add_to(&mut offset, slot, 1.0);
        let (direction, mut near) = (Direction::new(&offset), Vec::new());
        for segment in &self.segments {
            for row in segment.live_rows().filter(|&row| admits(&segment.attributes[row])) {
                let (cosine, entry) = (
                    slot_of(segment, row).map(|slot| segment.vectors.cosine(slot, &direction)),
                    segment.attributes[row],
                );
                near.extend(cosine.filter(|&cosine| cosine >= least && entry.id != id).map(|cosine| (cosine, entry)));
            }
        }
        near
    }

    fn find(&self, id: Id) -> Option<(usize, usize)> {
        let term = analyser::of_id(id);
        self.segments.iter().enumerate().rev().find_map(|(number, segment)| {
            segment.rows_with(term).find(|&row| segment.attributes[row].id == id).map(|row| (number, row))
        })
    }
}
