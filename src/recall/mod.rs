//! From what a search found to a block: the gate decides what helps, and the budget what fits.
//! Nothing here reads the store. `docs/recall.md` explains the steps.

mod budget;
mod choice;
mod duplicates;
mod features;
mod gate;
mod glossary;
mod hand_off;
mod item;
mod network;
mod overlap;
mod past;
mod prompt;
mod sense;
mod subjects;
mod warning;
mod wording;
mod words;

pub use choice::{Candidate, Choice, Standing};
pub use features::{Features, Match, measure};
pub use gate::{Gate, KeywordGate};
pub use hand_off::{HandOff, hand_off};
pub use item::{Draft, Reason, Recall, RecallItem, is_line_of, mark_of};
pub use network::{Linear, Network};
pub use prompt::Prompt;
pub use sense::{Aim, Appeal, Areas, Sense, Senses, Turn, add, direction};
pub use wording::Wording;
pub use words::Vocabulary;
