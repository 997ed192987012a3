//! Erasing memories, chats and scopes. It goes through tombstones, so that a merge can do the same on another device.

pub mod bars;
pub mod erasing;
pub mod mentions;
pub mod scopes;
