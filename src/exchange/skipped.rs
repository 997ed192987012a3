//! What an import left out, and why.

use crate::{Error, ErrorReason, record::shared};

shared! {
    pub struct Skipped {
        /// A file, a chat, or a sort of thing.
        pub name: String,
        /// In English.
        pub reason: String,
        pub code: SkipCode,
        /// How many such things there were.
        pub count: u32,
    }

    #[derive(Copy, Eq)]
    pub enum SkipCode {
        /// A file that is empty, truncated, damaged or not UTF-8.
        Unreadable,
        /// The list of an export's zips, which holds no data.
        Manifest,
        /// A file that holds nothing of a format that we read.
        Unrelated,
        Limit,
        /// An entry that lacks something which its format requires.
        Malformed,
        Forgotten,
        /// A chat that was incognito, or marked as not to be remembered.
        Private,
        Empty,
        Branch,
        Attachment,
        UnknownSender,
        UnknownContent,
        /// Only the time was left out.
        UnknownTime,
        /// Text of a pasted conversation that no speaker is named for.
        Unattributed,
        NotANote,
    }
}

impl Skipped {
    pub fn new(code: SkipCode, name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { name: name.into(), reason: reason.into(), code, count: 1 }
    }

    /// Why a whole file cannot be read. Whoever opened it knows its name.
    pub(super) fn file(code: SkipCode, reason: impl Into<String>) -> Self {
        Self::new(code, "", reason)
    }

    pub(super) fn unreadable(reason: impl Into<String>) -> Self {
        Self::file(SkipCode::Unreadable, reason)
    }

    pub(super) fn unknown_sender(sender: &str) -> Self {
        Self::new(SkipCode::UnknownSender, "messages", format!("its sender is {:?}", excerpt(sender)))
    }

    pub(super) fn unknown_content(sort: &str) -> Self {
        let name = format!("content of type {:?}", excerpt(sort));
        Self::new(SkipCode::UnknownContent, name, "this version of Aforesaid does not know that type")
    }

    pub(super) fn attachment() -> Self {
        Self::new(SkipCode::Attachment, "attachments", "files and images are not your own words")
    }

    pub(super) fn empty_chat() -> Self {
        Self::new(SkipCode::Empty, "empty chats", "they hold no text")
    }

    pub(super) fn private_chat() -> Self {
        Self::new(SkipCode::Private, "private chats", "they were incognito, or marked as not to be remembered")
    }

    pub(crate) fn off_record(count: u32) -> Option<Self> {
        Self::new(SkipCode::Private, "messages", "you asked that they not be remembered").times(count as usize)
    }

    pub(super) fn unknown_time() -> Self {
        let reason = "they are not written year first, as in 2026-04-02, so what they date is stored without them";
        Self::new(SkipCode::UnknownTime, "dates", reason)
    }

    pub(super) fn times(self, count: usize) -> Option<Self> {
        (count > 0).then_some(Self { count: count as u32, ..self })
    }
}

impl From<Skipped> for Error {
    fn from(refusal: Skipped) -> Self {
        let reason = match refusal.code {
            SkipCode::Limit => ErrorReason::FileTooLarge,
            SkipCode::Manifest => ErrorReason::FileManifest,
            SkipCode::Unrelated => ErrorReason::FileUnrelated,
            _ => ErrorReason::FileUnreadable,
        };
        reason.saying(refusal.reason)
    }
}

/// As much of a file's own text as a report shows.
pub(crate) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(200)]
}
