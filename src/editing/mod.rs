//! What the user does to memories, and taking it back.

pub mod edits;
pub mod undoing;
