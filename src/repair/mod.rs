//! Keeping a store whole: loading it, verifying it, and rebuilding what is derived.

pub mod loading;
mod rebuilding;
pub mod survey;
pub mod verifying;
