//! One segment's dictionary, from a term to the passages that hold it.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::{
    analyser::Term,
    codec::{Reader, Writer},
};

const COUNT_BITS: u32 = 3;
pub const MOST_COUNTED: usize = (1 << COUNT_BITS) - 1;
/// The most passages in a segment. It keeps a posting to two bytes, and a merge or a removal to milliseconds.
pub const CAPACITY: usize = 1 << (u16::BITS - COUNT_BITS);
const SCANNED_AT_ONCE: usize = 128;

/// A passage, and how often its text has the term: 0 if only its context does.
/// A fixed width needs no decoding, and lets a search skip by bisection.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Posting(u16);

impl Posting {
    fn new(passage: usize, count: usize) -> Self {
        Self((passage << COUNT_BITS | count) as u16)
    }

    pub fn passage(self) -> usize {
        usize::from(self.0 >> COUNT_BITS)
    }

    pub fn count(self) -> usize {
        usize::from(self.0) & MOST_COUNTED
    }

    /// Whether it is of this passage's text.
    fn is_in_text_of(self, passage: usize) -> bool {
        self.0.wrapping_sub(Self::new(passage, 1).0) < MOST_COUNTED as u16
    }
}

/// The lists of a segment that still takes entries.
#[derive(Default)]
pub struct Growing(FxHashMap<Term, Vec<Posting>>);

impl Growing {
    /// Passages must come in order.
    pub fn add(&mut self, term: Term, passage: usize, count: usize) {
        let list = self.0.entry(term).or_default();
        match list.last_mut() {
            Some(last) if last.passage() == passage => {
                *last = Posting::new(passage, MOST_COUNTED.min(last.count() + count));
            }
            _ => list.push(Posting::new(passage, count)),
        }
    }
}

/// Terms in order, with their lists end to end.
#[derive(Default)]
pub struct Packed {
    terms: Vec<Term>,
    /// Where each term's list starts, and where the last one ends.
    starts: Vec<u32>,
    postings: Vec<Posting>,
    /// Where each equal share of the hash range starts in `terms`. Hashes are even, so a lookup reads a few terms.
    buckets: Vec<u32>,
}

impl Packed {
    fn get(&self, term: Term) -> &[Posting] {
        let bucket = bucket(term, self.buckets.len() - 1);
        let (from, to) = (self.buckets[bucket] as usize, self.buckets[bucket + 1] as usize);
        self.terms[from..to].iter().position(|&held| held == term).map_or(&[], |found| self.list(from + found))
    }

    fn list(&self, number: usize) -> &[Posting] {
        &self.postings[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    fn terms_of(&self, passage: usize) -> impl Iterator<Item = Term> {
        // With no early exit, the test of a run is done many postings at a time.
        let holds = move |run: &[Posting]| run.iter().fold(false, |found, held| found | held.is_in_text_of(passage));
        let runs = self.postings.chunks(SCANNED_AT_ONCE).enumerate().filter(move |(_, run)| holds(run));
        runs.flat_map(|(number, run)| (number * SCANNED_AT_ONCE..).zip(run))
            .filter(move |(_, held)| held.is_in_text_of(passage))
            .map(|(place, _)| self.terms[self.starts.partition_point(|&start| start as usize <= place) - 1])
    }

    fn finish(mut self) -> Self {
        self.starts.push(self.postings.len() as u32);
        let count = self.terms.len() / 4 + 1;
        self.buckets = vec![0; count + 1];
        self.terms.iter().for_each(|&term| self.buckets[bucket(term, count) + 1] += 1);
        (0..count).for_each(|bucket| self.buckets[bucket + 1] += self.buckets[bucket]);
        self.terms.shrink_to_fit();
        self.starts.shrink_to_fit();
        self.postings.shrink_to_fit();
        self
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.array(&self.terms);
        writer.array(&self.starts);
        writer.array(&self.postings);
        writer.array(&self.buckets);
    }

    /// `None` unless every offset is in range, and every posting is of one of `passages`.
    pub fn read(reader: &mut Reader, passages: usize) -> Option<Self> {
        let (terms, starts) = (reader.array::<Term>()?, reader.array()?);
        let (postings, buckets) = (reader.array::<Posting>()?, reader.array()?);
        let divides = |offsets: &[u32], length| matches!(*offsets, [0, .., last] if last as usize == length);
        let last = Posting(postings.iter().fold(0, |last, posting| last.max(posting.0)));
        let is_sound = starts.len() == terms.len() + 1
            && [(&starts, postings.len()), (&buckets, terms.len())]
                .iter()
                .all(|(offsets, length)| divides(offsets, *length) && offsets.is_sorted())
            && last.passage() < passages;
        is_sound.then_some(Self { terms, starts, postings, buckets })
    }
}

fn bucket(term: Term, buckets: usize) -> usize {
    (((term >> 32) * buckets as u64) >> 32) as usize
}

pub enum Postings {
    Growing(Growing),
    Packed(Packed),
}

impl Postings {
    pub fn get(&self, term: Term) -> &[Posting] {
        match self {
            Self::Growing(lists) => lists.0.get(&term).map_or(&[], Vec::as_slice),
            Self::Packed(packed) => packed.get(term),
        }
    }

    /// The first terms of a passage's text, in order of hash. It may read every list, which [`CAPACITY`] keeps quick.
    pub fn terms_of(&self, passage: usize, most: usize) -> Vec<Term> {
        match self {
            Self::Growing(lists) => {
                let holds = |list: &[Posting]| list.iter().any(|posting| posting.is_in_text_of(passage));
                let mut terms = Vec::from_iter(lists.0.iter().filter(|(_, list)| holds(list)).map(|(&term, _)| term));
                terms.sort_unstable();
                terms.truncate(most);
                terms
            }
            Self::Packed(packed) => packed.terms_of(passage).take(most).collect(),
        }
    }

    /// Joins segments' lists. Each comes with its passages' new numbers, `None` for those that go.
    /// A term that only those held goes with them.
    pub fn merge(sources: &[(&Self, Vec<Option<u16>>)]) -> Packed {
        let mut lists: Vec<(Term, u32, &[Posting])> = Vec::new();
        for (source, (postings, _)) in (0..).zip(sources) {
            match postings {
                Self::Growing(growing) => {
                    let from = lists.len();
                    lists.extend(growing.0.iter().map(|(&term, list)| (term, source, &list[..])));
                    lists[from..].sort_unstable_by_key(|&(term, ..)| term);
                }
                Self::Packed(packed) => {
                    lists.extend(packed.terms.iter().enumerate().map(|(at, &term)| (term, source, packed.list(at))));
                }
            }
        }
        // The stable sort finds the sorted runs and merges them.
        lists.sort_by_key(|&(term, ..)| term);
        let mut merged = Packed::default();
        merged.postings.reserve(lists.iter().map(|(.., list)| list.len()).sum());
        for same in lists.chunk_by(|one, other| one.0 == other.0) {
            let start = merged.postings.len();
            for &(_, source, list) in same {
                let numbers = &sources[source as usize].1;
                let renumber = |old: &Posting| Some(Posting::new(numbers[old.passage()]?.into(), old.count()));
                merged.postings.extend(list.iter().filter_map(renumber));
            }
            if merged.postings.len() > start {
                merged.terms.push(same[0].0);
                merged.starts.push(start as u32);
            }
        }
        merged.finish()
    }
}
