use std::{fmt, str::FromStr};

use super::Id;
use crate::Error;

const LONGEST: usize = 200;

/// An account, then optionally a project: `default`, `default/project-x`. Nothing crosses a scope by itself.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope(String);

impl Scope {
    /// The scope without its project.
    pub fn account(&self) -> Scope {
        Self(self.0.split_once('/').map_or(&*self.0, |(account, _)| account).to_owned())
    }

    /// What stands for this scope in an index.
    pub fn key(&self) -> u64 {
        Id::of(&[b"scope", self.0.as_bytes()]).short()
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
