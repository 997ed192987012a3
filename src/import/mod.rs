//! Storing what `exchange` reads from a file, and taking an import back.

pub mod items;
pub mod receipts;
