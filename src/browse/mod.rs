//! Lists, histories and figures for the user to look through.

pub mod cards;
pub mod conversations;
pub mod details;
pub mod listing;
pub mod overview;
pub mod reviewing;
