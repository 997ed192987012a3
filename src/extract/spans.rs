//! Cutting a sentence into notes: whole clauses where it has any, and one fact to each.

use std::ops::Range;

use crate::{
    embed::Judgement,
    reading::{Tokens, clauses},
    text::is_han,
};

/// What an edge inside a clause costs, in log-odds. It is more than three tokens give, so a note keeps its last words.
const EDGE_IN_A_CLAUSE: f32 = 12.0;
const MOST_ODDS_A_TOKEN: f32 = 3.5;
/// The probability from which a new fact starts: where a clause does, and inside one.
const OPENS_A_CLAUSE: f32 = 0.5;
const OPENS_IN_A_CLAUSE: f32 = 0.85;
/// A shorter fact, in tokens, stays with its neighbour.
const SHORTEST_FACT: usize = 3;

pub struct Cutter<'a> {
    tokens: &'a [Judgement],
    /// For each token and for the end: the byte that it starts at, and what an edge there costs.
    edges: Vec<(usize, f32)>,
    is_taken: Vec<bool>,
}

impl<'a> Cutter<'a> {
    /// `sentence` and `taken` are bytes of `text`.
    pub fn new(
        text: &str,
        tokens: &'a Tokens,
        sentence: Range<usize>,
        taken: impl IntoIterator<Item = Range<usize>>,
    ) -> Self {
        let tokens = tokens.within(&sentence);
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
            return Self { tokens, edges: Vec::new(), is_taken: Vec::new() };
        };
        // Only a part of a very long sentence may have been read.
        let start = text.floor_char_boundary(sentence.start.max((first.byte as usize).saturating_sub(32)));
        let end = text.ceil_char_boundary(last.byte as usize + 1);
        let marks = clauses::starts(&text[start..end]);
        let edge = |before: &Judgement| {
            let byte = before.byte as usize + 1;
            let is_gap = |character: char| character.is_whitespace() || is_han(character);
            let cost = match text.split_at_checked(byte) {
                Some(_) if marks.contains(&(byte - start)) => 0.0,
                Some((head, tail)) if head.ends_with(is_han) || tail.starts_with(is_gap) => EDGE_IN_A_CLAUSE,
                _ => f32::INFINITY,
            };
            (byte, cost)
        };
        let inner = tokens[..tokens.len() - 1].iter().map(edge);
        let taken = Vec::from_iter(taken.into_iter().filter(|taken| taken.start < end && start < taken.end));
        let is_taken = |token: &Judgement| taken.iter().any(|taken| taken.contains(&(token.byte as usize)));
        Self {
            tokens,
            edges: [(start, 0.0)].into_iter().chain(inner).chain([(end, 0.0)]).collect(),
            is_taken: tokens.iter().map(is_taken).collect(),
        }
    }

    /// Takes the facts whose tokens mostly have a probability of `least` or more, and gives each with its mean.
    pub fn cut(&mut self, least: f32, probability: fn(&Judgement) -> f32) -> Vec<(Range<usize>, f32)> {
        let (inside, mut facts, mut start) = (self.likeliest(least, probability), Vec::new(), 0);
        for run in inside.chunk_by(|one, next| one == next) {
            let tokens = start..start + run.len();
            start = tokens.end;
            for fact in self.facts(tokens).into_iter().filter(|_| run[0]) {
                let mean = self.tokens[fact.clone()].iter().map(probability).sum::<f32>() / fact.len() as f32;
                if mean >= least {
                    facts.push((self.edges[fact.start].0..self.edges[fact.end].0, mean));
                    self.is_taken[fact].fill(true);
                }
            }
        }
        facts
    }

    /// For each token, whether it is inside a note on the path that gains most, by Viterbi's method.
    fn likeliest(&self, least: f32, probability: fn(&Judgement) -> f32) -> Vec<bool> {
        let odds = |probability: f32| (probability / (1.0 - probability)).ln();
        let (mut outside, mut inside, mut crossed) = (0.0_f32, 0.0_f32, Vec::new());
        for ((token, &is_taken), &(_, cost)) in self.tokens.iter().zip(&self.is_taken).zip(&self.edges) {
            let gain = (odds(probability(token)) - odds(least)).clamp(-MOST_ODDS_A_TOKEN, MOST_ODDS_A_TOKEN);
            crossed.push([inside - cost > outside, outside - cost > inside]);
            let gain = if is_taken { f32::NEG_INFINITY } else { gain };
            (outside, inside) = (outside.max(inside - cost), inside.max(outside - cost) + gain);
        }
        let (mut is_inside, mut path) = (inside > outside, vec![false; crossed.len()]);
        for (place, crossed) in path.iter_mut().zip(crossed).rev() {
            *place = is_inside;
            is_inside ^= crossed[usize::from(is_inside)];
        }
        path
    }

    fn facts(&self, run: Range<usize>) -> Vec<Range<usize>> {
        let mut facts = vec![run.clone()];
        for token in run.start..run.end.saturating_sub(SHORTEST_FACT - 1) {
            let (cost, last) = (self.edges[token].1, facts.len() - 1);
            let least = if cost == 0.0 { OPENS_A_CLAUSE } else { OPENS_IN_A_CLAUSE };
            if cost.is_finite() && self.tokens[token].opens >= least && token >= facts[last].start + SHORTEST_FACT {
                // One word between a comma and the next fact, such as "and", belongs to neither.
                facts[last].end = token - usize::from(cost > 0.0 && self.edges[token - 1].1 == 0.0);
                facts.push(token..run.end);
            }
        }
        facts
    }
}
