//! Beginning a round, and giving its steps.

use std::collections::BTreeMap;

use super::{
    progress::turned_off,
    receiving,
    round::{Reply, Round, Step},
    sending,
};
use crate::{
    Result,
    db::Database,
    links::{
        folders,
        link::{Fault, LINKS, Link, LinkName, Setup},
    },
    record::Time,
    store::Store,
    transaction,
};

pub async fn begin_round(
    db: &mut Database<impl Store>,
    name: LinkName,
    setup: Option<Setup>,
    listing: BTreeMap<String, u64>,
    nonce: [u8; 12],
    now: Time,
) -> Result<Round> {
    let stored = if setup.is_some() { None } else { load_link(db, name).await? };
    let link = setup.map(Link::new).or(stored.clone()).ok_or_else(turned_off)?;
    Ok(Round::new(name, link, stored, listing, hex::encode(nonce), now))
}

pub async fn step_round(db: &mut Database<impl Store>, round: &mut Round, reply: Reply, now: Time) -> Result<Step> {
    if let Some(asked) = round.asked.take() {
        take_reply(db, round, asked, reply, now).await?;
    }
    let step = match round.next_for_keys() {
        Some(step) => step,
        None => {
            if round.stored.is_none() {
                start_link(db, round, now).await?;
            }
            match receiving::receive(db, round, now).await? {
                Some(step) => step,
                None => sending::send(db, round, now).await?,
            }
        }
    };
    round.asked = step.file().map(str::to_owned);
    Ok(step)
}

pub async fn load_link(db: &mut Database<impl Store>, name: LinkName) -> Result<Option<Link>> {
    transaction::read(db, async |tx| tx.records.get(&LINKS, name.id()).await).await
}

async fn take_reply(
    db: &mut Database<impl Store>,
    round: &mut Round,
    file: String,
    reply: Reply,
    now: Time,
) -> Result<()> {
    match reply {
        Reply::Identity(identity) => round.add_key(&file, identity),
        Reply::Contents(text) => round.add_contents(file, &text, now),
        Reply::Written(size) => sending::note_written(db, round, file, size, now).await?,
        Reply::Refused => round.set_aside(file, Fault::Locked, now),
        Reply::Broken => round.set_aside(file, Fault::Broken, now),
        Reply::Unavailable => round.set_aside(file, Fault::Awaited, now),
        Reply::Done => {}
    }
    Ok(())
}

async fn start_link(db: &mut Database<impl Store>, round: &mut Round, now: Time) -> Result<()> {
    transaction::write(db, now, async |tx| {
        folders::unlink(tx, round.name).await?;
        tx.put(&LINKS, round.name.id(), &round.link);
        Ok(())
    })
    .await?;
    round.stored = Some(round.link.clone());
    Ok(())
}
