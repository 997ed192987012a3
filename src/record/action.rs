use std::collections::BTreeSet;

use super::{Id, Kind, Scope, Source, Span, Status, Tier, Time, shared};

shared! {
    /// A hybrid logical clock: the wall clock, except that it never runs backwards within a store.
    #[derive(Copy, Eq, PartialOrd, Ord, Default)]
    pub struct Clock {
        pub millis: i64,
        pub count: u32,
    }

    /// Something the user did to a memory. Actions are only ever appended.
    pub struct Action {
        /// A statement of the memory.
        pub target: Id,
        pub clock: Clock,
        pub at: Time,
        pub deed: Deed,
    }

    pub enum Deed {
        Confirm,
        Edit(Edit),
        Rate { helpful: bool },
        Use { conversation: String },
        /// The health check moved a stale working memory to `temporary`. Saying it again moves it back.
        Demote,
        /// The memories of `from` give way to that of `into`. It is recorded on them all.
        Merge { into: Id, from: Vec<Id> },
    }

    /// Changes to a memory. What is left out stays as it is.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct Edit {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub text: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub kind: Option<Kind>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub tier: Option<Tier>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub scope: Option<Scope>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub status: Option<Status>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pinned: Option<bool>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub account_wide: Option<bool>,
    }

    /// What forgetting leaves of one chat, so that no reread, import or merge brings the text back. It holds no text.
    #[derive(Default)]
    pub struct Tombstone {
        /// The chat's key.
        pub conversation: Id,
        /// Spans blotted out of messages, by message key.
        pub spans: BTreeSet<(Id, Span)>,
        /// The title gave away what was forgotten, and is not taken in again.
        pub title: bool,
        /// When the whole chat was forgotten, and the messages it had.
        pub until: Option<Time>,
        pub messages: BTreeSet<Id>,
    }
}

impl Deed {
    /// Whether the user took a hand in the memory, so that it outlives an edit of the message it came from.
    pub fn vouches(&self) -> bool {
        matches!(self, Self::Confirm | Self::Edit(_))
    }

    /// Whether it changes what the statement says or where it is filed, and so what it relates to.
    pub fn reframes(&self) -> bool {
        matches!(self, Self::Edit(edit) if edit.text.is_some() || edit.kind.is_some() || edit.scope.is_some())
    }
}

impl Tombstone {
    pub fn covers(&self, source: &Source) -> bool {
        self.spans.iter().any(|(message, span)| *message == source.message && span.overlaps(source.span))
    }

    pub fn absorb(&mut self, other: Tombstone) {
        self.spans.extend(other.spans);
        self.title |= other.title;
        self.until = self.until.max(other.until);
        self.messages.extend(other.messages);
    }
}

impl Clock {
    pub fn tick(self, now: Time) -> Self {
        Self { millis: now.millis(), count: 0 }.max(Self { count: self.count + 1, ..self })
    }
}
