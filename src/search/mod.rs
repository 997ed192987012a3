//! Keyword and vector search.
