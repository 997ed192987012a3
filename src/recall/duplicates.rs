//! Whether a memory only says again what another does.

use super::words::Words;
use crate::record::Memory;

pub struct Gist<'a> {
    memory: &'a Memory,
    words: Words,
}

impl<'a> Gist<'a> {
    pub fn of(memory: &'a Memory) -> Self {
        Self { memory, words: Words::of(&memory.text) }
    }

    /// The other has all of its words. Another subject is always news, and so is a disagreement.
    pub fn repeats(&self, other: &Self) -> bool {
        let (memory, theirs) = (self.memory, other.memory);
        self.words.size() > 0.0
            && self.words.iter().all(|term| other.words.has(term))
            && memory.subject.as_ref().zip(theirs.subject.as_ref()).is_none_or(|(one, other)| one == other)
            && !memory.against.iter().any(|against| theirs.statements().any(|id| id == against.statement))
    }
}
