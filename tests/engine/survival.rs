//! Damaged rows, verifying, notices, and other formats.

use std::rc::Rc;

use aforesaid::{
    Engine, Error,
    engine::{Forget, NoticeKind, SearchIn},
    exchange::FORMAT,
    record::{Id, Scope, Status},
    store::{Batch, RamStore, Row, Store},
};
use serde_json::{Value, json};

use crate::{properties::Remembering, support::*};

pub const FROZEN_BACKUP: &str = include_str!("../fixtures/format-1/backup.jsonl");
pub const HUGO: &str = "We decided to use Hugo for the blog.";

thread_local! {
    static VECTORS: Rc<Remembering> = Rc::default();
}

pub fn quick<S: Store + Clone>(store: S) -> User<S> {
    let mut engine = wait(Engine::open(store.clone())).unwrap();
    engine.use_model(VECTORS.with(Rc::clone));
    User { engine, store, now: day(1) }
}

/// A store with a row in every table.
pub fn lived_in() -> User {
    let mut user = quick(RamStore::default());
    user.observe(&chat("blog", &[HUGO, "OK."]));
    user.observe(&chat("home", &["I live in Ghent.", "OK.", "I love bluegrass."]));
    user.observe(&chat("周会", &["我们的周会定在每周一上午十点"]));
    let lille = user.remember("I live in Lille now").id;
    wait(user.engine.mark_used(&[lille], "blog", user.now)).unwrap();
    let bluegrass = user.memory("bluegrass").id;
    user.forget(Forget::Memory(bluegrass));
    user.idle();
    user
}

pub fn rows(store: &impl Store, prefix: &str) -> Vec<Row> {
    wait(store.range(prefix, &format!("{prefix}~"), u32::MAX)).unwrap()
}

fn change(store: &impl Store, writes: impl IntoIterator<Item = (String, Option<Vec<u8>>)>) {
    let batch = Batch { writes: writes.into_iter().collect(), erases: false };
    wait(store.commit(wait(store.revision()).unwrap(), batch)).unwrap();
}

pub fn copy_of(store: &RamStore) -> RamStore {
    let copy = RamStore::default();
    change(&copy, rows(store, "").into_iter().map(|(key, value)| (key, Some(value))));
    copy
}

/// Replaces or deletes every row under a prefix.
pub fn overwrite(store: &impl Store, prefix: &str, value: Option<&[u8]>) {
    change(store, rows(store, prefix).into_iter().map(|(key, _)| (key, value.map(<[u8]>::to_vec))));
}

#[track_caller]
pub fn assert_sound<S: Store + Clone>(user: &mut User<S>) {
    let (revision, report) = (user.revision(), wait(user.engine.verify(false)).unwrap());
    assert_eq!((report.rebuilt, report.damaged, user.revision()), (vec![], vec![], revision));
}

pub fn notices<S: Store>(user: &mut User<S>) -> Vec<NoticeKind> {
    wait(user.engine.notices()).unwrap().iter().map(|notice| notice.kind).collect()
}

fn is_derived(key: &str) -> bool {
    ["index/", "memory/", "sent/"].iter().any(|prefix| key.starts_with(prefix))
}

#[test]
fn verifying_a_sound_store_counts_it_and_writes_nothing() {
    let mut user = lived_in();
    assert_sound(&mut user);
    let report = wait(user.engine.verify(false)).unwrap();
    assert_eq!((report.chats, report.messages, report.memories), (3, 6, 4));
    assert_eq!(notices(&mut user), []);
}

#[test]
fn any_derived_row_that_is_damaged_or_missing_is_made_again() {
    let mut sound = lived_in();
    for (key, value) in rows(&sound.store, "").into_iter().filter(|(key, _)| is_derived(key)) {
        for damage in [Some(&value[..value.len() / 2]), None] {
            let mut user = quick(copy_of(&sound.store));
            overwrite(&user.store, &key, damage);
            let report = wait(user.engine.verify(false)).unwrap();
            assert!(matches!(&report.rebuilt[..], [one] if key.starts_with(one)), "{key}: {report:?}");
            // Only damage to what the reader made has the messages read again.
            let is_read_again = key.starts_with("index/messages/") || key.starts_with("index/excerpts/");
            assert_eq!(wait(user.engine.backlog()).unwrap().messages > 0, is_read_again);
            user.idle();
            assert_eq!(user.backup(), sound.backup(), "{key}");
            assert_sound(&mut user);
        }
    }
}

#[test]
fn a_memory_that_is_readable_but_wrong_is_made_again() {
    let mut user = lived_in();
    let key = format!("memory/{}", user.memory("Hugo").id);
    let wrong = String::from_utf8(rows(&user.store, &key).remove(0).1).unwrap().replace("Hugo", "Hugp");
    overwrite(&user.store, &key, Some(wrong.as_bytes()));
    assert_eq!(wait(user.engine.verify(false)).unwrap().rebuilt, [key]);
    assert!(!user.holds("Hugp"));
}

#[test]
fn a_call_that_meets_derived_damage_repairs_it_and_the_user_is_told_once() {
    let mut sound = lived_in();
    let cases =
        [("memory/", Some(&b"{"[..])), ("sent/", Some(b"{")), ("index/", None), ("index/messages/manifest", None)];
    for (prefix, damage) in cases {
        let store = copy_of(&sound.store);
        overwrite(&store, prefix, damage);
        let mut user = quick(store);
        let (lille, revision) = (user.memory("Lille").id, user.revision());
        wait(user.engine.mark_used(&[lille], "blog", user.now)).unwrap();
        assert_eq!(user.revision(), revision + u64::from(prefix == "sent/"), "it was sent before");
        assert_eq!(user.active(), sound.active());
        assert_eq!(user.search("hugo", SearchIn::Messages)[0].text, HUGO);

        let mut later = quick(user.store.clone());
        assert_eq!(notices(&mut later), [NoticeKind::Rebuilt], "{prefix}");
        wait(later.engine.dismiss_notices(later.now)).unwrap();
        assert_eq!(notices(&mut user), []);
    }
}

#[test]
fn any_damaged_record_is_reported_untouched_then_discarded_and_a_backup_restores_it() {
    let mut sound = lived_in();
    let backup = sound.backup();
    let is_record = |key: &str| {
        ["meta", "chat", "said", "statement", "actions", "forgotten"].contains(&key.split('/').next().unwrap())
    };
    for (key, _) in rows(&sound.store, "").into_iter().filter(|(key, _)| is_record(key)) {
        let store = copy_of(&sound.store);
        overwrite(&store, &key, Some(b"\0\0"));
        // Real damage seldom stops at one row.
        overwrite(&store, "index/memories/", Some(b"?"));
        let (mut user, damaged) = (quick(store.clone()), rows(&store, "").into_iter().find(|row| row.0 == key));
        let report = wait(user.engine.verify(false)).unwrap();
        assert!(report.damaged.iter().any(|damage| damage.key == key), "{key}: {report:?}");
        assert_eq!(rows(&store, &key).pop(), damaged);
        assert_eq!(notices(&mut user)[0], NoticeKind::Damaged);

        assert_eq!(wait(user.engine.verify(true)).unwrap().damaged, report.damaged);
        assert_sound(&mut user);
        assert!(!notices(&mut user).contains(&NoticeKind::Damaged));
        user.idle();
        let lost = usize::from(key.starts_with("chat/") || key.starts_with("statement/"));
        assert!(user.all().len() + lost >= sound.all().len(), "{key}");
        user.import(&backup);
        user.now = sound.now;
        assert_eq!(user.all(), sound.all(), "{key}");
    }
}

#[test]
fn a_damaged_record_fails_only_the_calls_that_need_it() {
    let mut user = lived_in();
    overwrite(&user.store, &format!("said/{}", Id::of_conversation("周会")), Some(b"[{"));
    let error = wait(user.engine.observe(&chat("周会", &["好"]), user.now)).unwrap_err();
    assert_eq!((error.code(), notices(&mut user)), ("store_damaged", vec![NoticeKind::Damaged]));
    user.remember("Standups are on Mondays");
    assert_eq!(user.active().len(), 4);
}

#[test]
fn clearing_leaves_nothing_that_a_backup_would_meet() {
    let mut user = lived_in();
    let (backup, mut other_tab) = (user.backup(), quick(user.store.clone()));
    user.forget(Forget::Scope(Scope::default()));
    user.remember("Standups are on Mondays");
    wait(user.engine.clear()).unwrap();
    assert_eq!(Vec::from_iter(rows(&user.store, "").into_iter().map(|(key, _)| key)), ["meta/"]);
    assert_eq!((other_tab.all(), notices(&mut other_tab)), (vec![], vec![]));
    other_tab.import(&backup);
    assert_eq!(user.backup(), backup);
}

#[test]
fn work_that_is_set_aside_is_the_next_job_and_the_rest_goes_on() {
    let mut user = quick(RamStore::default());
    wait(user.engine.observe(&chat("older", &["I live in Ghent."]), day(0))).unwrap();
    wait(user.engine.observe(&chat("newer", &[HUGO, "OK.", "我对芒果过敏"]), day(1))).unwrap();
    assert!(wait(user.engine.next_job(1, user.now)).unwrap().unwrap().windows[0].contains("Hugo"));
    wait(user.engine.set_aside(user.now)).unwrap();
    wait(user.engine.find_memories(user.now)).unwrap();
    assert_eq!(user.active(), ["我对芒果过敏", "I live in Ghent"]);
    wait(user.engine.set_aside(user.now)).unwrap();
    assert_eq!(wait(user.engine.backlog()).unwrap().passages, 3);
    user.idle();
    assert_eq!(user.search("hugo", SearchIn::Messages)[0].text, HUGO);
    assert_eq!(notices(&mut quick(user.store)), [NoticeKind::Skipped]);
}

#[test]
fn a_newer_store_is_refused_untouched_even_by_an_engine_that_had_it_open() {
    let mut user = lived_in();
    overwrite(&user.store, "meta/", Some(json!({ "format": FORMAT + 1, "clock": "new" }).to_string().as_bytes()));
    overwrite(&user.store, "index/", Some(b"a newer layout"));
    let revision = user.revision();
    assert_eq!(wait(Engine::open(user.store.clone())).err(), Some(Error::Newer));
    assert_eq!(wait(user.engine.observe(&chat("c", &[HUGO]), user.now)), Err(Error::Newer));
    assert_eq!(wait(user.engine.verify(true)), Err(Error::Newer));
    assert_eq!(wait(user.engine.clear()), Err(Error::Newer));
    assert_eq!(user.revision(), revision);
}

#[test]
fn a_newer_backup_is_refused_and_changes_nothing() {
    let mut user = quick(RamStore::default());
    let newer = FROZEN_BACKUP.replacen("\"format\":1", &format!("\"format\":{}", FORMAT + 1), 1);
    let error = wait(user.engine.import(newer.as_bytes(), &Scope::default(), user.now)).unwrap_err();
    assert!(error.to_string().contains("newer Aforesaid"), "{error}");
    assert_eq!(user.revision(), 0);
}

#[test]
fn a_format_1_backup_restores_whole() {
    let mut user = quick(RamStore::default());
    user.now = "2027-01-03".parse().unwrap();
    assert_eq!(wait(user.engine.import(FROZEN_BACKUP.as_bytes(), &Scope::default(), user.now)).unwrap().skipped, []);
    let lines = |backup: &str| Vec::from_iter(backup.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    // A wish was once proposed in fixed words, and now is in the user's own.
    let old = lines(&FROZEN_BACKUP.replace(
        r#""text":"Keep answers short","kind":"preference","tier""#,
        r#""text":"When you answer: shorter","kind":"preference","tier""#,
    ));
    let new = lines(&user.backup());
    let of_type = |lines: &[Value], name: &str, fields: &[&str]| {
        let lines = lines.iter().filter(|line| line["type"] == name);
        Vec::from_iter(lines.map(|line| Vec::from_iter(fields.iter().map(|field| line.pointer(field).cloned()))))
    };
    for (name, fields) in [
        ("aforesaid", &["/accounts", "/settings/threshold", "/settings/masking", "/settings/ageing"][..]),
        ("tombstone", &["/conversation", "/spans", "/until", "/messages"]),
        ("chat", &["/conversation/title", "/conversation/scope", "/movedAt", "/messages", "/statements", "/actions"]),
        ("memory", &["/id", "/text", "/status", "/tier", "/scope", "/strength", "/evidence", "/replacedBy"]),
    ] {
        assert_eq!(of_type(&new, name, fields), of_type(&old, name, fields));
        assert!(of_type(&old, name, fields).iter().any(|values| values[0].is_some()));
    }
    assert_eq!(user.list(Status::Superseded).len(), 2);
    user.idle();
    assert_eq!(user.list(Status::Superseded).len(), 2, "also once the model has judged them");
    assert_sound(&mut user);
}

#[test]
fn damage_to_what_a_device_keeps_for_itself_is_found_and_costs_no_record() {
    let mut user = lived_in();
    let kept = wait(user.engine.keep("Bio", "Bakes bread in Ghent.", &Scope::default(), user.now)).unwrap();
    let shelf = format!("shelf/{}", Id::of_conversation(&kept.id));
    let keys = ["carried/x", "journal/x", "link/devices", &shelf, "summarised/x"];
    change(&user.store, keys.map(|key| (key.to_owned(), Some(b"[{".to_vec()))));
    let damaged = wait(user.engine.verify(true)).unwrap().damaged;
    assert_eq!(Vec::from_iter(damaged.iter().map(|damage| &*damage.key)), keys);
    assert_sound(&mut user);
    assert_eq!(wait(user.engine.snippets(None)).unwrap(), [kept]);
}
