use aforesaid::{
    engine::{ExportFormat, Forget},
    exchange::{FORMAT, Item, Reader, SkipCode},
    record::{Edit, Scope, Tier},
};
use serde_json::json;

use crate::support::*;

fn export() -> String {
    claude_export(&[
        chat("a", &["We decided to use Hugo for the blog.", "好的 👍"]),
        chat("b", &["What is \"[1, 2]\"?"]),
    ])
}

#[test]
fn the_users_own_turns_can_be_recalled_before_any_reply_is_read() {
    let mut user = User::new();
    let old = dated(chat("old", &["We decided to use Hugo for the blog.", "Good choice."]), day(0));
    let new = dated(chat("new", &["What is a heap?", "A kind of tree.", "And a stack?", "A pile."]), day(5));
    user.now = day(6);
    wait(user.engine.import(claude_export(&[old, new]).as_bytes(), &Scope::default(), user.now)).unwrap();
    let mut turns_left = Vec::new();
    while let Ok(left) = wait(user.engine.backlog())
        && left.messages >= 3
    {
        assert_eq!(left.messages, left.turns + 3);
        turns_left.push(left.turns);
        assert!(left.turns < 2 || user.active().is_empty(), "the newest come first");
        let job = wait(user.engine.next_job(1, user.now)).unwrap().unwrap();
        wait(user.engine.run_job(&job, user.now)).unwrap();
    }
    turns_left.dedup();
    assert_eq!(turns_left, [3, 2, 1, 0]);
    assert!(user.recall("What did we decide to use for the blog?").block.contains("Hugo"));
}

#[test]
fn a_bad_file_is_named_and_changes_nothing() {
    let mut user = User::new();
    user.remember("Invoices go out on the first of the month");
    let (whole, backup, revision) = (export(), user.backup(), user.revision());
    let files = [
        ("", "empty"),
        (" \n", "empty"),
        ("<!DOCTYPE html><title>Link expired</title>", "web page"),
        ("# Only a heading", "no notes"),
        ("{\0\"\0a\0", "UTF-8"),
        ("PK\u{3}\u{4}", "zip"),
        (&whole[..whole.len() - 1], "truncated"),
        (&whole[..whole.len() - 40], "truncated"),
        (&format!("{whole} x"), "damaged"),
        (&whole.replace("\"b\"", "b"), "entry 2 is not valid JSON"),
        ("[1, 2]", "no Claude conversations"),
        (r#"{"name": "my-package"}"#, "no Claude conversations"),
        (r#"[{"uuid": "u", "full_name": "A"}]"#, "chat_messages"),
        (r#"[{"title": "t", "mapping": {}}]"#, "missing field `id`"),
        (r#"{"version": "1.0", "data_files": []}"#, "manifest"),
        (backup.trim_end().rsplit_once('\n').unwrap().0, "truncated"),
        (&backup.replace(&format!("\"format\":{FORMAT}"), "\"format\":99"), "newer"),
    ];
    for (file, cause) in files {
        let error = wait(user.engine.import(file.as_bytes(), &Scope::default(), day(1))).unwrap_err();
        assert!(error.code() == "invalid_file" && error.to_string().contains(cause), "{file:?} gave {error}");
    }
    assert_eq!(user.revision(), revision);
}

#[test]
fn a_file_reads_the_same_however_it_is_cut_up() {
    let mut reader = Reader::default();
    let mut ids = Vec::new();
    for byte in format!("\u{FEFF}{}", export().replacen('{', &format!("{{{}", " ".repeat(5000)), 1))
        .bytes()
        .map(Some)
        .chain([None])
    {
        match byte {
            Some(byte) => reader.push(&[byte]),
            None => reader.end(),
        }
        while let Some(item) = reader.read().unwrap() {
            if let Item::Chat(chat) = item {
                ids.push((chat.id, chat.messages.len()));
            }
        }
    }
    assert_eq!(ids, [("a".to_owned(), 2), ("b".to_owned(), 1)]);
}

#[test]
fn importing_again_adds_only_what_is_new_and_a_bad_entry_is_skipped() {
    let mut user = User::new();
    assert_eq!(user.import(&export()).messages, 3);
    let longer = claude_export(&[
        chat("a", &["We decided to use Hugo for the blog.", "好的 👍", "thanks"]),
        chat("b", &["What is \"[1, 2]\"?"]),
    ]);
    let report = user.import(&longer.replacen('[', r#"[{"uuid": 7},"#, 1));
    assert_eq!((report.conversations, report.messages, report.unchanged), (1, 1, 1));
    assert_eq!(Vec::from_iter(report.skipped.iter().map(|skipped| &skipped.name)), ["entry 1"]);
}

#[test]
fn a_message_from_an_unknown_sender_is_reported() {
    let report = User::new().import(&export().replace("human", "Human").replace("assistant", "system"));
    assert_eq!(report.messages, 2);
    assert_eq!(Vec::from_iter(report.skipped.iter().map(|skipped| &skipped.reason)), ["its sender is \"system\""]);
}

#[test]
fn only_the_written_text_of_the_newest_branch_is_read() {
    let message = |uuid: &str, parent: &str, sender: &str, minute: u32, content| {
        let at = format!("2026-01-01T10:0{minute}:00.000000Z");
        json!({ "uuid": uuid, "parent_message_uuid": parent, "sender": sender, "created_at": at, "text": "mixed", "content": content })
    };
    let (root, text) = ("00000000-0000-4000-8000-000000000000", |text: &str| json!({ "type": "text", "text": text }));
    let injected = json!({ "type": "injected_prompt_block", "prompt": "The user prefers Emacs.", "text": "Emacs" });
    let messages = [
        message("1", root, "human", 1, json!([text("First try")])),
        message("2", "1", "assistant", 2, json!([text("First reply")])),
        message("3", root, "human", 3, json!([injected, text("Second try HALF")])),
        message("4", "3", "assistant", 4, json!([{ "type": "thinking", "thinking": "Hmm" }, text("One"), text("Two")])),
    ];
    let mut user = User::new();
    user.import(
        &json!([{ "uuid": "c", "name": null, "chat_messages": messages }]).to_string().replace("HALF", r"\ud83d"),
    );
    let transcript = user.transcript("c");
    assert!(transcript[0].starts_with("Second try \u{fffd}"));
    assert_eq!(transcript[1..], ["One\n\nTwo"]);
}

#[test]
fn a_backup_restores_the_whole_store() {
    let mut user = User::new();
    user.import(&export());
    let note = user.remember("Invoices go out on the first of the month");
    user.edit(
        note.id,
        Edit { text: Some("Invoices go out on the 2nd".to_owned()), tier: Some(Tier::Core), ..Edit::default() },
    );
    wait(user.engine.configure(&json!({ "maxTokens": 500 }), user.now)).unwrap();
    let mut restored = User::new();
    restored.import(&user.backup());
    assert_eq!(restored.backup(), user.backup());
}

#[test]
fn text_stays_text_in_markdown_and_notes() {
    let mut user = User::new();
    user.remember("Titles use <b>bold</b>\n# never *stars*");
    assert!(
        user.export(ExportFormat::Markdown)
            .ends_with("- 2026-01-01: Titles use \\<b\\>bold\\</b\\> \\# never \\*stars\\*\n")
    );
    assert_eq!(user.export(ExportFormat::Notes), "[2026-01-01] - Titles use <b>bold</b> # never *stars*\n");
}

#[test]
fn an_entry_past_a_limit_is_skipped_alone_and_never_held() {
    let mut reader = Reader::default();
    let mut items = Vec::new();
    let mut feed = |bytes: &[u8]| {
        reader.push(bytes);
        items.extend(std::iter::from_fn(|| reader.read().unwrap()));
    };
    feed(br#"[{"uuid": "large", "name": ""#);
    (0..257).for_each(|_| feed(&[b'x'; 1 << 20]));
    feed(format!(r#""}}, {{"input": {}{}}},"#, "[".repeat(500), "]".repeat(500)).as_bytes());
    feed(&export().as_bytes()[1..]);
    let outcome = |item: &Item| match item {
        Item::Skipped(skipped) if skipped.code == SkipCode::Limit => Some(skipped.reason.clone()),
        Item::Chat(chat) => Some(chat.id.clone()),
        _ => None,
    };
    let outcomes = Vec::from_iter(items.iter().filter_map(outcome));
    assert_eq!(outcomes, ["entry 1 is over 256 MB", "entry 2 is nested over 500 levels deep", "a", "b"]);
}

#[test]
fn a_text_past_a_limit_is_refused() {
    for (file, cause) in [("x".repeat(33 << 20), "32 MB"), ("Buy milk\n".repeat(100_001), "100000 notes")] {
        let error = wait(User::new().engine.import(file.as_bytes(), &Scope::default(), day(1))).unwrap_err();
        assert!(error.code() == "limit_exceeded" && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_report_stays_short_and_still_counts_everything() {
    let report = User::new().import(&export().replacen('[', &format!("[{}", "7,".repeat(3000)), 1));
    assert_eq!((report.messages, report.skipped.len()), (3, 1001));
    assert_eq!(report.skipped.iter().map(|skipped| skipped.count).sum::<u32>(), 3000);
}

#[test]
fn importing_again_writes_nothing_but_sees_a_changed_word() {
    let mut user = User::new();
    user.import(&export());
    let revision = user.revision();
    assert_eq!((user.import(&export()).unchanged, user.revision()), (2, revision));
    assert_eq!(user.import(&export().replace("Hugo", "Zola")).messages, 1);
    assert_eq!(user.transcript("a")[0], "We decided to use Zola for the blog.");
}

#[test]
fn a_large_import_sees_what_is_stored_and_what_was_forgotten() {
    let chats = Vec::from_iter((0..40).map(|number| chat(&number.to_string(), &[&format!("Question {number}?")])));
    let mut user = User::new();
    user.observe(&chat("7", &["Question 7?", "An answer that the export lacks."]));
    assert_eq!(user.import(&claude_export(&chats)).conversations, 39);
    assert_eq!(user.transcript("7").len(), 2);
    user.forget(Forget::Conversation("9".to_owned()));
    let report = user.import(&claude_export(&chats));
    assert_eq!((report.conversations, report.unchanged, report.skipped.len()), (0, 39, 1));
}

#[test]
fn a_restore_counts_chats_and_memories_and_knows_at_once_what_was_replaced() {
    let mut user = User::new();
    user.observe(&chat("bins", &["Remember: bins go out on Tuesdays", "OK."]));
    ["I live in Ghent", "I live in Lille now"].iter().for_each(|text| _ = user.remember(text));
    wait(user.engine.keep("Bio", "Bakes bread.", &Scope::default(), user.now)).unwrap();
    let (backup, mut restored) = (user.backup(), User::new());
    for expected in [(1, 2, 2), (0, 0, 0)] {
        let report = wait(restored.engine.import(backup.as_bytes(), &Scope::default(), day(1))).unwrap();
        assert_eq!((report.conversations, report.messages, report.memories), expected);
        assert_eq!(restored.active(), user.active());
    }
}
