//! BM25 over passages.

use std::array;

use rustc_hash::FxHashMap;

use super::{
    Signals, Weights,
    analyser::{self, Term},
    postings::{MOST_COUNTED, Posting},
    typos,
    view::{Best, Place, View},
};
use crate::text::terms::{self, Token};

/// A longer query is read from both ends: the question is there, and a paste is between.
const QUERY_BYTES: usize = 4096;
/// The most terms that are scored. The rarest are kept.
const QUERY_TERMS: usize = 96;
/// The most unknown words that are respelt. A query with more is about something else, and not misspelt.
const RESPELT_WORDS: usize = 3;
/// Lists are read rarest first, until this many postings for each passage. The rest only rescore the shortlist.
const POSTINGS_PER_PASSAGE: usize = 1;
const LEAST_POSTINGS: usize = 20_000;

struct Sought<'a> {
    /// 1 for a word, less for a lone character or a guess.
    weight: f32,
    idf: f32,
    /// How many admitted passages hold it.
    frequency: usize,
    /// By segment.
    lists: Vec<&'a [Posting]>,
}

pub struct Keywords<'a> {
    view: &'a View<'a>,
    /// The terms that some passage holds, rarest first.
    sought: Vec<Sought<'a>>,
    /// How many of them are in `scores`.
    scanned: usize,
    /// By segment and passage.
    scores: Vec<Vec<f32>>,
    /// Over all the query's terms, held or not: the sum of weights, and of weighted idf.
    size: f32,
    mass: f32,
    /// The terms of speakers that the query may name.
    pub speakers: Vec<Term>,
    /// The frequency that each posting's count stands for.
    counts: [f32; MOST_COUNTED + 1],
    saturation: f32,
    /// A passage's length enters BM25 as `damping.0 + damping.1 * length`.
    damping: (f32, f32),
}

impl<'a> Keywords<'a> {
    pub fn new(view: &'a View, text: &str, weights: &Weights) -> Self {
        let mean_length = (view.length as f32 / view.passages as f32).max(1.0);
        let mut keywords = Self {
            view,
            sought: Vec::new(),
            scanned: 0,
            scores: view.segments.iter().map(|segment| vec![0.0; segment.spans.len()]).collect(),
            size: 0.0,
            mass: 0.0,
            speakers: Vec::new(),
            counts: array::from_fn(|count| if count == 0 { weights.context } else { count as f32 }),
            saturation: weights.saturation,
            damping: (weights.saturation * (1.0 - weights.length), weights.saturation * weights.length / mean_length),
        };
        keywords.look_up(text, weights);
        keywords.scan();
        keywords
    }

    fn look_up(&mut self, text: &str, weights: &Weights) {
        let mut unknown = Vec::new();
        for Asked { term, weight, word } in read_query(text, weights) {
            let sought = self.seek(term, weight);
            self.speakers.push(analyser::of_speaker(term));
            self.size += weight;
            self.mass += weight * sought.idf;
            if sought.frequency > 0 {
                self.sought.push(sought);
            } else {
                unknown.extend(word);
            }
        }
        for word in unknown.iter().filter(|_| unknown.len() <= RESPELT_WORDS) {
            let held = |term: &Term| self.view.segments.iter().any(|segment| !segment.postings.get(*term).is_empty());
            let guesses =
                typos::respellings(word).into_iter().filter(held).map(|term| self.seek(term, weights.respelt));
            let commonest = guesses.filter(|guess| guess.frequency > 0).max_by_key(|guess| guess.frequency);
            self.sought.extend(commonest);
        }
        self.sought.sort_by(|one, other| (other.weight * other.idf).total_cmp(&(one.weight * one.idf)));
        self.sought.truncate(QUERY_TERMS);
    }

    fn seek(&self, term: Term, weight: f32) -> Sought<'a> {
        let lists: Vec<_> = self.view.segments.iter().map(|segment| segment.postings.get(term)).collect();
        let admitted = |(list, mask): (&&[Posting], &Vec<bool>)| {
            if mask.is_empty() { list.len() } else { list.iter().filter(|posting| mask[posting.passage()]).count() }
        };
        let frequency = lists.iter().zip(&self.view.masks).map(admitted).sum();
        Sought { weight, idf: self.idf(frequency), frequency, lists }
    }

    fn idf(&self, frequency: usize) -> f32 {
        ((self.view.passages as f32 + 1.0) / (frequency as f32 + 0.5)).ln()
    }

    #[inline]
    fn gain(&self, sought: &Sought, posting: Posting, length: u16) -> f32 {
        let count = self.counts[posting.count()];
        let damping = self.damping.0 + self.damping.1 * f32::from(length);
        sought.weight * sought.idf * (self.saturation + 1.0) * count / (count + damping)
    }

    fn scan(&mut self) {
        let mut budget = LEAST_POSTINGS.max(POSTINGS_PER_PASSAGE * self.view.passages);
        let affordable = |sought: &&Sought| budget.checked_sub(sought.frequency).map(|left| budget = left).is_some();
        self.scanned = self.sought.iter().take_while(affordable).count();
        let mut scores = std::mem::take(&mut self.scores);
        for (number, (segment, scores)) in self.view.segments.iter().zip(&mut scores).enumerate() {
            for sought in &self.sought[..self.scanned] {
                for &posting in sought.lists[number] {
                    scores[posting.passage()] += self.gain(sought, posting, segment.lengths[posting.passage()]);
                }
            }
        }
        self.scores = scores;
    }

    /// The passages that score best on the rarer terms.
    pub fn best(&self, count: usize) -> impl Iterator<Item = Place> + use<> {
        let mut best = Best::new(count, f32::MIN_POSITIVE);
        for (segment, scores) in self.scores.iter().enumerate() {
            for (passage, &score) in scores.iter().enumerate() {
                best.offer(if self.view.admits(segment, passage) { score } else { 0.0 }, Place::new(segment, passage));
            }
        }
        best.finish()
    }

    pub fn score(&self, passage: Place) -> f32 {
        let length = self.view.segments[passage.segment()].lengths[passage.within()];
        let gain = |sought| Some(self.gain(sought, find(sought, passage)?, length));
        self.scores[passage.segment()][passage.within()]
            + self.sought[self.scanned..].iter().filter_map(gain).sum::<f32>()
    }

    /// The signals that come from words.
    pub fn signals(&self, passage: Place) -> Signals {
        let mut signals = Signals { bm25: self.score(passage), query_terms: self.size, ..Signals::default() };
        let (mut matched_mass, mut occurrences, mut occurrence_mass) = (0.0, 0.0, 0.0);
        for sought in &self.sought {
            let Some(posting) = find(sought, passage) else { continue };
            signals.matched_terms += sought.weight;
            signals.rarest_match = signals.rarest_match.max(sought.weight * sought.idf / self.idf(0));
            matched_mass += sought.weight * sought.idf;
            occurrences += posting.count() as f32;
            occurrence_mass += posting.count() as f32 * sought.idf;
        }
        let length = f32::from(self.view.segments[passage.segment()].lengths[passage.within()]);
        let other_mass = (length - occurrences).max(0.0) * self.idf(1 + self.view.passages / 100);
        signals.query_coverage = (matched_mass / self.mass.max(f32::EPSILON)).min(1.0);
        signals.entry_coverage = occurrence_mass / (occurrence_mass + other_mass).max(f32::EPSILON);
        signals
    }
}

fn find(sought: &Sought, passage: Place) -> Option<Posting> {
    let list = sought.lists[passage.segment()];
    list.binary_search_by_key(&passage.within(), |posting| posting.passage()).ok().map(|at| list[at])
}

struct Asked {
    term: Term,
    weight: f32,
    /// The word as typed, if it could be a misspelling.
    word: Option<String>,
}

/// The query's distinct terms, in order.
fn read_query(text: &str, weights: &Weights) -> Vec<Asked> {
    let head = text.floor_char_boundary(if text.len() > QUERY_BYTES { QUERY_BYTES / 2 } else { text.len() });
    let tail = text.floor_char_boundary(text.len().saturating_sub(QUERY_BYTES / 2)).max(head);
    let mut asked = Vec::new();
    let mut seen = FxHashMap::default();
    let mut ask = |term: &str, weight: f32, word: Option<&str>| {
        let term = analyser::of_text(term.as_bytes());
        if seen.insert(term, ()).is_none() {
            asked.push(Asked { term, weight, word: word.map(str::to_ascii_lowercase) });
        }
    };
    for end in [&text[..head], &text[tail..]] {
        terms::scan(end, |token| match token {
            Token::Character(gram) => ask(gram, weights.character, None),
            Token::Pair(gram) => ask(gram, weights.pair, None),
            Token::Word(word) => {
                let mut whole = Some(word).filter(|word| typos::may_be_misspelt(word));
                terms::expand(word, |term| ask(term, 1.0, whole.take()));
            }
        });
    }
    asked
}
