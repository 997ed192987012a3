//! A run of entries with their passages, terms and vectors.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    Attributes, Entry,
    analyser::{self, Analyser, Term},
    codec::{Reader, Writer},
    layers::Layers,
    passages,
    postings::{CAPACITY, Growing, Packed, Postings},
    vectors::{Offset, Vectors},
};
use crate::record::Id;

/// Context is indexed with every passage, so a very long one is cut.
const CONTEXT_TERMS: usize = 48;

/// What never changes about an entry.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    /// Of its text and context.
    pub digest: u32,
    /// How many terms its text has.
    pub length: u32,
    first: u16,
    count: u16,
    pub from_user: u32,
}

impl Row {
    pub fn passages(self) -> Range<usize> {
        self.first.into()..usize::from(self.first + self.count)
    }
}

/// A passage.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    start: u32,
    end: u32,
    pub row: u16,
    wants_vector: u16,
}

impl Span {
    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// [`Attributes`] as they are stored.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stored {
    id: Id,
    chat: Id,
    scope: u64,
    at: i64,
    position: u32,
    flags: u32,
}

const UNDATED: i64 = i64::MIN;

impl From<&Attributes> for Stored {
    fn from(&Attributes { id, chat, position, scope, at, flags }: &Attributes) -> Self {
        Self { id, chat, scope, at: at.unwrap_or(UNDATED), position, flags }
    }
}

impl From<Stored> for Attributes {
    fn from(Stored { id, chat, scope, at, position, flags }: Stored) -> Self {
        Self { id, chat, position, scope, at: (at != UNDATED).then_some(at), flags }
    }
}

pub struct Segment {
    // By row.
    pub attributes: Vec<Attributes>,
    pub rows: Vec<Row>,
    /// Hidden until the next stage rewrites the segment.
    pub removed: Vec<bool>,
    // By passage.
    pub spans: Vec<Span>,
    pub slots: Vec<Option<u16>>,

    pub postings: Postings,
    pub vectors: Vectors,
    /// How many passages want a vector, whether or not they have it.
    wanted: usize,
    pub removals: usize,
    pub layers: Layers,
}

impl Segment {
    pub fn new() -> Self {
        Self::of(Vec::new(), Vec::new(), Vec::new(), Postings::Growing(Growing::default()))
    }

    fn of(attributes: Vec<Attributes>, rows: Vec<Row>, spans: Vec<Span>, postings: Postings) -> Self {
        Self {
            removed: vec![false; rows.len()],
            slots: vec![None; spans.len()],
            wanted: spans.iter().filter(|span| span.wants_vector != 0).count(),
            attributes,
            rows,
            spans,
            postings,
            vectors: Vectors::default(),
            removals: 0,
            layers: Layers::default(),
        }
    }

    pub fn is_growing(&self) -> bool {
        matches!(self.postings, Postings::Growing(_))
    }

    pub fn has_room(&self, passages: usize) -> bool {
        self.is_growing() && self.spans.len() + passages <= CAPACITY
    }

    pub fn insert(&mut self, entry: &Entry, passages: &[Range<usize>], analyser: &mut Analyser) {
        let Postings::Growing(postings) = &mut self.postings else { unreachable!("only a growing segment has room") };
        let first = self.spans.len();
        postings.add(analyser::of_id(entry.attributes.id), first, 0);
        entry.keys.iter().for_each(|&key| postings.add(analyser::of_key(key), first, 0));
        analyser.analyse(entry.speaker.unwrap_or_default(), |term| postings.add(analyser::of_speaker(term), first, 0));
        let mut context = Vec::new();
        analyser.analyse(entry.context, |term| context.push(term));

        let mut length = 0;
        for (ordinal, bytes) in passages.iter().enumerate() {
            let text = &entry.text[bytes.clone()];
            analyser.analyse(text, |term| {
                postings.add(term, first + ordinal, 1);
                length += 1;
            });
            context.iter().take(CONTEXT_TERMS).for_each(|&term| postings.add(term, first + ordinal, 0));
            let wants_vector =
                passages::is_embedded(ordinal, passages.len(), entry.from_user) && !text.trim().is_empty();
            let (start, end, row) = (bytes.start as u32, bytes.end as u32, self.rows.len() as u16);
            self.spans.push(Span { start, end, row, wants_vector: wants_vector.into() });
            self.slots.push(None);
            self.wanted += usize::from(wants_vector);
        }
        self.rows.push(Row {
            digest: xxh3_64_with_seed(entry.text.as_bytes(), xxh3_64(entry.context.as_bytes())) as u32,
            length,
            first: first as u16,
            count: passages.len() as u16,
            from_user: entry.from_user.into(),
        });
        self.attributes.push(entry.attributes);
        self.removed.push(false);
    }

    pub fn live_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| !self.removed[row])
    }

    /// The rows filed under an id's, a key's or a speaker's term.
    pub fn rows_with(&self, term: Term) -> impl Iterator<Item = usize> {
        let rows = self.postings.get(term).iter().map(|posting| usize::from(self.spans[posting.passage()].row));
        rows.filter(|&row| !self.removed[row])
    }

    /// The passages that wait for a vector.
    pub fn waiting(&self) -> impl Iterator<Item = usize> {
        let unfinished = if self.wanted == self.vectors.len() { 0 } else { self.spans.len() };
        (0..unfinished).filter(|&passage| {
            let span = self.spans[passage];
            span.wants_vector != 0 && self.slots[passage].is_none() && !self.removed[usize::from(span.row)]
        })
    }

    pub fn waiting_count(&self) -> usize {
        if self.removals == 0 { self.wanted - self.vectors.len() } else { self.waiting().count() }
    }

    pub fn set_vector(&mut self, passage: usize, offset: &Offset) {
        if self.spans[passage].wants_vector != 0 && self.slots[passage].is_none() {
            self.vectors.push(passage, offset);
            self.assign_slots(self.vectors.len() - 1);
        }
    }

    /// Whether each of `vectors` is for another passage that waits for one, and as wide as those here.
    pub fn awaits(&self, vectors: &Vectors) -> bool {
        let waits = |(span, slot): (&Span, &Option<u16>)| span.wants_vector != 0 && slot.is_none();
        let mut waiting = Vec::from_iter(self.spans.iter().zip(&self.slots).map(waits));
        self.vectors.width().is_none_or(|width| vectors.width() == Some(width))
            && (0..vectors.len()).all(|slot| waiting.get_mut(vectors.passage(slot)).is_some_and(std::mem::take))
    }

    /// Tells passages of the vectors from slot `first` on.
    pub fn assign_slots(&mut self, first: usize) {
        (first..self.vectors.len()).for_each(|slot| self.slots[self.vectors.passage(slot)] = Some(slot as u16));
        if self.vectors.len() == self.wanted {
            self.vectors.shrink_to_fit();
        }
    }

    pub fn truncate_vectors(&mut self, slots: usize) {
        (slots..self.vectors.len()).for_each(|slot| self.slots[self.vectors.passage(slot)] = None);
        self.vectors.truncate(slots);
    }

    /// One packed segment with the live entries of `sources`, in order.
    pub fn merge(sources: &[Self]) -> Self {
        let (mut attributes, mut rows, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        let mut vectors = Vectors::default();
        let mut renumbered = Vec::new();
        for source in sources {
            let mut numbers = vec![None; source.spans.len()];
            for row in source.live_rows() {
                let first = spans.len() as u16;
                for passage in source.rows[row].passages() {
                    numbers[passage] = Some(spans.len() as u16);
                    if let Some(slot) = source.slots[passage] {
                        vectors.copy(spans.len(), &source.vectors, slot.into());
                    }
                    spans.push(Span { row: rows.len() as u16, ..source.spans[passage] });
                }
                rows.push(Row { first, ..source.rows[row] });
                attributes.push(source.attributes[row]);
            }
            renumbered.push((&source.postings, numbers));
        }
        attributes.shrink_to_fit();
        let mut merged = Self::of(attributes, rows, spans, Postings::Packed(Postings::merge(&renumbered)));
        merged.vectors = vectors;
        merged.assign_slots(0);
        merged
    }

    /// Everything but the vectors, which go in layers.
    pub fn write(&self, writer: &mut Writer) {
        let Postings::Packed(postings) = &self.postings else {
            unreachable!("a segment is packed before it is stored")
        };
        writer.array(&self.attributes.iter().map(Stored::from).collect::<Vec<_>>());
        writer.array(&self.rows);
        writer.array(&self.spans);
        postings.write(writer);
    }

    pub fn read(reader: &mut Reader) -> Option<Self> {
        let attributes = Vec::from_iter(reader.array::<Stored>()?.into_iter().map(Attributes::from));
        let (rows, spans) = (reader.array::<Row>()?, reader.array::<Span>()?);
        // The rows share out the passages, in order.
        let end = rows.iter().enumerate().try_fold(0, |start, (number, row)| {
            let own = spans.get(start..start + usize::from(row.count))?;
            let are_its = own.iter().all(|span| usize::from(span.row) == number && span.start <= span.end);
            (are_its && !own.is_empty() && usize::from(row.first) == start).then_some(start + own.len())
        })?;
        let postings = Postings::Packed(Packed::read(reader, spans.len())?);
        let is_sound = end == spans.len() && end <= CAPACITY && attributes.len() == rows.len();
        is_sound.then(|| Self::of(attributes, rows, spans, postings))
    }
}
