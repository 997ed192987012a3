//! Which of a prompt's terms each match holds, and what that says when the matches are set side by side.

use super::{
    Prompt,
    words::{Vocabulary, Word, Words},
};

/// Keeps a share small where the whole is next to nothing.
const SLIGHT: f32 = 0.3;

struct Term {
    word: Word,
    rarity: f32,
    mass: f32,
    /// By match.
    held: Vec<bool>,
}

/// Some of the prompt's terms: all, or one sentence's.
struct Part {
    terms: Vec<usize>,
    mass: f32,
    /// By match.
    shared: Vec<f32>,
    leader: usize,
}

pub struct Overlap {
    terms: Vec<Term>,
    all: Part,
    sentences: Vec<Part>,
    /// The sentences that ask.
    questions: Vec<usize>,
}

impl Overlap {
    /// `matches` are in the order of the search.
    pub fn new(prompt: &Prompt, matches: &[Words], vocabulary: &Vocabulary) -> Self {
        let term = |(term, word): (&str, Word)| {
            let (rarity, held) = (vocabulary.rarity(term), matches.iter().map(|words| words.has(term)).collect());
            Term { word, rarity, mass: word.mass(rarity), held }
        };
        let terms: Vec<Term> = prompt.words.iter().map(term).collect();
        let part = |words: &Words| {
            let own = prompt.words.iter().enumerate().filter(|(_, (term, _))| words.has(term));
            let own: Vec<usize> = own.map(|(number, _)| number).collect();
            let each = || own.iter().map(|&number| &terms[number]);
            let shared = |place: usize| each().filter(|term| term.held[place]).map(|term| term.mass).sum();
            let shared: Vec<f32> = (0..matches.len()).map(shared).collect();
            let leader = (0..matches.len()).rev().max_by(|&one, &other| shared[one].total_cmp(&shared[other]));
            Part { mass: each().map(|term| term.mass).sum(), shared, leader: leader.unwrap_or(0), terms: own }
        };
        let (all, sentences) = (part(&prompt.words), prompt.sentences.iter().map(part).collect());
        Self { terms, all, sentences, questions: prompt.questions.clone() }
    }

    /// The match that shares most with the prompt.
    pub fn leader(&self) -> usize {
        self.all.leader
    }

    pub fn features(&self, place: usize) -> Vec<(&'static str, f32)> {
        let (all, shared) = (&self.all, self.all.shared[place]);
        let whole = || self.terms.iter().filter(|term| term.held[place] && term.word.is_whole());
        let share = |part: &Part| part.shared[place] / (part.mass + 1.0);
        let lead = |part: &Part| part.shared[place] / (part.shared[part.leader] + SLIGHT);
        let questions = || self.questions.iter().map(|&number| &self.sentences[number]);
        let fit = |part: &Part| share(part) * lead(part);
        let question = questions().max_by(|one, other| fit(one).total_cmp(&fit(other))).unwrap_or(all);
        let is_news = |term: &Term| term.held[place] && !term.held[..place].contains(&true);
        let peers = (0..all.shared.len()).filter(|&other| other != place && self.covers(question, other, place));
        vec![
            ("shared", shared.ln_1p()),
            ("shared words", (whole().count() as f32).ln_1p()),
            ("rarest shared", whole().map(|term| term.rarity).fold(0.0, f32::max)),
            ("share of prompt", shared / all.mass.max(f32::EPSILON)),
            ("share of a sentence", self.sentences.iter().map(share).fold(0.0, f32::max)),
            ("share of leader", shared / all.shared[all.leader].max(f32::EPSILON)),
            ("missed", self.mass(all, |term| term.held[all.leader] && !term.held[place]).ln_1p()),
            ("outdone", self.outdone(all, place).ln_1p()),
            ("news", self.mass(all, is_news).ln_1p()),
            ("unmet names", self.mass(all, |term| term.word.is_name && !term.held[place]).ln_1p()),
            ("known", self.mass(all, |term| term.held.contains(&true)) / all.mass.max(f32::EPSILON)),
            ("share of its question", share(question)),
            ("lead in its question", lead(question)),
            ("outdone in its question", self.outdone(question, place).ln_1p()),
            ("news in its question", self.mass(question, is_news).ln_1p()),
            ("unmet in its question", (question.mass - question.shared[place]).max(0.0).ln_1p()),
            ("unknown in its question", self.mass(question, |term| !term.held.contains(&true)).ln_1p()),
            ("peers", (peers.count() as f32).ln_1p()),
            ("share of last question", questions().next_back().map_or(share(all), share)),
        ]
    }

    pub fn shared(&self, place: usize) -> f32 {
        self.all.shared[place]
    }

    fn mass(&self, part: &Part, test: impl Fn(&Term) -> bool) -> f32 {
        part.terms.iter().map(|&number| &self.terms[number]).filter(|term| test(term)).map(|term| term.mass).sum()
    }

    /// Whether `place` shares a word with this part, and `other` has every word that it shares.
    fn covers(&self, part: &Part, other: usize, place: usize) -> bool {
        let terms = part.terms.iter().map(|&number| &self.terms[number]);
        let mut shared = terms.filter(|term| term.held[place] && term.word.is_whole()).peekable();
        shared.peek().is_some() && shared.all(|term| term.held[other])
    }

    /// By how much another match has all that this one shares, and more: the thing's size, when its size is asked.
    fn outdone(&self, part: &Part, place: usize) -> f32 {
        let ahead = (0..part.shared.len()).filter(|&other| part.shared[other] > part.shared[place]);
        let covering = ahead.filter(|&other| self.covers(part, other, place));
        covering.map(|other| part.shared[other] - part.shared[place]).fold(0.0, f32::max)
    }
}
