//! What an import may bring back.

use aforesaid::engine::{ExportFormat, Forget};

use crate::{properties::quick_user, support::*};

#[test]
fn no_listing_and_no_other_wording_brings_a_forgotten_memory_back() {
    for (fact, reworded, word) in [
        ("I play the hurdy-gurdy in Zennor", "- Performs folk music around Zennor", "Zennor"),
        ("I have a dog", "- Has a dog", "dog"),
        ("我在吃氟伏沙明", "- 用户长期服用氟伏沙明", "伏沙"),
    ] {
        let mut user = quick_user();
        user.observe(&chat("talk", &["We decided to use Hugo for the blog."]));
        let id = user.remember(fact).id;
        let files = [user.export(ExportFormat::Notes), user.export(ExportFormat::Markdown), reworded.to_owned()];
        user.forget(Forget::Memory(id));
        let memory_file = serde_json::json!([{ "conversations_memory": reworded, "account_uuid": "a" }]).to_string();
        for file in files.iter().chain([&memory_file]) {
            assert!(!user.import(file).bars.is_empty() && !user.holds(word), "{file}");
        }
        assert_eq!(user.import("- I play chess in the park").notes, 1);
    }
}

#[test]
fn a_lifted_bar_lets_the_import_in_and_forgetting_again_holds() {
    let (mut user, mut other) = (quick_user(), quick_user());
    let export = claude_export(&[chat("trip", &["We decided to use Hugo for the blog.", "OK."])]);
    for (file, word) in [(&*export, "Hugo"), ("- The spare key is with Marisol", "Marisol")] {
        user.import(file);
        for _ in 0..2 {
            let said_in = user.memory(word).conversation().to_owned();
            user.forget(Forget::Conversation(said_in));
            let (barred, report) = (user.backup(), user.import(file));
            other.import(&barred);
            assert!(!user.holds(word) && !other.holds(word));

            wait(user.engine.lift(&report.bars, user.now)).unwrap();
            assert_eq!(user.import(file).bars, []);
            user.import(&barred);
            other.import(&user.backup());
            assert_eq!([&mut user, &mut other].map(|user| user.active().concat().contains(word)), [true; 2]);
        }
    }
}
