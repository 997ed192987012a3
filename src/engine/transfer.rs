//! Exporting.

use super::{Engine, ListOptions};
pub use crate::exchange::ImportReport;
use crate::{
    Result, exchange,
    record::{Time, shared},
    store::Store,
};

shared! {
    #[derive(Copy, Eq, Default)]
    pub enum ExportFormat {
        /// The whole store, which `import` restores.
        #[default]
        Jsonl,
        /// The active memories, to read.
        Markdown,
        /// The active memories as `[date] - text` lines.
        Notes,
    }
}

impl<S: Store> Engine<S> {
    /// Hands the export to `emit` piece by piece, so that it need not fit in memory here.
    pub async fn export(&mut self, format: ExportFormat, now: Time, mut emit: impl FnMut(&str)) -> Result<()> {
        let render = match format {
            ExportFormat::Jsonl => return self.read_once(async |engine| engine.back_up(emit).await).await,
            ExportFormat::Markdown => exchange::markdown,
            ExportFormat::Notes => exchange::notes,
        };
        emit(&render(&self.list(&ListOptions::default(), now).await?));
        Ok(())
    }
}
