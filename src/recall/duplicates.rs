//! Whether a memory only says again what another does.

use super::{Candidate, gate::vocabulary, words::Words};
use crate::{
    record::{Id, Kind},
    search::dot,
};

/// About one everyday word.
const LEAST_NEWS: f32 = 0.3;
/// Rewordings have at least this centred cosine, and at most this share of their words is their own.
const SAME_MEANING: f32 = 0.88;
const REWORDED: f32 = 0.5;
const UNUSUAL: f32 = 0.7;

/// Each memory that another says in full and adds to, with that other. A conclusion never gives way to an option.
pub fn outdone<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> Vec<(&'a Candidate, Id)> {
    let gists: Vec<Gist> = candidates.map(Gist::of).collect();
    let fuller = |gist: &Gist<'a>| {
        let mut others = gists.iter().filter(|other| other.candidate.memory.kind != Kind::Option);
        let fuller = others.find(|other| gist.repeats(other) && !other.repeats(gist))?;
        Some((gist.candidate, fuller.candidate.memory.id))
    };
    gists.iter().filter_map(fuller).collect()
}

pub struct Gist<'a> {
    candidate: &'a Candidate,
    words: Words,
}

impl<'a> Gist<'a> {
    pub fn of(candidate: &'a Candidate) -> Self {
        Self { candidate, words: Words::of(&candidate.memory.text) }
    }

    /// Another name, number or subject is always news, however alike the rest is. So is a disagreement.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let (memory, other) = (&self.candidate.memory, &earlier.candidate.memory);
        let is_own = |term: &str| !earlier.words.has(term);
        let is_detail =
            |term: &str| term.contains(|one: char| one.is_numeric() || "两二三四五六七八九十百千万".contains(one));
        if self.words.iter().any(|(term, word)| is_own(term) && (word.is_name || is_detail(term)))
            || self.words.iter().all(|(term, _)| is_own(term))
            || memory.subject.as_ref().zip(other.subject.as_ref()).is_some_and(|(one, other)| one != other)
            || memory.against.iter().any(|against| other.statements().any(|id| id == against.statement))
        {
            return false;
        }
        let news = self.words.mass(vocabulary(), |term, _| is_own(term));
        let offsets = self.candidate.offset.as_ref().zip(earlier.candidate.offset.as_ref());
        let means_the_same = offsets.is_some_and(|(one, other)| dot(one, other) >= SAME_MEANING);
        // One unusual word can be the whole point: "kiwi", "芒果". A pair that straddles a shared character is no word.
        let is_word = |term: &&str| term.is_ascii() || term.chars().all(|one| is_own(one.encode_utf8(&mut [0; 4])));
        let has_rare_word =
            self.words.whole().filter(is_word).any(|term| is_own(term) && vocabulary().rarity(term) > UNUSUAL);
        news < LEAST_NEWS
            || (means_the_same && !has_rare_word && news <= REWORDED * self.words.mass(vocabulary(), |_, _| true))
    }
}
