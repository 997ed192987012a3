//! Excerpts, summaries and hand-offs.

use super::*;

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
fn taking_up_earlier_work_brings_an_excerpt_of_any_other_chat() {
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
    assert_eq!(user.recall_with(prompt, within("soup")).block, user.recall(prompt).block);
    assert_eq!(user.recall_with(prompt, within("shed")).block, "");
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
    let mut hand_off =
        |id, max_tokens| wait(user.engine.hand_off(id, &HandOffOptions { max_tokens, ..Default::default() }, user.now));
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

#[test]
fn a_report_on_earlier_work_brings_its_substance_and_a_new_request_nothing() {
    let mut user = User::new();
    let reply = "What a great question! I'm so glad you're building a shed roof. \
        Set the shed's rafters 400 mm apart, and cover them with 18 mm boards before the felt goes on. \
        Lap each strip of felt 75 mm over the one below it, working up from the eaves. Let me know how the shed roof goes!";
    user.observe(&chat("shed", &["How is a shed roof built?", reply]));
    user.observe(&chat("soup", &["How long do lentils simmer?", "About twenty minutes."]));
    let block = user.recall("The rafters are up on the shed. What comes after that?").block;
    assert!(block.contains("18 mm") && !block.contains("great question") && !block.contains("lentils"), "{block}");
    for prompt in ["Who invented roofing felt?", "Let's get back to my tax return"] {
        assert_eq!(user.recall(prompt).block, "", "{prompt}");
    }
}
