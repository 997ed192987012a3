//! Storing what a round has learnt.

use super::round::Round;
use crate::{
    Error, Result,
    db::{Database, WriteTx},
    links::link::{CARRIED, Entry, Known, LINKS},
    record::Time,
    store::Store,
    transaction,
};

/// Stores what a round has learnt, unless the user has turned the link off or moved it meanwhile.
pub async fn keep_link(tx: &mut WriteTx<impl Store>, round: &Round) -> Result<()> {
    let stored = tx.records.get(&LINKS, round.name.id()).await?;
    stored.filter(|stored| stored.setup == round.link.setup).ok_or_else(turned_off)?;
    tx.put(&LINKS, round.name.id(), &round.link);
    Ok(())
}

pub fn turned_off() -> Error {
    Error::NotFound("sync is turned off".to_owned())
}

pub async fn note_file(
    db: &mut Database<impl Store>,
    round: &mut Round,
    name: &str,
    known: Known,
    entries: &[Entry],
    now: Time,
) -> Result<()> {
    round.link.strays.remove(name);
    round.link.files.insert(name.to_owned(), known);
    round.link.exchanged_at = Some(now);
    transaction::write(db, now, async |tx| {
        tx.put(&CARRIED, round.name.row(name), entries);
        keep_link(tx, round).await
    })
    .await
}
