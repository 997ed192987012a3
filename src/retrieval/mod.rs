//! Reading the store for a search, a block or a hand-off. `recall` then chooses among what is found.

mod candidates;
mod last_words;
mod outgoing;
pub mod past;
pub mod recalling;
mod request;
pub mod searching;
