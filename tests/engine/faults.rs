//! Restarts, other writers, failed commits and damaged indexes.

use std::{cell::Cell, rc::Rc};

use aforesaid::{
    Engine, Error, Result,
    engine::{RememberOptions, SearchIn, SearchOptions},
    store::{Batch, RamStore, Row, Store},
};

use crate::support::*;

/// Runs a hook before its next commit.
#[derive(Clone, Default)]
struct Hooked {
    store: RamStore,
    hook: Rc<Cell<Option<Hook>>>,
}

type Hook = fn(RamStore) -> Result<()>;

impl Store for Hooked {
    async fn revision(&self) -> Result<u64> {
        self.store.revision().await
    }

    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        self.store.get(keys).await
    }

    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        self.store.range(start, end, limit).await
    }

    async fn commit(&self, revision: u64, batch: Batch) -> Result<()> {
        self.hook.take().map_or(Ok(()), |hook| hook(self.store.clone()))?;
        self.store.commit(revision, batch).await
    }
}

#[test]
fn keywords_work_before_the_model_and_the_rest_resumes_after_a_restart() {
    let store = RamStore::default();
    let mut engine = wait(Engine::open(store.clone())).unwrap();
    wait(engine.observe(&chat("c", &["We decided to use Hugo for the blog."]), day(0))).unwrap();
    wait(engine.remember("Invoices go out on the first of the month", &RememberOptions::default(), day(0))).unwrap();
    let in_messages = SearchOptions { within: SearchIn::Messages, ..SearchOptions::default() };
    assert_eq!(wait(engine.search("hugo", &in_messages, day(0))).unwrap().len(), 1);
    assert!(
        wait(engine.recall("When do invoices go out?", &Default::default(), day(0))).unwrap().block.contains("first")
    );

    let mut user = User::on(store);
    assert_eq!(wait(user.engine.backlog()).map(|left| (left.messages, left.passages)), Ok((1, 2)));
    user.idle();
    assert!(user.search("博客用什么生成", SearchIn::Memories)[0].text.contains("Hugo"));
}

#[test]
fn a_write_that_loses_a_race_is_done_again() {
    let mut user = User::on(Hooked::default());
    user.store.hook.set(Some(|store| {
        User::on(store).remember("Standups are on Mondays");
        Ok(())
    }));
    user.remember("Payroll closes on the 25th");
    assert_eq!(user.active().len(), 2);
    assert_eq!(User::on(user.store.clone()).active().len(), 2);
}

#[test]
fn a_failed_commit_leaves_no_trace() {
    let mut user = User::on(Hooked::default());
    user.remember("Standups are on Mondays");
    user.store.hook.set(Some(|_| Err(Error::Storage("the disk is full".to_owned()))));
    assert_eq!(
        wait(user.engine.observe(&chat("c", &["Payroll closes on the 25th"]), user.now)).unwrap_err().code(),
        "storage_failed"
    );
    user.remember("Invoices go out on the first of the month");
    assert!(!user.holds("Payroll"));
    assert_eq!(wait(user.engine.backlog()).unwrap().messages, 0);
}

#[test]
fn a_damaged_index_is_rebuilt_from_the_records() {
    let mut user = User::new();
    user.say("We decided to use Hugo for the blog.");
    user.remember("Standups are on Mondays");
    let backup = user.backup();
    let mut damage = Batch::default();
    for (key, value) in wait(user.store.range("index/", "index0", u32::MAX)).unwrap() {
        damage.put(key, value[..value.len() / 2].to_vec());
    }
    assert!(!damage.writes.is_empty());
    wait(user.store.commit(user.revision(), damage)).unwrap();
    let mut reopened = User::on(user.store);
    assert_eq!(reopened.search("hugo", SearchIn::Memories).len(), 1);
    reopened.idle();
    assert_eq!(reopened.backup(), backup);
}
