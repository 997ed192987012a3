//! Long-term memory for Claude that stays on the user's device.

pub mod embed;
pub mod engine;
mod error;
pub mod exchange;
pub mod extract;
pub mod lifecycle;
pub mod reading;
pub mod recall;
pub mod record;
pub mod search;
pub mod store;
pub mod summariser;
pub mod text;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use engine::Engine;
pub use error::{Error, ErrorReason, Result};
