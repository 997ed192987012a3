//! Only the user's word counts: anybody else's waits as pending.

use aforesaid::{
    engine::{Forget, ProposeOptions, ReviewOptions},
    record::{Memory, Status},
};

use crate::support::*;

fn propose(user: &mut User, text: &str, conversation: Option<&str>) -> Vec<Memory> {
    let (options, now) = (ProposeOptions { conversation: conversation.map(str::to_owned), scope: None }, user.tick());
    wait(user.engine.propose(text, &options, now)).unwrap()
}

#[test]
fn a_proposal_that_contradicts_a_memory_is_flagged_and_replaces_it_only_once_confirmed() {
    let mut user = User::new();
    let ours = user.remember("I live in Lisbon");
    let proposed = propose(&mut user, "- I live in Porto now", None).remove(0);
    assert_eq!((proposed.status, user.active()), (Status::Pending, vec![ours.text.clone()]));
    user.idle();
    let review = wait(user.engine.review(&ReviewOptions::default(), user.now)).unwrap();
    assert_eq!(Vec::from_iter(review.conflicts.iter().map(|(old, new)| (old.id, new.id))), [(ours.id, proposed.id)]);
    user.confirm(proposed.id);
    assert_eq!(user.active(), [proposed.text]);
}

#[test]
fn proposing_adds_only_what_is_new_and_never_what_was_forgotten() {
    let mut user = User::new();
    let ours = user.remember("I am allergic to peanuts");
    let text = "- I am allergic to peanuts\n- The shop ships on Mondays";
    let new = propose(&mut user, text, None);
    assert_eq!(Vec::from_iter(new.iter().map(|memory| &*memory.text)), ["The shop ships on Mondays"]);
    assert_eq!(user.memory("peanuts").evidence, ours.evidence);
    assert_eq!(propose(&mut user, text, None), []);
    user.forget(Forget::Memory(new[0].id));
    assert_eq!(propose(&mut user, text, None), []);
    assert!(!user.holds("Mondays"));
}

#[test]
fn a_summary_in_a_chat_is_stored_once_and_goes_with_that_chat() {
    let mut user = User::new();
    let summary = "Here it is:\n\n- **Queue:** the resizer uses BullMQ\n- 上传文件不超过 20 MB";
    user.observe(&chat("talk", &["Please sum this up.", summary]));
    let proposed = propose(&mut user, summary, Some("talk"));
    let texts = Vec::from_iter(proposed.iter().map(|memory| (&*memory.text, memory.status)));
    assert_eq!(texts, [("Queue: the resizer uses BullMQ", Status::Pending), ("上传文件不超过 20 MB", Status::Pending)]);
    assert_eq!((user.transcript("talk").len(), propose(&mut user, summary, Some("talk"))), (2, vec![]));
    user.forget(Forget::Conversation("talk".to_owned()));
    assert!(!user.holds("BullMQ"));
}

#[test]
fn a_stale_proposal_that_came_before_the_chats_were_read_changes_nothing() {
    let mut user = User::new();
    user.now = day(300);
    propose(&mut user, "- I live in Ghent", None);
    user.observe(&dated(chat("first", &["I live in Ghent.", "Good."]), day(1)));
    assert_eq!((user.memory("Ghent").at, user.memory("Ghent").strength), (Some(day(1)), 1.0));
    user.observe(&dated(chat("then", &["I live in Lille now.", "Good."]), day(150)));
    assert_eq!(user.active(), [user.memory("Lille").text]);
}

#[test]
fn a_line_that_was_passed_over_as_known_stays_out_once_that_memory_is_forgotten() {
    let mut user = User::new();
    let ours = user.remember("I am allergic to peanuts");
    propose(&mut user, "- I am allergic to peanuts", None);
    user.forget(Forget::Memory(ours.id));
    assert_eq!(propose(&mut user, "- I am allergic to peanuts", None), []);
}
