use std::{fmt, str::FromStr};

use super::Id;
use crate::Error;

const LONGEST: usize = 200;
/// How the page starts the name of its sample's scope, and the ids of the sample's chats.
const SAMPLE: (&str, &str) = ("aforesaid-sample-", "sample-");

/// An account, then optionally a project: `default`, `default/project-x`. Nothing crosses a scope by itself.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope(String);

impl Scope {
    /// What stands for this scope in an index: a hash of its account, above a hash of the whole.
    pub fn key(&self) -> u64 {
        let account = self.0.split('/').next().unwrap_or_default();
        let hash = |name: &str| Id::of(&[b"scope", name.as_bytes()]).short() >> 32;
        hash(account) << 32 | hash(&self.0)
    }

    pub fn is_sample(&self) -> bool {
        self.0.starts_with(SAMPLE.0)
    }

    /// Whether a chat in this scope is made up, and not the user's.
    pub fn is_sample_chat(&self, conversation: &str) -> bool {
        self.is_sample() && conversation.starts_with(SAMPLE.1)
    }

    /// What is kept of the name that a forgotten scope was given. It leaves out the account, which each store names itself.
    pub fn mark_of_name(&self, name: &str) -> Id {
        Id::of(&[b"scope name", self.0.split_once('/').unwrap_or_default().1.as_bytes(), name.as_bytes()])
    }

    /// Whether two keys are of one account.
    pub fn share_account(key: u64, other: u64) -> bool {
        key >> 32 == other >> 32
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self("default".to_owned())
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl FromStr for Scope {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.chars().count() > LONGEST {
            return Err(Error::InvalidArgument(format!("a scope has at most {LONGEST} characters")));
        }
        if text.split('/').any(|part| part.trim().is_empty()) || text.contains(char::is_control) {
            return Err(Error::InvalidArgument(format!(
                "{text:?} is not a scope: expected an account and optionally a project, such as \"default/project-x\""
            )));
        }
        Ok(Self(text.to_owned()))
    }
}

super::as_string!(Scope);
