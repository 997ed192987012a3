//! Which scope a claude.ai organisation's chats go to.

use super::Engine;
use crate::{
    Result,
    record::{Scope, Time, shared},
    store::Store,
};

shared! {
    pub struct Binding {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub scope: Option<Scope>,
        /// `default` already holds history, which may be private. Ask whether it is this organisation's.
        pub needs_confirmation: bool,
    }
}

impl<S: Store> Engine<S> {
    /// The first organisation gets `default`, and each further one a scope of its own.
    /// `confirmed` is the user's answer, once a call has asked for it.
    pub async fn bind_account(&mut self, organisation: &str, confirmed: Option<bool>, now: Time) -> Result<Binding> {
        let own = own_scope(organisation)?;
        let default = Scope::default();
        self.write(now, async |engine| {
            let accounts = &engine.meta.accounts;
            let has_history = || {
                let key = default.key();
                engine
                    .memories
                    .entries()
                    .chain(engine.messages.entries())
                    .any(|entry| Scope::share_account(entry.scope, key))
            };
            let scope = match (accounts.get(organisation), confirmed) {
                (Some(bound), _) => bound,
                _ if accounts.values().any(|bound| *bound == default) => &own,
                (None, Some(false)) => &own,
                (None, None) if has_history() => return Ok(Binding { scope: None, needs_confirmation: true }),
                (None, _) => &default,
            }
            .clone();
            engine.meta.accounts.insert(organisation.to_owned(), scope.clone());
            Ok(Binding { scope: Some(scope), needs_confirmation: false })
        })
        .await
    }
}

/// The scope of an organisation that does not have `default`.
pub fn own_scope(organisation: &str) -> Result<Scope> {
    format!("account-{}", organisation.replace('/', "-")).parse()
}
