//! The one error type. Its codes are part of the public API, and survive every hop to the caller.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    InvalidArgument(String),
    #[error("{0}")]
    InvalidFile(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    LimitExceeded(String),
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

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidArgument(_) => "invalid_argument",
            Self::InvalidFile(_) => "invalid_file",
            Self::NotFound(_) => "not_found",
            Self::LimitExceeded(_) => "limit_exceeded",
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
