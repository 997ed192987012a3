//! One result of a search, or one mention of a forgotten memory.

use crate::record::{Memory, Role, Status, Time, shared};

shared! {
    pub struct Found {
        /// A memory's id, a message's or an excerpt's.
        pub id: String,
        pub conversation: String,
        pub text: String,
        /// Orders the results of one search. It has no scale of its own.
        pub score: f32,
        pub at: Option<Time>,
        /// Of a message.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub role: Option<Role>,
        /// Of a message's chat.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub title: Option<String>,
        /// The part of a long message that matched.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub passage: Option<String>,
        /// Of a memory.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub status: Option<Status>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub memory: Option<Box<Memory>>,
    }
}
