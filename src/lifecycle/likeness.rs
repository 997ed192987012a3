//! Recognising a memory in other words. It goes by what is distinctive in it, so that common words harm nothing.

use std::{cmp::Reverse, collections::BTreeSet};

use xxhash_rust::xxh3::xxh3_64;

use super::wording::{Term, Wording};
use crate::{
    record::{Id, Memory, Trace},
    text::terms::terms,
};

/// The share of a memory's weight that makes a sentence repeat it.
const ECHO: f32 = 0.6;
/// A reply just before or after it was said is about it, so less will do: "Noted, no shellfish."
const ECHO_BESIDE: f32 = 0.25;
/// Less weight than this turns up by chance in other chats.
const TELLING: f32 = 0.6;
/// A word this rare stands for the memory in the chat that said it.
const RARE: f32 = 0.75;
/// What a word weighs that is only what the memory is about.
const SUBJECT: f32 = 0.4;
/// A trace keeps so few words, and so little of each one's hash, that no sentence can be put together from it.
const MOST_TRACED: usize = 4;
const TRACE_BITS: u32 = 24;

/// Where a text stands to a memory. The nearer, the less it takes to be about it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Nearness {
    Elsewhere,
    SameChat,
    /// In a reply next to where it was said.
    Beside,
}

pub struct Likeness {
    /// Its text, and then each time it was said.
    wordings: Vec<Wording>,
    /// Whether one rare word is enough to stand for it.
    by_name: bool,
}

impl Likeness {
    /// Recognises what says the memory again, and what merely names it.
    pub fn of(memory: &Memory) -> Self {
        let quotes = BTreeSet::from_iter(memory.evidence.iter().map(|evidence| &evidence.quote));
        let texts = [&memory.text].into_iter().chain(quotes.into_iter().filter(|quote| **quote != memory.text));
        Self { wordings: texts.map(|text| Wording::of(text)).collect(), by_name: true }
    }

    /// Recognises only what says it again.
    pub fn of_repeats(memory: &Memory) -> Self {
        Self { by_name: false, ..Self::of(memory) }
    }

    pub fn terms(&self) -> BTreeSet<&str> {
        self.each_term().map(|term| &*term.text).collect()
    }

    /// The terms that would stand for it by themselves.
    pub fn rare_terms(&self) -> BTreeSet<String> {
        self.each_term().filter(|term| term.is_word && term.weight >= RARE).map(|term| term.text.clone()).collect()
    }

    /// Takes a rare term for a person or a project that much else is about too.
    pub fn mark_subject(&mut self, subject: &str) {
        let terms = self.wordings.iter_mut().flat_map(|wording| &mut wording.0);
        terms.filter(|term| term.text == subject).for_each(|term| term.weight = SUBJECT);
    }

    pub fn is_in(&self, text: &str, nearness: Nearness) -> bool {
        let present = BTreeSet::from_iter(terms(text));
        self.is_among(|term| present.contains(term), nearness)
    }

    /// The same, for a text of which `has` tells the terms.
    pub fn is_among(&self, has: impl Fn(&str) -> bool, nearness: Nearness) -> bool {
        let is_near = nearness > Nearness::Elsewhere;
        let names = |term: &Term| self.by_name && (term.is_name() || (is_near && term.is_word && term.weight >= RARE));
        self.wordings.iter().any(|wording| {
            let found = Vec::from_iter(wording.0.iter().filter(|term| has(&term.text)));
            let weight: f32 = found.iter().map(|term| term.weight).sum();
            let share = if nearness == Nearness::Beside { ECHO_BESIDE } else { ECHO };
            let is_telling = is_near || weight >= TELLING || (found.len() > 1 && found.len() == wording.0.len());
            found.iter().any(|term| names(term)) || (weight > 0.0 && weight >= share * wording.weight() && is_telling)
        })
    }

    /// What to know it by once it is forgotten. Nothing with a digit is traced: a code could be guessed from its hash.
    pub fn trace(&self, chat: Option<Id>) -> Option<Trace> {
        let mut terms = Vec::from_iter(self.wordings[0].0.iter().filter(|term| !term.has_digit));
        terms.sort_by_key(|term| Reverse(term.weight.to_bits()));
        let enough = TELLING.max(ECHO * terms.iter().map(|term| term.weight).sum::<f32>());
        let mut weight = 0.0;
        let is_needed = |term: &&&Term| {
            weight += term.weight;
            weight - term.weight < enough
        };
        let words = BTreeSet::from_iter(terms.iter().take_while(is_needed).take(MOST_TRACED).map(|term| hash(term)));
        let names = terms.iter().filter(|term| self.by_name && term.is_name()).take(MOST_TRACED);
        (!words.is_empty()).then(|| Trace { names: names.map(|term| hash(term)).collect(), words, chat })
    }

    fn each_term(&self) -> impl Iterator<Item = &Term> {
        self.wordings.iter().flat_map(|wording| &wording.0)
    }
}

/// Tells the traces that a text may be about.
pub fn traced_in(text: &str) -> impl Fn(&Trace) -> bool + use<> {
    let wording = Wording::of(text);
    let hashes = Vec::from_iter(wording.0.iter().map(hash));
    move |trace| {
        let terms = || wording.0.iter().zip(&hashes);
        let weight: f32 = terms().filter(|(_, hash)| trace.words.contains(hash)).map(|(term, _)| term.weight).sum();
        terms().any(|(term, hash)| term.is_name() && trace.names.contains(hash))
            || (trace.words.iter().all(|word| hashes.contains(word)) && weight >= TELLING.min(wording.weight() / 2.0))
    }
}

fn hash(term: &Term) -> u32 {
    (xxh3_64(term.text.as_bytes()) >> (64 - TRACE_BITS)) as u32
}
