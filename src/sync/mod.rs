//! Sync through a folder. Each device adds immutable change files, and merges the others'.
//! A round tells its caller one step at a time, so that the caller only moves and encrypts bytes.

mod arriving;
mod holdings;
mod plan;
mod progress;
mod receiving;
pub mod round;
mod sending;
pub mod steps;
