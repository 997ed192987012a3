use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Id, Source, Span, Time};

/// What forgetting leaves of one chat, so that no reread, import or merge brings the text back. It holds no text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tombstone {
    /// The chat's key. One with a trace has a key of its own.
    pub conversation: Id,
    /// Spans blotted out of messages, by message key.
    pub spans: BTreeSet<(Id, Span)>,
    /// The title gave away what was forgotten, and is not taken in again.
    pub title: bool,
    /// When the whole chat was forgotten, and the messages it had.
    pub until: Option<Time>,
    pub messages: BTreeSet<Id>,
    /// The user has let in again what was forgotten up to this time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lifted: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    /// What mentions something forgotten, and waits for the user's word. The chat's key stands for its title.
    #[serde(default, skip_serializing_if = "Switches::is_unused")]
    pub mentions: Switches,
    /// Excerpts that the user never wants sent.
    #[serde(default, skip_serializing_if = "Switches::is_unused")]
    pub dismissed: Switches,
    /// How often secrets were taken out of its stored text. Sync removes each file that has another tombstone.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub scrubbed: u32,
}

/// Short hashes of a forgotten memory's most distinctive words, by which an import knows it in other words.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Trace {
    /// Any one of these tells it.
    pub names: BTreeSet<u32>,
    /// So do all of these together.
    pub words: BTreeSet<u32>,
    /// The key of the chat that it was forgotten with. Lifting that chat's bar lifts this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chat: Option<Id>,
}

/// Excerpt ids that are on or off. Each counts its turns, odd for on, so that two copies join by the higher count.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Switches(BTreeMap<Id, u32>);

impl Tombstone {
    pub fn of(conversation: Id) -> Self {
        Self { conversation, ..Self::default() }
    }

    /// Nothing that was said in the chat up to this time is taken in.
    pub fn bar(&self) -> Option<Time> {
        self.until.filter(|until| Some(*until) > self.lifted)
    }

    pub fn is_lifted(&self) -> bool {
        self.lifted.is_some() && self.bar().is_none()
    }

    pub fn covers(&self, source: &Source) -> bool {
        self.spans.iter().any(|(message, span)| *message == source.message && span.overlaps(source.span))
    }

    /// What is still stored, and is never sent.
    pub fn withheld(&self) -> impl Iterator<Item = Id> {
        self.mentions.on().chain(self.dismissed.on())
    }

    pub fn absorb(&mut self, other: Tombstone) {
        self.spans.extend(other.spans);
        self.title |= other.title;
        (self.until, self.trace) = (self.until, self.trace.take()).max((other.until, other.trace));
        self.messages.extend(other.messages);
        self.lifted = self.lifted.max(other.lifted);
        if self.is_lifted() {
            self.trace = None;
        }
        self.scrubbed = self.scrubbed.max(other.scrubbed);
        self.mentions.absorb(other.mentions);
        self.dismissed.absorb(other.dismissed);
    }
}

impl Switches {
    pub fn on(&self) -> impl Iterator<Item = Id> {
        self.0.iter().filter(|(_, turns)| *turns % 2 == 1).map(|(id, _)| *id)
    }

    pub fn was_ever_on(&self, id: Id) -> bool {
        self.0.contains_key(&id)
    }

    /// Returns whether that changed it.
    pub fn turn(&mut self, id: Id, on: bool) -> bool {
        let turns = self.0.get(&id).copied().unwrap_or_default();
        let changes = (turns % 2 == 1) != on;
        self.0.extend(changes.then_some((id, turns.saturating_add(1))));
        changes
    }

    fn is_unused(&self) -> bool {
        self.0.is_empty()
    }

    fn absorb(&mut self, other: Switches) {
        for (id, turns) in other.0 {
            let own = self.0.entry(id).or_default();
            *own = turns.max(*own);
        }
    }
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}
