//! Forgetting goes by what is distinctive in a memory, and what still mentions it is never sent.

use aforesaid::{
    engine::{Forget, HandOffOptions, RecallOptions, RememberOptions, SearchIn},
    exchange::{Chat, ChatMessage},
    record::{Edit, Id, Role, Status, Tier},
};

use crate::{
    properties::{for_each_of, quick_user},
    support::*,
};

fn titled(id: &str, title: &str, turns: &[&str]) -> Chat {
    Chat { title: Some(title.to_owned()), ..chat(id, turns) }
}

/// The first memory that a chat made of `word`.
fn said_in(user: &mut User, chat: &str, word: &str) -> Id {
    let mut memories = user.all();
    memories.retain(|memory| memory.conversation() == chat && memory.text.contains(word));
    memories.iter().min_by_key(|memory| memory.status != Status::Active).unwrap().id
}

/// Blocks, briefs, and what a model can search for.
fn outgoing(user: &mut User, chats: &[&str], word: &str, exclude: &[Id]) -> String {
    let options = RecallOptions { exclude: exclude.to_vec(), ..RecallOptions::default() };
    let about = format!("What did I say about {word}?");
    let prompts = [&about, "What do you know about me?", "What did we talk about today?"];
    let mut texts = Vec::from(prompts.map(|prompt| user.recall_with(prompt, options.clone()).block));
    let options = HandOffOptions { exclude: exclude.to_vec(), ..HandOffOptions::default() };
    texts.extend(chats.iter().map(|chat| wait(user.engine.hand_off(chat, &options, user.now)).unwrap().text));
    if exclude.is_empty() {
        texts.extend(user.search(word, SearchIn::Excerpts).iter().map(|one| format!("{:?} {}", one.title, one.text)));
        let here = user.list(Status::Active).into_iter().filter(|memory| memory.scope == scope("default"));
        texts.extend(here.map(|memory| memory.text));
    }
    texts.join("\n")
}

fn listed(user: &mut User) -> Vec<Id> {
    wait(user.engine.mentions()).unwrap().iter().map(|mention| mention.id).collect()
}

#[test]
fn a_rare_word_leaves_its_whole_chat_and_common_ones_stay() {
    let english = [
        "I am allergic to Vorlatide.",
        "That is worth telling a pharmacist.",
        "Is Vorlatide in cough syrup? Also, how long do eggs keep?",
        "Some syrups contain Vorlatide. Eggs keep for three weeks.",
    ];
    let chinese = [
        "我对氟伏沙明过敏。",
        "氟伏沙明要避开。",
        "止咳糖浆里有氟伏沙明吗？鸡蛋能放多久？",
        "有些含氟伏沙明。鸡蛋能放三周。",
    ];
    for (turns, word, other) in [(english, "Vorlatide", "Eggs keep"), (chinese, "伏沙", "鸡蛋能放三周")] {
        let (mut user, title) = (quick_user(), format!("{word}?"));
        let mut said = titled("pills", &title, &turns);
        said.messages.push(ChatMessage { id: Some("draft".to_owned()), ..ChatMessage::new(Role::User, title) });
        user.observe(&said);
        let edited = ChatMessage { replaces: Some("draft".to_owned()), ..ChatMessage::new(Role::User, "Thanks") };
        user.observe(&Chat { messages: vec![edited], ..chat("pills", &[]) });
        let id = said_in(&mut user, "pills", word);
        user.forget(Forget::Memory(id));
        assert!(!user.holds(word) && user.holds(other), "{:?}", user.transcript("pills"));
    }
}

#[test]
fn an_everyday_word_of_a_forgotten_memory_takes_nothing_with_it() {
    let mut user = quick_user();
    user.observe(&chat("music", &["I love klezmer.", "Good to know. Teams love using Gradle for builds."]));
    user.observe(&chat("other", &["Why do cats love boxes?", "They feel safe."]));
    let id = user.memory("klezmer").id;
    assert_eq!(user.forget(Forget::Memory(id)).lookalikes, []);
    assert!(user.holds("Teams love using Gradle") && !user.holds("klezmer"));
}

#[test]
fn a_name_that_other_memories_are_about_does_not_take_them_out_of_use() {
    let mut user = quick_user();
    let others = ["Tindra starts school in September", "Tindra has a sesame allergy"];
    others.iter().for_each(|text| _ = user.remember(text));
    let id = user.remember("Tindra sees a counsellor").id;
    assert_eq!(user.forget(Forget::Memory(id)).lookalikes, []);
    assert_eq!(user.active().len(), 2);
}

fn with_mentions() -> User {
    let mut user = quick_user();
    let id = user.remember("I owe money to Brannigar").id;
    user.remember("Brannigar phones on Sundays");
    user.observe(&titled(
        "letter",
        "Writing to Brannigar",
        &["How do I address Brannigar? Is the post slow?", "As Sir."],
    ));
    assert!(outgoing(&mut user, &["letter"], "Brannigar", &[]).contains("address Brannigar"));
    let forgotten = user.forget(Forget::Memory(id));
    assert_eq!((forgotten.lookalikes.len(), listed(&mut user).len()), (3, 3), "{:#?}", forgotten.lookalikes);
    user
}

#[test]
fn mentions_elsewhere_are_withheld_on_every_device_until_they_are_erased() {
    let (mut user, mut restored) = (with_mentions(), quick_user());
    restored.import(&user.backup());
    for user in [&mut user, &mut restored] {
        let texts = outgoing(user, &["letter"], "Brannigar", &[]);
        assert!(!texts.contains("Brannigar") && texts.contains("Is the post slow"), "{texts}");
    }
    let ids = listed(&mut user);
    wait(user.engine.erase_mentions(&ids, user.now)).unwrap();
    restored.import(&user.backup());
    for user in [&mut user, &mut restored] {
        assert!(!user.holds("Brannigar") && user.holds("Is the post slow") && listed(user).is_empty());
    }
}

#[test]
fn a_chat_that_comes_from_another_device_after_the_forgetting_is_withheld_on_both() {
    let (mut here, mut there) = (quick_user(), quick_user());
    there.remember("Brannigar phones on Sundays");
    there.observe(&chat("letter", &["How do I address Brannigar? Is the post slow?", "As Sir."]));
    let elsewhere = RememberOptions { scope: scope("work"), ..RememberOptions::default() };
    let untouched = there.remember_with("Brannigar is our auditor", elsewhere).id;
    here.now = day(1);
    let id = here.remember("I owe money to Brannigar").id;
    here.forget(Forget::Memory(id));
    here.import(&there.backup());
    there.import(&here.backup());
    for user in [&mut here, &mut there] {
        let texts = outgoing(user, &["letter"], "Brannigar", &[]);
        assert!(!texts.contains("Brannigar") && texts.contains("Is the post slow"), "{texts}");
        assert_eq!(listed(user).len(), 2);
        assert_eq!(Vec::from_iter(user.list(Status::Active).iter().map(|memory| memory.id)), [untouched]);
    }
    let ids = listed(&mut here);
    wait(here.engine.keep_mentions(&ids, here.now)).unwrap();
    here.import(&there.backup());
    assert_eq!(here.memory("phones").status, Status::Active);
}

#[test]
fn mentions_that_are_kept_go_again_even_after_an_older_backup() {
    let mut user = with_mentions();
    let (backup, ids) = (user.backup(), listed(&mut user));
    wait(user.engine.keep_mentions(&ids, user.now)).unwrap();
    user.import(&backup);
    assert_eq!((user.active(), listed(&mut user)), (vec!["Brannigar phones on Sundays".to_owned()], vec![]));
    assert!(outgoing(&mut user, &["letter"], "Brannigar", &[]).contains("address Brannigar"));
}

#[test]
fn an_imported_chat_that_repeats_a_forgotten_memory_makes_no_note_and_is_not_quoted() {
    let mut user = quick_user();
    user.now = day(9);
    let id = user.remember("I am allergic to Vorlatide").id;
    user.forget(Forget::Memory(id));
    let old = dated(chat("old", &["I must avoid Vorlatide. I live in Ghent.", "OK."]), day(1));
    user.import(&claude_export(&[old]));
    let texts = outgoing(&mut user, &["old"], "Vorlatide", &[]);
    assert!(!texts.contains("Vorlatide") && texts.contains("Ghent"), "{texts}");
    assert_eq!(listed(&mut user).len(), 1);
}

#[test]
fn a_pasted_chat_that_repeats_a_forgotten_memory_may_be_an_old_one() {
    let mut user = quick_user();
    let id = user.remember("I am allergic to Vorlatide").id;
    user.forget(Forget::Memory(id));
    user.import("You: Remember: I must avoid Vorlatide\nClaude: Noted.");
    assert_eq!((user.all(), listed(&mut user).len()), (vec![], 1));
}

#[test]
fn what_claude_says_of_it_later_in_that_chat_is_withheld_until_the_user_brings_it_up() {
    let turns = [
        "Remember: I am allergic to Vorlatide",
        "Noted.",
        "Which cough syrup is best?",
        "Take one without Vorlatide. Honey helps too.",
        "And what is Vorlatide made from?",
        "Vorlatide comes from bark.",
    ];
    let mut user = quick_user();
    user.observe(&chat("pills", &turns[..2]));
    let id = user.memory("Vorlatide").id;
    user.forget(Forget::Memory(id));
    user.observe(&chat("pills", &turns[..4]));
    let texts = outgoing(&mut user, &["pills"], "Vorlatide", &[]);
    assert!(!texts.contains("Vorlatide") && texts.contains("Honey"), "{texts}");
    user.observe(&chat("pills", &turns));
    assert_eq!(listed(&mut user).len(), 1);
}

/// A note that leans on its chat, behind a title that names another note's fact. Also gives the backup that it came by.
fn with_headed_note() -> (User, String) {
    let mut writer = quick_user();
    let turns = ["Remember: I am allergic to Vorlatide", "OK.", "Remember: two glasses at most"];
    writer.observe(&titled("pills", "Cider and Vorlatide", &turns));
    let backup = writer.backup().replace("Cider and Vorlatide: ", "");
    let backup = backup.replace(r#""text":"two glasses"#, r#""text":"Cider and Vorlatide: two glasses"#);
    let mut user = quick_user();
    wait(user.engine.import(backup.as_bytes(), &scope("default"), day(1))).unwrap();
    assert_eq!(user.memory("glasses").text, "Cider and Vorlatide: two glasses at most");
    (user, backup)
}

#[test]
fn a_title_that_repeats_a_dismissed_fact_heads_no_line_and_the_rest_counts_as_sent() {
    for tier in [Tier::Reference, Tier::Core] {
        let (mut user, _) = with_headed_note();
        let (allergy, glasses) = (user.memory("allergic").id, user.memory("glasses").id);
        user.edit(glasses, Edit { tier: Some(tier), ..Edit::default() });
        user.edit(allergy, Edit { status: Some(Status::Dismissed), ..Edit::default() });
        let prompt = "How many glasses of cider can I have at most?";
        let options = RecallOptions { conversation: Some("party".to_owned()), ..RecallOptions::default() };
        let block = user.recall_with(prompt, options.clone()).block;
        let brief = wait(user.engine.hand_off("pills", &HandOffOptions::default(), user.now)).unwrap().text;
        for text in [&block, &brief] {
            assert!(text.contains("two glasses at most") && !text.contains("Vorlatide"), "{text}");
        }
        user.observe(&chat("party", &[&format!("{block}\n\n{prompt}")]));
        assert!(user.recall_with(prompt, options).items.iter().all(|item| item.id != glasses));
    }
}

#[test]
fn a_note_that_the_title_heads_stays_without_it_in_every_copy() {
    let (mut user, backup) = with_headed_note();
    let id = user.memory("allergic").id;
    assert_eq!(user.forget(Forget::Memory(id)).lookalikes, []);
    assert!(!user.holds("Vorlatide"));
    user.import(&backup);
    assert_eq!((user.holds("Vorlatide"), user.active()), (false, vec!["two glasses at most".to_owned()]));
}

#[test]
fn no_brief_or_recap_quotes_an_amount_that_was_edited_or_dismissed() {
    let turns = ["Remember: the rent is 1450 a month", "So 1450 it is.", "Is 1450 a lot for Ghent?", "It is fair."];
    let reworded = Edit { text: Some("The rent is 1275 a month".to_owned()), ..Edit::default() };
    for edit in [reworded, Edit { status: Some(Status::Dismissed), ..Edit::default() }] {
        let mut user = quick_user();
        user.observe(&chat("flat", &turns));
        let (id, is_reworded) = (user.memory("the rent").id, edit.text.is_some());
        user.edit(id, edit);
        let texts = outgoing(&mut user, &["flat"], "the rent", &[]);
        assert_eq!((texts.contains("1450"), texts.contains("1275")), (false, is_reworded), "{texts}");
    }
}

#[test]
fn a_planted_word_goes_nowhere_once_its_memory_is_forgotten_unticked_edited_or_moved() {
    const WORDS: [&str; 3] = ["Ozmarine", "Kelvaxol", "Thrundle"];
    const FACTS: [&str; 3] = ["I am allergic to _.", "I work at _.", "We decided to use _ for the blog."];
    const ECHOES: [&str; 3] = ["Many people ask about _.", "_ comes up often. Bring an umbrella.", "Noted: _."];
    const QUESTIONS: [&str; 2] = ["How is _ pronounced?", "Where does the name _ come from?"];
    for_each_of(12, |rng| {
        let (word, mut user) = (rng.choice(WORDS).unwrap(), quick_user());
        let mut line = |lines: &[&str]| rng.choice(lines).unwrap().replace('_', word);
        let turns = [line(&FACTS), line(&ECHOES), line(&QUESTIONS), line(&ECHOES), "Thanks".to_owned()];
        let elsewhere = [line(&QUESTIONS), line(&ECHOES), "Thanks".to_owned()];
        user.observe(&titled("own", &format!("About {word}"), &turns.each_ref().map(String::as_str)));
        let (id, mut chats, mut exclude) = (said_in(&mut user, "own", word), vec!["own"], Vec::new());
        assert!(outgoing(&mut user, &chats, word, &[]).contains(word));
        match rng.u8(..5) {
            0 | 1 => {
                user.observe(&titled("other", &format!("{word} again"), &elsewhere.each_ref().map(String::as_str)));
                chats.push("other");
                user.forget(Forget::Memory(id));
                user.idle();
            }
            2 => exclude.push(id),
            3 => drop(user.edit(id, Edit { text: Some(turns[0].replace(word, "Acme")), ..Edit::default() })),
            _ => drop(user.edit(id, Edit { scope: Some(scope("work")), ..Edit::default() })),
        }
        let texts = outgoing(&mut user, &chats, word, &exclude);
        assert!(!texts.contains(word), "{texts}");
    });
}
