//! Imports, exports and sync.

use std::collections::BTreeMap;

use super::Engine;
use crate::{
    Result,
    exchange::{ImportReport, Item, Reader},
    export::{self, Export, ExportFormat},
    import::{
        items::{self, MESSAGES_A_STEP},
        receipts::{self, ImportUndone},
    },
    links::{
        folders,
        link::{LinkName, LinkStatus, Setup},
    },
    record::{Scope, Time},
    store::Store,
    sync::{
        round::{Reply, Round, Step},
        steps,
    },
};

impl<S: Store> Engine<S> {
    /// Imports a whole file. Nothing is written unless all of it can be read. The user's time zone is that of `now`.
    pub async fn import(&mut self, file: &[u8], scope: &Scope, now: Time) -> Result<ImportReport> {
        Reader::whole(file).skim()?;
        let (mut reader, mut report) = (Reader::whole(file), ImportReport::default());
        while let Some(mut items) = reader.step(MESSAGES_A_STEP)? {
            items.iter_mut().for_each(|item| item.localise(|_| now.offset()));
            report = self.import_step(&items, scope, &report, now).await?;
        }
        Ok(report)
    }

    /// Commits some items of a file, and returns `report` with them counted.
    /// What is new goes to `scope`, or to its Project there. A backup keeps its own scopes.
    pub async fn import_step(
        &mut self,
        items: &[Item],
        scope: &Scope,
        report: &ImportReport,
        now: Time,
    ) -> Result<ImportReport> {
        self.write(now, async |tx| items::import_step(tx, items, scope, report, now).await).await
    }

    /// Takes back one step of an import: the latest, unless `id` names another.
    pub async fn undo_import(&mut self, id: Option<&str>, now: Time) -> Result<ImportUndone> {
        self.write(now, async |tx| receipts::undo_import(tx, id, now).await).await
    }

    /// Hands the export to `emit` piece by piece, so that it need not fit in memory here.
    pub async fn export(&mut self, format: ExportFormat, now: Time, mut emit: impl FnMut(&str)) -> Result<()> {
        let mut export = Export::new(format);
        while self.export_piece(&mut export, now, &mut emit).await? {}
        Ok(())
    }

    /// Returns whether there is more.
    pub async fn export_piece(&mut self, export: &mut Export, now: Time, emit: impl FnMut(&str)) -> Result<bool> {
        export::export_piece(&mut self.db, export, now, emit).await
    }

    /// `None` while that link is off.
    pub async fn link_status(&mut self, name: LinkName) -> Result<Option<LinkStatus>> {
        Ok(steps::load_link(&mut self.db, name).await?.map(|link| link.status()))
    }

    /// `listing` has the size of each file in the folder, and `nonce` is random. With `setup` the link starts afresh.
    pub async fn begin_round(
        &mut self,
        name: LinkName,
        setup: Option<Setup>,
        listing: BTreeMap<String, u64>,
        nonce: [u8; 12],
        now: Time,
    ) -> Result<Round> {
        steps::begin_round(&mut self.db, name, setup, listing, nonce, now).await
    }

    /// Takes the outcome of the last step, and gives the next. A round may be given up at any step.
    pub async fn step_round(&mut self, round: &mut Round, reply: Reply, now: Time) -> Result<Step> {
        steps::step_round(&mut self.db, round, reply, now).await
    }

    /// Forgets the folder and its keys. The folder itself is left as it is.
    pub async fn stop_link(&mut self, name: LinkName, now: Time) -> Result<()> {
        self.write(now, async |tx| folders::unlink(tx, name).await).await
    }
}
