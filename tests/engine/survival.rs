//! Faults, formats and limits.
