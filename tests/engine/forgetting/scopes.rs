//! Forgetting a scope takes what is in it now.

use aforesaid::{
    engine::{ExportFormat, Forget, RememberOptions, ScopeForgetting},
    exchange::Chat,
    record::{Edit, Scope, Status, Tier},
};
use serde_json::json;

use crate::{properties::quick_user, support::*, survival::assert_sound};

fn within(name: &str, chat: Chat) -> Chat {
    Chat { scope: Some(scope(name)), ..chat }
}

#[test]
fn a_memory_that_was_moved_out_stays_with_what_was_done_to_it() {
    let mut user = quick_user();
    user.observe(&within("agency", chat("c", &["I live in Ghent.", "OK.", "We decided to use Hugo for the blog."])));
    let id = user.memory("Ghent").id;
    let twin =
        user.remember_with("Home is by the canal", RememberOptions { scope: scope("agency"), ..Default::default() });
    wait(user.engine.merge(&[id, twin.id], None, user.now)).unwrap();
    let moved = user.edit(id, Edit { scope: Some(Scope::default()), tier: Some(Tier::Core), ..Edit::default() });
    assert_eq!(user.forget(Forget::Scope(scope("agency"))).memories, 2);
    let kept = user.memory("Ghent");
    assert_eq!(kept.status, Status::Active);
    assert_eq!((kept.text, kept.tier, kept.scope, kept.at), (moved.text, Tier::Core, moved.scope, moved.at));
    assert!(!user.holds("Hugo") && !user.holds("agency"));
    assert_sound(&mut user);
}

#[test]
fn a_forgotten_scope_bars_nothing_that_it_never_held() {
    let mut user = quick_user();
    user.now = day(300);
    user.remember("Standups are on Mondays");
    user.forget(Forget::Scope(Scope::default()));
    let report = user.import(&claude_export(&[dated(chat("old", &["I live in Ghent.", "OK."]), day(1))]));
    assert_eq!((report.messages, report.skipped), (2, vec![]));

    let mut behind = quick_user();
    behind.import(&user.backup());
    assert_eq!(behind.observe(&chat("new", &["Hello"])).added, 1);
}

#[test]
fn neither_a_forgotten_scope_nor_its_name_is_left_or_comes_back() {
    let mut user = quick_user();
    user.observe(&within("default/kestrel", chat("c", &["Hello"])));
    wait(user.engine.configure(&json!({ "scopeNames": { "default/kestrel": "Osprey buyout" } }), user.now)).unwrap();
    let (backup, mut other) = (user.backup(), quick_user());
    other.import(&backup);
    user.forget(Forget::Scope(scope("default/kestrel")));
    user.import(&backup);
    other.import(&user.backup());
    assert!([user, other].iter_mut().all(|user| !user.holds("kestrel") && !user.holds("Osprey")));
}

#[test]
fn a_large_scope_goes_in_many_commits_with_another_writer_between_them() {
    let (mut user, old) = (quick_user(), scope("old"));
    let export = claude_export(&Vec::from_iter((0..200).map(|number| chat(&format!("c{number}"), &["Hello"]))));
    wait(user.engine.import(export.as_bytes(), &old, user.now)).unwrap();
    let (mut other, mut work, mut commits) = (User::on(user.store.clone()), ScopeForgetting::new(old), 0);
    loop {
        let before = user.revision();
        let done = wait(user.engine.forget_some(&mut work, day(1))).unwrap();
        commits += user.revision() - before;
        wait(other.engine.observe(&chat(&format!("new {before}"), &["Hi"]), day(1))).unwrap();
        if done.is_some() {
            break;
        }
    }
    assert!(commits > 2);
    assert_eq!(wait(user.engine.scopes()).unwrap(), [Scope::default()]);
}

#[test]
fn the_sample_is_in_no_listing_and_takes_nothing_of_the_users_with_it() {
    let (mut user, sample) = (quick_user(), "aforesaid-sample-1");
    user.observe(&within(sample, chat("sample-1", &["I live in Ghent."])));
    user.remember_with("Bins go out on Tuesdays", RememberOptions { scope: scope(sample), ..Default::default() });
    let id = user.remember("My bike is a Brompton").id;
    user.edit(id, Edit { scope: Some(scope(sample)), ..Edit::default() });
    let listing = user.export(ExportFormat::Notes);
    assert!(!listing.contains("Ghent") && listing.contains("Bins"));
    user.forget(Forget::Scope(scope(sample)));
    assert_eq!(user.active(), ["My bike is a Brompton", "Bins go out on Tuesdays"]);
    assert_eq!(wait(user.engine.scopes()).unwrap(), [Scope::default()]);
}
