//! The health check. It goes in short parts, so that other calls can go between.

use super::{
    Engine,
    marks::{self, CURRENT},
};
use crate::{
    Result,
    lifecycle::{self, Review, Reviewer},
    record::{Deed, Id, Memory, Scope, Status, Tier, Time, shared},
    store::Store,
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

impl<S: Store> Engine<S> {
    /// The health check, of one scope or all. It deletes nothing.
    pub async fn check(&mut self, scope: Option<&Scope>, now: Time) -> Result<Checkup> {
        let mut work = Checking::new(scope.cloned());
        loop {
            if let Some(checkup) = self.check_some(&mut work, now).await? {
                return Ok(checkup);
            }
        }
    }

    /// Does a short part of it, and gives the result after the last.
    pub async fn check_some(&mut self, work: &mut Checking, now: Time) -> Result<Option<Checkup>> {
        match work.stage {
            Stage::Starting => {
                work.left = self.read(async |engine| Ok(engine.perishable(work.scope.as_ref()))).await?;
                work.stage = Stage::Tidying;
            }
            Stage::Tidying => {
                let ids = work.take(TIDIED_A_STEP);
                let is_whole = work.left.is_empty() && work.scope.is_none();
                let (demoted, expired) = self.write(now, async |engine| engine.tidy(&ids, is_whole, now).await).await?;
                work.demoted.extend(demoted);
                work.expired.extend(expired);
                if work.left.is_empty() {
                    work.left = self.select(work.scope.as_ref(), |entry| marks::has_any(entry, CURRENT));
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
                let memories = self.read(async |engine| engine.load_memories(&ids, now).await).await?;
                memories.into_iter().filter(Memory::is_current).for_each(|memory| work.reviewer.add(memory));
            }
        }
        Ok(None)
    }

    pub(super) fn is_check_due(&self, now: Time) -> bool {
        self.meta.checked_at.is_some_and(|last| now.days_since(last) >= DAYS_BETWEEN_CHECKS)
    }

    pub(super) async fn tidy_if_due(&mut self, now: Time) -> Result<()> {
        if self.is_check_due(now) {
            self.write(now, async |engine| engine.tidy(&engine.perishable(None), true, now).await).await?;
        }
        Ok(())
    }

    /// Oldest first.
    fn perishable(&self, scope: Option<&Scope>) -> Vec<Id> {
        let flags = marks::PERISHABLE | marks::tier(Tier::Reference);
        self.select(scope, |entry| marks::has_any(entry, CURRENT) && marks::has_all(entry, flags))
            .into_iter()
            .rev()
            .collect()
    }

    /// Returns the memories that it demoted, and those that it archived. `is_whole` says that all have now been seen.
    async fn tidy(&mut self, ids: &[Id], is_whole: bool, now: Time) -> Result<(Vec<Memory>, Vec<Memory>)> {
        let (mut demoted, mut expired) = (Vec::new(), Vec::new());
        for memory in self.load_memories(ids, now).await?.into_iter().filter(Memory::is_current) {
            if lifecycle::has_expired(&memory, now) && !memory.pinned {
                self.retire(memory.id, Status::Archived, now).await?;
                expired.push(memory.id);
            } else if lifecycle::is_stale(&memory, now) {
                self.act(&[memory.id], Deed::Demote, now).await?;
                demoted.push(memory.id);
            }
        }
        if is_whole {
            self.meta.checked_at = Some(now);
        }
        self.settle(now).await?;
        Ok((self.load_memories(&demoted, now).await?, self.load_memories(&expired, now).await?))
    }
}
