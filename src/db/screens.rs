//! The secrets that were met in the latest chats.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::{record::Id, text::secrets::Redactor};

const CHATS_KEPT: usize = 32;

/// They are in RAM alone: even a hash would let a short password be guessed.
#[derive(Default)]
pub struct Screens(VecDeque<(Id, Screen)>);

#[derive(Default)]
pub struct Screen {
    pub redactor: Redactor,
    /// The redacted texts whose secrets `redactor` has seen.
    pub seen: FxHashSet<Id>,
}

impl Screens {
    pub fn of(&mut self, chat: Id) -> &mut Screen {
        let kept = self.0.iter().position(|(key, _)| *key == chat).and_then(|place| self.0.remove(place));
        self.0.push_front(kept.unwrap_or((chat, Screen::default())));
        self.0.truncate(CHATS_KEPT);
        &mut self.0[0].1
    }
}
