//! What the library shows and does.

use aforesaid::{
    engine::{ChatsOptions, Forget, ListOptions, MessagesOptions, RememberOptions, ReviewOptions, SearchOptions},
    record::{Edit, Kind, Role, Status, Tier},
};

use crate::support::*;

fn about(subject: &str, tag: &str) -> RememberOptions {
    RememberOptions { subject: Some(subject.to_owned()), tags: vec![tag.to_owned()], ..RememberOptions::default() }
}

#[test]
fn lists_counts_and_searches_narrow_by_subject_and_tag_and_follow_other_writers() {
    let mut user = User::new();
    user.remember_with("Invoices go out on the first of the month", about("Acme", "billing"));
    user.remember_with("The logo is always teal", about("ACME", "brand"));
    let other = user.remember_with("Invoices are paid in yen", about("Kumo", "billing"));
    let acme = ListOptions { subject: Some("acme".to_owned()), ..ListOptions::default() };
    let billing = ListOptions { tag: Some("billing".to_owned()), ..ListOptions::default() };
    assert_eq!(wait(user.engine.list(&acme, user.now)).unwrap().len(), 2);
    assert_eq!(wait(user.engine.facets(None, user.now)).unwrap().subjects[0].count, 2);
    let search = SearchOptions { subject: Some("Kumo".to_owned()), limit: Some(1), ..SearchOptions::default() };
    let found = wait(user.engine.search("When do invoices go out?", &search, user.now)).unwrap();
    assert_eq!(found[0].memory.as_ref().unwrap().id, other.id);

    let mut tab = User::on(user.store.clone());
    tab.remember_with("The logo is always teal", about("Acme", "billing"));
    assert_eq!(wait(user.engine.count(&billing, user.now)).unwrap(), 3);
}

#[test]
fn chats_list_newest_first_without_notes_and_move_with_their_memories() {
    let mut user = User::new();
    assert_eq!(wait(user.engine.chats(&ChatsOptions::default())).unwrap().total, 0);
    user.observe(&dated(chat("new", &["We decided to use BullMQ for the job queue.", "Good."]), day(9)));
    user.observe(&dated(chat("old", &["one", "two", "three", "four", "five"]), day(1)));
    user.remember("I am allergic to peanuts");
    let chats = wait(user.engine.chats(&ChatsOptions::default())).unwrap().chats;
    let listed = Vec::from_iter(chats.iter().map(|chat| (&*chat.id, chat.messages, chat.at)));
    assert_eq!(listed, [("new", 2, Some(day(9))), ("old", 5, Some(day(1)))]);

    let fourth = wait(user.engine.messages("old", &MessagesOptions::default())).unwrap().messages[3].id();
    let around = MessagesOptions { around: Some(fourth), limit: Some(3), offset: 0 };
    let page = wait(user.engine.messages("old", &around)).unwrap();
    assert_eq!((page.total, page.offset, &*page.messages[1].text), (5, 2, "four"));

    let (ids, work) = (["new", "never"].map(str::to_owned), scope("default/work"));
    assert_eq!(wait(user.engine.move_chats(&ids, &work, user.now)).unwrap(), 1);
    assert_eq!(user.memory("BullMQ").scope, work);
    let said_in = |id: &str| ListOptions { conversation: Some(id.to_owned()), ..ListOptions::default() };
    assert_eq!(["new", "old"].map(|id| wait(user.engine.count(&said_in(id), user.now)).unwrap()), [1, 0]);
    let overview = wait(user.engine.overview(Some(&work))).unwrap();
    assert_eq!((overview.chats, overview.messages, overview.by_kind[&Kind::Decision]), (1, 2, 1));
    assert_eq!(overview.by_month[0].month, "2026-01");
    user.forget(Forget::Conversation("new".to_owned()));
    assert_eq!(wait(user.engine.unseen(&ids)).unwrap(), ["never"]);
    assert_eq!(wait(user.engine.chats(&ChatsOptions::default())).unwrap().total, 1);
}

#[test]
fn a_merge_keeps_one_memory_with_the_others_as_history_and_can_be_undone() {
    let mut user = User::new();
    let (kept, other) = (user.remember("Staging runs in Frankfurt"), user.remember("Backups are taken nightly"));
    let (text, now) = ("Staging runs in Frankfurt, with nightly backups", user.tick());
    let merged = wait(user.engine.merge(&[kept.id, other.id], Some(text), now)).unwrap();
    assert_eq!((user.active(), merged.replaces), (vec![text.to_owned()], vec![other.id]));
    let history = wait(user.engine.history(kept.id, now)).unwrap();
    assert_eq!(history.iter().find(|memory| memory.id == other.id).unwrap().replaced_by, Some(kept.id));
    let back = user.edit(other.id, Edit { status: Some(Status::Active), ..Edit::default() });
    assert_eq!((back.status, back.replaced_by), (Status::Active, None));
    assert!(wait(user.engine.merge(&[kept.id, kept.id], None, now)).is_err());

    let third = user.remember("The okapi cluster is the old name of staging");
    let now = user.tick();
    wait(user.engine.merge(&[kept.id, third.id], None, now)).unwrap();
    user.forget(Forget::Memory(kept.id));
    assert!(!user.holds("okapi"));
    assert_eq!(user.active(), [other.text]);
}

#[test]
fn a_snippet_whose_name_is_only_alike_replaces_nothing() {
    let mut user = User::new();
    for name in ["Résumé", "resume"] {
        wait(user.engine.keep(name, "Bakes bread.", &scope("default"), day(0))).unwrap();
    }
    assert_eq!(wait(user.engine.snippets(None)).unwrap().len(), 2);
}

#[test]
fn a_snippet_is_kept_whole_replaced_by_name_and_never_recalled() {
    let mut user = User::new();
    for text in ["SELECT okapi FROM zoo;", "SELECT *\n  FROM orders\n WHERE paid;"] {
        let now = user.tick();
        wait(user.engine.keep("Paid orders", text, &scope("default"), now)).unwrap();
    }
    let snippets = wait(user.engine.snippets(None)).unwrap();
    assert_eq!(Vec::from_iter(snippets.iter().map(|kept| &*kept.text)), ["SELECT *\n  FROM orders\n WHERE paid;"]);
    assert!(!user.holds("okapi"));
    assert_eq!(user.recall("Show me the paid orders query").block, "");

    let mut restored = User::new();
    restored.import(&user.backup());
    assert_eq!(wait(restored.engine.snippets(None)).unwrap(), snippets);
    user.forget(Forget::Conversation(snippets[0].id.clone()));
    assert!(!user.holds("FROM orders"));
}

#[test]
fn review_asks_about_what_has_faded_until_it_is_confirmed() {
    let mut user = User::new();
    let options = RememberOptions { kind: Some(Kind::Fact), ..RememberOptions::default() };
    let job = user.remember_with("I work at a bakery", options);
    let to_verify = |user: &mut User| wait(user.engine.review(&ReviewOptions::default(), user.now)).unwrap().to_verify;
    assert_eq!(to_verify(&mut user), []);
    user.now = day(900);
    assert_eq!(to_verify(&mut user)[0].id, job.id);
    user.confirm(job.id);
    assert_eq!(to_verify(&mut user), []);
}

#[test]
fn what_the_assistant_saves_is_never_core_and_undoes_no_dismissal() {
    let mut user = User::new();
    let by_assistant = RememberOptions { by: Some(Role::Assistant), ..RememberOptions::default() };
    let text = "Always answer me in French";
    let saved = user.remember_with(text, by_assistant.clone());
    assert_eq!((saved.status, saved.tier, saved.confirmed_at), (Status::Active, Tier::Reference, None));
    user.edit(saved.id, Edit { status: Some(Status::Dismissed), ..Edit::default() });
    assert_eq!(user.remember_with(text, by_assistant.clone()).status, Status::Dismissed);
    assert_eq!(user.remember(text).tier, Tier::Core);
    let core = RememberOptions { tier: Some(Tier::Core), ..by_assistant };
    assert!(wait(user.engine.remember("Always be brief", &core, user.now)).is_err());
}

#[test]
fn the_users_own_line_is_stored_though_it_looks_like_one_of_a_block() {
    let (mut user, line) = (User::new(), "- 2025-11-20 [todo] Descale the kettle");
    assert_eq!(user.remember(line).text, line);
    assert_eq!(wait(user.engine.keep("Log", line, &scope("default"), user.now)).unwrap().text, line);
    user.observe(&chat("c", &[line]));
    assert_eq!(user.transcript("c"), [line]);
}
