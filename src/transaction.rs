//! Running an operation as one transaction: it catches up with other writers, and commits whole or not at all.
//! An operation that loses a race, or meets damage that can be repaired, is run again.

use crate::{
    Error, Result,
    db::{Database, ReadTx, WriteTx, tables::Meta},
    links::journal,
    memories::settling,
    record::Time,
    repair::{
        loading::{self, MOST_ATTEMPTS},
        verifying,
    },
    store::Store,
};

pub async fn read<S: Store, T>(
    db: &mut Database<S>,
    operation: impl AsyncFn(&mut ReadTx<S>) -> Result<T>,
) -> Result<T> {
    for _ in 0..MOST_ATTEMPTS {
        let revision = loading::catch_up(db).await?;
        let result = operation(db.tx()).await;
        db.discard_rows();
        match result {
            Err(error) => recover(db, revision, error).await?,
            done => return done,
        }
    }
    Err(Error::Conflict)
}

/// For an operation that hands out its result as it goes, and so cannot be done again.
pub async fn read_once<S: Store, T>(
    db: &mut Database<S>,
    operation: impl AsyncFnOnce(&mut ReadTx<S>) -> Result<T>,
) -> Result<T> {
    let revision = loading::catch_up(db).await?;
    let result = operation(db.tx()).await;
    db.discard_rows();
    let Err(error) = result else { return result };
    recover(db, revision, error.clone()).await?;
    Err(Error::Storage(format!("it changed, or was repaired, while it was read: try again ({error})")))
}

pub async fn write<S: Store, T>(
    db: &mut Database<S>,
    now: Time,
    operation: impl AsyncFn(&mut WriteTx<S>) -> Result<T>,
) -> Result<T> {
    for _ in 0..MOST_ATTEMPTS {
        let revision = loading::catch_up_to_write(db).await?;
        let meta = db.meta.clone();
        let result = match operation(db.tx()).await {
            Ok(value) => conclude(db.tx(), revision, &meta, now).await.map(|()| value),
            failed => failed,
        };
        let error = match result {
            Ok(value) => match db.commit(revision).await {
                Err(Error::Conflict) => Error::Conflict,
                // After any other failure the write may have gone through, and must not be done twice.
                committed => return committed.map(|()| value),
            },
            Err(error) => error,
        };
        db.roll_back();
        recover(db, revision, error).await?;
    }
    Err(Error::Conflict)
}

/// Adds what follows from an operation's writes. `meta` is as it was before.
async fn conclude(tx: &mut WriteTx<impl Store>, revision: u64, meta: &Meta, now: Time) -> Result<()> {
    settling::settle(tx, now).await?;
    if tx.records.written_keys().next().is_some() {
        tx.meta_mut().checked_at.get_or_insert(now);
    }
    journal::note_changes(tx, revision).await?;
    if *tx.meta != *meta {
        tx.put_meta();
    }
    Ok(())
}

/// Returns if a failed operation is worth doing again, and otherwise gives its error back.
async fn recover(db: &mut Database<impl Store>, revision: u64, error: Error) -> Result<()> {
    // Any failure may come from reading in the middle of another writer's commits.
    if db.store_revision().await? != revision || error == Error::Conflict {
        return Ok(());
    }
    Box::pin(verifying::repair_after(db, error)).await
}
