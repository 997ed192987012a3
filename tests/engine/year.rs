//! Year.
