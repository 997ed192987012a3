//! What the merge does with two copies of one chat, in a restore as in sync.

use aforesaid::{
    engine::Forget,
    exchange::{Chat, ChatMessage},
    record::{Edit, Role, Status},
};

use super::device::{linked, settle};
use crate::support::*;

fn reply(text: &str) -> Chat {
    let message = ChatMessage { id: Some("reply".to_owned()), ..ChatMessage::new(Role::Assistant, text) };
    Chat { messages: vec![message], ..chat("one", &[]) }
}

#[test]
fn an_older_backup_undoes_neither_a_new_title_nor_a_reply_that_grew() {
    let mut user = User::new();
    user.observe(&Chat { title: Some("Zebra".to_owned()), ..reply("Use SQL") });
    let backup = user.backup();
    user.observe(&Chat { title: Some("Aardvark".to_owned()), ..reply("Use SQLite, in WAL mode.") });
    let newer = user.backup();
    user.import(&backup);
    assert_eq!(user.backup(), newer);
}

#[test]
fn a_chat_continued_on_two_devices_keeps_both_turns_in_the_order_they_were_said() {
    let mut devices = linked::<2>();
    devices[0].user.observe(&dated(chat("one", &["First", "Yes"]), day(1)));
    settle(&mut devices);
    for (device, (turns, today)) in devices.iter_mut().zip([(["Third", "Fine"], 3), (["Second", "Good"], 2)]) {
        device.user.observe(&dated(chat("one", &turns), day(today)));
    }
    settle(&mut devices);
    for device in &mut devices {
        assert_eq!(device.user.transcript("one"), ["First", "Yes", "Second", "Good", "Third", "Fine"]);
    }
}

#[test]
fn another_rendering_of_a_message_does_not_bring_back_what_was_forgotten_in_it() {
    let mut devices = linked::<2>();
    let said = |text| {
        let message = ChatMessage { id: Some("m1".to_owned()), ..ChatMessage::new(Role::User, text) };
        Chat { messages: vec![message], ..chat("one", &[]) }
    };
    devices[0].user.observe(&said("I'm allergic to mangoes. What can I bake?"));
    let allergy = devices[0].user.memory("mangoes").id;
    devices[0].user.forget(Forget::Memory(allergy));
    devices[1].user.observe(&said("I'm allergic to mangoes. What can I bake? (Edited)"));
    devices[1].user.observe(&reply("Scones."));
    settle(&mut devices);
    assert!(devices.iter_mut().all(|device| !device.user.holds("mangoes") && !device.folder_holds("mangoes")));
}

#[test]
fn what_a_forgotten_memory_had_replaced_stays_retired_unless_the_user_brought_it_back() {
    for brings_back in [false, true] {
        let mut devices = linked::<2>();
        devices[0].user.say("I live in Ghent.");
        devices[0].user.say("I live in Lille now.");
        settle(&mut devices);
        let [old, new] = ["Ghent", "Lille"].map(|town| devices[0].user.memory(town).id);
        devices[0].user.forget(Forget::Memory(new));
        if brings_back {
            devices[0].user.edit(old, Edit { status: Some(Status::Active), ..Edit::default() });
        }
        devices[1].user.now = day(5);
        settle(&mut devices);
        let expected = if brings_back { Status::Active } else { Status::Superseded };
        assert_eq!(devices.each_mut().map(|device| device.user.memory("Ghent").status), [expected; 2]);
    }
}

#[test]
fn a_backup_whose_default_is_another_organisation_is_restored_beside_ours() {
    let [mut home, mut work] = [User::new(), User::new()];
    wait(home.engine.bind_account("home", None, day(0))).unwrap();
    wait(work.engine.bind_account("work", None, day(0))).unwrap();
    home.remember("I love bluegrass.");
    work.import(&home.backup());
    assert_eq!(work.memory("bluegrass").scope, scope("account-home"));
}

#[test]
fn a_chat_that_another_device_filed_in_a_scope_since_forgetting_it_keeps_its_earlier_messages() {
    let mut devices = linked::<2>();
    devices[0].user.observe(&chat("one", &["First", "Yes"]));
    devices[1].user.now = day(2);
    devices[1].user.forget(Forget::Scope(scope("default/garden")));
    devices[1].user.observe(&Chat { scope: Some(scope("default/garden")), ..chat("one", &["Second", "Good"]) });
    settle(&mut devices);
    for device in &mut devices {
        assert_eq!(device.user.transcript("one"), ["First", "Yes", "Second", "Good"]);
    }
}
