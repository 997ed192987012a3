//! From candidates to a block: the gate decides what helps, and the budget what fits.

mod budget;
mod gate;

pub use budget::{Candidate, Recall, RecallItem, compose, line_of};
pub use gate::probability;
