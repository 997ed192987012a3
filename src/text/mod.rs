//! Reading text, with no model and no store.

pub mod block;
pub mod canonical;
mod cutting;
pub mod dates;
pub mod highlight;
mod language;
pub mod masking;
pub mod off_record;
pub mod person;
pub mod points;
pub mod prose;
pub mod rules;
pub mod secrets;
pub mod sentences;
pub mod terms;

pub use cutting::{ELLIPSIS, ends, stretches};
pub use language::{Language, denies, estimate_tokens, is_han};
