//! What the user asks not to be remembered is not stored, and nor is its reply.

use aforesaid::{
    exchange::{Chat, ChatMessage},
    record::Role,
};

use crate::support::*;

#[test]
fn the_turn_and_the_title_made_from_it_stay_out_and_the_chat_goes_on() {
    for asked in ["I owe Zorblatt 40,000. Please don't save this.", "以下内容不要记录：我欠 Zorblatt 四万。"]
    {
        let turns = [asked, "Zorblatt can wait.", "I never eat quinoa.", "Noted."];
        let said = Chat { title: Some("Debt to Zorblatt".to_owned()), ..chat("c", &turns) };
        let mut user = User::new();
        assert_eq!(user.observe(&said).off_record, 1);
        assert_eq!(user.import(&claude_export(&[said])).messages, 0);
        assert!(!user.holds("Zorblatt"));
        assert!(user.all().iter().all(|memory| memory.text.contains("quinoa")));
        assert_eq!(user.transcript("c")[2..], turns[2..]);
    }
}

#[test]
fn a_reply_stays_out_that_comes_in_a_later_call_to_another_process() {
    let reply = |text: &str| Chat { messages: vec![ChatMessage::new(Role::Assistant, text)], ..chat("c", &[]) };
    let mut user = User::new();
    for asked in ["Off the record: I am suing Zorblatt", "Not for your memory: Zorblatt has settled with me"] {
        user.observe(&chat("c", &[asked]));
        User::on(user.store.clone()).observe(&reply("Be careful with Zorblatt."));
        user.observe(&chat("c", &[&format!("What is {} squared?", asked.len())]));
        user.observe(&reply(&format!("It is {}.", asked.len().pow(2))));
    }
    assert!(!user.holds("Zorblatt"));
    assert_eq!(user.transcript("c").iter().filter(|text| text.starts_with("It is")).count(), 2);
}

#[test]
fn the_turn_before_can_be_taken_off_the_record() {
    let turns =
        ["I keep bees.", "Lovely.", "I work at Zorblatt.", "Zorblatt is large.", "That was off the record.", "OK."];
    let mut user = User::new();
    user.observe(&chat("c", &turns[..4]));
    user.observe(&chat("c", &turns));
    user.import(&claude_export(&[chat("c", &turns)]));
    assert!(user.holds("bees") && !user.holds("Zorblatt"));
}
