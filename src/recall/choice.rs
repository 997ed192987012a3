//! Which of the ranked notes and excerpts go into the block, in what order, and which are only suggested.

use std::{cmp::Reverse, collections::BTreeSet, ops::Range};

use rustc_hash::FxHashMap;

use super::{Draft, Prompt, Reason, Recall, budget::Budget, duplicates::Gist, is_line_of, mark_of};
use crate::{
    record::{Id, Kind, Memory, Scope, Settings, Status, Tier},
    text::{block::Line, estimate_tokens, secrets::may_hold_secret},
};

/// The share of the threshold from which a prompt gets suggestions, and from which it can get a warning.
const NEAR_MISS: f32 = 0.5;
const WARNING: f32 = 0.25;
const MOST_SUGGESTIONS: usize = 5;
/// What each token already in the block adds to the score that a further line needs.
const CROWDING: f32 = 0.008;
/// Scores closer than this are a tie, which the newer line wins.
const TIE: f32 = 0.1;

/// Something that helps the prompt, if the prompt needs anything.
pub struct Candidate {
    pub offer: Offer,
    /// How far it is above the least that a line needs.
    pub score: f32,
    /// The prompt goes against it.
    pub warns: bool,
}

pub enum Offer {
    /// With the bytes of its text that matched.
    Note(Box<Memory>, Range<usize>),
    /// With the statements that it quotes whole.
    Excerpt(Box<Draft>, Vec<Id>),
}

impl Candidate {
    pub fn memory(&self) -> Option<&Memory> {
        if let Offer::Note(memory, _) = &self.offer { Some(memory) } else { None }
    }
}

/// What a chat has already, or is not to get.
#[derive(Default)]
pub struct Recipient<'a> {
    pub conversation: Option<&'a str>,
    pub scope: Scope,
    /// Statements, and the marks of other lines.
    pub sent: BTreeSet<Id>,
    /// The lines of a block that is in the prompt.
    pub present: &'a [Line],
    /// What the user took out.
    pub excluded: &'a [Id],
    pub excluded_chats: &'a [String],
}

pub struct Choice<'a> {
    prompt: &'a Prompt,
    recipient: &'a Recipient<'a>,
    settings: &'a Settings,
    budget: Budget<'a>,
    chosen: Vec<Draft>,
    suggested: Vec<Draft>,
    /// By the id of the line that they must follow.
    last_words: FxHashMap<Id, Vec<Draft>>,
    /// The statements that the chosen excerpts quote.
    quoted: Vec<Id>,
    /// How many core memories the chat has, with those of this block, and their tokens.
    core: (u32, u32),
    /// The same for the other notes and excerpts that the ranking has put in this block.
    reference: (u32, u32),
}

impl<'a> Choice<'a> {
    pub fn new(prompt: &'a Prompt, recipient: &'a Recipient, settings: &'a Settings) -> Self {
        let budget = Budget::new(settings.max_tokens, &settings.masking, prompt.language);
        let (chosen, suggested, last_words, quoted) = Default::default();
        Self {
            prompt,
            recipient,
            settings,
            budget,
            chosen,
            suggested,
            last_words,
            quoted,
            core: (0, 0),
            reference: (0, 0),
        }
    }

    /// Below this probability that a prompt needs anything, it gets nothing but the core.
    pub fn least_probability(&self) -> f32 {
        self.settings.threshold * WARNING
    }

    /// Adds what needs no ranking: something picked by the user, or a summary.
    pub fn add(&mut self, draft: Draft) {
        if self.is_wanted(&draft) && !self.take(&draft) {
            self.suggested.push(draft);
        }
    }

    /// Has these lines go after the one with this id, unless the chat has them or the user took them out.
    pub fn follow(&mut self, id: Id, later: Vec<(Memory, Draft)>) {
        let is_news = |(memory, draft): &(Memory, Draft)| {
            !self.is_excluded(memory) && !self.is_known(memory) && self.is_wanted(draft)
        };
        let later = later.into_iter().filter(is_news).map(|(_, draft)| draft).collect();
        self.last_words.insert(id, later);
    }

    /// Adds a memory that stands in place of what the chat was last told, unless that chat last said it.
    pub fn correct(&mut self, memory: &Memory) {
        let is_its_own = Some(memory.conversation()) == self.recipient.conversation && !memory.pinned;
        if !self.is_excluded(memory) && !is_its_own && !self.is_present(memory) {
            self.take(&Draft::of(memory, Reason::Correction));
        }
    }

    /// `probability` is that the prompt needs the candidates, and `core` is all that the scope sees.
    pub fn choose(&mut self, mut candidates: Vec<Candidate>, probability: f32, mut core: Vec<Memory>, reason: Reason) {
        // The core that a chat has counts against its allowance, or each prompt would bring the next few.
        let known = core.iter().filter(|memory| self.is_known(memory));
        let costs = Vec::from_iter(known.map(|memory| self.budget.cost(&Draft::of(memory, Reason::Core))));
        self.core = (costs.len() as u32, costs.iter().sum());

        candidates.retain(|_| probability >= self.least_probability());
        let mut candidates = without_repeats(candidates);
        candidates.sort_by_key(|found| (!found.warns, order(found)));
        let (is_needed, is_near) =
            (probability >= self.settings.threshold, probability >= self.settings.threshold * NEAR_MISS);
        for Candidate { offer, score, warns } in candidates {
            let (draft, statements) = match offer {
                Offer::Note(memory, _) if self.is_excluded(&memory) || self.has(memory.id) => continue,
                Offer::Note(memory, passage) if warns && self.is_known(&memory) => {
                    self.suggested.push(Draft::of(&memory, Reason::Warning).narrowed(passage));
                    continue;
                }
                Offer::Note(memory, _) if self.is_known(&memory) => continue,
                Offer::Note(memory, passage) => {
                    let own = if memory.tier == Tier::Core { Reason::Core } else { reason };
                    (Draft::of(&memory, if warns { Reason::Warning } else { own }).narrowed(passage), Vec::new())
                }
                Offer::Excerpt(draft, _) if !self.is_wanted(&draft) => continue,
                Offer::Excerpt(draft, statements) => (*draft, statements),
            };
            let is_worth_its_place = score >= CROWDING * self.reference.1 as f32;
            if ((is_needed && is_worth_its_place) || warns) && self.take_ranked(&draft) {
                self.quoted.extend(statements);
            } else if is_near {
                self.suggested.push(draft.because(Reason::NearMiss));
            }
        }

        core.sort_by_key(|memory| (Reverse((memory.strength / TIE).round() as i32), Reverse(memory.at), memory.id));
        for memory in core {
            let (draft, (count, tokens)) = (Draft::of(&memory, Reason::Core), self.core);
            let fits =
                count < self.settings.max_core && tokens + self.budget.cost(&draft) <= self.settings.max_core_tokens;
            if fits && !self.is_excluded(&memory) && !self.is_known(&memory) {
                self.take_ranked(&draft);
            }
        }
    }

    /// `candidates` are never sent by themselves: pending, temporary, or of the account's other scopes.
    pub fn suggest(&mut self, mut candidates: Vec<Candidate>, probability: f32) {
        candidates.retain(|_| probability >= self.settings.threshold);
        candidates.sort_by_key(order);
        let mut drafts = Vec::new();
        for Candidate { offer, .. } in candidates {
            let Offer::Note(memory, passage) = offer else { continue };
            let reason = match memory.status {
                _ if memory.scope != self.recipient.scope && !memory.account_wide => Reason::OtherScope,
                Status::Pending => Reason::Pending,
                _ => Reason::NearMiss,
            };
            if !self.is_excluded(&memory) && !self.is_known(&memory) && !is_among(&memory, &self.quoted) {
                drafts.push(Draft::of(&memory, reason).narrowed(passage));
            }
        }
        self.suggested.splice(..0, drafts);
    }

    pub fn finish(mut self) -> Recall {
        let mut listed = BTreeSet::from_iter(self.chosen.iter().map(|chosen| chosen.id));
        self.suggested.retain(|draft| listed.insert(draft.id));
        let item = |draft: Draft| {
            let tokens = self.budget.cost(&draft);
            draft.into_item(self.prompt, tokens)
        };
        let block = self.budget.block();
        Recall {
            tokens: estimate_tokens(&block),
            block,
            items: self.chosen.into_iter().map(item).collect(),
            suggestions: self.suggested.into_iter().take(MOST_SUGGESTIONS).map(item).collect(),
        }
    }

    /// Takes it within this block's allowance for its tier.
    fn take_ranked(&mut self, draft: &Draft) -> bool {
        let (is_core, cost) = (matches!(draft.memory, Some((_, Tier::Core))), self.budget.cost(draft));
        let has_room = if is_core { self.has_core_room(cost) } else { self.reference.0 < self.settings.max_reference };
        let is_taken = has_room && self.take(draft);
        if is_taken {
            let (count, tokens) = if is_core { &mut self.core } else { &mut self.reference };
            (*count, *tokens) = (*count + 1, *tokens + cost);
        }
        is_taken
    }

    fn take(&mut self, draft: &Draft) -> bool {
        if self.has(draft.id) {
            return false;
        }
        let later = self.last_words.get(&draft.id).map_or(&[][..], Vec::as_slice);
        let is_held = |draft: &Draft| draft.reason != Reason::Picked && may_hold_secret(&draft.text);
        if let Some(held) = [draft].into_iter().chain(later).find(|draft| is_held(draft)) {
            self.suggested.push(held.clone().because(Reason::MaybeSecret));
            return false;
        }
        // An excerpt takes the place of a last word that it holds.
        let replaced = self.chosen.iter().position(|chosen| draft.says(chosen));
        if later.is_empty() && replaced.is_none() {
            let fits = self.budget.add(draft);
            self.chosen.extend(fits.then(|| draft.clone()));
            return fits;
        }
        let mut chosen = self.chosen.clone();
        match replaced {
            Some(place) => chosen[place] = draft.clone(),
            None => chosen.push(draft.clone()),
        }
        // They go together and in order, or not at all. One that was chosen already moves down.
        for last in later {
            let place = chosen.iter().position(|chosen| chosen.says(last));
            let line = place.map_or_else(|| last.clone(), |place| chosen.remove(place));
            chosen.push(line);
        }
        let mut budget = self.budget.emptied();
        let fits = chosen.iter().all(|draft| budget.add(draft));
        if fits {
            (self.chosen, self.budget) = (chosen, budget);
        }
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
        let (Recipient { sent, present, excluded, excluded_chats, .. }, mark) =
            (self.recipient, mark_of(&draft.line(&self.settings.masking)));
        let is_known =
            sent.contains(&mark) || sent.contains(&draft.id) || present.iter().any(|line| mark_of(line) == mark);
        let is_repeat = self.chosen.iter().any(|chosen| chosen.text == draft.text);
        !is_known && !is_repeat && !excluded.contains(&draft.id) && !excluded_chats.contains(&draft.conversation)
    }

    fn is_excluded(&self, memory: &Memory) -> bool {
        memory.statements().any(|id| self.recipient.excluded.contains(&id))
            || self.recipient.excluded_chats.iter().any(|chat| chat == memory.conversation())
    }

    /// It was said in this chat or sent to it, or it is in the prompt.
    fn is_known(&self, memory: &Memory) -> bool {
        let Recipient { conversation, sent, .. } = self.recipient;
        memory.evidence.iter().any(|said| Some(&*said.conversation) == *conversation || sent.contains(&said.statement))
            || self.is_present(memory)
    }

    fn is_present(&self, memory: &Memory) -> bool {
        self.recipient.present.iter().any(|line| is_line_of(line, memory, &self.settings.masking))
    }
}

/// Of two lines that say the same, the fuller stays, with the better score. A conclusion never gives way to an option,
/// nor a core memory or a warning to an excerpt.
fn without_repeats(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let gists = Vec::from_iter(candidates.iter().map(|found| found.memory().map(Gist::of)));
    let repeats = |one: usize, other: usize| match (&candidates[one].offer, &candidates[other].offer) {
        (Offer::Note(memory, _), Offer::Note(theirs, _)) => {
            gists[one].as_ref().zip(gists[other].as_ref()).is_some_and(|(one, other)| one.repeats(other))
                && (memory.kind == Kind::Option || theirs.kind != Kind::Option)
        }
        (Offer::Note(memory, _), Offer::Excerpt(_, statements)) => {
            is_among(memory, statements) && !candidates[one].warns
        }
        _ => false,
    };
    let fuller = |one| {
        (0..gists.len()).find(|&other| other != one && repeats(one, other) && (other < one || !repeats(other, one)))
    };
    let fuller = Vec::from_iter((0..gists.len()).map(fuller));
    for (one, other) in fuller.iter().enumerate().filter_map(|(one, other)| Some((one, (*other)?))) {
        candidates[other].score = candidates[other].score.max(candidates[one].score);
    }
    candidates.into_iter().zip(fuller).filter_map(|(found, fuller)| fuller.is_none().then_some(found)).collect()
}

/// Whether an excerpt with these statements says all that a memory does.
fn is_among(memory: &Memory, statements: &[Id]) -> bool {
    memory.tier != Tier::Core && memory.statements().any(|id| statements.contains(&id))
}

/// Options come last, and faded progress sinks.
fn order(candidate: &Candidate) -> impl Ord + use<> {
    let (kind, confidence, at, id) = match &candidate.offer {
        Offer::Note(memory, _) => (Some(memory.kind), memory.confidence, memory.at, memory.id),
        Offer::Excerpt(draft, _) => (None, 1.0, draft.at, draft.id),
    };
    let worth = candidate.score + if kind == Some(Kind::Progress) { confidence.max(f32::EPSILON).ln() } else { 0.0 };
    (kind == Some(Kind::Option), Reverse((worth / TIE).round() as i32), Reverse(at), id)
}
