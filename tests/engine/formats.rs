//! What each format of file gives.

use aforesaid::{
    engine::{ExportFormat, Forget, ImportReport, RememberOptions},
    exchange::{Author, FileFormat, Item, Reader, SkipCode},
    record::{Kind, Role, Scope, Status},
};

use crate::support::*;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn skipped(report: &ImportReport) -> Vec<(SkipCode, u32)> {
    report.skipped.iter().map(|skipped| (skipped.code, skipped.count)).collect()
}

/// A line for each turn, note and proposal of a file.
fn read(file: &str) -> Vec<String> {
    items(Reader::whole(file.as_bytes()))
}

fn items(mut reader: Reader) -> Vec<String> {
    let lines = |item| match item {
        Item::Chat(chat) | Item::Pasted(chat) => {
            let name = |role| if role == Role::User { "user" } else { "reply" };
            chat.messages.iter().map(|message| format!("{}: {}", name(message.role), message.text)).collect()
        }
        Item::Note(note) => vec![note.at.map_or(note.text.clone(), |at| format!("{} {}", at.date(), note.text))],
        Item::Proposal(note) => vec![format!("pending: {}", note.text)],
        Item::Preview(preview) => vec![format!("preview of {}", preview.count)],
        _ => Vec::new(),
    };
    std::iter::from_fn(|| reader.read().unwrap()).flat_map(lines).collect()
}

#[test]
fn a_claude_export_is_filed_by_project_and_reports_what_it_left_out() {
    let mut user = User::new();
    let report = user.import(&fixture("claude-conversations.json"));
    assert_eq!(user.transcript("bakery"), ["We decided to use Stripe for the payments.", "Then add a webhook."]);
    assert_eq!(user.memory("Typst").scope, scope("default/p-thesis"));
    assert_eq!((report.conversations, report.unfiled, &report.formats[..]), (2, 1, &[FileFormat::Claude][..]));
    let expected = [SkipCode::Attachment, SkipCode::UnknownContent, SkipCode::Branch, SkipCode::Empty];
    assert_eq!(skipped(&report), expected.map(|code| (code, 1)));
    assert!(report.skipped[1].name.contains("hologram"));
    assert!(!user.holds("bees") && !user.holds("Rye"));
}

#[test]
fn a_scope_that_names_a_project_takes_everything() {
    let mut user = User::new();
    wait(user.engine.import(fixture("claude-conversations.json").as_bytes(), &scope("work/site"), day(1))).unwrap();
    assert_eq!(wait(user.engine.scopes()).unwrap(), [scope("work/site")]);
}

#[test]
fn a_time_that_cannot_be_read_is_reported_and_its_message_kept() {
    let file =
        r#"[{"uuid": "c", "chat_messages": [{"sender": "human", "text": "Hello", "created_at": "04/03/2026"}]}]"#;
    let report = User::new().import(file);
    assert_eq!((report.messages, skipped(&report)), (1, vec![(SkipCode::UnknownTime, 1)]));
}

#[test]
fn claudes_memory_waits_and_is_flagged_where_it_contradicts_ours() {
    let mut user = User::new();
    user.import(&fixture("claude-conversations.json"));
    let active = user.active();
    let report = user.import(&fixture("claude-memories.json"));
    assert_eq!((report.pending, user.list(Status::Pending).len()), (6, 6));
    assert_eq!(user.active(), active);
    assert!(user.memory("PayPal").against[0].quote.contains("Stripe"));
    assert_eq!(user.memory("wholesale").text, "ines: handles the wholesale orders");
    assert_eq!([user.memory("截止").scope, user.memory("7714").scope], [0, 1].map(|_| scope("default/p-thesis")));

    let bakery = user.memory("Porto").id;
    user.forget(Forget::Memory(bakery));
    assert_eq!(user.import(&fixture("claude-memories.json")).pending, 0);
}

#[test]
fn claudes_third_person_is_the_user() {
    for (ours, claudes, pending, contradictions) in [
        ("I work at Acme", "The user works at Globex.", 1, 1),
        ("我住在上海", "用户住在杭州。", 1, 1),
        ("I live in Lisbon", "The user lives in Lisbon.", 0, 0),
        ("I live in Lisbon", "The user's sister lives in Porto.", 1, 0),
    ] {
        let mut user = User::new();
        user.remember(ours);
        let said_at = user.memory(ours).at;
        user.import(&serde_json::json!({ "conversations_memory": claudes }).to_string());
        let (own, waiting) = (user.memory(ours), user.list(Status::Pending).len());
        assert_eq!((waiting, own.against.len(), own.at), (pending, contradictions, said_at), "{claudes}");
        assert!(user.list(Status::Pending).iter().all(|memory| memory.text == claudes));
    }
}

#[test]
fn a_date_to_come_is_part_of_its_note() {
    let mut user = User::new();
    user.import("- 2031-06-01: the lease ends");
    let memory = user.memory("lease");
    assert_eq!((memory.text.as_str(), memory.at), ("2031-06-01: the lease ends", None));
}

#[test]
fn a_project_names_its_scope_and_proposes_its_instructions() {
    let mut user = User::new();
    let report = user.import(&fixture("claude-projects.json"));
    let names = wait(user.engine.settings()).unwrap().scope_names.clone();
    assert_eq!(Vec::from_iter(names), [(scope("default/p-thesis"), "毕业论文".to_owned())]);
    assert_eq!((report.projects.len(), report.pending), (1, 1));
    assert_eq!(user.memory("formal Chinese").status, Status::Pending);
}

#[test]
fn a_manifest_says_what_to_download() {
    let file = fixture("claude-manifest.json");
    let message = wait(User::new().engine.import(file.as_bytes(), &Scope::default(), day(1))).unwrap_err().to_string();
    assert!(message.contains("conversations-000.zip, memories-000.zip"), "{message}");
    assert!(!message.contains("light_metadata") && !message.contains("secret"));
}

#[test]
fn a_chatgpt_export_gives_the_branch_that_was_shown() {
    let (mut user, file) = (User::new(), fixture("chatgpt-conversations.json"));
    let report = user.import(&file);
    assert_eq!(user.transcript("chatgpt-trip"), ["I never fly overnight.", "Take the train from Lyon."]);
    assert_eq!(user.memory("overnight").at.unwrap().to_string(), "2026-03-04T18:00:01.5+08:00");
    let expected = [SkipCode::Attachment, SkipCode::UnknownContent, SkipCode::Branch, SkipCode::Private];
    assert_eq!(skipped(&report), expected.map(|code| (code, 1)));
    assert_eq!(read(&format!(r#"{{"conversations": {file}}}"#)), read(&file));
    assert_eq!(read(&file.replace("current_node", "other")).last().unwrap(), "reply: A retry that was not kept.");
}

#[test]
fn notes_stand_alone_with_their_dates_and_headings() {
    let expected = [
        "I am allergic to walnuts",
        "Editor: Helix, with the default keys",
        "Renew the passport",
        "2025-11-03 Rent is due on the 5th",
        "Harbour Books: The budget is 5,000 euros, which has to cover the design as well as the first year of hosting",
        "青禾茶社：预算是八千元",
        "2026-02-14 The studio moved to the second floor",
    ];
    assert_eq!(read(&fixture("notes.md")), expected);
    for (file, notes) in [
        ("Dear diary", &["Dear diary"][..]),
        (
            "I take the 7:40 train\ni like green tea\n我不吃香菜",
            &["I take the 7:40 train", "i like green tea", "我不吃香菜"],
        ),
        ("- Acme\n  - Invoices go out monthly\n- Tea at four", &["Acme: Invoices go out monthly", "Tea at four"]),
        ("Acme:\n\n* Net 30\n\nTea at four", &["Acme: Net 30", "Tea at four"]),
        (
            "[2026/4/2] – One\n[2026年4月3日] 二\n[Apr 4, 2026] - Three",
            &["2026-04-02 One", "2026-04-03 二", "2026-04-04 Three"],
        ),
        ("[unknown] - One\n[01/02/2026] - Two\n[Acme] - Three", &["One", "Two", "[Acme] - Three"]),
        (
            "Decision: use Hugo\nTodo: call Ana\nDecision: no ads",
            &["Decision: use Hugo", "Todo: call Ana", "Decision: no ads"],
        ),
    ] {
        assert_eq!(read(file), notes);
    }
}

#[test]
fn notes_are_stored_once_and_stay_forgotten() {
    let (mut user, file) = (User::new(), fixture("notes.md"));
    assert_eq!((user.import(&file).notes, user.active().len()), (7, 7));
    assert_eq!(user.memory("passport").kind, Kind::Todo);
    let allergy = user.memory("walnuts").id;
    user.forget(Forget::Memory(allergy));
    let report = user.import(&format!("{file}\n- My bike is a Brompton"));
    assert_eq!((report.notes, report.unchanged, report.skipped[0].code), (1, 6, SkipCode::Forgotten));
    assert!(!user.holds("walnuts"));
}

#[test]
fn the_same_note_under_two_clients_is_two_memories() {
    let mut user = User::new();
    user.import("## Acme\n- The budget is 5,000 euros\n## Globex\n- The budget is 8,000 euros");
    assert_eq!(user.active().len(), 2);
}

#[test]
fn long_prose_is_read_as_a_chat_and_not_stored_as_one_memory() {
    let mut user = User::new();
    let prose = format!("We decided to use Hugo for the blog. {}", "What might the weather do? ".repeat(20));
    let items = Reader::whole(prose.as_bytes()).by(Some(Author::User)).step(100).unwrap().unwrap();
    let report = wait(user.engine.import_step(&items, &Scope::default(), &<_>::default(), day(0))).unwrap();
    user.idle();
    assert_eq!((report.notes, report.messages), (0, 1));
    assert!(user.memory("Hugo").text.len() < 60);
}

#[test]
fn an_assistants_memory_as_text_is_only_proposed() {
    for file in [
        "Here is all that I have stored:\n```\n[2026-01-05] - Keeps two cats\n```\nThat is the complete set.",
        "**Personal context**\nKeeps two cats",
        "- [inferred] Keeps two cats",
    ] {
        assert_eq!(read(file), ["pending: Keeps two cats"]);
    }
    assert_eq!(read("User keeps cats.\n用户住在厦门。"), ["pending: User keeps cats.", "pending: 用户住在厦门。"]);
}

#[test]
fn our_own_listings_come_back_whole_and_add_nothing_to_their_store() {
    let mut user = User::new();
    user.remember("Titles use <b>bold</b>, never *stars* or a_b\\c");
    let options =
        RememberOptions { scope: scope("work/a_b"), kind: Some(Kind::Option), at: None.into(), ..<_>::default() };
    user.remember_with("发票每月一号寄出", options);
    let markdown = user.export(ExportFormat::Markdown);
    assert_eq!(user.import(&markdown).unchanged, 2);
    for format in [ExportFormat::Markdown, ExportFormat::Notes] {
        let mut other = User::new();
        other.import(&user.export(format));
        assert_eq!(other.export(format), user.export(format));
    }
}

#[test]
fn a_conversation_as_text_is_split_by_speaker() {
    for file in [
        "You: One\nClaude: Two",
        "You: One / Claude: Two",
        "System: Be brief\nUser: One\nAssistant: Two",
        "\n\nHuman: One\n\nAssistant: Two",
        "You said:\nOne\nChatGPT said:\nTwo",
        "You\nOne\nChatGPT\nTwo",
        "You said: One\nOne\nClaude responded: Tw…\nTwo",
        "**User:** One\n\n---\n\n**GPT-4o**: Two",
        "# A title\n## Prompt:\nOne\n## Response:\nTwo",
        "[10:42] Me: One\n🤖 Claude 3.5 Sonnet (10:43): Two",
        "Me: One\nJeeves: Two",
        "Ana: One\nClaude: Two",
        "用户：One\n助手：Two",
        "你说：\nOne\nChatGPT 说：\nTwo",
        "使用者: One\nAI：Two",
        "我：One\n你：Two",
    ] {
        assert_eq!(read(file), ["user: One", "reply: Two"], "{file:?}");
    }
    assert_eq!(read("the end of a reply\nYou: One\nBudget: 5k\nClaude: Two"), ["user: One\nBudget: 5k", "reply: Two"]);
    assert_eq!(read("Claude: I prefer tabs."), ["reply: I prefer tabs."]);
}

#[test]
fn only_the_users_turns_of_a_pasted_conversation_count() {
    let (mut user, file) = (User::new(), fixture("conversation.txt"));
    assert_eq!(user.import(&file).messages, 3);
    let memories = user.all();
    assert!(memories.len() == 1 && memories[0].text.contains("Caddy"), "{memories:?}");
    let longer = user.import(&format!("{file}ChatGPT said:\nGood luck."));
    assert_eq!((longer.conversations, longer.messages), (1, 1));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let names = ["notes.md", "conversation.txt", "claude-conversations.json", "claude-memories.json"];
    for file in names.map(fixture) {
        for saved in
            [format!("\u{FEFF}{file}"), file.replace('\n', "\r\n"), file.replace('\n', "\r"), file.replace('\n', " \n")]
        {
            assert_eq!(read(&saved), read(&file));
        }
    }
    assert_eq!(read("\u{1B}[32m-\u{A0}Tea\u{A0}at four\u{1B}[0m"), ["Tea at four"]);
    let chatgpt =
        |time| fixture("chatgpt-conversations.json").replace("1772618401.5", time).replace("\"user\"", "\"User\"");
    for time in ["1772618401500", "\"1772618401.5\"", "\"2026-03-04 10:00:01.5+00:00\""] {
        let mut user = User::new();
        user.import(&chatgpt(time));
        assert_eq!(user.memory("overnight").at.unwrap().to_string(), "2026-03-04T18:00:01.5+08:00");
    }
    assert_eq!(read("- Cafe\u{301} at nine"), ["Caf\u{E9} at nine"]);
}

#[test]
fn pastes_that_open_alike_or_go_to_another_scope_are_chats_of_their_own() {
    let paste = |said: &str| format!("You: Hi\nClaude: Hello! How can I help you today?\nYou: {said}\nClaude: Noted.");
    let mut user = User::new();
    user.import(&paste("We decided to use Hugo for the blog."));
    assert_eq!(user.import(&paste("I never eat quinoa.")).messages, 4);
    let elsewhere = wait(user.engine.import(paste("I never eat quinoa.").as_bytes(), &scope("work"), day(1)));
    assert_eq!(elsewhere.unwrap().messages, 4);
    user.forget(Forget::Scope(Scope::default()));
    assert_eq!(user.import(&paste("I never eat quinoa.")).messages, 0);
    assert_eq!(user.import(&paste("My bike is a Brompton.")).messages, 4);
}

#[test]
fn a_pasted_conversation_is_dated_when_it_is_first_pasted() {
    let (mut user, paste) = (User::new(), "You: I live in Porto.\nClaude: A fine city.");
    user.import(paste);
    user.now = day(5);
    user.import(paste);
    assert_eq!(user.memory("Porto").at.unwrap().date(), day(0).date());
}

#[test]
fn a_pasted_conversation_goes_by_what_it_set_out_to_do_until_that_is_forgotten() {
    let mut user = User::new();
    for said in ["How do I prune a quince?", "Remember: my tutor is Brannigar"] {
        user.import(&format!("You: Hi\nClaude: Hello!\nYou: {said}\nClaude: Well."));
    }
    let titles = |user: &mut User| {
        Vec::from_iter(wait(user.engine.chats(&<_>::default())).unwrap().chats.into_iter().map(|chat| chat.title))
    };
    let quince = Some("How do I prune a quince?".to_owned());
    assert_eq!(titles(&mut user), [Some("Remember: my tutor is Brannigar".to_owned()), quince.clone()]);
    let id = user.memory("Brannigar").id;
    user.forget(Forget::Memory(id));
    assert_eq!(titles(&mut user), [None, quince]);
}

#[test]
fn a_third_speaker_is_not_the_user_and_a_field_is_no_speaker() {
    let turns = read("Me: One\nBob: Two\nMe: Okay.\nAlice van Dyke: An update.\nI prefer Azure.");
    assert_eq!(turns, ["user: One", "reply: Two", "user: Okay.", "reply: An update.\nI prefer Azure."]);
    let notes = ["Assistant: Jane Doe", "User: admin", "The office opens at nine"];
    assert_eq!(read(&notes.join("\n")), notes);
}

#[test]
fn a_note_that_repeated_a_memory_does_not_bring_it_back() {
    let mut user = User::new();
    let memory = user.remember("I am allergic to walnuts");
    for _ in 0..2 {
        assert_eq!(user.import("- I am allergic to walnuts").unchanged, 1);
    }
    user.forget(Forget::Memory(memory.id));
    user.import("- I am allergic to walnuts");
    assert!(!user.holds("walnuts"));
}

#[test]
fn an_item_keeps_all_that_leads_up_to_it() {
    for (file, notes) in [
        (
            "# Rules\n## Git\nUnder no circumstances should you:\n\n- Force-push",
            &["Git: Under no circumstances should you: Force-push"][..],
        ),
        (
            "## Places at work where I refuse to sit\n- By the door",
            &["Places at work where I refuse to sit: By the door"],
        ),
        ("## Rejected options\n- Redis", &["Rejected options: Redis"]),
        ("No longer true\n- I live in Oslo", &["No longer true: I live in Oslo"]),
        (
            "I am vegan. Never cook the following.\n\n- Eggs",
            &["I am vegan. Never cook the following.", "Never cook the following: Eggs"],
        ),
        (
            "- I gave these up last spring.\n  - Coffee",
            &["I gave these up last spring.", "I gave these up last spring: Coffee"],
        ),
        ("## 我工作时绝对不想做的事\n- 开早会", &["我工作时绝对不想做的事：开早会"]),
    ] {
        assert_eq!(read(file), notes);
    }
}

#[test]
fn text_that_may_be_anybodys_is_only_previewed() {
    let terms =
        "The Licensor grants a perpetual licence to copy the Work, provided that this notice is kept. ".repeat(3);
    for file in [&terms, "Which queue is best?\n\n- Use Redis\n- Avoid cron", "当然可以，建议如下。\n\n1. 每天跑步"]
    {
        let mut user = User::new();
        let report = user.import(file);
        assert_eq!((report.previews.len(), user.revision()), (1, 0), "{file}");
        assert!(file.contains(report.previews[0].lines[0].rsplit('：').next().unwrap()));
    }
    assert_eq!(items(Reader::whole(b"- Use Redis").by(Some(Author::Unknown))), ["preview of 1"]);
    assert_eq!(items(Reader::whole(b"Why not tea?").by(Some(Author::User))), ["Why not tea?"]);
}

#[test]
fn what_claude_kept_is_in_claudes_name() {
    let mut user = User::new();
    user.import(r#"{"conversations_memory": "The user rows on Sundays."}"#);
    let source = user.memory("rows").conversation().to_owned();
    assert_eq!(wait(user.engine.messages(&source, &<_>::default())).unwrap().messages[0].role, Role::Assistant);
}

#[test]
fn an_exports_days_are_the_users() {
    let evening = "2026-06-10T03:30:00Z".parse().unwrap();
    let file = claude_export(&[dated(chat("c", &["Remember: the plumber comes tomorrow at 9am"]), evening)]);
    let mut user = User::new();
    user.now = "2026-06-10T08:00:00-06:00".parse().unwrap();
    user.import(&file);
    let memory = user.memory("plumber");
    assert!(memory.text.contains("2026-06-10"), "{}", memory.text);
}

#[test]
fn a_byte_order_mark_is_honoured_and_a_bad_character_costs_only_itself() {
    let read = |file: &[u8]| items(Reader::whole(file));
    for file in ["- 我养蜜蜂".to_owned(), claude_export(&[chat("c", &["我养蜜蜂"])])] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let wide = Vec::from_iter(format!("\u{FEFF}{file}").encode_utf16().flat_map(to_bytes));
            assert_eq!(read(&wide), read(file.as_bytes()));
        }
    }
    assert_eq!(read(b"- The caf\xE9 opens at nine"), ["The caf\u{FFFD} opens at nine"]);
    let export = claude_export(&[chat("c", &["I row @"])])
        .bytes()
        .map(|byte| if byte == b'@' { 0xED } else { byte })
        .collect::<Vec<_>>();
    assert_eq!(read(&export), ["user: I row \u{FFFD}"]);
    assert_eq!(read(b"{wip} Order clay"), ["{wip} Order clay"]);
}

#[test]
fn what_was_dictated_is_read() {
    let file = claude_export(&[chat("c", &["I row on Sundays"])]).replace(r#""type":"text""#, r#""type":"voice_note""#);
    assert!(file.contains("voice_note"));
    assert_eq!(read(&file), ["user: I row on Sundays"]);
}
