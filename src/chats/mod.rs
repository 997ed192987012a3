//! Chats in the store: their messages and tombstones, and the indexes that follow them.

pub mod alignment;
pub mod excerpts;
pub mod filing;
pub mod notes;
pub mod retention;
pub mod scrubbing;
pub mod tombstones;
pub mod transcripts;
