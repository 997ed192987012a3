//! Long-term memory for Claude that stays on the user's device.
//!
//! Start at [`Engine`]. Open one on a [`store::Store`], and give it a model from [`embed::Loader`]. Then:
//!
//! 1. [`Engine::observe`] stores a chat, without its secrets.
//! 2. [`Engine::idle`] does the background work, in which the model finds statements and compares them.
//! 3. [`Engine::recall`] gives the block of memories that a prompt needs, if it needs any.
//!
//! `examples/recall.rs` does all three. The engine has no clock, so a call that needs the time takes it as `now`.
//!
//! # Layout
//!
//! A module uses only those in its own row or below. `tools/cycles.mjs` fails on a cycle.
//!
//! | Layer | Modules |
//! |---|---|
//! | The API | `wasm`, `engine` |
//! | Features | `accounts`, `browse`, `claude_code`, `editing`, `export`, `forgetting`, `import`, `intake`, `jobs`, `retrieval`, `settings`, `sync` |
//! | Running an operation | `transaction`, `repair` |
//! | Stored data and its invariants | `links`, `backup`, `chats`, `memories` |
//! | Rows and indexes | `db`, `search`, `store` |
//! | Logic with no store | `recall`, `lifecycle`, `summariser`, `extract`, `reading`, `exchange`, `embed`, `text` |
//! | Types | `record`, `error` |
//!
//! A function's first argument says what it can do. With a `ReadTx` it reads, with a `WriteTx` it writes as part of
//! its caller's transaction, and with a `Database` it runs transactions of its own.

mod accounts;
mod backup;
mod browse;
mod chats;
mod claude_code;
mod db;
mod editing;
pub mod embed;
pub mod engine;
mod error;
pub mod exchange;
mod export;
#[doc(hidden)] // For the evaluation.
pub mod extract;
mod forgetting;
mod import;
mod intake;
mod jobs;
pub mod lifecycle;
mod links;
mod memories;
#[doc(hidden)] // For the evaluation.
pub mod reading;
pub mod recall;
pub mod record;
mod repair;
mod retrieval;
#[doc(hidden)] // For the fuzz targets.
pub mod search;
mod settings;
pub mod store;
mod summariser;
mod sync;
#[doc(hidden)] // For the evaluation.
pub mod text;
mod transaction;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use engine::Engine;
pub use error::{Error, ErrorReason, Result};
