//! What is kept from a chat, with the real model.

use std::{env, fs};

use aforesaid::{
    engine::ListOptions,
    exchange::Chat,
    record::{Kind, Memory, Status, SummaryLine, Tier, Time, Why},
};
use serde_json::json;

use crate::{rates::*, support::*};

/// A Monday.
const SAID: &str = "2026-10-05T10:00:00+08:00";

fn after(chat: Chat) -> User {
    let mut user = User::new();
    user.now = SAID.parse().unwrap();
    user.observe(&dated(chat, user.now));
    user
}

fn notes(turns: &[&str]) -> Vec<Memory> {
    after(chat("chat", turns)).list(Status::Active)
}

fn holds(notes: &[Memory], parts: &str) -> bool {
    notes.iter().any(|note| parts.split(" & ").all(|part| note.text.to_lowercase().contains(&part.to_lowercase())))
}

/// The file's first lines give its format.
#[test]
fn scripted_chats_keep_what_they_should_and_little_else() {
    let (mut kept, mut left_out, mut quiet) = (Rate::default(), Rate::default(), Rate::default());
    for script in include_str!("../fixtures/extraction.txt").split("\n\n") {
        let lines = |mark: &'static str| script.lines().filter_map(move |line| line.strip_prefix(mark));
        let said = script.lines().filter_map(|line| line.strip_prefix("U: ").or(line.strip_prefix("A: ")));
        let said = Vec::from_iter(said.map(|text| text.replace("\\n", "\n")));
        if said.is_empty() {
            continue;
        }
        let notes = notes(&Vec::from_iter(said.iter().map(String::as_str)));
        let shown = format!("{said:?} gave {:?}", Vec::from_iter(notes.iter().map(|note| &note.text)));
        lines("+ ").for_each(|parts| kept.count(holds(&notes, parts), &shown));
        lines("- ").for_each(|parts| left_out.count(!holds(&notes, parts), &shown));
        lines("nothing").for_each(|_| quiet.count(notes.is_empty(), &shown));
    }
    assert_rates([("kept", kept, 0.67), ("left out", left_out, 0.8), ("quiet", quiet, 0.85)]);
}

/// `tests/node/notes.test.mjs` holds the wasm module to the same file.
#[test]
fn long_chats_give_the_notes_of_the_snapshot() {
    let mut snapshot = String::new();
    for number in [2, 3] {
        let life = fs::read(format!("bench/sets/lives/life-{number}.json")).unwrap();
        let life: serde_json::Value = serde_json::from_slice(&life).unwrap();
        let mut user = User::new();
        user.now = "2027-01-01T00:00:00Z".parse().unwrap();
        for said in life["people"][0]["conversations"].as_array().unwrap() {
            let turns = said["messages"].as_array().unwrap().iter().map(|turn| turn["text"].as_str().unwrap());
            let chat = chat(said["id"].as_str().unwrap(), &Vec::from_iter(turns));
            let at: Time = said["at"].as_str().unwrap().parse().unwrap();
            let chat = dated(Chat { title: said["title"].as_str().map(str::to_owned), ..chat }, at);
            wait(user.engine.observe(&chat, user.now)).unwrap();
        }
        wait(user.engine.find_memories(user.now)).unwrap();
        let line = |note: Memory| {
            // The other statuses depend on the day.
            let state = if note.status == Status::Superseded { json!(note.status) } else { json!(note.why) };
            let labels = format!("{state} {}", json!(note.kind)).replace('"', "");
            format!("{} {labels}: {}\n", note.conversation(), note.text)
        };
        let mut lines = Vec::from_iter(user.all().into_iter().map(line));
        lines.sort();
        snapshot.extend(lines);
    }
    let path = "tests/fixtures/notes-snapshot.txt";
    if env::var_os("UPDATE_SNAPSHOT").is_some() {
        fs::write(path, &snapshot).unwrap();
    }
    assert_eq!(snapshot, fs::read_to_string(path).unwrap(), "run this with UPDATE_SNAPSHOT=1, and read the diff");
}

#[test]
fn remember_works_in_the_major_languages_and_anywhere_in_a_long_message() {
    let mut amid = Rate::default();
    for (command, fact) in [
        ("Remember that ", "the boiler was serviced in May"),
        ("记住：", "车位是B12"),
        ("請記住，", "備用鑰匙在鞋櫃"),
        ("Recuerda: ", "mi taquilla es la 214"),
        ("Merk dir: ", "der Zähler hängt im Keller"),
        ("Retiens : ", "le portail ferme à minuit"),
        ("覚えておいて：", "駐車場は三階です"),
    ] {
        let filler = "How does a heat pump work when the air outside is cold?\n\n".repeat(40);
        let is_kept = |said: String| notes(&[&said]).iter().any(|note| note.text == fact && note.why == Why::Asked);
        assert!(is_kept(format!("{command}{fact}")) && is_kept(format!("{command}{fact}\n\n{filler}")), "{fact}");
        // Further in, the reader judges whether the command is part of a paste.
        amid.count(is_kept(format!("{filler}{command}{fact}")), format!("after: {fact}"));
        amid.count(is_kept(format!("{filler}{command}{fact}\n\n{filler}")), format!("amid: {fact}"));
    }
    assert_rates([("further in", amid, 0.4)]);
}

#[test]
fn remember_that_after_a_fact_makes_one_note_of_it() {
    for said in ["I'm diabetic. Remember that.", "My locker is 214. Please remember this.", "我对芒果过敏。记住。"]
    {
        let notes = notes(&[said]);
        assert!(matches!(&notes[..], [only] if only.evidence.len() == 1), "{said}: {notes:?}");
    }
}

#[test]
fn plain_requests_in_other_languages_leave_nothing() {
    let mut quiet = Rate::default();
    for request in [
        "Necesito una receta de lentejas para cuatro",
        "Quiero que me expliques las derivadas",
        "J'ai besoin d'un résumé de Madame Bovary",
        "Peux-tu corriger mon code ?",
        "Ich brauche eine Liste deutscher Flüsse",
        "Schreib mir ein Gedicht über den Herbst",
        "Preciso de ideias para um slogan",
        "猫についての短い物語を書いてください",
        "파이썬으로 정렬 알고리즘을 짜 줘",
        "Мне нужно объяснение теоремы Пифагора",
    ] {
        quiet.count(notes(&[request]).is_empty(), request);
    }
    assert_rates([("quiet", quiet, 0.9)]);
}

#[test]
fn kinds_are_mostly_told_apart_in_both_languages() {
    let mut told = Rate::default();
    for (kind, english, chinese) in [
        (Kind::Decision, "We chose Paddle for billing", "支付决定用Paddle"),
        (Kind::Constraint, "Our installer must stay under 40 MB", "安装包不能超过40MB"),
        (Kind::Preference, "I can't stand liquorice", "我讨厌吃甘草糖"),
        (Kind::Fact, "I work as a harbour pilot", "我在港口当引航员"),
        (Kind::Progress, "I finished the second chapter of my thesis", "论文第二章写完了"),
        (Kind::Todo, "I need to renew my boat licence", "下周三要去续签证"),
        (Kind::Option, "We're leaning towards renting a van", "我在考虑要不要换个城市工作"),
    ] {
        for said in [english, chinese] {
            let all = after(chat("chat", &[said])).all();
            told.count(matches!(&all[..], [note] if note.kind == kind), said);
        }
    }
    assert_rates([("told", told, 0.85)]);
}

#[test]
fn a_note_on_somebody_else_names_them() {
    let (mut kept, mut named) = (Rate::default(), Rate::default());
    for (said, who, what) in [
        ("My father is staying with us. He has type 2 diabetes. What should I cook?", "father", "diabetes"),
        ("packing lunch for my son Ivo, he has a sesame allergy, any ideas", "Ivo", "sesame"),
        ("I look after my aunt on Fridays. She takes warfarin. Is kale ok?", "aunt", "warfarin"),
        ("our dog Biscuit is 13, he's on phenobarbital, how far can we walk", "Biscuit", "phenobarbital"),
        ("Need a gift for my boss. She doesn't drink.", "boss", "drink"),
        ("我奶奶下周来住，她有痛风，做点什么菜好", "奶奶", "痛风"),
        ("给女儿挑零食。她对腰果过敏。", "女儿", "腰果"),
        ("我室友在备考，他睡眠很浅，我该注意什么", "室友", "睡眠"),
    ] {
        let notes = notes(&[said]);
        kept.count(holds(&notes, what), said);
        let mut on_it = notes.iter().filter(|note| note.text.contains(what));
        named.count(on_it.all(|note| note.text.contains(who)), format!("{notes:?}"));
    }
    assert_rates([("kept", kept, 0.85), ("named", named, 0.85)]);
}

#[test]
fn what_the_user_accepts_is_kept_in_claudes_words_and_what_they_refuse_is_not() {
    let (mut agreed, mut refused) = (Rate::default(), Rate::default());
    for (asked, reply, yes, no, word) in [
        ("which queue should we use?", "I recommend NATS with JetStream.", "ok, go with that", "no, not that", "NATS"),
        ("vite build runs out of memory", "Set max-old-space-size to 4096.", "that fixed it", "same error", "4096"),
        ("name for the bakery?", "How about Crumb and Ember?", "love it, done", "hm, too twee", "Crumb"),
        ("阳台种什么好", "朝北的话建议种绿萝和龟背竹。", "行，就种这两个", "不太想要这些", "绿萝"),
        ("打印机总卡纸", "把后盖的搓纸轮用酒精擦一遍。", "擦完好了，谢谢", "没用，还是卡", "搓纸轮"),
    ] {
        let is_agreed = |note: &Memory| note.text.contains(word) && note.why == Why::Agreed;
        agreed.count(notes(&[asked, reply, yes]).iter().any(is_agreed), yes);
        refused.count(!holds(&notes(&[asked, reply, no]), word), no);
        assert!(!holds(&notes(&[asked, reply]), word), "nobody answered {reply}");
    }
    assert_rates([("agreed", agreed, 0.8), ("refused", refused, 0.8)]);
}

#[test]
fn what_belongs_in_a_profile_is_offered_and_never_core_unasked() {
    let mut offered = Rate::default();
    for (said, belongs) in [
        ("I'm allergic to penicillin.", true),
        ("I work as a midwife in Leeds.", true),
        ("From now on always answer in British English.", true),
        ("我对海鲜过敏。", true),
        ("我是一名初中物理老师。", true),
        ("We chose Paddle for billing.", false),
        ("The quarterly report is due on 9 March.", false),
        ("官网改版决定下个月上线。", false),
    ] {
        let mut user = after(chat("chat", &[said]));
        let listed = wait(user.engine.list(&ListOptions { about_me: true, ..Default::default() }, user.now)).unwrap();
        offered.count(listed.iter().any(|note| note.suggests_core) == belongs, said);
        assert!(user.all().iter().all(|note| note.tier != Tier::Core), "{said}");
    }
    assert_rates([("offered rightly", offered, 0.85)]);
}

#[test]
fn an_appointment_expires_and_a_rule_that_starts_on_a_day_does_not() {
    let appointment = notes(&["I have a dentist appointment tomorrow"]).remove(0);
    assert_eq!(appointment.text, "I have a dentist appointment on 2026-10-06");
    assert_eq!(appointment.expires, "2026-10-06T23:59:59+08:00".parse().ok());
    assert_eq!(notes(&["Starting tomorrow we deploy with Argo"])[0].expires, None);
}

#[test]
fn a_named_speaker_is_who_i_is() {
    let mut said = chat("chat", &["I live in Ghent."]);
    said.messages[0].speaker = Some("Noor".to_owned());
    assert_eq!(after(said).active(), ["Noor: I live in Ghent"]);
}

#[test]
fn remember_keeps_any_text_whole_and_gives_it_a_kind() {
    let mut user = User::new();
    assert_eq!(user.remember("Is the spare key under the pot? 是的。").text, "Is the spare key under the pot? 是的。");
    assert_eq!(user.remember("我讨厌吃甘草糖").kind, Kind::Preference);
}

#[test]
fn a_summary_is_made_of_the_chats_own_words() {
    let turns = [
        "Hi! Which roof should we choose for the porch?",
        "Slate lasts longer, and zinc is lighter.",
        "We decided on zinc for the roof. I prefer matte finishes. I need to call the roofer on Friday.",
    ];
    let summary = wait(after(chat("chat", &turns)).engine.conversation("chat")).unwrap().unwrap().summary.unwrap();
    let has = |lines: &[SummaryLine], part: &str| lines.iter().any(|line| line.text.contains(part));
    assert!(has(&summary.background, "Which roof should we choose for the porch?"), "{summary:?}");
    assert!(has(&summary.conclusions, "We decided on zinc"), "{summary:?}");
    assert!(has(&summary.preferences, "matte") && has(&summary.todos, "roofer"), "{summary:?}");
}

#[test]
fn a_long_paste_seldom_erases_the_fact_before_it() {
    let mut kept = Rate::default();
    let repeated = ["The committee met again to talk of the harbour. ", "委员会再次讨论了港口的问题。", "a: b\n"];
    let mut pastes = Vec::from(repeated.map(|piece| piece.repeat(4000 / piece.len())));
    pastes.extend(["LICENSE-APACHE", "LICENSE-MIT", "build.rs"].map(|file| fs::read_to_string(file).unwrap()));
    for (said, fact) in [
        ("I live in Ghent. What do you make of this?", "Ghent"),
        ("I run a small print shop. Explain this to me:", "print shop"),
        ("我是做外贸会计的。帮我看看这段：", "会计"),
    ] {
        for paste in &pastes {
            let notes = notes(&[&format!("{said}\n\n{paste}")]);
            kept.count(holds(&notes, fact), format!("{said} {}", &paste[..paste.floor_char_boundary(30)]));
        }
    }
    assert_rates([("kept", kept, 0.6)]);
}
