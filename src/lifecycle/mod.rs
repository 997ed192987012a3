//! Statements and actions become memories. The result depends on those records alone, never on the order they came in.

mod ageing;
mod claim;
mod derive;
mod echoes;
mod health;
mod likeness;
mod occurrences;
mod profile;
mod verdict;
mod wording;

pub use ageing::{age, has_expired, is_stale};
pub use claim::Claim;
pub use derive::derive;
pub use echoes::{echoes, sentences_where};
pub use health::{Review, ReviewItem, ReviewReason, Reviewer, conflicts};
pub use likeness::{Likeness, Nearness, traced_in};
pub use profile::{Profile, profile};
pub use verdict::{Relation, Verdict, Verdicts};

/// The most core memories that a scope holds.
pub const CORE_LIMIT: usize = 20;
