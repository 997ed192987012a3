//! `default` is whichever organisation a store met first, so on two devices it may be two people's worth of history.
//! Scopes are renamed on the way in, so that accounts never mix.

use crate::{
    Result,
    exchange::{Accounts, SavedChat},
    record::{Deed, Edit, Scope},
};

/// Here, another store's `default` that is known not to belong to the organisation that has ours.
const UNASSIGNED: &str = "unassigned";

/// The accounts that trade names with `default`: first theirs, then ours. Trading keeps any two accounts apart.
pub struct Renaming(Vec<String>);

pub fn default_organisation(accounts: &Accounts) -> Option<&String> {
    accounts.iter().find(|(_, scope)| **scope == Scope::default()).map(|(organisation, _)| organisation)
}

pub fn is_unassigned(scope: &Scope) -> bool {
    scope.to_string().split('/').next() == Some(UNASSIGNED)
}

impl Renaming {
    /// `ours` has taken in `theirs` already.
    pub fn between(theirs: &Accounts, ours: &Accounts) -> Self {
        let name = |organisation: Option<&String>| {
            let scope = organisation.and_then(|organisation| own_scope(organisation).ok());
            scope.map_or(UNASSIGNED.to_owned(), |scope| scope.to_string())
        };
        Self(match (default_organisation(theirs), default_organisation(ours)) {
            // A store that has not met our organisation, such as the command line's, shares our `default`.
            (None, Some(organisation)) if !theirs.contains_key(organisation) => Vec::new(),
            (there, here) if there == here => Vec::new(),
            (there, here) => vec![name(there), name(here)],
        })
    }

    pub fn scope(&self, scope: &Scope) -> Scope {
        let (whole, default) = (scope.to_string(), Scope::default().to_string());
        let (mut account, project) = whole.split_at(whole.find('/').unwrap_or(whole.len()));
        for other in &self.0 {
            if account == default {
                account = other;
            } else if account == other {
                account = &default;
            }
        }
        // A name that has grown too long loses its end, rather than stay in the wrong account.
        let mut renamed = format!("{account}{project}");
        loop {
            match renamed.parse() {
                Ok(scope) => return scope,
                Err(_) => renamed.pop(),
            };
        }
    }

    pub fn chat(&self, chat: &SavedChat) -> SavedChat {
        let mut chat = chat.clone();
        chat.conversation.scope = self.scope(&chat.conversation.scope);
        for action in &mut chat.actions {
            if let Deed::Edit(Edit { scope: Some(scope), .. }) = &mut action.deed {
                *scope = self.scope(scope);
            }
        }
        chat
    }
}

/// The scope of an organisation that does not have `default`.
pub fn own_scope(organisation: &str) -> Result<Scope> {
    format!("account-{}", organisation.replace('/', "-")).parse()
}
