//! The one error type. Its codes and reasons are part of the public API, and survive every hop to the caller.

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    InvalidArgument(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{1}")]
    Refused(ErrorReason, String),
    #[error("the model cannot be used: {0}")]
    Model(String),
    #[error("the store failed: {0}")]
    Storage(String),
    #[error("the store has no room left: free some disk space, and try again")]
    Full,
    #[error("the store is from a newer Aforesaid, and was left as it is: update this one")]
    Newer,
    #[error("the store is damaged at {key}: {cause}")]
    Damaged { key: String, cause: String },
    /// Another tab or process committed first. The engine catches up and tries again.
    #[error("another writer kept changing the store")]
    Conflict,
}

/// A failure that a person can meet and mend, so that an interface can put it in their language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ErrorReason {
    TextTooLong,
    TooManyTags,
    CoreFull,
    ChatTooLarge,
    FileTooLarge,
    FileUnreadable,
    FileManifest,
    FileUnrelated,
    NoText,
    DifferentScopes,
    OutOfRange,
    BadAddress,
    SummariserNeedsText,
    NoSummariser,
    NothingToUndo,
    StoreFull,
    StoreNewer,
}

impl ErrorReason {
    pub(crate) fn saying(self, message: impl Into<String>) -> Error {
        Error::Refused(self, message.into())
    }

    fn code(self) -> &'static str {
        match self {
            Self::TextTooLong | Self::TooManyTags | Self::CoreFull | Self::ChatTooLarge | Self::FileTooLarge => {
                "limit_exceeded"
            }
            Self::FileUnreadable | Self::FileManifest | Self::FileUnrelated => "invalid_file",
            Self::NoText
            | Self::DifferentScopes
            | Self::OutOfRange
            | Self::BadAddress
            | Self::SummariserNeedsText
            | Self::NoSummariser => "invalid_argument",
            Self::NothingToUndo => "not_found",
            Self::StoreFull | Self::StoreNewer => "storage_failed",
        }
    }
}

impl Error {
    pub fn reason(&self) -> Option<ErrorReason> {
        match self {
            Self::Refused(reason, _) => Some(*reason),
            Self::Full => Some(ErrorReason::StoreFull),
            Self::Newer => Some(ErrorReason::StoreNewer),
            _ => None,
        }
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidArgument(_) => "invalid_argument",
            Self::NotFound(_) => "not_found",
            Self::Refused(reason, _) => reason.code(),
            Self::Model(_) => "model_unavailable",
            Self::Storage(_) | Self::Full | Self::Newer => "storage_failed",
            Self::Damaged { .. } => "store_damaged",
            Self::Conflict => "store_busy",
        }
    }

    pub(crate) fn damaged(key: &str, cause: impl ToString) -> Self {
        Self::Damaged { key: key.to_owned(), cause: cause.to_string() }
    }
}
