//! Which scope a claude.ai organisation's chats go to.

use crate::{
    Result,
    backup::renaming::own_scope,
    db::Database,
    record::{Scope, Time, shared},
    store::Store,
    transaction,
};

shared! {
    pub struct Binding {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub scope: Option<Scope>,
        /// `default` already holds history, which may be private. Ask whether it is this organisation's.
        pub needs_confirmation: bool,
    }
}

pub async fn bind_account(
    db: &mut Database<impl Store>,
    organisation: &str,
    confirmed: Option<bool>,
    now: Time,
) -> Result<Binding> {
    let own = own_scope(organisation)?;
    let default = Scope::default();
    transaction::write(db, now, async |tx| {
        let accounts = &tx.meta.accounts;
        let has_history = || {
            let key = default.key();
            tx.memories.entries().chain(tx.messages.entries()).any(|entry| Scope::share_account(entry.scope, key))
        };
        let scope = match (accounts.get(organisation), confirmed) {
            (Some(bound), _) => bound,
            _ if accounts.values().any(|bound| *bound == default) => &own,
            (None, Some(false)) => &own,
            (None, None) if has_history() => return Ok(Binding { scope: None, needs_confirmation: true }),
            (None, _) => &default,
        }
        .clone();
        tx.meta_mut().accounts.insert(organisation.to_owned(), scope.clone());
        Ok(Binding { scope: Some(scope), needs_confirmation: false })
    })
    .await
}
