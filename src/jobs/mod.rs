//! Background work: reading messages, embedding, comparing statements and the health check.

pub mod checking;
mod extraction;
pub mod queue;
pub mod skipping;
