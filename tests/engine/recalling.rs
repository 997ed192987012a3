use aforesaid::{
    Engine,
    engine::{HandOffOptions, RecallOptions, RememberOptions},
    exchange::Chat,
    recall::{Reason, Recall},
    record::{Edit, Kind, Memory, Status, Tier},
    store::RamStore,
    text::estimate_tokens,
};
use serde_json::json;

use crate::support::{User, chat, scope, wait};

fn texts(recall: &Recall) -> Vec<&str> {
    recall.items.iter().map(|item| item.text.as_str()).collect()
}

fn within(conversation: &str) -> RecallOptions {
    RecallOptions { conversation: Some(conversation.to_owned()), ..RecallOptions::default() }
}

fn user_with(memories: &[&str]) -> User {
    let mut user = User::new();
    memories.iter().for_each(|text| _ = user.remember(text));
    user
}

fn remember_as(user: &mut User, text: &str, kind: Kind, tier: Tier) -> Memory {
    user.remember_with(text, RememberOptions { kind: Some(kind), tier: Some(tier), ..RememberOptions::default() })
}

fn titled(id: &str, title: &str, turns: &[&str]) -> Chat {
    Chat { title: Some(title.to_owned()), ..chat(id, turns) }
}

/// Sends a prompt with its block, as the extension does, and gives what was recalled.
fn send(user: &mut User, conversation: &str, prompt: &str) -> Recall {
    let recall = user.recall_with(prompt, within(conversation));
    user.observe(&chat(conversation, &[&format!("{}\n\n{prompt}", recall.block), "Here you are."]));
    recall
}

#[test]
fn one_memory_is_recalled_in_either_language_and_not_for_pancakes() {
    let (chinese, english) =
        ("不想引入重型框架，倾向用 FastAPI", "I don't want a heavy framework, I'm leaning towards FastAPI");
    let chats: [(Option<&str>, &[&str]); 8] = [
        (Some("后端技术选型"), &[chinese]),
        (Some("后端技术选型"), &["帮我看看后端怎么搭。", "你对后端框架有什么偏好？", chinese]),
        (None, &["后端用什么框架好？", "可以考虑 Django 或 FastAPI。", chinese]),
        (None, &["我们来讨论一下后端", "好的。", chinese]),
        (Some("Backend stack"), &[english]),
        (
            Some("Choosing a backend"),
            &["Help me with the backend.", "Do you have a preference for the framework?", english],
        ),
        (None, &["What should we use for the backend?", "Django or FastAPI.", english]),
        (None, &["For the backend, I'd rather avoid Django. Let's use FastAPI"]),
    ];
    for (title, turns) in chats {
        let mut user = User::new();
        user.observe(&Chat { title: title.map(str::to_owned), ..chat("first", turns) });
        for (prompt, start) in
            [("我们后端定的是什么？", "[已知记忆]"), ("What did we decide on for the backend?", "[Known memories]")]
        {
            let Recall { block, items, .. } = user.recall(prompt);
            assert!(
                block.starts_with(start) && block.contains("FastAPI"),
                "{prompt} after {:?}: {block}",
                user.active()
            );
            assert_eq!(items[0].conversation, "first");
        }
        assert_eq!(user.recall("Give me a pancake recipe"), Recall::default());
    }
}

#[test]
fn a_memory_with_no_word_in_common_is_found_among_fifty() {
    let people = ["我妈", "我哥", "女儿", "室友", "外婆"];
    let habits = [
        "喜欢喝普洱",
        "每周去游泳",
        "在学钢琴",
        "养了两只鹦鹉",
        "不吃羊肉",
        "爱看纪录片",
        "住在南宁",
        "对花粉过敏",
        "常去图书馆",
        "会织毛衣",
    ];
    let mut user = User::new();
    people.iter().for_each(|person| habits.iter().for_each(|habit| _ = user.remember(&format!("{person}{habit}"))));
    user.remember("迁移采用灰度发布");
    let recall = user.recall("上线时怎么控制风险");
    assert_eq!(texts(&recall), ["迁移采用灰度发布"]);
    assert_eq!((recall.items[0].reason, &*recall.items[0].why), (Reason::Meaning, "意思相近"));
}

#[test]
fn the_version_that_is_asked_about_comes_first() {
    let mut user = user_with(&["The billing scripts run on Python 3.12", "The report scripts run on Python 3.11"]);
    for version in ["3.12", "3.11"] {
        let recall = user.recall(&format!("Which of our scripts run on Python {version}?"));
        assert!(recall.items[0].text.contains(version), "{}", recall.block);
        assert_eq!(recall.items[0].why, format!("Words matched: scripts, run, Python, {version}"));
    }
}

#[test]
fn a_prompt_about_two_memories_gets_both() {
    let mut user =
        user_with(&["The ticket shop stores its data in MariaDB", "The ticket shop keeps its backups for a year"]);
    for prompt in [
        "Which database does the ticket shop use, and how long are its backups kept?",
        "Are the ticket shop's MariaDB data and backups safe?",
    ] {
        assert_eq!(user.recall(prompt).items.len(), 2, "{prompt}");
    }
}

#[test]
fn a_question_about_two_settings_gets_both() {
    let mut user = User::new();
    user.say("i prefer single quotes for strings in Ruby and javascript");
    user.say("i prefer double quotes for strings in TOML");
    assert_eq!(user.recall("which quotes do i prefer in Ruby and in toml").items.len(), 2);
}

#[test]
fn words_alone_recall_before_the_model_is_up() {
    let mut user = user_with(&[
        "Quillfeather invoices are numbered by year",
        "I like a good long walk",
        "报销单统一交给财务部的小周",
    ]);
    user.engine = wait(Engine::<RamStore>::open(user.store.clone())).unwrap();
    assert_eq!(
        texts(&user.recall("How are Quillfeather invoices numbered?")),
        ["Quillfeather invoices are numbered by year"]
    );
    assert_eq!(texts(&user.recall("报销单交给谁")), ["报销单统一交给财务部的小周"]);
    assert_eq!(user.recall("What is a good name for a dragon?").block, "");
}

#[test]
fn a_follow_up_is_read_with_the_turns_before_it() {
    let mut user = user_with(&[
        "Tamarind's staging database is reset every night",
        "Tamarind's logo is orange",
        "I play the oboe",
    ]);
    let turns = ["How is Tamarind's production database backed up?", "By hourly snapshots."];
    let given = RecallOptions { recent: turns.map(str::to_owned).into(), ..RecallOptions::default() };
    user.observe(&chat("ops", &turns));
    for options in [given, within("ops")] {
        assert_eq!(
            texts(&user.recall_with("and for staging?", options.clone())),
            ["Tamarind's staging database is reset every night"]
        );
        assert_eq!(user.recall_with("Who painted the Mona Lisa?", options).block, "");
    }
}

#[test]
fn a_question_under_five_megabytes_of_log_is_answered() {
    let mut user = user_with(&["The Tamarind importer must skip rows with no postcode", "I play the oboe"]);
    let log = "2026-01-01 12:00:00 INFO worker=3 heartbeat ok\n".repeat(110_000);
    let recall = user.recall(&format!("{log}\nWhy does the Tamarind importer drop some of these rows?"));
    assert_eq!(texts(&recall), ["The Tamarind importer must skip rows with no postcode"]);
}

#[test]
fn a_prompt_for_one_client_gets_nothing_of_the_others() {
    let english = (
        ["Bramblewick", "Ostrava Tiles", "Kestrelon"],
        "For the client {}, newsletters must be under N words",
        "Draft the newsletter for {}",
    );
    let chinese = (["青禾书店", "澜石科技", "柏悦烘焙"], "客户{}的推文必须控制在N字以内", "给{}写一篇推文");
    for (clients, memory, prompt) in [english, chinese] {
        let mut user = User::new();
        for (client, limit) in clients.iter().zip(["200", "350", "500"]) {
            user.remember(&memory.replace("{}", client).replace('N', limit));
        }
        for client in clients {
            let recall = user.recall(&prompt.replace("{}", client));
            assert!(recall.items.len() == 1 && recall.block.contains(client), "{client}: {}", recall.block);
            assert_eq!(recall.suggestions, []);
        }
    }
}

#[test]
fn going_against_a_decision_brings_a_warning() {
    for (memory, kind, against, along) in [
        (
            "We chose Postgres for the orders database",
            Kind::Decision,
            "write the MySQL schema",
            "write the Postgres schema for orders",
        ),
        ("We never deploy on Fridays", Kind::Constraint, "Plan our deploy for Friday", "Plan our deploy for Tuesday"),
        ("订单库决定用 Postgres，不用 MySQL", Kind::Decision, "给订单库写 MySQL 建表语句", "给订单库写建表语句"),
    ] {
        let mut user = User::new();
        remember_as(&mut user, memory, kind, Tier::Reference);
        let reasons = |recall: Recall| Vec::from_iter(recall.items.iter().map(|item| item.reason));
        assert_eq!(reasons(user.recall(against)), [Reason::Warning], "{against}");
        assert!(!reasons(user.recall(along)).contains(&Reason::Warning), "{along}");
        assert!(!reasons(user.recall("What is the difference between MySQL and SQLite?")).contains(&Reason::Warning));
    }
}

#[test]
fn a_chat_gets_a_memory_once_and_one_correction_when_it_changes() {
    let mut user = User::new();
    user.say("We decided to use Redis for the session store.");
    assert!(send(&mut user, "work", "Which session store do we use?").block.contains("Redis"));
    assert_eq!(send(&mut user, "work", "Configure our session store").block, "");
    user.say("We switched the session store from Redis to Memcached.");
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
    let prompt = "Describe Tamarind's logo";
    let recall = user.recall(prompt);
    let reason = |id| recall.suggestions.iter().find(|item| item.id == id).map(|item| item.reason);
    assert_eq!(recall.block, "");
    assert_eq!([pending, project, foreign].map(reason), [Some(Reason::Pending), Some(Reason::OtherScope), None]);
    let picked =
        user.recall_with(prompt, RecallOptions { include: vec![project, foreign], ..RecallOptions::default() });
    assert_eq!(texts(&picked), ["Tamarind's logo is a fruit pod"]);
}

#[test]
fn an_excerpt_comes_once_and_only_when_the_prompt_points_back() {
    let mut user = User::new();
    user.observe(&chat(
        "tides",
        &["Is there a readable book about tides?", "Try The Moon's Pull, a short book about tides."],
    ));
    user.observe(&chat("soup", &["How long do lentils simmer?", "About twenty minutes."]));
    assert_eq!(user.recall("Is there a book about tides?").block, "");
    let prompt = "What was the book about tides that you recommended last time?";
    let block = send(&mut user, "new", prompt).block;
    assert!(block.contains("[excerpt] Claude said: Try The Moon's Pull") && !block.contains("lentils"), "{block}");
    assert_eq!(user.recall_with(prompt, within("new")).block, "");
    assert_eq!(
        user.recall_with(prompt, RecallOptions { scope: Some(scope("employer")), ..RecallOptions::default() }),
        Recall::default()
    );
}

#[test]
fn taking_up_earlier_work_brings_an_excerpt_only_at_the_start_of_a_chat() {
    let mut user = User::new();
    user.observe(&chat(
        "shed",
        &["How is a shed roof built?", "Fix the shed's rafters first, then board and felt the roof."],
    ));
    user.observe(&chat("soup", &["How long do lentils simmer?", "About twenty minutes."]));
    let prompt = "Let's get back to the shed roof";
    assert_eq!(
        texts(&user.recall(prompt)),
        ["Claude said: Fix the shed's rafters first, then board and felt the roof."]
    );
    assert_eq!(user.recall_with(prompt, within("soup")).block, "");
}

#[test]
fn asking_where_we_were_brings_the_last_chats_summary() {
    let mut user = User::new();
    user.observe(&titled("old", "Lentils", &["How long do lentils simmer?", "About twenty minutes."]));
    user.observe(&titled("last", "Tide tables", &["How do I read a tide table?", "Start with the chart datum."]));
    for prompt in ["Where did we leave off last time?", "上次我们聊到哪了"] {
        let recall = user.recall(prompt);
        assert!(recall.block.contains("Tide tables") && recall.items.len() == 1, "{prompt}: {}", recall.block);
    }
}

#[test]
fn masking_covers_memories_excerpts_and_hand_offs() {
    let mut user = user_with(&["Tamarind invoices go to accounts@example.com"]);
    user.observe(&chat("tides", &["Who sells tide tables?", "For tide tables, write to harbour@example.com."]));
    wait(user.engine.configure(&json!({ "masking": { "enabled": true } }), user.now)).unwrap();
    let brief = wait(user.engine.hand_off("tides", &HandOffOptions::default(), user.now)).unwrap().text;
    let prompts = ["Where do Tamarind invoices go?", "Who did you say sells tide tables?"];
    for text in prompts.map(|prompt| user.recall(prompt).block).into_iter().chain([brief]) {
        assert!(text.contains("[EMAIL]") && !text.contains('@'), "{text}");
    }
}

#[test]
fn a_hand_off_holds_decisions_to_dos_and_the_last_turns_within_its_budget() {
    let mut user = User::new();
    let long = "There is a great deal to say about hosting. ".repeat(200);
    let turns = [
        "Help me plan the allotment society's website.",
        &*long,
        "We decided to use Eleventy for the website.",
        "Good choice.",
        "I still need to register the domain.",
        "Shall we compare registrars?",
    ];
    user.observe(&titled("site", "Allotment website", &turns));
    let mut hand_off = |id, max_tokens| wait(user.engine.hand_off(id, &HandOffOptions { max_tokens }, user.now));
    let brief = hand_off("site", None).unwrap().text;
    for part in
        ["[summary] Allotment website", "[decision]", "[todo]", "Claude said: Shall we compare registrars?\n[End"]
    {
        assert!(brief.contains(part), "{part} in {brief}");
    }
    for budget in (0..400).step_by(23) {
        assert!(estimate_tokens(&hand_off("site", Some(budget)).unwrap().text) <= budget);
    }
    assert!(hand_off("unknown", None).unwrap_err().to_string().contains("no chat"));
    let before = user.active();
    user.observe(&chat("next", &[&brief, "Gladly."]));
    assert_eq!(user.active(), before);
    assert_eq!(user.recall_with("What do we use for the website?", within("next")).block, "");
}
