use super::{Id, Kind, Scope, Status, Tier, Time, shared};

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
        /// A change that the engine made by itself, such as keeping a replaced memory retired. It is not the user's word.
        Upkeep(Edit),
        /// The statement counts as never said, and is a dismissed memory by itself.
        Unsay,
        /// The action on this statement with that clock counts as never done.
        Undo { of: Clock },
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
}

impl Deed {
    /// Whether the user took a hand in the memory, so that it outlives an edit of the message it came from.
    pub fn vouches(&self) -> bool {
        matches!(self, Self::Confirm | Self::Edit(_))
    }

    /// Whether it is neither the engine's own step nor the record of a send.
    pub fn is_the_users(&self) -> bool {
        !matches!(self, Self::Use { .. } | Self::Demote | Self::Upkeep(_))
    }

    pub fn sets_status(&self) -> bool {
        match self {
            Self::Edit(edit) | Self::Upkeep(edit) => edit.status.is_some(),
            deed => matches!(deed, Self::Confirm | Self::Merge { .. } | Self::Unsay),
        }
    }

    /// Whether it changes what the statement says or where it is filed, and so what it relates to.
    pub fn reframes(&self) -> bool {
        matches!(self, Self::Edit(edit) if edit.text.is_some() || edit.kind.is_some() || edit.scope.is_some())
    }
}

impl Action {
    /// One statement's actions, less those that were undone and the undoing of them.
    pub fn in_force(mut actions: Vec<Action>) -> Vec<Action> {
        let undone = |action: &Action| if let Deed::Undo { of } = action.deed { Some(of) } else { None };
        let undone = Vec::from_iter(actions.iter().filter_map(undone));
        actions.retain(|action| !matches!(action.deed, Deed::Undo { .. }) && !undone.contains(&action.clock));
        actions
    }
}

impl Clock {
    pub fn tick(self, now: Time) -> Self {
        Self { millis: now.millis(), count: 0 }.max(Self { count: self.count + 1, ..self })
    }
}
