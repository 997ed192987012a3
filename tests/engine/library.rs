//! What the library shows and does.
