//! Long-term memory for Claude that stays on the user's device.

pub mod embed;
mod error;
pub mod extract;
pub mod record;
pub mod search;
pub mod store;
pub mod text;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use error::{Error, Result};
