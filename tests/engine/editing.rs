//! What the user does to memories, and what time does.

use aforesaid::{
    engine::{RecallOptions, RememberOptions},
    lifecycle::{CORE_LIMIT, ReviewReason},
    record::{Edit, Kind, Status, Tier},
    text::estimate_tokens,
};
use serde_json::json;

use crate::{properties::user_of_fillers, support::*};

fn kind(kind: Kind) -> RememberOptions {
    RememberOptions { kind: Some(kind), ..RememberOptions::default() }
}

#[test]
fn remembering_twice_strengthens_one_memory() {
    let mut user = User::new();
    let first = user.remember("Invoices go out on the first of the month");
    let second = user.remember("invoices go out on the first of the month.");
    assert_eq!((first.status, first.confirmed_at.is_some()), (Status::Active, true));
    assert_eq!((second.id, second.evidence.len()), (first.id, 2));
    assert!(second.strength > first.strength);
}

#[test]
fn an_edited_memory_is_found_by_its_new_words_and_survives_a_reread() {
    let (mut user, said) = (User::new(), chat("c", &["We decided to use Hugo for the blog."]));
    user.observe(&said);
    let id = user.memory("Hugo").id;
    user.edit(id, Edit { text: Some("The newsletter is built with Eleventy".to_owned()), ..Edit::default() });
    user.observe(&aforesaid::exchange::Chat { title: Some("Blog".to_owned()), ..said });
    assert_eq!(user.active(), ["The newsletter is built with Eleventy"]);
    assert!(user.recall("How do I add a feed to the Eleventy newsletter?").block.contains("Eleventy"));
}

#[test]
fn a_dismissed_memory_returns_only_on_request() {
    let mut user = User::new();
    user.say("I prefer tabs to spaces.");
    let memory = user.memory("tabs");
    user.edit(memory.id, Edit { status: Some(Status::Dismissed), ..Edit::default() });
    user.say("I prefer tabs to spaces.");
    assert_eq!(user.memory("tabs").status, Status::Dismissed);
    assert_eq!(user.remember(&memory.text).status, Status::Active);
}

#[test]
fn core_has_a_limit_in_each_scope() {
    let mut user = user_of_fillers();
    let core =
        |name: &str| RememberOptions { tier: Some(Tier::Core), scope: scope(name), ..RememberOptions::default() };
    for number in 0..CORE_LIMIT {
        user.remember_with(&format!("House rule {number}"), core("default"));
    }
    let revision = user.revision();
    let error = wait(user.engine.remember("One too many", &core("default"), user.now)).unwrap_err();
    assert_eq!((error.code(), user.revision()), ("limit_exceeded", revision));
    assert_eq!(user.remember_with("Another scope's rule", core("work")).tier, Tier::Core);
    user.say("Remember: always answer me in bullet points.");
    assert_eq!((user.memory("bullet").status, user.memory("bullet").tier), (Status::Active, Tier::Reference));
}

#[test]
fn a_memory_crosses_projects_only_when_marked_and_never_accounts() {
    let mut user = User::new();
    let memory = user.remember_with(
        "Releases are signed with minisign",
        RememberOptions { scope: scope("default/a"), ..Default::default() },
    );
    let seen_from = |user: &mut User, name: &str| {
        let options = RecallOptions { scope: Some(scope(name)), ..RecallOptions::default() };
        user.recall_with("How are releases signed?", options).block.contains("minisign")
    };
    assert_eq!(["default/a", "default/b", "default"].map(|name| seen_from(&mut user, name)), [true, false, false]);
    user.edit(memory.id, Edit { account_wide: Some(true), ..Edit::default() });
    assert_eq!(["default/b", "default", "work/a"].map(|name| seen_from(&mut user, name)), [true, true, false]);
}

#[test]
fn thumbs_and_use_move_strength_and_confidence() {
    let mut user = User::new();
    let memory = user.remember("Invoices go out on the first of the month");
    let now = user.tick();
    wait(user.engine.mark_used(&[memory.id, memory.id], "c", now)).unwrap();
    let used = user.memory("Invoices");
    assert!(used.strength > memory.strength && used.used_at == Some(now));
    assert!(wait(user.engine.rate(memory.id, true, now)).unwrap().strength > used.strength);
    let doubted = [(); 3].map(|()| wait(user.engine.rate(memory.id, false, now)).unwrap());
    assert!(doubted[2].strength < memory.strength && doubted[2].to_verify.is_some());
    assert_eq!(user.confirm(memory.id).to_verify, None);
}

#[test]
fn confidence_fades_by_kind_and_confirming_restores_it() {
    let mut user = User::new();
    user.remember_with("The data import is half done", kind(Kind::Progress));
    user.remember_with("My son is in the third grade", kind(Kind::Fact));
    user.remember_with("I was born in 1988", kind(Kind::Fact));
    user.remember_with("The shop runs on Shopify", kind(Kind::Decision));
    let mut doubted = |on: u32| {
        user.now = day(on);
        ["import", "grade", "born", "Shopify"].map(|part| user.memory(part).to_verify.is_some())
    };
    assert_eq!(doubted(3), [false; 4]);
    assert_eq!(doubted(60), [true, false, false, false]);
    assert_eq!(doubted(900), [true, true, false, false]);
    assert!(user.recall("What grade is my son in?").block.contains("to verify"));
    let id = user.memory("grade").id;
    assert_eq!(user.confirm(id).to_verify, None);
}

#[test]
fn an_old_import_that_was_never_repeated_is_to_verify() {
    let mut user = User::new();
    user.import(&claude_export(&[chat("c", &["We decided to use Hugo for the blog."])]));
    user.now = day(400);
    assert!(user.memory("Hugo").to_verify.is_some());
    user.say("We decided to use Hugo for the blog.");
    assert_eq!(user.memory("Hugo").to_verify, None);
}

#[test]
fn the_check_demotes_and_archives_by_itself_and_deletes_nothing() {
    let mut user = User::new();
    user.remember_with("The data import is half done", kind(Kind::Progress));
    user.remember_with("Send the tax forms next Friday", kind(Kind::Todo));
    user.remember_with("The shop runs on Shopify", kind(Kind::Decision));
    assert!(user.recall("How far along is the data import?").block.contains("half done"));
    user.now = day(40);
    user.idle();
    let state = ["import", "tax", "Shopify"].map(|part| user.memory(part)).map(|memory| (memory.status, memory.tier));
    assert_eq!(
        state,
        [(Status::Active, Tier::Temporary), (Status::Archived, Tier::Reference), (Status::Active, Tier::Reference)]
    );
    assert_eq!(user.recall("How far along is the data import?").block, "");
    assert_eq!(user.remember("The data import is half done").tier, Tier::Reference);
}

#[test]
fn the_review_lists_duplicates_doubts_and_candidates_for_core() {
    let mut user = user_of_fillers();
    user.remember_with("My son is in the third grade", kind(Kind::Fact));
    user.now = day(900);
    user.remember("Quarterly sales report goes to finance team, board members, auditors");
    user.remember("Quarterly sales report goes to finance team, board members, outside auditors");
    (0..3).for_each(|_| user.say("I prefer metric units."));
    let review = wait(user.engine.check(None, user.now)).unwrap().review;
    let reasons = Vec::from_iter(review.items.iter().map(|item| item.reason));
    assert_eq!(reasons, [ReviewReason::CoreCandidate, ReviewReason::ToVerify, ReviewReason::Duplicate]);
    review.items.iter().for_each(|item| drop(user.confirm(item.memories[0].id)));
    assert_eq!(wait(user.engine.check(None, user.now)).unwrap().review.items, []);
}

#[test]
fn archiving_a_subject_leaves_the_others() {
    let mut user = User::new();
    for (subject, text) in [("Heron", "Heron's data is in SQLite"), ("Osprey", "Osprey ships in May")] {
        user.remember_with(text, RememberOptions { subject: Some(subject.to_owned()), ..RememberOptions::default() });
    }
    assert_eq!(wait(user.engine.archive("HERON", &scope("default"), user.now)), Ok(1));
    assert_eq!([user.memory("Heron").status, user.memory("Osprey").status], [Status::Archived, Status::Active]);
}

#[test]
fn the_profile_holds_the_strongest_facts_and_preferences_within_its_budget() {
    let mut user = user_of_fillers();
    user.remember_with("The shop runs on Shopify", kind(Kind::Decision));
    (0..2).for_each(|_| drop(user.remember_with("I am a night nurse", kind(Kind::Fact))));
    for number in 0..60 {
        user.remember_with(&format!("Shelf {number} of the cellar, jam and pickles"), kind(Kind::Fact));
    }
    let profile = json!(wait(user.engine.profile(&scope("default"), user.now)).unwrap()).to_string();
    assert!(profile.contains("night nurse") && !profile.contains("Shopify"), "{profile}");
    assert!((200..=300).contains(&estimate_tokens(&profile)));
    assert!(wait(user.engine.profile(&scope("work"), user.now)).unwrap().is_empty());
}

#[test]
fn settings_change_one_at_a_time_and_masking_reaches_the_block() {
    let mut user = User::new();
    user.remember("Invoices are signed by Ada Quill, ada@example.com");
    let mut configure = |changes| wait(user.engine.configure(&changes, day(0)));
    configure(json!({ "masking": { "names": ["Ada Quill"] } })).unwrap();
    configure(json!({ "masking": { "enabled": true } })).unwrap();
    for wrong in [json!({ "threshold": 7 }), json!({ "treshold": 0.5 }), json!({ "ageing": { "fact": 0 } })] {
        assert_eq!(configure(wrong).unwrap_err().code(), "invalid_argument");
    }
    assert!(user.recall("Who signs the invoices?").block.contains("signed by [USER_NAME], [EMAIL]"));
}
