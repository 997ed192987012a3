//! Forgetting what is known of a folder.

use super::{
    journal,
    link::{CARRIED, LINKS, Link, LinkName},
};
use crate::{Error, Result, db::WriteTx, store::Store};

/// After damaged records were discarded: the folder may hold the only sound copy, so all of it is read again.
pub async fn reread_folders(tx: &mut WriteTx<impl Store>) -> Result<()> {
    for name in [LinkName::Devices, LinkName::Local] {
        let link = match tx.records.get(&LINKS, name.id()).await {
            Err(Error::Damaged { .. }) => None,
            link => link?,
        };
        unlink(tx, name).await?;
        if let Some(Link { setup, keys, .. }) = link {
            tx.put(&LINKS, name.id(), &Link { keys, ..Link::new(setup) });
        }
    }
    tx.put_meta();
    Ok(())
}

pub async fn unlink(tx: &mut WriteTx<impl Store>, name: LinkName) -> Result<()> {
    tx.delete(&LINKS, name.id());
    tx.delete_all(&CARRIED.key(name.id())).await?;
    tx.erase_on_disk();
    tx.meta_mut().journal_readers.remove(name.id());
    journal::trim_journal(tx).await
}
