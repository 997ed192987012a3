//! Recalling.
