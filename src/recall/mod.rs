//! From what a search found to a block: the ranking decides what helps, the filter what may go, and the budget what
//! fits. Nothing here reads the store. `docs/internals/pipeline.md` explains the steps.

mod budget;
mod choice;
mod duplicates;
mod filter;
mod hand_off;
mod item;
mod past;
mod prompt;
mod ranking;
mod words;

pub use choice::{Candidate, Choice, Offer, Recipient};
pub use filter::{Filter, Quote};
pub use hand_off::{HandOff, hand_off};
pub use item::{Draft, ExcerptParts, Reason, Recall, RecallItem, is_line_of, mark_of};
pub use prompt::Prompt;
pub use ranking::{Ranking, Score, Source, Verdict};
