//! Which of the weighed memories go into the block, in what order, and which are only suggested.

use std::{cmp::Reverse, collections::BTreeSet, ops::Range};

use super::{
    Draft, Prompt, Reason, Recall,
    budget::Budget,
    duplicates::{self, Gist},
    is_line_of, mark_of,
    warning::goes_against,
};
use crate::{
    record::{Id, Kind, Memory, Scope, Settings, Status, Tier},
    text::{block::Line, estimate_tokens},
};

/// The share of the threshold from which a memory is a near miss, and from which it can be a warning.
/// A prompt that goes against a decision seldom resembles it: it names the rival.
const NEAR_MISS: f32 = 0.5;
const WARNING: f32 = 0.25;
/// After two reference memories, each further one needs this many times the odds of the one before.
const CROWDING: f32 = 1.8;
const MOST_SUGGESTIONS: usize = 5;
/// From this probability a memory answers the prompt, and does not merely help.
const ANSWERS: f32 = 0.9;
/// Scores closer than this are a tie, which the newer memory wins.
const TIE: f32 = 0.1;

pub struct Candidate {
    pub memory: Memory,
    /// That it helps the prompt.
    pub probability: f32,
    /// Its rank score in the search, which orders those that help.
    pub score: f32,
    /// Its vector less the model's centre, at unit length.
    pub offset: Option<Vec<f32>>,
    /// The bytes of its text that matched.
    pub passage: Range<usize>,
}

/// What a chat has already, or is not to get.
#[derive(Default)]
pub struct Standing<'a> {
    pub conversation: Option<&'a str>,
    pub scope: Scope,
    /// Statements, and the marks of other lines.
    pub sent: BTreeSet<Id>,
    /// The lines of a block that is in the prompt.
    pub present: &'a [Line],
    /// What the user took out.
    pub excluded: &'a [Id],
}

pub struct Choice<'a> {
    prompt: &'a Prompt,
    standing: &'a Standing<'a>,
    settings: &'a Settings,
    budget: Budget<'a>,
    chosen: Vec<Draft>,
    suggested: Vec<(f32, Draft)>,
    is_answered: bool,
    /// The messages that the chosen memories were said in.
    sources: Vec<Id>,
}

impl<'a> Choice<'a> {
    pub fn new(prompt: &'a Prompt, standing: &'a Standing, settings: &'a Settings) -> Self {
        let budget = Budget::new(settings.max_tokens, &settings.masking, prompt.language);
        Self {
            prompt,
            standing,
            settings,
            budget,
            chosen: Vec::new(),
            suggested: Vec::new(),
            is_answered: false,
            sources: Vec::new(),
        }
    }

    /// Whether some memory answers the prompt, even one that the chat has already.
    pub fn is_answered(&self) -> bool {
        self.is_answered
    }

    /// Whether a memory in the block was said in this message, so that quoting it would say the same twice.
    pub fn draws_on(&self, message: Id) -> bool {
        self.sources.contains(&message)
    }

    /// Adds what needs no weighing: something picked by the user, an excerpt or a summary.
    pub fn add(&mut self, draft: Draft) {
        let is_repeat = self.chosen.iter().any(|chosen| chosen.text == draft.text);
        if self.is_wanted(&draft) && !is_repeat && !self.take(&draft) {
            self.offer(draft);
        }
    }

    /// Suggests an excerpt or a summary.
    pub fn offer(&mut self, draft: Draft) {
        if self.is_wanted(&draft) {
            self.suggested.push((self.settings.threshold, draft));
        }
    }

    /// Adds the memory that has replaced one which the chat was sent.
    pub fn correct(&mut self, successor: &Memory) {
        if !self.is_excluded(successor) && !self.is_known(successor) {
            self.take(&Draft::of(successor, Reason::Correction));
        }
    }

    /// `candidates` are the active memories that the scope sees: what the search found, and all of its core.
    pub fn choose(&mut self, mut candidates: Vec<Candidate>) {
        let threshold = self.settings.threshold;
        let has_answer = self.prompt.looks_up || self.prompt.asks_what_was_said();
        self.is_answered = has_answer && candidates.iter().any(|found| found.probability >= threshold.max(ANSWERS));
        candidates.retain(|found| found.probability >= threshold * WARNING || found.memory.tier == Tier::Core);
        // The fuller of two near-duplicates goes just ahead of the other, which then adds nothing.
        let helping = candidates.iter().filter(|found| found.probability >= threshold);
        let outdone =
            duplicates::outdone(helping).into_iter().map(|(lesser, id)| (id, lesser.probability, lesser.score));
        for (id, probability, score) in Vec::from_iter(outdone) {
            if let Some(fuller) = candidates.iter_mut().find(|found| found.memory.id == id) {
                fuller.probability = fuller.probability.max(probability);
                fuller.score = fuller.score.max(score + TIE);
            }
        }
        candidates.sort_by_key(|candidate| order(candidate, threshold));
        let is_warning =
            |found: &Candidate| found.probability >= threshold * WARNING && goes_against(self.prompt, &found.memory);
        let (warnings, others): (Vec<_>, Vec<_>) = candidates.iter().partition(|found| is_warning(found));
        let known = candidates.iter().filter(|found| self.is_known(&found.memory));
        let has = |found: &&Candidate| self.is_known(&found.memory) || self.has(found.memory.id);
        let mut said: Vec<Gist> = candidates.iter().filter(has).map(Gist::of).collect();
        // The core that a chat has counts against its allowance, or each prompt would bring the next few.
        let known_core = known.filter(|found| found.memory.tier == Tier::Core);
        let (mut core, mut core_tokens) = known_core.fold((0, 0), |(count, tokens), found| {
            (count + 1, tokens + self.budget.cost(&Draft::of(&found.memory, Reason::Core)))
        });
        let mut reference: u32 = 0;

        for (place, found) in warnings.iter().chain(&others).enumerate() {
            let Candidate { memory, probability, passage, .. } = found;
            let crowding = CROWDING.powi(reference.saturating_sub(1) as i32);
            let (warns, helps) = (place < warnings.len(), odds(*probability) >= odds(threshold) * crowding);
            let reason = match memory.tier {
                _ if warns => Reason::Warning,
                Tier::Core => Reason::Core,
                _ => Reason::Meaning,
            };
            let (draft, gist) = (Draft::of(memory, reason).narrowed(passage.clone()), Gist::of(found));
            if self.is_excluded(memory) || self.has(memory.id) {
                continue;
            }
            if self.is_known(memory) || said.iter().any(|earlier| gist.repeats(earlier)) {
                self.suggested.extend(warns.then_some((1.0, draft)));
                continue;
            }
            let cost = self.budget.cost(&draft);
            let as_core = memory.tier == Tier::Core
                && core < self.settings.max_core
                && core_tokens + cost <= self.settings.max_core_tokens;
            let as_reference = memory.tier != Tier::Core && (helps || warns) && reference < self.settings.max_reference;
            // A core memory that helps this very prompt is not held back by what earlier prompts brought.
            let as_needed = memory.tier == Tier::Core && (helps || warns) && self.has_core_room(cost);
            if (as_core || as_reference || as_needed) && self.take(&draft) {
                said.push(gist);
                self.sources.extend(memory.evidence.iter().map(|said| said.message));
                if as_reference {
                    reference += 1;
                } else {
                    (core, core_tokens) = (core + 1, core_tokens + cost);
                }
            } else if *probability >= threshold * NEAR_MISS {
                self.suggested.push((*probability, Draft { reason: Reason::NearMiss, ..draft }));
            }
        }
    }

    /// `candidates` are never sent by themselves: pending, temporary, or of the account's other scopes.
    pub fn suggest(&mut self, candidates: Vec<Candidate>) {
        for Candidate { memory, probability, passage, .. } in candidates {
            let reason = match memory.status {
                _ if memory.scope != self.standing.scope && !memory.account_wide => Reason::OtherScope,
                Status::Pending => Reason::Pending,
                _ => Reason::NearMiss,
            };
            if probability >= self.settings.threshold && !self.is_excluded(&memory) && !self.is_known(&memory) {
                self.suggested.push((probability, Draft::of(&memory, reason).narrowed(passage)));
            }
        }
    }

    pub fn finish(mut self) -> Recall {
        self.suggested.retain(|(_, draft)| self.chosen.iter().all(|chosen| chosen.id != draft.id));
        self.suggested.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        let item = |draft: Draft| {
            let tokens = self.budget.cost(&draft);
            draft.into_item(self.prompt, tokens)
        };
        let block = self.budget.block();
        Recall {
            tokens: estimate_tokens(&block),
            block,
            items: self.chosen.into_iter().map(item).collect(),
            suggestions: self.suggested.into_iter().take(MOST_SUGGESTIONS).map(|(_, draft)| item(draft)).collect(),
        }
    }

    fn take(&mut self, draft: &Draft) -> bool {
        let fits = !self.has(draft.id) && self.budget.add(draft);
        self.chosen.extend(fits.then(|| draft.clone()));
        fits
    }

    fn has(&self, id: Id) -> bool {
        self.chosen.iter().any(|chosen| chosen.id == id)
    }

    fn has_core_room(&self, cost: u32) -> bool {
        let core = || self.chosen.iter().filter(|draft| matches!(draft.memory, Some((_, Tier::Core))));
        core().count() < self.settings.max_core as usize
            && core().map(|draft| self.budget.cost(draft)).sum::<u32>() + cost <= self.settings.max_core_tokens
    }

    fn is_wanted(&self, draft: &Draft) -> bool {
        let (Standing { sent, present, excluded, .. }, mark) =
            (self.standing, mark_of(&draft.line(&self.settings.masking)));
        let is_known =
            sent.contains(&mark) || sent.contains(&draft.id) || present.iter().any(|line| mark_of(line) == mark);
        !is_known && !excluded.contains(&draft.id)
    }

    fn is_excluded(&self, memory: &Memory) -> bool {
        memory.statements().any(|id| self.standing.excluded.contains(&id))
    }

    /// It was said in this chat or sent to it, or it is in the prompt.
    fn is_known(&self, memory: &Memory) -> bool {
        let Standing { conversation, sent, present, .. } = self.standing;
        memory.evidence.iter().any(|said| Some(&*said.conversation) == *conversation || sent.contains(&said.statement))
            || present.iter().any(|line| is_line_of(line, memory, &self.settings.masking))
    }
}

/// What helps, then the rest of the core. Among what helps, options come last and faded progress sinks.
fn order(candidate: &Candidate, threshold: f32) -> impl Ord + use<> {
    let Candidate { memory, probability, score, .. } = candidate;
    let helps = *probability >= threshold;
    let worth = match memory.kind {
        _ if !helps && memory.tier == Tier::Core => memory.strength,
        Kind::Progress => score + memory.confidence.max(f32::EPSILON).ln(),
        _ => *score,
    };
    (!helps, memory.kind == Kind::Option, Reverse((worth / TIE).round() as i32), Reverse(memory.at), memory.id)
}

fn odds(probability: f32) -> f32 {
    probability / (1.0 - probability).max(f32::EPSILON)
}
