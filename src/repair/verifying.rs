//! The transactions that rely on nothing being readable: verifying, repairing and emptying a store.

use super::{
    loading::MOST_ATTEMPTS,
    rebuilding,
    survey::{self, Damage, Verified},
};
use crate::{
    Error, Result,
    db::{Database, flags, notices::NoticeKind, tables::Meta},
    links::folders,
    store::Store,
};

pub async fn verify(db: &mut Database<impl Store>, discard: bool) -> Result<Verified> {
    let report = overhaul(db, async |db| {
        let (revision, mut report) = (db.faults().last_revision, survey::check_records(db.tx()).await?);
        // Rows from both sides of another writer's commit look damaged.
        if !report.damaged.is_empty() && db.store_revision().await? != revision {
            return Err(Error::Conflict);
        }
        if !report.damaged.is_empty() && discard {
            folders::reread_folders(db.tx()).await?;
        }
        if report.damaged.is_empty() || discard {
            report.rebuilt = rebuilding::derive_again(db.tx(), !report.damaged.is_empty()).await?;
            report.memories = db.memories.entries().filter(flags::is_head).count() as u32;
        } else {
            db.discard_rows();
        }
        Ok(report)
    })
    .await?;
    let left = report.damaged.first().filter(|_| !discard);
    db.faults_mut().set(NoticeKind::Damaged, left.map(|Damage { key, cause }| Error::damaged(key, cause)));
    Ok(report)
}

/// Returns if `error` came from a derived row, which is now sound, and otherwise gives it back.
pub async fn repair_after<S: Store>(db: &mut Database<S>, error: Error) -> Result<()> {
    if !matches!(&error, Error::Damaged { key, .. } if rebuilding::is_derived(key)) {
        return Err(db.faults_mut().noted(error));
    }
    let repair = async |db: &mut Database<S>| {
        rebuilding::derive_again(db.tx(), false).await?;
        db.faults_mut().set_rebuilt(&error);
        Ok(())
    };
    overhaul(db, repair).await.map_err(|error| db.faults_mut().noted(error))
}

pub async fn clear(db: &mut Database<impl Store>) -> Result<()> {
    overhaul(db, async |db| {
        let tx = db.tx();
        tx.faults_mut().dismiss();
        tx.delete_all("").await?;
        tx.erase_on_disk();
        *tx.meta_mut() = Meta::default();
        tx.put_meta();
        Ok(())
    })
    .await
}

/// A transaction that starts with empty indexes, and with default settings if the stored ones are damaged.
async fn overhaul<S: Store, T>(
    db: &mut Database<S>,
    operation: impl AsyncFn(&mut Database<S>) -> Result<T>,
) -> Result<T> {
    for _ in 0..MOST_ATTEMPTS {
        let revision = db.store_revision().await?;
        db.empty_indexes();
        let result = match db.load_meta().await {
            Ok(()) | Err(Error::Damaged { .. }) => operation(db).await,
            Err(error) => Err(error),
        };
        let committed = if result.is_ok() { db.commit(revision).await } else { Ok(()) };
        db.roll_back();
        let lost_a_race = result.is_err() && db.store_revision().await? != revision;
        if !lost_a_race && committed != Err(Error::Conflict) {
            return committed.and(result);
        }
    }
    Err(Error::Conflict)
}
