//! The health check. It goes in short parts, so that other calls can go between.

use crate::{
    Result,
    db::{
        Database, WriteTx,
        flags::{self, CURRENT},
        tables::Meta,
    },
    lifecycle::{self, Review, Reviewer},
    memories::{actions, lookup, settling},
    record::{Deed, Id, Memory, Scope, Status, Tier, Time, shared},
    search::Index,
    store::Store,
    transaction,
};

const DAYS_BETWEEN_CHECKS: f64 = 7.0;
const TIDIED_A_STEP: usize = 128;
const REVIEWED_A_STEP: usize = 512;

shared! {
    pub struct Checkup {
        /// Stale progress, to-dos and options, now in the temporary tier.
        pub demoted: Vec<Memory>,
        /// Plans whose day has passed, now archived.
        pub expired: Vec<Memory>,
        pub review: Review,
    }
}

/// How far a health check has got.
#[derive(Default)]
pub struct Checking {
    scope: Option<Scope>,
    stage: Stage,
    /// What the stage has yet to go through, the next one last.
    left: Vec<Id>,
    demoted: Vec<Memory>,
    expired: Vec<Memory>,
    reviewer: Reviewer,
}

#[derive(Default)]
enum Stage {
    #[default]
    Starting,
    Tidying,
    Reviewing,
}

impl Checking {
    /// Of one scope or all.
    pub fn new(scope: Option<Scope>) -> Self {
        Self { scope, ..Self::default() }
    }

    fn take(&mut self, most: usize) -> Vec<Id> {
        self.left.drain(self.left.len().saturating_sub(most)..).rev().collect()
    }
}

pub async fn check_step(db: &mut Database<impl Store>, work: &mut Checking, now: Time) -> Result<Option<Checkup>> {
    match work.stage {
        Stage::Starting => {
            work.left = transaction::read(db, async |tx| Ok(perishable(&tx.memories, work.scope.as_ref()))).await?;
            work.stage = Stage::Tidying;
        }
        Stage::Tidying => {
            let ids = work.take(TIDIED_A_STEP);
            let is_whole = work.left.is_empty() && work.scope.is_none();
            let (demoted, expired) =
                transaction::write(db, now, async |tx| tidy(tx, &ids, is_whole, now).await).await?;
            work.demoted.extend(demoted);
            work.expired.extend(expired);
            if work.left.is_empty() {
                work.left = lookup::select(&db.memories, work.scope.as_ref(), |entry| flags::has_any(entry, CURRENT));
                work.left.reverse();
                work.stage = Stage::Reviewing;
            }
        }
        Stage::Reviewing if work.left.is_empty() => {
            let (demoted, expired) = (std::mem::take(&mut work.demoted), std::mem::take(&mut work.expired));
            return Ok(Some(Checkup { demoted, expired, review: work.reviewer.review() }));
        }
        Stage::Reviewing => {
            let ids = work.take(REVIEWED_A_STEP);
            let memories = transaction::read(db, async |tx| lookup::load(tx, &ids, now).await).await?;
            memories.into_iter().filter(Memory::is_current).for_each(|memory| work.reviewer.add(memory));
        }
    }
    Ok(None)
}

pub fn is_check_due(meta: &Meta, now: Time) -> bool {
    meta.checked_at.is_some_and(|last| now.days_since(last) >= DAYS_BETWEEN_CHECKS)
}

pub async fn tidy_if_due(db: &mut Database<impl Store>, now: Time) -> Result<()> {
    if is_check_due(&db.meta, now) {
        transaction::write(db, now, async |tx| {
            let ids = perishable(&tx.memories, None);
            tidy(tx, &ids, true, now).await
        })
        .await?;
    }
    Ok(())
}

/// Oldest first.
fn perishable(memories: &Index, scope: Option<&Scope>) -> Vec<Id> {
    let flags = flags::PERISHABLE | flags::tier(Tier::Reference);
    lookup::select(memories, scope, |entry| flags::has_any(entry, CURRENT) && flags::has_all(entry, flags))
        .into_iter()
        .rev()
        .collect()
}

/// Returns the memories that it demoted, and those that it archived. `is_whole` says that all have now been seen.
async fn tidy(
    tx: &mut WriteTx<impl Store>,
    ids: &[Id],
    is_whole: bool,
    now: Time,
) -> Result<(Vec<Memory>, Vec<Memory>)> {
    let (mut demoted, mut expired) = (Vec::new(), Vec::new());
    for memory in lookup::load(tx, ids, now).await?.into_iter().filter(Memory::is_current) {
        if lifecycle::has_expired(&memory, now) && !memory.pinned {
            actions::retire(tx, memory.id, Status::Archived, now).await?;
            expired.push(memory.id);
        } else if lifecycle::is_stale(&memory, now) {
            actions::append(tx, &[memory.id], Deed::Demote, now).await?;
            demoted.push(memory.id);
        }
    }
    if is_whole {
        tx.meta_mut().checked_at = Some(now);
    }
    settling::settle(tx, now).await?;
    Ok((lookup::load(tx, &demoted, now).await?, lookup::load(tx, &expired, now).await?))
}
