//! Keyword and vector search over entries, kept in segments. `docs/internals/search.md` has the overview.

mod analyser;
mod codec;
mod index;
mod keywords;
mod layers;
mod links;
mod meaning;
mod passages;
mod persist;
mod pointers;
mod postings;
mod question;
mod rank;
mod segment;
#[cfg(test)]
mod tests;
mod typos;
mod vectors;
mod view;
mod weights;

use std::ops::Range;

pub use index::Index;
pub use persist::OTHER_VERSION;
pub use weights::Weights;

use crate::record::{Id, Time};

/// What the index knows of an entry besides its terms and vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Attributes {
    pub id: Id,
    pub chat: Id,
    /// Its place in the chat, or in time.
    pub position: u32,
    pub scope: u64,
    /// Milliseconds since 1970.
    pub at: Option<i64>,
    /// The caller's own bits.
    pub flags: u32,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Entry<'a> {
    pub attributes: Attributes,
    pub text: &'a str,
    /// A title, or a subject and topic: searchable, but weaker than the text.
    pub context: &'a str,
    pub speaker: Option<&'a str>,
    pub from_user: bool,
    /// For [`Index::with_key`]. They are not scored.
    pub keys: &'a [u64],
}

/// A part of an entry that waits for its vector.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    pub attributes: Attributes,
    /// Of the entry's text.
    pub bytes: Range<usize>,
    ordinal: usize,
    /// Of the text and of the model, so that a vector that comes back after either changed is ignored.
    digest: u32,
    model: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub text: &'a str,
    pub vector: Option<&'a [f32]>,
    /// What "last week" counts from.
    pub now: Option<Time>,
    pub limit: usize,
    /// Entries that this rejects have no effect on the result.
    pub admits: &'a dyn Fn(&Attributes) -> bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    pub attributes: Attributes,
    /// The entry's best passage.
    pub bytes: Range<usize>,
    /// Orders the hits of one query, and means nothing across queries.
    pub score: f32,
    pub signals: Signals,
}

/// The evidence for one hit, for deciding whether it is relevant at all.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Signals {
    /// Whether both the query and the entry had a vector. If not, the next three are 0.
    pub embedded: bool,
    pub cosine: f32,
    /// The cosine once the model's centre is taken from both vectors.
    pub centred_cosine: f32,
    /// How far the entry's similarity stands above that of the admitted entries, in standard deviations.
    /// In a small store, the mean and the deviation lean on those of unrelated text.
    pub cosine_z: f32,
    /// The share of the query's terms that the entry holds, weighted by idf.
    pub query_coverage: f32,
    /// The share of the entry's terms that the query holds, weighted by idf. The index cannot list
    /// an entry's other terms, so each counts as a fairly rare one.
    pub entry_coverage: f32,
    /// How many of the query's terms the entry holds. A lone Chinese character or a respelt word is a fraction.
    pub matched_terms: f32,
    /// The size of the query, counted in the same way.
    pub query_terms: f32,
    /// The idf of the rarest matched term, over that of a term which no entry holds: from 0 to 1.
    pub rarest_match: f32,
    /// How strongly a rare term leads to it from a better match, where it holds a term of the query which that lacks.
    pub link: f32,
    /// Whether it was said in a period that the query names.
    pub in_period: bool,
    /// How many entries the query admitted.
    pub admitted: u32,
}
