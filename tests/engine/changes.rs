use aforesaid::{
    engine::{Forget, RememberOptions},
    lifecycle::ReviewReason,
    record::{Edit, Kind, Role, Status, Tier},
};

use crate::{rates::*, support::*};

fn said(texts: &[&str]) -> User {
    let mut user = User::new();
    texts.iter().for_each(|text| user.say(text));
    user
}

fn status(status: Status) -> Edit {
    Edit { status: Some(status), ..Edit::default() }
}

fn reasons(user: &mut User) -> Vec<ReviewReason> {
    let now = user.tick();
    wait(user.engine.check(None, now)).unwrap().review.items.iter().map(|item| item.reason).collect()
}

#[test]
fn a_repeat_in_other_words_strengthens_one_memory() {
    for texts in [["We use Hugo for the blog.", "For the blog we use Hugo."], ["我不吃蒜", "对了，我不吃蒜的"]]
    {
        let mut user = User::new();
        texts.iter().for_each(|text| _ = user.remember(text));
        let [memory] = &user.all()[..] else { panic!("{texts:?} are not one memory") };
        assert_eq!(memory.evidence.len(), 2);
        assert!(memory.strength > 1.0);
    }
}

#[test]
fn a_new_name_or_another_order_of_numbers_is_never_taken_for_a_repeat() {
    for texts in [
        ["We use BullMQ for the job queue", "We switched from BullMQ to RabbitMQ for the job queue"],
        ["Our tests run on CircleCI", "Our tests run on TravisCI"],
        ["消息队列用ActiveMQ", "消息队列用RocketMQ"],
        ["Shelf 3 holds box 7", "Shelf 7 holds box 3"],
    ] {
        let mut user = User::new();
        texts.iter().for_each(|text| _ = user.remember(text));
        assert!(user.active().contains(&texts[1].to_owned()), "{texts:?}");
    }
}

#[test]
fn a_topic_keeps_its_history_and_only_its_last_value_is_recalled() {
    let mut user = said(&["I live in Ghent.", "I live in Lille now.", "I live in Porto now."]);
    let [ghent, lille, porto] = ["Ghent", "Lille", "Porto"].map(|town| user.memory(town));
    assert_eq!([ghent.status, lille.status, porto.status], [Status::Superseded, Status::Superseded, Status::Active]);
    assert_eq!((ghent.replaced_by, lille.replaced_by), (Some(lille.id), Some(porto.id)));
    assert_eq!(porto.replaces, [lille.id]);
    let history = wait(user.engine.history(lille.id, user.now)).unwrap();
    assert_eq!(Vec::from_iter(history.iter().map(|memory| memory.id)), [ghent.id, lille.id, porto.id]);
    let block = user.recall("Which city do I live in?").block;
    assert!(block.contains("Porto") && !block.contains("Ghent") && !block.contains("Lille"), "{block}");
}

#[test]
fn going_back_to_an_old_value_revives_its_memory() {
    let mut user = said(&["我住在珠海", "我搬到佛山了", "我现在住在珠海"]);
    assert_eq!(user.active(), ["我住在珠海"]);
    assert_eq!(user.memory("珠海").evidence.len(), 2);
}

#[test]
fn the_time_it_was_said_decides_and_not_the_order_of_arrival() {
    let mut user = User::new();
    user.now = day(9);
    user.observe(&dated(chat("later", &["I live in Lille now."]), day(5)));
    user.observe(&dated(chat("earlier", &["I live in Ghent."]), day(1)));
    assert_eq!(user.active(), ["I live in Lille now"]);
}

#[test]
fn a_wrong_supersession_can_be_undone_and_a_later_change_still_counts() {
    let mut user = said(&["I live in Ghent.", "I live in Lille now."]);
    let ghent = user.memory("Ghent").id;
    let restored = user.edit(ghent, status(Status::Active));
    assert_eq!((restored.status, restored.replaced_by, restored.to_verify), (Status::Active, None, None));
    assert!(user.memory("Lille").replaces.is_empty());
    user.say("I live in Porto now.");
    assert_eq!(user.active(), ["I live in Porto now"]);
}

#[test]
fn an_edited_or_pinned_memory_is_questioned_but_never_replaced() {
    let reworded = Edit { text: Some("I live in Ghent, Belgium".to_owned()), ..Edit::default() };
    for edit in [reworded, Edit { pinned: Some(true), ..Edit::default() }] {
        let mut user = said(&["I live in Ghent."]);
        let id = user.memory("Ghent").id;
        let text = user.edit(id, edit).text;
        user.say("I live in Ghent.");
        user.say("I live in Lille now.");
        let kept = wait(user.engine.get(id, user.now)).unwrap();
        assert_eq!((kept.status, kept.text), (Status::Active, text));
        assert!(kept.to_verify.unwrap().contains("Lille"));
    }
}

#[test]
fn a_dismissed_memory_stays_dismissed_whatever_is_said() {
    let mut user = said(&["I live in Ghent."]);
    let id = user.memory("Ghent").id;
    user.edit(id, status(Status::Dismissed));
    for text in ["I'm based in Ghent.", "I live in Lille now."] {
        user.say(text);
        assert_eq!(user.memory("Ghent").status, Status::Dismissed);
    }
    assert_eq!(user.memory("Lille").to_verify, None);
}

#[test]
fn a_conflict_keeps_both_and_asks_until_it_is_answered() {
    let mut user = User::new();
    let own = user.remember("I live in Ghent").id;
    let by_assistant = RememberOptions { by: Some(Role::Assistant), ..RememberOptions::default() };
    let saved = user.remember_with("I live in Lille now", by_assistant).id;
    assert_eq!(user.active().len(), 2);
    let question = user.memory("Ghent").to_verify.unwrap();
    assert!(question.contains("Lille") && question.contains("Ghent"), "{question}");
    assert_eq!(reasons(&mut user), [ReviewReason::Conflict]);
    assert_eq!(user.confirm(own).to_verify, None);
    assert_eq!(user.confirm(saved).to_verify, None);
    assert_eq!(reasons(&mut user), []);
}

#[test]
fn a_change_that_fits_two_subjects_retires_neither() {
    let mut user = User::new();
    user.remember("For the Heron app we use SQLite as the database");
    user.remember("For the Egret app we use MySQL as the database");
    user.remember("We switched the database to Postgres");
    assert_eq!(user.active().len(), 3);
    assert!(user.memory("SQLite").to_verify.is_some() && user.memory("MySQL").to_verify.is_some());
}

#[test]
fn a_wish_made_in_three_chats_is_proposed_and_confirming_makes_it_core() {
    for (wish, preference) in [("Shorter please", "When you answer: Shorter please"), ("请用中文", "回答时：请用中文")]
    {
        let mut user = said(&[wish, wish]);
        user.observe(&chat("other wish", &["no bullet points"]));
        assert_eq!(user.all(), []);
        user.say(wish);
        let proposal = user.memory(preference);
        assert_eq!((proposal.status, proposal.kind, proposal.evidence.len()), (Status::Pending, Kind::Preference, 3));
        assert_eq!(reasons(&mut user), [ReviewReason::CoreCandidate]);
        assert_eq!(user.recall("How do tides work?").block, "");
        assert_eq!(user.confirm(proposal.id).tier, Tier::Core);
        assert!(user.recall("How do tides work?").block.contains(preference));
    }
}

#[test]
fn a_wish_in_three_wordings_is_sometimes_proposed() {
    let mut proposed = Rate::default();
    for wishes in [
        ["Shorter please", "too long", "Be brief."],
        ["太长了", "shorter", "簡短一點"],
        ["用中文", "请用中文回答", "说中文"],
        ["no emojis", "Stop using emojis.", "drop the emojis please"],
        ["More detail please", "Go into more detail.", "in more detail"],
        ["别用列表", "不要用列表", "请不要列表"],
    ] {
        proposed.count(matches!(&said(&wishes).all()[..], [only] if only.evidence.len() == 3), wishes[0]);
    }
    assert_rates([("proposed", proposed, 0.3)]);
}

#[test]
fn a_wish_repeated_within_one_chat_is_not_proposed() {
    let mut user = User::new();
    user.observe(&chat("c", &["shorter", "OK.", "too long", "OK.", "be brief"]));
    assert_eq!(user.all(), []);
}

#[test]
fn forget_that_dismisses_the_memory_meant_and_forget_it_does_nothing() {
    for (kept, meant, idle, retraction) in [
        (["My wife loves jazz", "I love hiking"], "I love jazz", "Forget it.", "Forget that I like jazz."),
        (["我老婆喜欢爵士乐", "我喜欢爬山"], "我很喜欢爵士乐", "算了", "忘掉我喜欢爵士乐这件事"),
    ] {
        let mut user = User::new();
        kept.iter().for_each(|text| drop(user.remember(text)));
        let id = user.remember(meant).id;
        user.say(idle);
        assert_eq!(user.active().len(), 3);
        user.say(retraction);
        assert_eq!(user.active(), [kept[1], kept[0]]);
        assert_eq!(Vec::from_iter(user.list(Status::Dismissed).iter().map(|memory| memory.id)), [id]);
        assert_eq!(user.all().len(), 3, "the request is no memory");
    }
}

#[test]
fn forgetting_a_memory_or_its_chat_never_revives_what_it_replaced() {
    for by_chat in [false, true] {
        let mut user = said(&["I live in Ghent.", "I live in Lille now."]);
        let (before, lille) = (user.backup(), user.memory("Lille"));
        user.forget(if by_chat {
            Forget::Conversation(lille.conversation().to_owned())
        } else {
            Forget::Memory(lille.id)
        });
        user.import(&before);
        assert_eq!(user.memory("Ghent").status, Status::Superseded);
        assert!(!user.holds("Lille"));
    }
}

#[test]
fn withdrawing_the_message_that_made_a_change_undoes_it() {
    let mut user = said(&["I live in Ghent."]);
    let mut moved = chat("c", &["I live in Lille now."]);
    moved.messages[0].id = Some("first".to_owned());
    user.observe(&moved);
    let mut edited = chat("c", &["What is there to see in Lille?"]);
    edited.messages[0].replaces = Some("first".to_owned());
    user.observe(&edited);
    assert_eq!(user.active(), ["I live in Ghent"]);
}

#[test]
fn a_change_stays_in_its_scope() {
    let mut user = User::new();
    user.remember("The database is MySQL");
    user.remember_with("The database is now Postgres", RememberOptions { scope: scope("work"), ..Default::default() });
    assert_eq!(user.active().len(), 2);
}

#[test]
fn numbered_notes_mostly_stay() {
    let mut user = User::new();
    for number in 0..12 {
        user.remember(&format!("Note {number}: project alpha uses port {}", 8000 + number));
        user.remember(&format!("Writer {} memory {}", number % 3, number / 3));
        user.remember(&format!("第{number}条：青鹭项目的端口是{}", 8000 + number));
    }
    let (notes, mut stayed) = (user.all(), Rate::default());
    assert_eq!(notes.len(), 36, "none is merged");
    notes.iter().for_each(|note| stayed.count(note.status == Status::Active, &note.text));
    assert_rates([("stayed", stayed, 0.9)]);
}
