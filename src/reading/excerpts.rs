//! From the reader's judgement of each token to a message's excerpts and foreign spans.

use std::ops::Range;

use super::{Tokens, clauses};
use crate::{
    record::{Message, Role, Span},
    text::{
        canonical::{bytes_of, is_erased, spans_of},
        prose, sentences,
    },
};

/// A clause is foreign from this probability.
const FOREIGN: f32 = 0.5;
/// A passage is kept from this worth. Ranking weighs it again, so it can be low.
const WORTH_OF_A_TURN: f32 = 0.004;
const WORTH_OF_A_REPLY: f32 = 0.04;
/// A question comes nearest to the same question asked again, and would crowd out its answer.
const WORTH_OF_A_QUESTION: f32 = 0.05;
/// A passage gets one vector, and is a sentence unless that is longer.
const PASSAGE_BYTES: usize = 220;
/// Passages share an excerpt while it stays this short, since one often explains the next.
const EXCERPT_BYTES: usize = 240;

#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    pub excerpts: Vec<Excerpt>,
    pub foreign: Vec<Span>,
}

#[derive(Debug, PartialEq)]
pub struct Excerpt {
    pub span: Span,
    /// The span's bytes in the message.
    pub bytes: Range<usize>,
    /// Within those bytes.
    pub passages: Vec<Range<usize>>,
    /// Its best clause's.
    pub worth: f32,
}

#[derive(Clone)]
struct Stretch {
    bytes: Range<usize>,
    worth: f32,
    foreign: f32,
}

impl Stretch {
    fn is_foreign(&self) -> bool {
        self.foreign >= FOREIGN
    }
}

impl Reading {
    pub fn of(message: &Message, tokens: &Tokens) -> Self {
        let text = &message.text;
        let passages = Vec::from_iter(tokens.parts.iter().flat_map(|part| passages(text, part, tokens)));
        let runs = Vec::from_iter(passages.chunk_by(|one, next| one.is_foreign() == next.is_foreign()));
        let foreign = runs.iter().filter(|run| run[0].is_foreign());
        let foreign = spans_of(text, &Vec::from_iter(foreign.map(|run| extent(run))));

        let is_turn = message.role == Role::User;
        let prose = if is_turn { prose::spans(text) } else { Vec::from_iter(Some(0..text.len())) };
        // A reply that nobody answered was not accepted.
        let may_keep = is_turn || tokens.is_answered;
        let is_kept = |passage: &&Stretch| {
            may_keep
                && passage.worth >= if is_turn { WORTH_OF_A_TURN } else { WORTH_OF_A_REPLY }
                && (passage.worth >= WORTH_OF_A_QUESTION || !sentences::is_question(&text[passage.bytes.clone()]))
                && prose.iter().any(|prose| prose.contains(&passage.bytes.start))
                && !is_erased(&text[passage.bytes.clone()])
        };
        let own = runs.iter().filter(|run| !run[0].is_foreign());
        let groups = Vec::from_iter(own.flat_map(|run| grouped(run.iter().filter(is_kept).cloned(), EXCERPT_BYTES)));
        let spans = spans_of(text, &Vec::from_iter(groups.iter().map(|group| extent(group))));
        let excerpt = |((group, span), bytes): ((Vec<Stretch>, &Span), Range<usize>)| {
            let within = |byte: usize| byte.clamp(bytes.start, bytes.end) - bytes.start;
            let passages = group.iter().map(|passage| within(passage.bytes.start)..within(passage.bytes.end)).collect();
            (!bytes.is_empty()).then(|| Excerpt { span: *span, passages, worth: merged(&group).worth, bytes })
        };
        let excerpts = groups.into_iter().zip(&spans).zip(bytes_of(text, &spans)).filter_map(excerpt).collect();
        Self { excerpts, foreign }
    }
}

/// The sentences of a part that was read, cut where one turns foreign or grows too long.
fn passages(text: &str, part: &Range<usize>, tokens: &Tokens) -> Vec<Stretch> {
    let judge = |bytes: Range<usize>| {
        let (worth, foreign) = (tokens.mean(&bytes, |token| token.worth)?, tokens.mean(&bytes, |token| token.foreign)?);
        Some(Stretch { bytes, worth, foreign })
    };
    let shifted = |start: usize| move |bytes: Range<usize>| start + bytes.start..start + bytes.end;
    let mut passages = Vec::new();
    for sentence in sentences::split(&text[part.clone()]).into_iter().map(shifted(part.start)) {
        let clauses = clauses::split(&text[sentence.clone()]).into_iter().map(shifted(sentence.start));
        for run in Vec::from_iter(clauses.filter_map(judge)).chunk_by(|one, next| one.is_foreign() == next.is_foreign())
        {
            passages.extend(grouped(run.iter().cloned(), PASSAGE_BYTES).iter().map(|group| merged(group)));
        }
    }
    passages
}

/// Neighbours, in groups that each reach over at most `bytes`.
fn grouped(stretches: impl Iterator<Item = Stretch>, bytes: usize) -> Vec<Vec<Stretch>> {
    let mut groups: Vec<Vec<Stretch>> = Vec::new();
    for stretch in stretches {
        match groups.last_mut().filter(|group| stretch.bytes.end - group[0].bytes.start <= bytes) {
            Some(group) => group.push(stretch),
            None => groups.push(vec![stretch]),
        }
    }
    groups
}

fn extent(group: &[Stretch]) -> Range<usize> {
    group[0].bytes.start..group[group.len() - 1].bytes.end
}

fn merged(group: &[Stretch]) -> Stretch {
    let worth = group.iter().map(|stretch| stretch.worth).fold(0.0, f32::max);
    let foreign = group.iter().map(|stretch| stretch.foreign).sum::<f32>() / group.len() as f32;
    Stretch { bytes: extent(group), worth, foreign }
}
