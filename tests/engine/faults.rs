//! Restarts, other writers, failed commits and damaged indexes.

use std::{cell::Cell, rc::Rc};

use aforesaid::{
    Engine, Error, Result,
    engine::{ExportFormat, Forget, NoticeKind, RememberOptions, SearchIn, SearchOptions},
    record::{Edit, Id, Scope, Status},
    store::{Batch, RamStore, Row, Store},
};

use crate::{support::*, survival::*};

/// Runs a hook before its next commit, and another before it next lists the actions.
#[derive(Clone, Default)]
struct Hooked {
    store: RamStore,
    hook: Rc<Cell<Option<Hook>>>,
    listing_hook: Rc<Cell<Option<Hook>>>,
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
        if start == "actions/" {
            self.listing_hook.take().map_or(Ok(()), |hook| hook(self.store.clone()))?;
        }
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
    assert_eq!(wait(user.engine.backlog()).map(|left| (left.messages, left.passages)), Ok((1, 3)));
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
fn verifying_beside_another_writer_finds_no_damage() {
    let mut user = quick(Hooked { store: lived_in().store, ..Hooked::default() });
    let forget: Hook = |store| {
        // The chat's pages and statements have been listed by now.
        quick(store).forget(Forget::Conversation("blog".to_owned()));
        Ok(())
    };
    user.store.listing_hook.set(Some(forget));
    let report = wait(user.engine.verify(false)).unwrap();
    assert_eq!((report.chats, report.damaged), (2, vec![]));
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

/// Fails the operation of one number, and with `stays_down` all that follow, as a process that is killed does.
#[derive(Clone, Default)]
struct Failing {
    store: RamStore,
    fault: Rc<Cell<Option<Fault>>>,
    has_failed: Rc<Cell<bool>>,
}

#[derive(Clone, Copy, Debug)]
struct Fault {
    after: usize,
    stays_down: bool,
    /// A commit goes through, and fails all the same.
    lands: bool,
}

impl Failing {
    fn operate(&self) -> Result<()> {
        let Some(fault) = self.fault.get() else { return Ok(()) };
        if let Some(after) = fault.after.checked_sub(1) {
            self.fault.set(Some(Fault { after, ..fault }));
            return Ok(());
        }
        self.fault.set(fault.stays_down.then_some(fault));
        self.has_failed.set(true);
        Err(Error::Storage("injected".to_owned()))
    }
}

impl Store for Failing {
    async fn revision(&self) -> Result<u64> {
        self.operate().and(self.store.revision().await)
    }

    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        self.operate().and(self.store.get(keys).await)
    }

    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        self.operate().and(self.store.range(start, end, limit).await)
    }

    async fn commit(&self, revision: u64, batch: Batch) -> Result<()> {
        let lands = self.fault.get().is_some_and(|fault| fault.lands);
        let outcome = self.operate();
        if outcome.is_ok() || lands {
            self.store.commit(revision, batch).await?;
        }
        outcome
    }
}

type Call = fn(&mut Engine<Failing>, Id) -> Result<()>;

/// Each is given the id of a memory. Those that make several commits come last.
const CALLS: [(&str, Call); 15] = [
    ("observe", |engine, _| wait(engine.observe(&chat("blog", &[HUGO, "OK.", "我对芒果过敏"]), day(9))).map(drop)),
    ("remember", |engine, _| wait(engine.remember("I moved to Porto", &Default::default(), day(9))).map(drop)),
    ("confirm", |engine, id| wait(engine.confirm(id, day(9))).map(drop)),
    ("rate", |engine, id| wait(engine.rate(id, true, day(9))).map(drop)),
    ("edit", |engine, id| {
        let edit = Edit { text: Some("I live in Lyon".to_owned()), scope: Some(scope("work")), ..Edit::default() };
        wait(engine.edit(id, &edit, day(9))).map(drop)
    }),
    ("mark used", |engine, id| wait(engine.mark_used(&[id], "another", day(9)))),
    ("configure", |engine, _| wait(engine.configure(&serde_json::json!({ "maxCore": 2 }), day(9))).map(drop)),
    ("forget a memory", |engine, id| wait(engine.forget(&Forget::Memory(id), day(9))).map(drop)),
    ("forget a scope", |engine, _| wait(engine.forget(&Forget::Scope(Scope::default()), day(9))).map(drop)),
    ("recall", |engine, _| wait(engine.recall("Where do I live?", &Default::default(), day(9))).map(drop)),
    ("export", |engine, _| wait(engine.export(ExportFormat::Jsonl, day(9), |_| ()))),
    ("verify", |engine, _| wait(engine.verify(true)).map(drop)),
    ("clear", |engine, _| wait(engine.clear())),
    ("import", |engine, _| wait(engine.import(FROZEN_BACKUP.as_bytes(), &Scope::default(), day(9))).map(drop)),
    ("idle", |engine, _| wait(engine.idle(day(9)))),
];

#[test]
fn a_failure_at_any_store_operation_leaves_the_store_as_before_or_after() {
    let mut start = lived_in();
    wait(start.engine.observe(&chat("unread", &["We switched the blog to Zola."]), start.now)).unwrap();
    let (id, before) = (start.memory("Lille").id, start.backup());
    let mut injected = 0;
    for (name, call) in CALLS {
        let fresh = || quick(Failing { store: copy_of(&start.store), ..Failing::default() });
        let mut undisturbed = fresh();
        call(&mut undisturbed.engine, id).unwrap();
        let after = undisturbed.backup();
        for (stays_down, lands) in [(false, false), (true, false), (false, true)] {
            for operations in 0.. {
                let (mut user, fault) = (fresh(), Fault { after: operations, stays_down, lands });
                user.store.fault.set(Some(fault));
                let outcome = call(&mut user.engine, id);
                user.store.fault.set(None);
                if !user.store.has_failed.get() {
                    break;
                }
                injected += 1;
                assert_eq!(outcome.map_err(|error| error.code()), Err("storage_failed"), "{name}, {fault:?}");

                let mut restarted = quick(user.store.store.clone());
                assert_sound(&mut restarted);
                let left = restarted.backup();
                assert_eq!(user.backup(), left, "{name}, {fault:?}");
                assert!(left == before || (lands && left == after) || ["import", "idle"].contains(&name), "{name}");
                if left != after {
                    call(&mut user.engine, id).unwrap();
                    assert_eq!(user.backup(), after, "{name}, {fault:?}");
                    assert_sound(&mut user);
                }
            }
        }
    }
    println!("{injected} failures");
    assert!(injected > 3 * 3 * CALLS.len());
}

#[test]
fn a_full_store_says_so_until_a_write_succeeds() {
    let mut user = quick(Hooked::default());
    user.store.hook.set(Some(|_| Err(Error::Full)));
    assert_eq!(wait(user.engine.observe(&chat("c", &[HUGO]), user.now)), Err(Error::Full));
    assert_eq!(notices(&mut user), [NoticeKind::Full]);
    user.remember("Standups are on Mondays");
    assert_eq!(notices(&mut user), []);
}

#[test]
fn a_damaged_index_on_a_full_disk_can_still_be_read_and_exported() {
    let mut sound = lived_in();
    let store = Hooked { store: copy_of(&sound.store), ..Hooked::default() };
    overwrite(&store, "index/", Some(b"?"));
    store.hook.set(Some(|_| Err(Error::Full)));
    let mut user = quick(store);
    assert_eq!(notices(&mut user), [NoticeKind::Full, NoticeKind::Rebuilt]);
    assert_eq!((user.active(), user.backup()), (sound.active(), sound.backup()));

    user.store.hook.set(Some(|_| Err(Error::Full)));
    assert_eq!(wait(user.engine.observe(&chat("c", &[HUGO]), user.now)), Err(Error::Full));
    user.remember("Payroll closes on the 25th");
    let mut reopened = quick(user.store.clone());
    assert_eq!(reopened.list(Status::Active).len(), sound.active().len() + 1);
    assert_sound(&mut reopened);
}
