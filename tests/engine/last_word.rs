//! Claude gets the last word: by a retirement, a tie, or a correction.

use aforesaid::{
    engine::{Alteration, RecallOptions, RememberOptions},
    recall::Reason,
    record::{Edit, Memory, Role, Status},
};

use crate::{rates::*, support::*};

fn history(user: &mut User, memory: &Memory) -> Vec<Memory> {
    wait(user.engine.history(memory.id, user.now)).unwrap()
}

/// The file's first lines give its format.
#[test]
fn sequences_mostly_end_as_their_headings_say() {
    let [mut merged, mut linked, mut retired, mut stayed, mut unasked, mut withdrawn] = <[Rate; 6]>::default();
    let lines = include_str!("../fixtures/changes.txt").lines();
    let mut heading = "";
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') {
            heading = line;
            continue;
        }
        let (mut user, mut kept) = (User::new(), Vec::new());
        for text in line.split(" | ").flat_map(|chat| chat.split(" > ")) {
            match text.strip_prefix("FORGET ") {
                Some(meant) => user.say(&format!("Forget that {meant}")),
                None => kept.push(user.remember(text)),
            }
        }
        let (active, last) = (user.list(Status::Active), &kept[kept.len() - 1]);
        match heading {
            "[one memory]" => merged.count(user.all().len() == 1, line),
            "[the last replaces the rest]" => {
                linked.count(history(&mut user, &kept[0]).iter().any(|one| one.id == last.id), line);
                retired.count(matches!(&active[..], [only] if only.id == last.id), line);
            }
            "[all stay, with no question]" => {
                stayed.count(active.len() == kept.len(), line);
                unasked.count(active.iter().all(|memory| memory.against.is_empty()), line);
            }
            "[all stay, with a question]" => stayed.count(active.len() == kept.len(), line),
            "[only the first is withdrawn]" => {
                withdrawn.count(active.len() + 1 == kept.len() && active.iter().all(|one| one.id != kept[0].id), line);
            }
            other => panic!("{other} is no heading"),
        }
    }
    assert_rates([
        ("merged", merged, 0.6),
        ("tied or retired", linked, 0.85),
        ("retired", retired, 0.5),
        ("stayed", stayed, 0.85),
        ("unasked", unasked, 0.85),
        ("withdrawn", withdrawn, 0.6),
    ]);
}

const CHANGES: [(&str, &str, &str, &str); 8] = [
    ("I drive a diesel Passat", "Sold the Passat, I'm on an e-bike now", "Which fuel does my car take?", "e-bike"),
    ("I work night shifts at the bakery", "They moved me to mornings", "What shifts do I work?", "mornings"),
    ("My left wrist is in a cast", "The cast came off today", "What is wrong with my wrist?", "came off"),
    ("The workshop is in room 12", "The workshop got moved to the annex", "Which room is the workshop in?", "annex"),
    ("我养了一只叫团子的猫", "团子送给我表姐养了", "我的猫叫什么", "表姐"),
    ("我在一家物流公司做会计", "上周从物流公司辞职了", "我是做什么工作的", "辞职"),
    ("房租每月三千二", "房东把租金涨到三千五了", "我的房租是多少", "三千五"),
    ("我每天喝三杯咖啡", "咖啡彻底戒了", "我一天喝几杯咖啡", "戒了"),
];

#[test]
fn an_earlier_state_seldom_goes_without_the_later_and_never_after_it() {
    let mut told = Rate::default();
    for (earlier, later, prompt, news) in CHANGES {
        let mut user = User::new();
        [earlier, later].into_iter().for_each(|text| _ = user.remember(text));
        let block = user.recall(prompt).block;
        told.count(block.contains(news), &block);
        if let Some((old, new)) = block.find(earlier).zip(block.find(later)) {
            assert!(old < new, "{block}");
        }
    }
    assert_rates([("told", told, 0.75)]);
}

/// A pinned memory cannot be retired, so the two are tied however sure the model is.
fn tied() -> (User, Memory, Memory) {
    let mut user = User::new();
    let old = user.remember("The staging port is 8080");
    user.edit(old.id, Edit { pinned: Some(true), ..Edit::default() });
    let new = user.remember("The staging port is now 9090");
    (user, old, new)
}

#[test]
fn tied_memories_share_a_history_and_go_together_or_not_at_all() {
    let (mut user, old, new) = tied();
    for memory in [&old, &new] {
        assert_eq!(Vec::from_iter(history(&mut user, memory).iter().map(|one| one.id)), [old.id, new.id]);
    }
    let whole = user.recall("Is the staging port 8080?");
    assert_eq!(Vec::from_iter(whole.items.iter().map(|item| item.id)), [old.id, new.id]);
    for most in (20..whole.tokens).step_by(4) {
        let options = RecallOptions { max_tokens: Some(most), ..RecallOptions::default() };
        let block = user.recall_with("Is the staging port 8080?", options).block;
        assert!(!block.contains("is 8080"), "within {most} tokens: {block}");
    }
}

#[test]
fn both_hold_once_the_user_says_so() {
    let (mut user, old, new) = tied();
    assert_eq!(history(&mut user, &old)[0].tied_to, Some(vec![new.id]));
    user.confirm(old.id);
    assert_eq!(history(&mut user, &old)[0].tied_to, None);
    assert_eq!(user.active().len(), 2);
}

#[test]
fn a_model_can_question_the_users_word_but_not_retire_it() {
    let mut user = User::new();
    let own = user.remember("I am allergic to walnuts");
    let by_assistant = RememberOptions { by: Some(Role::Assistant), ..RememberOptions::default() };
    user.remember_with("I am no longer allergic to walnuts", by_assistant);
    let kept = wait(user.engine.get(own.id, user.now)).unwrap();
    assert!(kept.status == Status::Active && kept.to_verify.is_some(), "{kept:?}");
}

/// Sends an unrelated prompt to the chat, and gives the corrections that went with it.
fn corrections(user: &mut User) -> Vec<String> {
    let prompt = format!("Write a limerick about {} owls", user.revision());
    let recall = user.recall_with(&prompt, RecallOptions { conversation: Some("c".to_owned()), ..Default::default() });
    user.observe(&chat("c", &[&format!("{}\n\n{prompt}", recall.block), "Here you are."]));
    recall.items.into_iter().filter(|item| item.reason == Reason::Correction).map(|item| item.text).collect()
}

#[test]
fn a_chat_gets_one_correction_for_an_edit_an_undo_a_change_and_a_change_back() {
    let (first, edited, changed) = ("I live in Ghent", "I live in Ghent, by the station", "I live in Lille now");
    let mut user = User::new();
    let id = user.remember(first).id;
    user.observe(&chat("c", &["Hello", "Hello."]));
    wait(user.engine.mark_used(&[id], "c", user.now)).unwrap();
    let mut expect = |act: &mut dyn FnMut(&mut User), told: &str| {
        act(&mut user);
        assert_eq!(corrections(&mut user), [told]);
        assert_eq!(corrections(&mut user), [""; 0], "after {told}");
    };
    let (edit, mut receipt) = (Edit { text: Some(edited.to_owned()), ..Edit::default() }, None);
    let edit = [Alteration::Edit { id, changes: edit }];
    expect(&mut |user| receipt = Some(wait(user.engine.change(&edit, user.now)).unwrap()), edited);
    expect(&mut |user| wait(user.engine.undo(receipt.as_ref().unwrap(), user.now)).unwrap(), first);
    expect(&mut |user| _ = user.remember(changed), changed);
    expect(&mut |user| _ = user.remember(first), first);
}

#[test]
fn a_value_that_changes_daily_needs_a_few_comparisons_a_day() {
    let mut user = User::new();
    for number in 0..60 {
        let said = dated(
            chat(&format!("day {number}"), &[&format!("Remember: my weight is {} kg", 140 - number)]),
            day(number),
        );
        wait(user.engine.observe(&said, day(60))).unwrap();
    }
    let mut comparisons = 0;
    while let Some(job) = wait(user.engine.next_job(64, day(60))).unwrap() {
        comparisons += job.pairs.len();
        wait(user.engine.run_job(&job, day(60))).unwrap();
    }
    assert!((59..=4 * 60).contains(&comparisons), "{comparisons}");
    user.now = day(60);
    let recall = user.recall("What is my weight?");
    assert!(recall.items.iter().any(|item| item.text.contains("81 kg")), "{}", recall.block);
}

#[test]
fn a_last_word_goes_once_and_in_its_place_where_its_excerpt_goes_too() {
    let mut user = User::new();
    let id = user.remember("I live in Ghent").id;
    user.edit(id, Edit { pinned: Some(true), ..Edit::default() });
    user.say("I live in Lille now, so tell me which of the regional rail passes is the best value for money.");
    let (recall, note) = (user.recall("Where do I live?"), user.memory("Lille"));
    assert!(history(&mut user, &note).iter().any(|memory| memory.id == id));
    let [old, new] = &recall.items[..] else { panic!("{}", recall.block) };
    assert!(old.id == id && new.excerpt.is_some() && new.text.contains(&note.text), "{}", recall.block);
}

#[test]
fn a_change_that_does_not_name_its_subject_is_often_in_the_block() {
    let mut followed = Rate::default();
    for (old, new, word, prompt) in [
        ("My allotment is plot 12 at Millfield.", "I swapped to plot 30.", "plot 30", "Which allotment plot is mine?"),
        (
            "My gym is the one on Canal Street.",
            "I go to the leisure centre now.",
            "leisure centre",
            "Which gym do I use?",
        ),
        ("Our van is a white Transit.", "We bought a blue Vivaro.", "Vivaro", "What van do we have?"),
        ("I rent a desk at the library.", "I took a studio over the bakery.", "bakery", "Where do I work from?"),
    ] {
        let mut user = User::new();
        user.say(old);
        user.say(&format!("{new} It took ages to sort out, and it suits us far better than the old one did."));
        let block = user.recall(prompt).block;
        followed.count(block.contains(word), block);
    }
    assert_rates([("followed", followed, 0.5)]);
}
