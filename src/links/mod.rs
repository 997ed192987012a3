//! What this device knows of each sync folder, and the journal of what it has yet to send there.

pub mod folders;
pub mod journal;
pub mod link;
pub mod names;
