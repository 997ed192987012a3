//! [`Engine`], and the types of its arguments and results. Its methods only pass each call to the module that does it.

mod chats;
mod memories;
mod recall;
mod transfer;
mod upkeep;

use std::rc::Rc;

pub use crate::{
    accounts::Binding,
    browse::{
        cards::Cataloguing,
        conversations::{ChatEntry, Chats, ChatsOptions, Messages, MessagesOptions},
        listing::{Facet, Facets, ListOptions},
        overview::Overview,
        reviewing::{ReviewOptions, ToReview},
    },
    claude_code::{
        hooks::{HookAnswer, HookTurn},
        repositories::{Repository, RepositoryChanges, Workplace},
    },
    db::notices::{Notice, NoticeKind},
    editing::undoing::{Alteration, Receipt},
    exchange::ImportReport,
    export::{Export, ExportFormat},
    forgetting::{
        erasing::{Forget, Forgotten},
        mentions::Mention,
        scopes::ScopeForgetting,
    },
    import::receipts::ImportUndone,
    intake::{
        observing::Observed,
        proposing::ProposeOptions,
        remembering::{RememberOptions, Snippet},
        summarising::{NextSummary, Summarised, SummaryRequest},
    },
    jobs::{
        checking::{Checking, Checkup},
        queue::{Backlog, Done, Job},
    },
    links::link::{LinkName, LinkStatus, Setup},
    memories::found::Found,
    repair::survey::{Damage, Verified},
    retrieval::{
        past::HandOffOptions,
        recalling::RecallOptions,
        searching::{SearchIn, SearchOptions},
    },
    sync::round::{Reply, Round, RoundReport, Step},
};

use crate::{
    Result,
    db::{Database, ReadTx, WriteTx, tables::NOTICES},
    embed::Model,
    record::Time,
    repair::{loading, verifying},
    store::Store,
    transaction,
};

/// One user's memory, in a [`Store`]. Several engines may share a store.
pub struct Engine<S> {
    db: Database<S>,
}

impl<S: Store> Engine<S> {
    /// Until [`Engine::use_model`], chats are stored and found by keyword, and nothing is extracted.
    pub async fn open(store: S) -> Result<Self> {
        let mut db = Database::new(store);
        loading::catch_up_if_sound(&mut db).await?;
        Ok(Self { db })
    }

    pub fn use_model(&mut self, model: Rc<dyn Model>) {
        self.db.use_model(model);
    }

    /// Reads every record, derives everything again, and replaces what differs. Nothing else has a copy of a damaged
    /// record, so unless `discard` says to remove those, a store that has any is left as it is.
    pub async fn verify(&mut self, discard: bool) -> Result<Verified> {
        verifying::verify(&mut self.db, discard).await
    }

    /// A second engine, to verify on while this one goes on answering. `share` gives it its way to the same store.
    pub fn verifier(&self, share: impl FnOnce(&S) -> S) -> Self {
        Self { db: Database::new(share(self.db.store())) }
    }

    /// Takes over what a verifier found.
    pub fn heed(&mut self, verifier: &Self) {
        self.db.faults_mut().set(NoticeKind::Damaged, verifier.db.faults().damage());
        self.db.set_revision(None);
    }

    /// Empties the store, of tombstones and settings too, so that a backup restores whole.
    pub async fn clear(&mut self) -> Result<()> {
        verifying::clear(&mut self.db).await
    }

    /// At most one of a kind, the gravest first.
    pub async fn notices(&mut self) -> Result<Vec<Notice>> {
        loading::catch_up_if_sound(&mut self.db).await?;
        self.db.notices().await
    }

    pub async fn dismiss_notices(&mut self, now: Time) -> Result<()> {
        self.db.faults_mut().dismiss();
        if self.db.records.has_any(&NOTICES).await? {
            self.write(now, async |tx| tx.delete_all(&NOTICES.key("")).await).await?;
        }
        Ok(())
    }

    async fn read<T>(&mut self, operation: impl AsyncFn(&mut ReadTx<S>) -> Result<T>) -> Result<T> {
        transaction::read(&mut self.db, operation).await
    }

    async fn write<T>(&mut self, now: Time, operation: impl AsyncFn(&mut WriteTx<S>) -> Result<T>) -> Result<T> {
        transaction::write(&mut self.db, now, operation).await
    }
}
