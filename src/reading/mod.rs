//! What the reader makes of a message: its excerpts, which are worth recalling, and its foreign spans, which are not
//! the user's word. Everything here is pure, and comes in two steps so that the model between them can run elsewhere.

pub mod clauses;
mod excerpts;
mod tokens;
mod windows;

pub use excerpts::{Excerpt, Reading};
pub use tokens::Tokens;
pub use windows::{Window, windows};

/// Raise this when the same model would give other excerpts, statements or verdicts. All are then made again.
pub const VERSION: u32 = 2;
