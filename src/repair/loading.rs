//! Bringing what is held in RAM up to the store, whatever format or state that is in.

use super::rebuilding;
use crate::{
    Error, Result,
    chats::scrubbing,
    db::{Cursor, Database, ReadTx, tables::MEMORIES},
    exchange::FORMAT,
    links::journal,
    memories::{presuming, settling},
    record::Memory,
    search::OTHER_VERSION,
    store::Store,
};

/// Each lost race means that another writer got through, so this is reached only under sustained pressure.
pub const MOST_ATTEMPTS: usize = 1000;

/// Returns the revision that it reached.
pub async fn catch_up(db: &mut Database<impl Store>) -> Result<u64> {
    for _ in 0..MOST_ATTEMPTS {
        let revision = db.store_revision().await?;
        if db.revision() == Some(revision) {
            return Ok(revision);
        }
        db.set_revision(Some(revision));
        if let Err(error) = Box::pin(load(db, revision)).await {
            db.roll_back();
            if db.store_revision().await? == revision {
                return Err(db.faults_mut().noted(error));
            }
        }
    }
    Err(Error::Conflict)
}

/// A damaged record keeps no store from opening, or nothing could verify it.
pub async fn catch_up_if_sound(db: &mut Database<impl Store>) -> Result<()> {
    match catch_up(db).await {
        Ok(_) | Err(Error::Damaged { .. }) => Ok(()),
        Err(error) => Err(error),
    }
}

/// Nothing may be written on top of a repair that is only in RAM.
pub async fn catch_up_to_write(db: &mut Database<impl Store>) -> Result<u64> {
    if db.faults().unsaved_repair.is_some() {
        db.set_revision(None);
    }
    let revision = catch_up(db).await?;
    db.faults().unsaved_repair.clone().map_or(Ok(revision), Err)
}

async fn load(db: &mut Database<impl Store>, revision: u64) -> Result<()> {
    db.faults_mut().unsaved_repair = None;
    db.load_meta().await?;
    let is_rebuilt = match db.load_indexes().await {
        Err(error @ Error::Damaged { .. }) if db.store_revision().await? == revision => {
            let tx = db.tx();
            let old = memories_of_older_format(tx).await?;
            rebuilding::derive_again(tx, false).await?;
            for memory in &old {
                presuming::presume_verdicts(tx, memory).await?;
            }
            settling::derive_unsettled(tx).await?;
            if !matches!(&error, Error::Damaged { cause, .. } if cause == OTHER_VERSION) {
                tx.faults_mut().set_rebuilt(&error);
            }
            true
        }
        loaded => loaded.map(|()| false)?,
    };
    let is_redacted = scrubbing::redact_again(db.tx()).await?;
    if is_redacted {
        journal::note_changes(db.tx(), revision).await?;
    }
    if is_rebuilt || is_redacted {
        match db.commit(revision).await {
            Err(Error::Conflict) => return Err(Error::Conflict),
            // A store that cannot be written, as on a full disk, can still be read and exported.
            Err(error) => {
                db.set_revision(Some(revision));
                db.faults_mut().unsaved_repair = Some(error);
            }
            Ok(()) => {}
        }
    }
    db.align_vectors();
    Ok(())
}

/// Those that can be read. They are all that such a store knows of what replaced what.
async fn memories_of_older_format(tx: &mut ReadTx<impl Store>) -> Result<Vec<Memory>> {
    let (mut memories, mut cursor) = (Vec::new(), Cursor::default());
    while tx.meta.format < FORMAT
        && let Some(rows) = tx.records.next_rows(&MEMORIES.key(""), &mut cursor).await?
    {
        memories.extend(rows.iter().filter_map(|(_, row)| serde_json::from_slice::<Memory>(row).ok()));
    }
    Ok(memories)
}
