//! Exporting.

use super::{BackupCursor, Engine, ListOptions};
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

/// An export that is written a piece at a time, so that other calls can go between.
#[derive(Default)]
pub struct Export {
    format: ExportFormat,
    preferences: Option<String>,
    cursor: BackupCursor,
    /// The store's, at the first piece.
    revision: Option<u64>,
    is_stale: bool,
}

impl Export {
    pub fn new(format: ExportFormat) -> Self {
        Self { format, ..Self::default() }
    }

    /// A backup carries this text unread, and its import's report gives it back.
    pub fn with_preferences(self, preferences: Option<String>) -> Self {
        Self { preferences, ..self }
    }

    pub fn format(&self) -> ExportFormat {
        self.format
    }

    /// Whether the store was written to between two pieces, which are then not of one moment.
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }
}

impl<S: Store> Engine<S> {
    /// Hands the export to `emit` piece by piece, so that it need not fit in memory here.
    pub async fn export(&mut self, format: ExportFormat, now: Time, mut emit: impl FnMut(&str)) -> Result<()> {
        let mut export = Export::new(format);
        while self.export_piece(&mut export, now, &mut emit).await? {}
        Ok(())
    }

    /// Returns whether there is more.
    pub async fn export_piece(&mut self, export: &mut Export, now: Time, mut emit: impl FnMut(&str)) -> Result<bool> {
        if export.revision.is_none() {
            self.apply_retention(now).await?;
        }
        let render = match export.format {
            ExportFormat::Markdown => exchange::markdown,
            ExportFormat::Notes => exchange::notes,
            ExportFormat::Jsonl => {
                let piece = async |engine: &mut Self| {
                    export.revision = export.revision.or(engine.revision);
                    export.is_stale |= export.revision != engine.revision;
                    engine.back_up_piece(&mut export.cursor, export.preferences.as_deref(), emit).await
                };
                return self.read_once(piece).await;
            }
        };
        let mut memories = self.list(&ListOptions::default(), now).await?;
        // These formats would pass the sample's facts off as the user's.
        memories.retain(|memory| !memory.evidence.iter().all(|said| memory.scope.is_sample_chat(&said.conversation)));
        emit(&render(&memories));
        Ok(false)
    }
}
