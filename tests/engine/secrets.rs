//! No secret reaches the store, or stays in it once it is known for one.

use aforesaid::{
    engine::{HandOffOptions, RecallOptions, RememberOptions},
    exchange::{Chat, ChatMessage},
    recall::Reason,
    record::{Edit, Role, Scope, Tier},
    store::{Batch, Store},
    text::secrets::RULES_VERSION,
};
use serde_json::json;

use crate::support::*;

fn reply(text: &str) -> Chat {
    Chat { messages: vec![ChatMessage::new(Role::Assistant, text)], ..chat("c", &[]) }
}

#[test]
fn a_secret_that_a_later_call_repeats_stays_out() {
    let mut user = User::new();
    user.observe(&chat("c", &["The NAS password is fakefish."]));
    user.observe(&reply("Then fakefish is weak, even for Postgres16."));
    assert_eq!(user.transcript("c")[1], "Then [REDACTED] is weak, even for Postgres16.");
}

#[test]
fn it_stays_out_after_a_restart_and_the_whole_chat_adds_nothing() {
    let turns = ["The NAS password is Fakeword88, and my PIN is 0042.", "Try Fakeword88 or 0042 on Postgres16."];
    let mut user = User::new();
    user.observe(&chat("c", &turns[..1]));
    User::on(user.store.clone()).observe(&reply(turns[1]));
    assert_eq!(User::on(user.store.clone()).observe(&chat("c", &turns)).added, 0);
    assert!(user.transcript("c")[1].starts_with("Try [REDACTED] or [REDACTED] on"));
}

#[test]
fn an_answer_is_known_by_a_question_that_came_in_another_call() {
    let mut user = User::new();
    user.observe(&chat("c", &["Set up my router", "Which passphrase should it have?"]));
    User::on(user.store.clone()).observe(&chat("c", &["fakefish"]));
    assert_eq!(user.transcript("c")[2], "[REDACTED]");
}

#[test]
fn a_file_is_redacted_before_it_is_split() {
    let words = [
        "otter", "lamp", "river", "cabin", "pencil", "maple", "violin", "harbor", "tunnel", "magnet", "oyster",
        "velvet",
    ];
    let phrase: String = words.iter().zip(1..).map(|(word, number)| format!("{number}. {word}\n")).collect();
    let key = "-----BEGIN OPENSSH PRIVATE KEY-----\nFAKEFAKEFAKEFAKEFAKEFAKE0000\n-----END OPENSSH PRIVATE KEY-----";
    let file = format!("- I keep bees\n\n{key}\n\n# Recovery phrase\n{phrase}\n# 常用密码\n- 邮箱：fakeword\n");
    let mut user = User::new();
    user.import(&file);
    user.import(&json!({ "conversations_memory": "**Logins**\n- Hulu: Fakeword88" }).to_string());
    assert!(user.holds("bees"));
    for secret in ["FAKEFAKE", "violin", "fakeword"] {
        assert!(!user.holds(secret), "{secret}");
    }
}

#[test]
fn a_line_that_may_hold_a_secret_waits_to_be_picked() {
    let mut user = User::new();
    let options = RememberOptions { tier: Some(Tier::Core), ..RememberOptions::default() };
    let memory = user.remember_with("My NAS opens with F4keW0rd7", options);
    let recall = user.recall("How do I get into my NAS?");
    assert_eq!((&*recall.block, recall.suggestions[0].reason), ("", Reason::MaybeSecret));
    let picked = RecallOptions { include: vec![memory.id], ..RecallOptions::default() };
    assert!(user.recall_with("How do I get into my NAS?", picked).block.contains("F4keW0rd7"));

    user.observe(&chat("c", &["My NAS opens with F4keW0rd7", "Noted."]));
    let brief = wait(user.engine.hand_off("c", &HandOffOptions::default(), user.now)).unwrap().text;
    let profile = wait(user.engine.profile(&Scope::default(), user.now)).unwrap();
    let masked = wait(user.engine.mask(&[memory.text])).unwrap();
    assert!(brief.contains("Noted") && !format!("{brief} {profile:?} {masked:?}").contains("F4keW0rd7"));
}

#[test]
fn a_secret_that_is_edited_out_is_gone_and_no_older_copy_brings_it_back() {
    let said = chat("c", &["Remember: the shed tablet takes Fakeword88 to start", "So Fakeword88 it is."]);
    let mut user = User::new();
    user.observe(&said);
    let (memory, backup) = (user.memory("shed"), user.backup());
    let mut other = User::new();
    other.import(&backup);

    let text = "The shed tablet takes the usual to start";
    assert_eq!(user.edit(memory.id, Edit { text: Some(text.to_owned()), ..Edit::default() }).id, memory.id);
    user.import(&backup);
    user.observe(&said);
    other.import(&user.backup());
    for mut user in [user, other] {
        assert!(!user.holds("Fakeword88"));
        assert_eq!((user.active(), user.transcript("c").len()), (vec![text.to_owned()], 2));
    }
}

#[test]
fn a_store_or_a_backup_from_older_rules_is_redacted_again() {
    // Words of one length, so that every span holds.
    let version = format!(",\"redactedBy\":{RULES_VERSION}");
    let as_of_old = |text: &str| text.replace("cabin size", "cabin gate").replace(&version, "");
    let mut user = User::new();
    user.observe(&chat("c", &["Remember: the cabin size code is 004217", "Noted: 004217."]));
    let (memory, backup) = (user.memory("cabin"), as_of_old(&user.backup()));
    let mut batch = Batch::default();
    for (key, value) in wait(user.store.range("", "~", u32::MAX)).unwrap() {
        if !key.starts_with("index/") {
            batch.writes.insert(key, Some(as_of_old(&String::from_utf8(value).unwrap()).into_bytes()));
        }
    }
    wait(user.store.commit(user.revision(), batch)).unwrap();

    let mut restored = User::new();
    restored.import(&backup);
    for mut user in [User::on(user.store), restored] {
        assert!(!user.holds("004217"));
        assert_eq!(user.memory("gate code is [REDACTED]").id, memory.id);
    }
}

#[test]
fn the_profile_is_masked() {
    let mut user = User::new();
    user.remember("My accountant is Noor Haddad, at noor@example.com");
    let masking = json!({ "masking": { "enabled": true, "names": ["Noor Haddad"] } });
    wait(user.engine.configure(&masking, user.now)).unwrap();
    let profile = format!("{:?}", wait(user.engine.profile(&Scope::default(), user.now)).unwrap());
    assert!(profile.contains("[USER_NAME], at [EMAIL]") && !profile.to_lowercase().contains("noor"), "{profile}");
}

#[test]
fn a_secret_that_one_edit_put_in_and_another_took_out_does_not_come_back_with_a_backup() {
    let mut user = User::new();
    let id = user.remember("The shed tablet is slow").id;
    let reworded = |text: &str| Edit { text: Some(text.to_owned()), ..Edit::default() };
    user.edit(id, reworded("The shed tablet takes Fakeword88 to start"));
    let backup = user.backup();
    user.edit(id, reworded("The shed tablet takes the usual to start"));
    user.import(&backup);
    assert!(backup.contains("Fakeword88") && !user.holds("Fakeword88"));
}
