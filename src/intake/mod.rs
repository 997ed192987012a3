//! The ways in for new text: observed chats, notes, proposals and summaries.

mod branching;
pub mod observing;
pub mod proposing;
pub mod remembering;
mod screening;
pub mod summarising;
