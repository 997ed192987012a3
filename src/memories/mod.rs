//! Memories in the store: their statements, actions and verdicts, and the index that follows them.

pub mod actions;
pub mod found;
pub mod judging;
pub mod likeness;
pub mod lookup;
pub mod presuming;
pub mod retired;
pub mod settling;
pub mod statements;
pub mod topics;
pub mod usage;
pub mod vectors;
