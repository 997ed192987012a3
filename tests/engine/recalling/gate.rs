//! Which memories a prompt gets, and when it gets none.

use super::*;
use crate::rates::*;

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
fn memories_with_no_word_in_common_are_mostly_found_among_fifty() {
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
    let pairs = [
        ("迁移采用灰度发布", "上线时怎么控制风险"),
        ("医生让我少盐", "晚饭点什么外卖好"),
        ("房东不让在墙上打孔", "这幅画怎么挂"),
        ("右膝半月板做过手术", "帮忙排个减脂训练计划"),
        ("电脑只装了 Ubuntu", "推荐一款剪视频的软件"),
        ("每天凌晨四点出摊", "约朋友几点看电影合适"),
        ("手头只剩八百块", "周末去哪儿玩"),
        ("护照五月到期", "订暑假去东京的机票要注意什么"),
    ];
    pairs.iter().for_each(|(memory, _)| _ = user.remember(memory));
    let mut missed = Vec::new();
    for (memory, prompt) in pairs {
        match user.recall(prompt).items.into_iter().find(|item| item.text == memory) {
            Some(item) => assert_eq!((item.reason, &*item.why), (Reason::Meaning, "意思相近")),
            None => missed.push(prompt),
        }
    }
    assert!(missed.len() <= 3, "of 8: {missed:?}");
}

#[test]
fn a_question_that_was_asked_before_gets_its_answer_and_not_itself() {
    for (memory, question) in [
        ("The kiosk app is built with Flutter", "What is the kiosk app built with?"),
        ("Our boiler is serviced every September", "when is our boiler serviced"),
        ("仓库的钥匙放在前台抽屉里", "仓库的钥匙放在哪"),
    ] {
        let mut user = user_with(&[memory]);
        user.observe(&titled("before", "A question", &[question, "I don't know."]));
        assert_eq!(texts(&user.recall(question)), [memory]);
    }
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
    let mut user = crate::properties::user_of_fillers();
    for text in ["Quillfeather invoices are numbered by year", "I like a good long walk", "报销单统一交给财务部的小周"]
    {
        user.remember(text);
    }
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
fn a_prompt_for_one_client_seldom_gets_another_clients_limit() {
    let mut alone = Rate::default();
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
            assert!(recall.block.contains(client), "{client}: {}", recall.block);
            alone.count(recall.items.len() == 1 && recall.suggestions.is_empty(), recall.block);
        }
    }
    assert_rates([("alone", alone, 0.8)]);
}

#[test]
fn a_personal_question_that_nothing_answers_seldom_gets_a_stand_in() {
    let stores: [&[&str]; 4] = [
        &["The shop runs on Shopify"],
        &["I play the oboe", "Our invoices are numbered by year", "My cousin lives in Tartu"],
        &["店里的收银系统用的是银豹"],
        &["我在学二胡", "发票按年份编号", "我表姐住在南宁"],
    ];
    let prompts = [
        "How far along is the data import?",
        "When is my eye test?",
        "What did we decide about the car park?",
        "Which antihistamine do I take?",
        "数据导入做到哪一步了",
        "我的体检约在哪天",
        "车位的事我们是怎么定的",
    ];
    let mut silent = Rate::default();
    for store in stores {
        let mut user = user_with(store);
        prompts.iter().for_each(|&prompt| silent.count(user.recall(prompt).block.is_empty(), prompt));
    }
    assert_rates([("silent", silent, 0.9)]);
}

#[test]
fn a_question_on_one_detail_gets_that_detail_alone() {
    let mut user = user_with(&[
        "The Larkhill seed swap is held in the scout hut",
        "The Larkhill seed swap has about sixty stalls",
        "The Larkhill seed swap charges two pounds for entry",
        "I play the oboe",
    ]);
    assert_eq!(
        texts(&user.recall("How many stalls does the Larkhill seed swap have?")),
        ["The Larkhill seed swap has about sixty stalls"]
    );
}

#[test]
fn a_name_in_one_memory_leads_to_the_one_that_answers() {
    let mut user = user_with(&[
        "My piano tuner is Ottoline",
        "Ottoline charges 85 a visit",
        "The window cleaner comes on Mondays",
        "My cousin lives in Tartu",
    ]);
    let block = user.recall("What does my piano tuner charge?").block;
    assert!(block.contains("is Ottoline") && block.contains("85"), "{block}");
}
