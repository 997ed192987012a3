//! Reading and changing the settings, and applying the one for retention.

use crate::{
    Result,
    chats::retention,
    db::{Database, WriteTx, tables::Meta},
    record::{Configuration, Time},
    store::Store,
    transaction,
};

const CHATS_A_COMMIT: usize = 128;

pub async fn configure<S: Store>(
    db: &mut Database<S>,
    changes: &serde_json::Value,
    now: Time,
) -> Result<Configuration> {
    let configure = async |tx: &mut WriteTx<S>| {
        let Configuration { shared, device } = configuration(&tx.meta).with(changes)?;
        if device.summariser != tx.meta.device.summariser {
            tx.meta_mut().summarising_since = Some(now);
        }
        let meta = tx.meta_mut();
        (meta.settings, meta.device) = (shared, device);
        Ok(configuration(&tx.meta))
    };
    let configuration = transaction::write(db, now, configure).await?;
    if changes.get("retention").is_some() {
        apply_retention(db, now).await?;
    }
    Ok(configuration)
}

pub fn configuration(meta: &Meta) -> Configuration {
    Configuration { shared: meta.settings.clone(), device: meta.device.clone() }
}

pub async fn apply_retention(db: &mut Database<impl Store>, now: Time) -> Result<()> {
    loop {
        let chats = transaction::read(db, async |tx| Ok(retention::overdue_chats(tx, CHATS_A_COMMIT, now))).await?;
        if chats.is_empty() {
            return Ok(());
        }
        transaction::write(db, now, async |tx| retention::drop_overdue_text(tx, &chats, now).await).await?;
    }
}
