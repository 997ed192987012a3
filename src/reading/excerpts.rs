//! From the reader's judgement of each token to a message's excerpts and foreign spans.

use std::ops::Range;

use super::{Window, clauses};
use crate::{
    embed::Judgement,
    record::{Message, Role, Span},
    text::{
        canonical::{bytes_of, is_erased, spans_of},
        prose, sentences,
    },
};

/// A clause is foreign from this probability.
const FOREIGN: f32 = 0.5;
/// Extraction has its own reasons to take a statement for the user's, so overruling it needs more.
const SURELY_FOREIGN: f32 = 0.75;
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
    surely_foreign: Vec<Span>,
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
    /// `judgements` are the model's, for each of the message's windows.
    pub fn of(message: &Message, windows: &[Window], judgements: &[Vec<Judgement>]) -> Self {
        let text = &message.text;
        let judged = windows.iter().zip(judgements).filter(|(_, judgements)| !judgements.is_empty());
        let passages = Vec::from_iter(judged.flat_map(|(window, judgements)| passages(text, window, judgements)));
        let runs = Vec::from_iter(passages.chunk_by(|one, next| one.is_foreign() == next.is_foreign()));

        let foreign_from = |least: f32| {
            let runs = runs.iter().filter(|run| run.iter().any(|passage| passage.foreign >= least));
            spans_of(text, &Vec::from_iter(runs.map(|run| extent(run))))
        };
        let (foreign, surely_foreign) = (foreign_from(FOREIGN), foreign_from(SURELY_FOREIGN));

        let is_turn = message.role == Role::User;
        let prose = if is_turn { prose::spans(text) } else { Vec::from_iter(Some(0..text.len())) };
        // A reply that nobody answered was not accepted.
        let may_keep = is_turn || windows.iter().all(|window| window.is_answered);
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
        Self { excerpts, foreign, surely_foreign }
    }

    /// Whether most of a statement's span is foreign.
    pub fn is_foreign(&self, span: Span) -> bool {
        2 * self.surely_foreign.iter().map(|foreign| foreign.shared_with(span)).sum::<u32>() > span.length()
    }
}

/// The sentences of a window's part, cut where one turns foreign or grows too long.
fn passages(text: &str, window: &Window, judgements: &[Judgement]) -> Vec<Stretch> {
    let judge = |bytes: Range<usize>| {
        let place = |byte: usize| {
            judgements.partition_point(|token| (token.byte as usize) < window.start + byte - window.part.start)
        };
        let tokens = judgements.get(place(bytes.start)..place(bytes.end)).filter(|tokens| !tokens.is_empty())?;
        let mean = |of: fn(&Judgement) -> f32| tokens.iter().map(of).sum::<f32>() / tokens.len() as f32;
        Some(Stretch { bytes, worth: mean(|token| token.worth), foreign: mean(|token| token.foreign) })
    };
    let shifted = |start: usize| move |bytes: Range<usize>| start + bytes.start..start + bytes.end;
    let mut passages = Vec::new();
    for sentence in sentences::split(&text[window.part.clone()]).into_iter().map(shifted(window.part.start)) {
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
