//! How two statements of one scope bear on each other. It reads the pair alone, so arrival order cannot matter.

use crate::{
    record::{Id, Statement},
    text::{canonical::canonical, terms::fold},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// The same thing again.
    Repeats,
    /// The later one clearly replaces or withdraws the earlier.
    Supersedes,
    /// They may not both hold, but it is not clear.
    Conflicts,
}

/// How to find what a statement may relate to without reading the store: two statements are compared
/// only if one seeks a key that the other offers.
#[derive(Debug, Default)]
pub struct Links {
    pub offers: Vec<u64>,
    pub seeks: Vec<u64>,
}

impl Links {
    pub fn meet(&self, other: &Links) -> bool {
        let reaches = |from: &Links, to: &Links| from.seeks.iter().any(|key| to.offers.contains(key));
        reaches(self, other) || reaches(other, self)
    }
}

/// What a statement says, in the form that comparing needs.
#[derive(Debug)]
pub struct Frame {
    wording: u64,
    pub links: Links,
}

impl Frame {
    pub fn of(statement: &Statement) -> Self {
        let text = canonical(&fold(&statement.text));
        let wording = Id::of(&[text.trim_end_matches(['.', '!', '。']).as_bytes()]).short();
        Self { wording, links: Links { offers: vec![wording], seeks: vec![wording] } }
    }

    /// What `later` does to this statement.
    pub fn relate(&self, later: &Frame) -> Option<Relation> {
        (self.wording == later.wording).then_some(Relation::Repeats)
    }
}
