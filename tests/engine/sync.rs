//! Replicas converge.
