//! The engine's promises, natively, with the real model. `node tools/model.mjs` makes the pack.

mod changes;
mod chats;
mod derived;
mod editing;
mod faults;
mod forgetting;
mod formats;
mod importing;
mod last_word;
mod library;
mod limits;
mod notes;
mod off_record;
mod properties;
mod proposals;
mod rates;
mod recalling;
mod reference;
mod retention;
mod secrets;
mod support;
mod survival;
mod sync;
mod undoing;
mod unimporting;
mod year;
