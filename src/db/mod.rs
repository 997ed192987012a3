//! A store's rows and indexes, and the two kinds of access to them. It knows nothing of what they mean.

pub mod cards;
mod database;
mod embedder;
pub mod flags;
pub mod notices;
mod records;
pub mod screens;
pub mod sessions;
pub mod tables;
mod tx;

pub use database::{Database, EXCERPT_INDEX, MEMORY_INDEX, MESSAGE_INDEX};
pub use records::{Cursor, Table};
pub use tx::{ReadTx, WriteTx};
