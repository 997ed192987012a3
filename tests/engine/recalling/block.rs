//! What the block holds, in what order, and how often.

use super::*;
use crate::rates::*;

#[test]
fn going_against_a_decision_brings_a_warning() {
    let (mut warned, mut quiet) = (Rate::default(), Rate::default());
    for (memory, kind, against, along) in [
        (
            "We chose Postgres for the orders database",
            Kind::Decision,
            "write the MySQL schema",
            "write the Postgres schema for orders",
        ),
        ("We never deploy on Fridays", Kind::Constraint, "Plan our deploy for Friday", "Plan our deploy for Tuesday"),
        ("订单库决定用 Postgres，不用 MySQL", Kind::Decision, "给订单库写 MySQL 建表语句", "给订单库写建表语句"),
        ("I don't eat pork", Kind::Constraint, "Give me a pork belly recipe", "Give me a chicken recipe"),
        (
            "All our scripts must be in Python",
            Kind::Constraint,
            "Write our backup script in Perl",
            "Write our backup script",
        ),
        ("装修预算不能超过十万", Kind::Constraint, "按十五万做一份装修预算", "按八万做一份装修预算"),
    ] {
        let mut user = User::new();
        remember_as(&mut user, memory, kind, Tier::Reference);
        let reasons = |recall: Recall| Vec::from_iter(recall.items.iter().map(|item| item.reason));
        warned.count(reasons(user.recall(against)) == [Reason::Warning], against);
        for prompt in [along, "What is the difference between MySQL and SQLite?"] {
            quiet.count(!reasons(user.recall(prompt)).contains(&Reason::Warning), prompt);
        }
    }
    assert_rates([("warned", warned, 0.3), ("quiet", quiet, 0.8)]);
}

#[test]
fn a_chat_gets_a_memory_once_and_one_correction_when_it_changes() {
    let mut user = User::new();
    user.say("We decided to use Redis for the session store.");
    assert!(send(&mut user, "work", "Which session store do we use?").block.contains("Redis"));
    assert_eq!(send(&mut user, "work", "Configure our session store").block, "");
    user.say("The session store is now Memcached.");
    let corrected = send(&mut user, "work", "Write a limerick about owls");
    assert!(corrected.block.contains("[correction]") && corrected.block.contains("Memcached"), "{:?}", user.all());
    assert_eq!(send(&mut user, "work", "Is our session store fast enough?").block, "");
    assert_eq!(user.recall_with("Write a limerick about owls", within("other")).block, "");
}

#[test]
fn what_is_in_the_prompt_or_taken_out_is_not_added() {
    let mut user = user_with(&["Tamarind's logo is orange"]);
    let prompt = "What colour is Tamarind's logo?";
    let first = user.recall(prompt);
    assert_eq!(user.recall(&format!("{}\n\n{prompt}", first.block)).block, "");
    assert_eq!(
        user.recall_with(prompt, RecallOptions { exclude: vec![first.items[0].id], ..RecallOptions::default() }),
        Recall::default()
    );
}

#[test]
fn a_chat_gets_five_core_memories_and_later_only_those_it_needs() {
    let mut user = User::new();
    let core = [
        "My sourdough starter is called Gerald",
        "I am left-handed",
        "I live in Tartu",
        "I teach geology",
        "I have two ferrets",
        "I cycle everywhere",
    ];
    core.iter().for_each(|text| _ = remember_as(&mut user, text, Kind::Fact, Tier::Core));
    let first = send(&mut user, "new", "Who wrote Middlemarch?");
    assert_eq!(Vec::from_iter(first.items.iter().map(|item| item.reason)), [Reason::Core; 5]);
    assert_eq!(send(&mut user, "new", "Who wrote Persuasion?").block, "");
    assert_eq!(texts(&send(&mut user, "new", "What is my sourdough starter called?")), [core[0]]);
}

#[test]
fn the_block_keeps_to_any_budget_and_puts_conclusions_before_options() {
    let mut user = User::new();
    remember_as(&mut user, "The Tamarind launch party will be at the boathouse", Kind::Decision, Tier::Reference);
    remember_as(&mut user, "The Tamarind launch party could have a jazz trio", Kind::Option, Tier::Reference);
    let prompt = "What could we have at the Tamarind launch party?";
    assert_eq!(
        Vec::from_iter(user.recall(prompt).items.iter().map(|item| item.kind)),
        [Some(Kind::Decision), Some(Kind::Option)]
    );
    for max_tokens in (0..100).step_by(7) {
        let recall =
            user.recall_with(prompt, RecallOptions { max_tokens: Some(max_tokens), ..RecallOptions::default() });
        assert!(recall.tokens <= max_tokens && recall.tokens == estimate_tokens(&recall.block));
        assert_eq!(recall.items.len() + recall.suggestions.len(), 2);
    }
}

#[test]
fn near_duplicates_take_one_line_and_different_details_take_two() {
    let mut user =
        user_with(&["Tamarind invoices go out on the 5th", "The Tamarind invoices all go out on the 5th, as we do"]);
    assert_eq!(user.recall("When do Tamarind invoices go out?").items.len(), 1);
    let fuller = "Tamarind invoices go out on the 5th by registered post";
    assert_eq!(
        texts(&user_with(&["Tamarind invoices go out on the 5th", fuller]).recall("When do Tamarind invoices go out?")),
        [fuller]
    );
    let mut user = user_with(&["I am allergic to kiwi", "I am allergic to latex"]);
    assert_eq!(user.recall("What am I allergic to?").items.len(), 2);
}

#[test]
fn faded_progress_is_dated_and_marked_to_verify() {
    let mut user = User::new();
    remember_as(&mut user, "The Tamarind migration is half done", Kind::Progress, Tier::Reference);
    let later = RecallOptions { now: Some(user.now.plus_days(60.0)), ..RecallOptions::default() };
    let block = user.recall_with("How far is the Tamarind migration?", later).block;
    assert!(block.contains("- 2026-01-01 [progress, to verify] The Tamarind migration is half done"), "{block}");
}

#[test]
fn pending_memories_and_other_projects_are_only_suggested_and_other_accounts_never() {
    let mut user = User::new();
    let mut remember =
        |text, name| user.remember_with(text, RememberOptions { scope: scope(name), ..RememberOptions::default() }).id;
    let pending = remember("Tamarind's logo is orange", "default");
    let project = remember("Tamarind's logo is a fruit pod", "default/brand");
    let foreign = remember("Tamarind's logo is secret", "employer");
    user.edit(pending, Edit { status: Some(Status::Pending), ..Edit::default() });
    let prompt = "What does our Tamarind logo look like?";
    let recall = user.recall(prompt);
    let reason = |id| recall.suggestions.iter().find(|item| item.id == id).map(|item| item.reason);
    assert_eq!(recall.block, "");
    assert_eq!([pending, project, foreign].map(reason), [Some(Reason::Pending), Some(Reason::OtherScope), None]);
    let picked =
        user.recall_with(prompt, RecallOptions { include: vec![project, foreign], ..RecallOptions::default() });
    assert_eq!(texts(&picked), ["Tamarind's logo is a fruit pod"]);
}
