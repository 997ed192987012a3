use super::{Id, Kind, Scope, Time, shared};

shared! {
    #[derive(Copy, Eq)]
    pub enum Tier {
        /// Offered to every new chat.
        Core,
        /// Recalled when relevant.
        Reference,
        /// Searchable, never recalled on its own.
        Temporary,
    }

    #[derive(Copy, Eq)]
    pub enum Status {
        Active,
        /// Never added to a prompt by itself.
        Pending,
        Superseded,
        /// Finished work, or a note that was set aside.
        Archived,
        Dismissed,
    }

    /// Why a memory was kept.
    #[derive(Copy, Eq, Default)]
    pub enum Why {
        /// The user asked for it to be remembered.
        Asked,
        /// The user said it of themselves or their work.
        #[default]
        Said,
        /// Claude said it, and the user accepted it.
        Agreed,
        /// The user said it, and it may be worth keeping.
        Unsure,
        /// The user asked for answers of this sort in several chats.
        Repeated,
        /// It is from a summary, or from another assistant's memory.
        Proposed,
        /// A model saved it with a tool.
        Saved,
        /// It was kept once, and a later reading found it not worth a note.
        SetAside,
    }

    /// One time that something was said.
    pub struct Evidence {
        pub statement: Id,
        pub conversation: String,
        /// The message's key.
        pub message: Id,
        pub quote: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<Time>,
    }

    pub struct Memory {
        /// The id of the statement that first said it.
        pub id: Id,
        pub text: String,
        pub kind: Kind,
        pub tier: Tier,
        pub status: Status,
        pub scope: Scope,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub subject: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub topic: Option<String>,
        pub tags: Vec<String>,
        #[serde(default)]
        pub why: Why,
        /// It belongs in a short profile: who the user is, a matter of safety, or how to answer.
        #[serde(default)]
        pub about_me: bool,
        /// It is of that sort and active, and the user has not yet chosen its tier.
        #[serde(default)]
        pub suggests_core: bool,
        /// The user marked it valid in every project of its account.
        pub account_wide: bool,
        /// The user edited or pinned it, so nothing extracted replaces it.
        pub pinned: bool,
        /// Every time it was said came from an import.
        pub imported: bool,
        /// 1 when said once. Repeats, thumbs and use move it.
        pub strength: f32,
        /// From 0 to 1, at the time of the call.
        pub confidence: f32,
        /// Set when confidence is low or another memory disagrees: what to ask the user. `confirm` answers yes.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub to_verify: Option<String>,
        /// When it was last said.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<Time>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub confirmed_at: Option<Time>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub used_at: Option<Time>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub expires: Option<Time>,
        /// Each time it was said, oldest first.
        pub evidence: Vec<Evidence>,
        /// What was said that disagrees with it, without clearly replacing it.
        pub against: Vec<Evidence>,
        /// Only from `history`: the later memories that may have changed it, and that it is never sent without.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub tied_to: Option<Vec<Id>>,
        pub replaces: Vec<Id>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub replaced_by: Option<Id>,
    }
}

impl Memory {
    /// Active or pending: not yet history.
    pub fn is_current(&self) -> bool {
        matches!(self.status, Status::Active | Status::Pending)
    }

    /// The chat in which it was last said.
    pub fn conversation(&self) -> &str {
        self.evidence.last().map_or("", |evidence| &evidence.conversation)
    }

    pub fn statements(&self) -> impl Iterator<Item = Id> {
        self.evidence.iter().map(|evidence| evidence.statement)
    }
}
