//! Observing: whole, partial, repeated and edited chats.

use std::collections::BTreeSet;

use aforesaid::{
    engine::SearchIn,
    exchange::{Chat, When},
    record::Status,
};

use crate::{rates::*, support::*};

const TURNS: [&str; 8] =
    ["hello", "Hi.", "ok", "First answer.", "tell me more", "Second answer.", "ok", "Third answer."];

fn window(range: std::ops::Range<usize>) -> Chat {
    let whole = chat("c", &TURNS);
    Chat { messages: whole.messages[range].to_vec(), ..whole }
}

fn with_ids(mut chat: Chat, ids: &[&str]) -> Chat {
    chat.messages.iter_mut().zip(ids).for_each(|(message, id)| message.id = Some(id.to_string()));
    chat
}

#[test]
fn a_chat_seen_in_pieces_equals_the_chat_seen_whole() {
    let whole = User::new().observe(&window(0..8)).messages;
    let ways: [&[_]; 5] =
        [&[0..2, 0..4, 0..8], &[0..2, 2..4, 4..6, 6..8], &[0..4, 3..7, 5..8], &[4..8, 2..6, 0..4], &[6..8, 0..2, 0..8]];
    for pieces in ways {
        let mut user = User::new();
        pieces.iter().for_each(|piece| drop(user.observe(&window(piece.clone()))));
        assert_eq!(user.transcript("c"), TURNS, "{pieces:?}");
        let again = user.observe(&window(0..8));
        assert_eq!((again.added, BTreeSet::from_iter(&again.messages)), (0, BTreeSet::from_iter(&whole)), "{pieces:?}");
    }
}

#[test]
fn the_same_words_under_a_new_id_are_a_new_message() {
    let mut user = User::new();
    for (turn, id) in ["hello", "ok", "more", "ok"].into_iter().zip(["1", "2", "3", "4"]) {
        assert_eq!(user.observe(&with_ids(chat("c", &[turn]), &[id])).added, 1);
    }
    assert_eq!(user.transcript("c"), ["hello", "ok", "more", "ok"]);
}

#[test]
fn a_reply_that_grows_under_one_id_is_stored_once() {
    let mut user = User::new();
    user.observe(&with_ids(chat("c", &["Explain tides", "The moon"]), &["q", "a"]));
    user.observe(&with_ids(chat("c", &["Explain tides", "The moon pulls the sea."]), &["q", "a"]));
    assert_eq!(user.transcript("c"), ["Explain tides", "The moon pulls the sea."]);
    assert_eq!(user.search("moon", SearchIn::Messages).iter().filter(|found| found.id == "a").count(), 1);
}

#[test]
fn a_page_and_an_export_give_the_same_ids_in_either_order() {
    let source = [
        "We decided to use `BullMQ` for the \"resizer\" queue.",
        "## Plan\n\n1. It's **fine**.\n2. See [docs](https://example.com).",
    ];
    let shown = ["We decided to use BullMQ for the “resizer” queue.", "Plan\nIt’s fine.\nSee docs."];
    let (page, export) = (chat("c", &shown), claude_export(&[chat("c", &source)]));
    let (mut page_first, mut export_first) = (User::new(), User::new());
    page_first.observe(&page);
    let id = page_first.memory("BullMQ").id;
    assert_eq!(page_first.import(&export).messages, 0);
    export_first.import(&export);
    assert_eq!(export_first.observe(&page).added, 0);
    for user in [&mut page_first, &mut export_first] {
        let memory = user.memory("BullMQ");
        assert_eq!((memory.id, memory.evidence.len()), (id, 1));
        assert_eq!(user.observe(&page).messages, [Some("c-0".to_owned()), Some("c-1".to_owned())]);
    }
}

#[test]
fn an_export_gives_an_undated_chat_its_true_time() {
    let (mut user, mut page) = (User::new(), chat("c", &["We decided to use Hugo for the blog."]));
    user.now = day(200);
    page.messages[0].at = When::Unknown;
    user.observe(&page);
    assert_eq!(user.memory("Hugo").at, None);
    user.import(&claude_export(&[dated(page, day(3))]));
    assert_eq!(user.memory("Hugo").at, Some(day(3)));
}

#[test]
fn an_edit_withdraws_the_memories_of_the_abandoned_branch() {
    let mut user = User::new();
    let first = with_ids(
        chat("c", &["We decided to use Hugo for the blog.", "Good.", "I prefer tabs to spaces.", "OK."]),
        &["1", "2", "3", "4"],
    );
    user.observe(&first);
    assert_eq!(user.active().len(), 2);
    let mut edited = with_ids(chat("c", &["We decided to use Zola for the blog.", "Fine."]), &["5", "6"]);
    edited.messages[0].replaces = Some("1".to_owned());
    user.observe(&edited);
    user.observe(&first);
    assert_eq!(user.all().len(), 1);
    assert_eq!(user.memory("Zola").status, Status::Active);
    assert!(user.search("Hugo", SearchIn::Messages).iter().all(|found| !found.text.contains("Hugo")));

    let mut back = first.clone();
    back.messages[0].replaces = Some("5".to_owned());
    user.observe(&back);
    assert_eq!(user.memory("blog").id, user.memory("Hugo").id, "going back to the first version restores it");
}

#[test]
fn a_secret_is_stored_nowhere() {
    let (mut user, key) = (User::new(), "sk-ant-api03-FAKEfake1234FAKEfake5678FAKEfake");
    let leaky =
        chat("c", &[&format!("We decided to use Neon for reports. My key is {key}"), &format!("Rotate {key} now.")]);
    user.observe(&Chat { title: Some(format!("Using {key}")), ..leaky });
    user.remember(&format!("The staging key is {key}"));
    assert!(user.holds("Neon") && !user.holds("FAKEfake1234"));
}

#[test]
fn a_block_that_comes_back_a_hundred_times_adds_no_memory() {
    let mut user = User::new();
    user.say("We decided to use Meilisearch for the catalogue search.");
    user.say("报表服务的数据库决定用 ClickHouse");
    let texts = |user: &mut User| {
        Vec::from_iter(user.all().into_iter().map(|memory| (memory.text, memory.status, memory.evidence)))
    };
    let before = texts(&mut user);
    for round in 0..100 {
        let prompt = ["How do I tune the catalogue search?", "报表服务的数据库怎么备份？"][round % 2];
        let block = user.recall(prompt).block;
        assert!(!block.is_empty());
        user.observe(&chat(
            &format!("round-{round}"),
            &[&format!("{block}\n\n{prompt}"), &format!("You wrote:\n{block}")],
        ));
    }
    assert_eq!(texts(&mut user), before);
    assert_eq!(user.transcript("round-0")[0], "How do I tune the catalogue search?");
}

#[test]
fn junk_seldom_changes_a_memory() {
    let mut user = User::new();
    for text in
        ["We decided to use Hugo for the blog.", "I prefer tabs to spaces.", "报表服务的数据库决定用 ClickHouse"]
    {
        user.say(text);
    }
    assert_eq!(user.all().len(), 3);
    let mut ignored = Rate::default();
    for junk in include_str!("../fixtures/junk.txt").lines() {
        let before = user.all();
        user.say(junk);
        ignored.count(user.all() == before, junk);
    }
    assert_rates([("ignored", ignored, 0.9)]);
}

#[test]
fn moving_a_chat_moves_its_memories() {
    let mut user = User::new();
    let said = chat("c", &["We decided to use Hugo for the blog."]);
    user.observe(&said);
    user.observe(&Chat { scope: Some(scope("default/site")), ..said.clone() });
    user.import(&claude_export(&[said]));
    assert_eq!(user.memory("Hugo").scope, scope("default/site"));
    assert_eq!(user.recall("Which generator does the blog use?").block, "");
}

#[test]
fn an_organisation_gets_private_history_only_with_consent() {
    let mut user = User::new();
    user.remember("I am allergic to penicillin");
    let mut bind =
        |organisation, confirmed| wait(user.engine.bind_account(organisation, confirmed, day(1))).unwrap().scope;
    assert_eq!(bind("work", None), None);
    assert_eq!(bind("work", Some(false)), Some(scope("account-work")));
    assert_eq!(bind("home", Some(true)), Some(scope("default")));
    assert_eq!(bind("third", None), Some(scope("account-third")));
    assert_eq!(bind("work", Some(true)), Some(scope("account-work")));
}

#[test]
fn the_users_own_dated_lines_are_no_block() {
    let log = "Kiln log\n- 2026-02-11 [decision] Fire on Sundays\n- 2026-02-12 [todo] Buy cones";
    let mut user = User::new();
    user.observe(&chat("c", &[log]));
    assert_eq!(user.transcript("c"), [log]);
    assert_eq!(user.remember(log).evidence.last().unwrap().quote, log);
    assert_eq!(wait(user.engine.keep("Log", log, &scope("default"), user.now)).unwrap().text, log);
}

#[test]
fn a_chat_given_as_it_stands_loses_what_was_edited_or_retried() {
    let mut user = User::new();
    let mut stands = |turns: &[&str], new_from| {
        user.observe(&aforesaid::exchange::Chat { new_from: Some(new_from), ..chat("c", turns) });
        user.transcript("c")
    };
    stands(&["My flat is in Leeds", "A"], 0);
    for turns in [
        &["My flat is in York", "B"][..],
        &["My flat is in York", "C"],
        &["My flat is in York", "C", "go on", "D"],
        &["My flat is in York", "C", "stop", "E"],
        &["My flat is in York", "C", "go on", "D"],
        &["My flat is in York", "C", "go on", "D", "why?", "F"],
    ] {
        assert_eq!(stands(turns, turns.len() as u32 - 2), turns);
    }
    // A history that was cut short takes nothing back, and what was never observed stays out.
    assert_eq!(stands(&["unseen", "G", "and then?", "H"], 2)[5..], ["F", "and then?", "H"]);
}
