//! What the user did to a memory or an excerpt holds in every text that goes to Claude.

use aforesaid::{
    engine::{Forget, SearchIn},
    record::Id,
};

use super::*;

const QUESTIONS: [&str; 3] =
    ["What is the budget for the regatta?", "Let's get back to planning the regatta", "What did we talk about today?"];

/// The figure is in a note, in the turn around it, in the title and in Claude's reply.
fn planner() -> User {
    let mut user = User::new();
    let turns = [
        "Help me plan the club regatta. Our budget for the regatta is 7400 pounds. The safety boat is booked for 6 June.",
        "With 7400 pounds for the regatta, I would spend half on the marquee and the catering.",
        "ok going with that split",
        "Good.",
    ];
    user.observe(&titled("regatta", "A regatta on a budget of 7400 pounds", &turns));
    user
}

/// Blocks, a brief, and what a search of excerpts gives.
fn outgoing(user: &mut User, exclude: &[Id]) -> Vec<String> {
    let options = RecallOptions { exclude: exclude.to_vec(), ..RecallOptions::default() };
    let mut texts = Vec::from(QUESTIONS.map(|prompt| user.recall_with(prompt, options.clone()).block));
    let options = HandOffOptions { exclude: exclude.to_vec(), ..HandOffOptions::default() };
    texts.push(wait(user.engine.hand_off("regatta", &options, user.now)).unwrap().text);
    if exclude.is_empty() {
        let found = user.search("regatta budget", SearchIn::Excerpts);
        texts.push(found.iter().map(|found| format!("{:?} {}\n", found.title, found.text)).collect());
    }
    texts
}

#[test]
fn a_memory_that_is_changed_or_taken_out_is_in_no_block_summary_brief_or_search() {
    assert!(
        outgoing(&mut planner(), &[]).iter().all(|text| text.contains("7400")),
        "{:#?}",
        outgoing(&mut planner(), &[])
    );
    let edits = [
        Edit { text: Some("Our budget for the regatta is 5100 pounds".to_owned()), ..Edit::default() },
        Edit { status: Some(Status::Dismissed), ..Edit::default() },
        Edit { status: Some(Status::Pending), ..Edit::default() },
        Edit { status: Some(Status::Archived), ..Edit::default() },
        Edit { tier: Some(Tier::Temporary), ..Edit::default() },
        Edit { scope: Some(scope("default/other")), ..Edit::default() },
    ];
    let check = |user: &mut User, exclude: &[Id], what: &str| {
        let texts = outgoing(user, exclude).join("\n");
        assert!(!texts.contains("7400") && texts.contains("6 June"), "{what}: {texts}");
    };
    for edit in edits {
        let mut user = planner();
        let id = user.memory("budget for the regatta is").id;
        user.edit(id, edit.clone());
        check(&mut user, &[], &format!("{edit:?}"));
        assert_eq!(user.recall(QUESTIONS[0]).block.contains("5100"), edit.text.is_some());
    }
    let mut user = planner();
    let id = user.memory("budget for the regatta is").id;
    check(&mut user, &[id], "unticked");
    user.forget(Forget::Memory(id));
    check(&mut user, &[], "forgotten");
}

#[test]
fn an_excerpt_is_taken_out_with_its_notes_and_picked_for_any_prompt() {
    let mut user = planner();
    let found = user.search("safety boat", SearchIn::Excerpts);
    let id: Id = found.iter().find(|found| found.text.contains("6 June")).unwrap().id.parse().unwrap();
    assert!(!outgoing(&mut user, &[id]).concat().contains("6 June"));

    let pick = |scope| RecallOptions { include: vec![id], scope: Some(scope), ..RecallOptions::default() };
    let picked = user.recall_with("Who wrote Middlemarch?", pick(scope("default")));
    assert_eq!(Vec::from_iter(picked.items.iter().map(|item| (item.id, item.reason))), [(id, Reason::Picked)]);
    assert_eq!(user.recall_with("Who wrote Middlemarch?", pick(scope("employer"))), Recall::default());
}

#[test]
fn a_chat_that_is_left_out_moved_or_forgotten_gives_nothing() {
    let mut user = planner();
    let blocks = |user: &mut User, options: RecallOptions| {
        QUESTIONS.map(|prompt| user.recall_with(prompt, options.clone()).block).concat()
    };
    let left_out = RecallOptions { exclude_conversations: vec!["regatta".to_owned()], ..RecallOptions::default() };
    assert_eq!(blocks(&mut user, left_out), "");

    let club = RecallOptions { scope: Some(scope("default/club")), ..RecallOptions::default() };
    wait(user.engine.move_chats(&["regatta".to_owned()], &scope("default/club"), user.now)).unwrap();
    assert_eq!(blocks(&mut user, RecallOptions::default()), "");
    assert!(blocks(&mut user, club.clone()).contains("6 June"));

    user.forget(Forget::Conversation("regatta".to_owned()));
    assert_eq!(blocks(&mut user, club), "");
    assert_eq!(crate::survival::rows(&user.store, "index/excerpts/").len(), 1, "only the manifest is left");
}

#[test]
fn a_chat_that_was_sent_an_excerpt_gets_neither_it_nor_its_notes_again() {
    let mut user = planner();
    assert!(send(&mut user, "new", QUESTIONS[1]).block.contains("6 June"));
    for prompt in ["When is the safety boat booked for?", QUESTIONS[1]] {
        assert!(!user.recall_with(prompt, within("new")).block.contains("6 June"), "{prompt}");
    }
}
