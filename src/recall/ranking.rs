//! The two decisions of a recall: whether a prompt needs anything, and which notes and excerpts help it.

use crate::{embed::Intent, search::Signals};

/// A line's score is the sum of its terms, and reads as the log-odds that it helps a prompt which needs something.
struct Weights {
    /// The encoder is trained so that this times a cosine, less `neutral`, is such log-odds.
    cosine: f32,
    neutral: f32,
    /// See [`shared_words`].
    words: f32,
    /// A name that leads to it from a better match.
    link: f32,
    /// Being said in a period that the prompt names.
    period: f32,
    /// The log of the reader's probability that an excerpt is worth recalling.
    worth: f32,
    /// Being a note that only extraction vouches for. One that the reader agrees with gets its excerpt's score.
    note: f32,
    /// A reply that the user never took up has only the published model's vector, whose centred cosine counts.
    reply_cosine: f32,
    reply_neutral: f32,
    /// Added to a prompt's own log-odds of needing anything: this times the best score, and a constant.
    best: f32,
    need: f32,
    /// Each stops adding to those odds here, so that neither decides alone: a personal question may have no answer
    /// in the store, and a general one can match a note word for word.
    intent_at_most: f32,
    best_at_most: f32,
    /// Lines go down to this far below the best, and no lower than `least`.
    margin: f32,
    least: f32,
}

const WEIGHTS: Weights = Weights {
    cosine: 30.0,
    neutral: 0.75,
    words: 7.5,
    link: 6.0,
    period: 1.0,
    worth: 0.45,
    note: -1.0,
    reply_cosine: 12.0,
    reply_neutral: 0.4,
    best: 0.8,
    need: -3.6,
    intent_at_most: 4.8,
    best_at_most: 9.0,
    margin: 5.6,
    least: -1.0,
};

/// Under one training prompt in a hundred asks for a profile or a recap, so those odds run low, and count from here.
const RARE_INTENT: f32 = -2.0;

/// With no tuned vector, a line helps if it has this share of the prompt's words and enough of them,
const COVERAGE: f32 = 0.15;
const TERMS: f32 = 2.0;
/// or if another model's centred cosine is this high. It then gets this score, and more for its words.
const UNTUNED_COSINE: f32 = 0.5;
const UNTUNED_SCORE: f32 = 3.0;

/// A prompt cannot show by itself that "the photo resizer" is the user's own. So a confirmed note, or an excerpt of
/// this worth, that has this share of its words makes it this likely to need memory, whatever its vector says.
const NAMED_WORTH: f32 = 0.8;
const NAMED_COVERAGE: f32 = 0.3;
const NAMED_PROBABILITY: f32 = 0.75;

/// A lesser excerpt with this share of its words in the prompt is only the same request, made before.
const SAME_WORDS: f32 = 0.8;

#[derive(Debug, Clone, Copy)]
pub struct Score {
    pub odds: f32,
    /// The prompt names what it is about.
    pub is_named: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum Source {
    /// Confirmed, if the user wrote it or vouched for it.
    Note {
        is_confirmed: bool,
    },
    Excerpt {
        worth: f32,
    },
    Reply,
}

/// `None` before the model is up, and for a model that is not tuned.
#[derive(Debug, Clone, Copy)]
pub struct Ranking(pub Option<Intent>);

#[derive(Debug, Clone, Copy)]
pub struct Verdict {
    /// That the prompt needs something which the store holds.
    pub probability: f32,
    /// The score that a line needs.
    pub least: f32,
}

impl Ranking {
    pub fn asks_for_profile(self) -> bool {
        self.0.is_some_and(|intent| intent.profile > intent.recap.max(RARE_INTENT))
    }

    pub fn asks_for_recap(self) -> bool {
        self.0.is_some_and(|intent| intent.recap > intent.profile.max(RARE_INTENT))
    }

    pub fn looks_back(self) -> bool {
        self.0.is_some_and(|intent| intent.looks_back > 0.0)
    }

    /// `None` if it cannot help.
    pub fn score(self, signals: &Signals, source: Source) -> Option<Score> {
        let weights = &WEIGHTS;
        let shared = shared_words(signals);
        if signals.entry_coverage >= SAME_WORDS && matches!(source, Source::Excerpt { worth } if worth < NAMED_WORTH) {
            return None;
        }
        let has_terms = signals.matched_terms >= TERMS.min(signals.query_terms);
        let meaning = if let Source::Reply = source {
            weights.reply_cosine * (signals.centred_cosine - weights.reply_neutral)
        } else if self.0.is_some() && signals.embedded {
            weights.cosine * (signals.cosine - weights.neutral)
        } else {
            let has_words = shared >= COVERAGE && has_terms;
            (has_words || signals.centred_cosine >= UNTUNED_COSINE).then_some(UNTUNED_SCORE)?
        };
        let prior = match source {
            Source::Note { is_confirmed } => {
                if is_confirmed {
                    0.0
                } else {
                    weights.note
                }
            }
            Source::Excerpt { worth } => weights.worth * worth.ln(),
            Source::Reply => 0.0,
        };
        let words = weights.words * shared;
        let score =
            meaning + prior + words + weights.link * signals.link + weights.period * f32::from(signals.in_period);
        let is_sure = match source {
            Source::Note { is_confirmed } => is_confirmed,
            Source::Excerpt { worth } => worth >= NAMED_WORTH,
            Source::Reply => false,
        };
        let is_named = is_sure && shared >= NAMED_COVERAGE && signals.matched_terms >= TERMS;
        let odds = if is_named { score.max(words) } else { score };
        (odds >= weights.least).then_some(Score { odds, is_named })
    }

    pub fn verdict(self, scores: &[Score]) -> Verdict {
        let weights = &WEIGHTS;
        let best = scores.iter().map(|score| score.odds).fold(f32::NEG_INFINITY, f32::max);
        let intent = self.0.map_or(0.0, |intent| intent.needs_memory.min(weights.intent_at_most) + weights.need);
        let probability = 1.0 / (1.0 + (-intent - weights.best * best.min(weights.best_at_most)).exp());
        let floor = if scores.iter().any(|score| score.is_named) { NAMED_PROBABILITY } else { 0.0 };
        Verdict { probability: probability.max(floor), least: best - weights.margin }
    }
}

/// The share of the prompt's words that a line holds, times the rarity of the rarest, which is 1 if no other line has
/// it. The index's own coverage would not do: in a small store, the words that no line holds outweigh all the rest.
fn shared_words(signals: &Signals) -> f32 {
    let idf = |holders: f32| ((signals.admitted as f32 + 1.0) / (holders + 0.5)).ln();
    let rarity = (signals.rarest_match * idf(0.0) / idf(1.0)).min(1.0);
    rarity * signals.matched_terms / signals.query_terms.max(1.0)
}
