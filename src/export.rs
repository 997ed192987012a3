//! Exporting.

use crate::{
    Result,
    backup::writing::{self, BackupCursor},
    browse::listing::{self, ListOptions},
    db::{Database, ReadTx},
    exchange,
    record::{Time, shared},
    settings,
    store::Store,
    transaction,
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

pub async fn export_piece<S: Store>(
    db: &mut Database<S>,
    export: &mut Export,
    now: Time,
    mut emit: impl FnMut(&str),
) -> Result<bool> {
    if export.revision.is_none() {
        settings::apply_retention(db, now).await?;
    }
    let render = match export.format {
        ExportFormat::Markdown => exchange::markdown,
        ExportFormat::Notes => exchange::notes,
        ExportFormat::Jsonl => {
            let piece = async |tx: &mut ReadTx<S>| {
                export.revision = export.revision.or(tx.revision());
                export.is_stale |= export.revision != tx.revision();
                writing::back_up_piece(tx, &mut export.cursor, export.preferences.as_deref(), emit).await
            };
            return transaction::read_once(db, piece).await;
        }
    };
    let mut memories = transaction::read(db, async |tx| listing::list(tx, &ListOptions::default(), now).await).await?;
    // These formats would pass the sample's facts off as the user's.
    memories.retain(|memory| !memory.evidence.iter().all(|said| memory.scope.is_sample_chat(&said.conversation)));
    emit(&render(&memories));
    Ok(false)
}
