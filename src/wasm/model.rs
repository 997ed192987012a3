//! The model, for JavaScript.
