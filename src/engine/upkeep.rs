//! Settings, and the background work.

use super::Engine;
use crate::{
    Result,
    jobs::{
        checking::{self, Checking, Checkup},
        queue::{self, Backlog, Done, Job, OWN_JOB_SIZE},
        skipping,
    },
    record::{Configuration, Scope, Time},
    settings,
    store::Store,
};

impl<S: Store> Engine<S> {
    pub async fn settings(&mut self) -> Result<Configuration> {
        self.read(async |tx| Ok(settings::configuration(&tx.meta))).await
    }

    /// Changes the settings that `changes` names, as a JSON merge patch does: null restores a default.
    pub async fn configure(&mut self, changes: &serde_json::Value, now: Time) -> Result<Configuration> {
        settings::configure(&mut self.db, changes, now).await
    }

    /// Drops all that is overdue. The background work does too, but only where a model is loaded.
    pub async fn apply_retention(&mut self, now: Time) -> Result<()> {
        settings::apply_retention(&mut self.db, now).await
    }

    pub async fn backlog(&mut self) -> Result<Backlog> {
        self.read(async |tx| queue::backlog(tx)).await
    }

    /// Does all the background work on this thread.
    pub async fn idle(&mut self, now: Time) -> Result<()> {
        while let Some(job) = self.next_job(OWN_JOB_SIZE, now).await? {
            self.run_job(&job, now).await?;
        }
        Ok(())
    }

    /// Does the background work up to where every memory is derived and embedded, and leaves the chats' passages.
    pub async fn find_memories(&mut self, now: Time) -> Result<()> {
        while let Some(job) = self.next_job(OWN_JOB_SIZE, now).await?.filter(|job| !job.embeds_messages()) {
            self.run_job(&job, now).await?;
        }
        Ok(())
    }

    /// Runs the model for a job on this thread, and finishes it.
    pub async fn run_job(&mut self, job: &Job, now: Time) -> Result<()> {
        let done = job.run(&*self.db.embedder.require()?.model)?;
        self.finish_job(job, &done, now).await
    }

    /// About `size` texts of the most useful work: the vectors of notes and excerpts, then the user's unread turns,
    /// verdicts, replies and passages, the newest first. First it runs the health check, if that is due.
    pub async fn next_job(&mut self, size: usize, now: Time) -> Result<Option<Job>> {
        queue::next_job(&mut self.db, size, now).await
    }

    pub async fn finish_job(&mut self, job: &Job, done: &Done, now: Time) -> Result<()> {
        queue::finish_job(&mut self.db, job, done, now).await
    }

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
        checking::check_step(&mut self.db, work, now).await
    }

    /// Counts what `next_job(1)` would do as done, without reading any text. The item stays stored and found by keyword.
    pub async fn set_aside(&mut self, now: Time) -> Result<()> {
        skipping::set_aside(&mut self.db, now).await
    }
}
