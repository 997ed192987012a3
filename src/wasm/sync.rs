//! The calls that sync makes.
