//! Past a limit, that item alone is refused. `bench/speed/growth.mjs` times what is below them.

use aforesaid::{exchange::Chat, record::Scope, store::RamStore};

use crate::{support::*, survival::*};

#[test]
fn a_message_or_title_past_a_limit_is_refused_and_the_rest_of_its_chat_is_kept() {
    let mut user = quick(RamStore::default());
    let mut given = chat("c", &[HUGO, &"x".repeat(16_000_001), "long id", "long speaker", "好的"]);
    given.title = Some("题".repeat(1001));
    given.messages[2].id = Some("i".repeat(501));
    given.messages[3].speaker = Some("s".repeat(501));
    given.messages[4].id = Some("号".repeat(500));
    let observed = user.observe(&given);
    let refused = [
        "message 2 has over 16 MB of text",
        "message 3 has an id of over 500 characters",
        "message 4 has a speaker of over 500 characters",
        "the title has over 1000 characters",
    ];
    assert_eq!(observed.refused, refused);
    assert_eq!(Vec::from_iter(observed.messages.iter().map(Option::is_some)), [true, false, false, false, true]);
    assert_eq!(user.transcript("c"), [HUGO, "好的"]);
    given.title = Some("题".repeat(1000));
    assert_eq!(user.observe(&given).refused, refused[..3]);
}

#[test]
fn a_chat_grows_to_its_limit_and_no_further() {
    let mut user = quick(RamStore::default());
    let turns = Vec::from_iter((0..20_001).map(|number| number.to_string()));
    let part = |turns: &[String]| chat("long", &Vec::from_iter(turns.iter().map(String::as_str)));
    assert_eq!(wait(user.engine.observe(&part(&turns[..20_000]), user.now)).unwrap().added, 20_000);
    for too_long in [part(&turns), part(&turns[20_000..])] {
        assert_eq!(wait(user.engine.observe(&too_long, user.now)).unwrap_err().code(), "limit_exceeded");
    }
    assert_eq!(wait(user.engine.observe(&part(&turns[19_998..20_000]), user.now)).unwrap().added, 0);

    let file = claude_export(&[part(&turns), chat("short", &[HUGO])]);
    let report = wait(user.engine.import(file.as_bytes(), &Scope::default(), user.now)).unwrap();
    assert_eq!((report.conversations, report.skipped.len()), (1, 1));
}

#[test]
fn hundreds_of_identical_messages_are_told_apart_in_any_window() {
    let mut user = quick(RamStore::default());
    let replies = Vec::from_iter((0..400).map(|number| format!("Part {number}")));
    let turns = Vec::from_iter(replies.iter().flat_map(|reply| ["continue", reply]));
    let mut added = |turns: &[&str]| wait(user.engine.observe(&chat("c", turns), day(0))).unwrap().added;
    assert_eq!([added(&turns[200..600]), added(&turns[400..]), added(&turns[500..700])], [400, 200, 0]);
    assert_eq!(user.transcript("c"), turns[200..]);
}

#[test]
fn an_accent_typed_either_way_is_one_message() {
    let mut user = quick(RamStore::default());
    user.observe(&Chat { title: Some("Cafe\u{301}".to_owned()), ..chat("c", &["The cafe\u{301} opens at nine"]) });
    let revision = user.revision();
    user.observe(&Chat { title: Some("Café".to_owned()), ..chat("c", &["The café opens at nine"]) });
    assert_eq!(user.revision(), revision);
}
