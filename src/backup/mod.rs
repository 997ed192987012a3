//! Writing the store as the lines of a backup, and merging such lines. Sync's files are small backups.

pub mod joining;
pub mod merging;
pub mod renaming;
pub mod writing;
