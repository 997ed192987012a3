use super::{Id, Kind, Scope, Source, Status, Tier, Time, shared};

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
        /// The health check moved a stale working memory to `temporary`.
        Demote,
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

    /// What forgetting leaves, so that no reread, import or merge brings the text back. It holds none of that text.
    pub enum Tombstone {
        Statement(Source),
        /// Covers the messages it lists, and any said up to `at`.
        Conversation { id: String, at: Time, messages: Vec<Id> },
        /// Covers whatever was said in the scope up to `at`.
        Scope { scope: Scope, at: Time },
    }
}

impl Clock {
    pub fn tick(self, now: Time) -> Self {
        Self { millis: now.millis(), count: 0 }.max(Self { count: self.count + 1, ..self })
    }
}
