//! Message text goes when the setting says, and memories outlive it.

use aforesaid::{
    Engine,
    engine::{ChatsOptions, Forget},
    record::Retention,
};
use serde_json::json;

use crate::support::*;

fn retaining(retention: &str) -> User {
    let mut user = User::new();
    wait(user.engine.configure(&json!({ "retention": retention }), user.now)).unwrap();
    user
}

#[test]
fn after_ninety_days_only_the_memory_and_its_quote_are_left() {
    let mut user = retaining("90days");
    let turns = ["We decided to use BullMQ for the job queue.", "An okapi would approve."];
    let said = dated(chat("talk", &turns), day(0));
    user.observe(&said);
    user.now = day(89);
    user.idle();
    assert!(user.holds("okapi"));
    user.now = day(91);
    user.idle();
    assert!(!user.holds("okapi"));
    assert_eq!(user.observe(&said).added, 0);
    assert!(!user.holds("okapi"));
    let memory = user.memory("BullMQ");
    assert!(memory.evidence[0].quote.contains("BullMQ"));

    let mut restored = User::new();
    restored.import(&user.backup());
    assert_eq!(restored.active(), user.active());
    user.forget(Forget::Memory(memory.id));
    assert!(!user.holds("BullMQ"));
}

#[test]
fn with_no_text_kept_the_user_can_still_accept_what_was_just_proposed() {
    let mut user = retaining("never");
    let turns = [
        "Which job queue suits the okapi resizer?",
        "I recommend using BullMQ for the job queue.",
        "OK, let's go with that.",
        "Good luck, ibex.",
    ];
    user.observe(&chat("talk", &turns[..2]));
    assert!(!user.holds("okapi"));
    user.observe(&chat("talk", &turns));
    assert!(user.active()[0].contains("BullMQ"));
    user.now = day(1);
    user.idle();
    assert_eq!(user.transcript("talk"), ["", "", "", ""]);
}

#[test]
fn no_backup_sets_the_retention_or_names_a_summariser() {
    let mut user = retaining("90days");
    let summariser = json!({ "summariser": { "url": "http://127.0.0.1:1/v1", "model": "okapi" } });
    wait(user.engine.configure(&summariser, user.now)).unwrap();
    assert!(wait(user.engine.configure(&json!({ "retention": "never" }), user.now)).is_err());
    let mut other = User::new();
    other.import(&user.backup());
    let device = wait(other.engine.settings()).unwrap().device;
    assert_eq!((device.retention, device.summariser), (Retention::Forever, None));
}

#[test]
fn the_setting_takes_effect_at_once_even_with_no_model_and_the_chat_is_still_listed() {
    let mut user = User::new();
    user.observe(&dated(chat("talk", &["Tell me about the okapi.", "It is shy."]), day(0)));
    let mut bare = wait(Engine::open(user.store.clone())).unwrap();
    wait(bare.configure(&json!({ "retention": "90days" }), day(100))).unwrap();
    assert!(!user.holds("okapi"));
    assert_eq!(wait(user.engine.chats(&ChatsOptions::default())).unwrap().chats[0].id, "talk");
    assert_eq!(wait(user.engine.scopes()).unwrap(), [scope("default")]);
}

#[test]
fn seeing_part_of_a_chat_again_adds_nothing_once_its_text_is_gone() {
    let mut user = retaining("never");
    let turns = ["Hello", "Hi.", "We decided to use BullMQ for the job queue.", "Good.", "Thanks", "Bye."];
    user.observe(&chat("talk", &turns));
    assert_eq!(user.observe(&chat("talk", &turns[2..])).added, 0);
}

#[test]
fn a_shorter_retention_spares_what_was_just_pasted_and_what_has_no_date() {
    let mut user = User::new();
    user.import("You: Tell me about the okapi.\nClaude: It is shy.");
    let mut undated = chat("talk", &["Tell me about the ibex."]);
    undated.messages[0].at = None.into();
    user.observe(&undated);
    wait(user.engine.configure(&json!({ "retention": "90days" }), user.now)).unwrap();
    assert!(user.holds("It is shy") && user.transcript("talk")[0].contains("ibex"));
}

#[test]
fn a_restore_asks_about_the_retention_and_takes_each_setting_that_was_not_changed_here() {
    let (mut user, mut other) = (retaining("90days"), User::new());
    let theirs = json!({ "maxCore": 2, "maxTokens": 500, "masking": { "enabled": true, "names": ["Ada"] } });
    wait(user.engine.configure(&theirs, user.now)).unwrap();
    wait(other.engine.configure(&json!({ "maxCore": 9, "masking": { "names": ["Bo"] } }), day(0))).unwrap();
    assert_eq!(other.import(&user.backup()).retention, Some(Retention::NinetyDays));
    let settings = wait(other.engine.settings()).unwrap().shared;
    assert_eq!((settings.max_core, settings.max_tokens, settings.masking.enabled), (9, 500, true));
    assert_eq!(settings.masking.names, ["Bo", "Ada"]);
}
