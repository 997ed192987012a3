use super::{Id, Scope, Time, shared};

shared! {
    #[derive(Copy, Eq, Hash)]
    pub enum Role {
        User,
        Assistant,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Origin {
        Observed,
        /// Seen only in an export.
        Imported,
        /// The text of one `remember()` call.
        Remembered,
        /// One line of somebody else's, such as Claude's own memory.
        Proposed,
        /// A reply kept whole, under a name.
        Kept,
    }

    pub struct Conversation {
        /// The caller's or the site's id.
        pub id: String,
        /// Redacted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub title: Option<String>,
        pub scope: Scope,
        pub origin: Origin,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub summary: Option<Summary>,
    }

    pub struct Message {
        pub key: Id,
        /// The caller's or the site's id, if there is one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub alias: Option<String>,
        pub role: Role,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub speaker: Option<String>,
        /// Absent when the source gave no time.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<Time>,
        /// Redacted, and without any block of ours. Empty once the retention setting has dropped it.
        pub text: String,
        /// On a branch that an edit or a retry left behind.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub abandoned: bool,
    }

    /// Sentences picked from a chat, never reworded.
    #[derive(Default)]
    pub struct Summary {
        pub background: Vec<SummaryLine>,
        pub conclusions: Vec<SummaryLine>,
        pub options: Vec<SummaryLine>,
        pub preferences: Vec<SummaryLine>,
        pub todos: Vec<SummaryLine>,
    }

    pub struct SummaryLine {
        pub text: String,
        /// The key of the message it came from.
        pub message: Id,
    }
}

impl Origin {
    /// Whether it is one message that stands for itself, and no chat.
    pub fn is_note(self) -> bool {
        self >= Self::Remembered
    }
}

impl Conversation {
    pub fn key(&self) -> Id {
        Id::of_conversation(&self.id)
    }
}

impl Message {
    /// The id that results show.
    pub fn id(&self) -> String {
        self.alias.clone().unwrap_or_else(|| self.key.to_string())
    }

    /// On the chat's own branch, and with its text.
    pub fn is_readable(&self) -> bool {
        !self.abandoned && !self.text.is_empty()
    }
}
