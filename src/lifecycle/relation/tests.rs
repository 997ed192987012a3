use crate::{
    extract::requested,
    lifecycle::{Claim, derive},
    record::{Conversation, Id, Memory, Message, Origin, Role, Scope, Status, Time, Trigger},
};

fn claim(text: &str, chat: usize, position: usize) -> Claim {
    let id = format!("chat {chat}");
    let conversation =
        Conversation { id, title: None, scope: Scope::default(), origin: Origin::Remembered, summary: None };
    let at = "2026-01-05T12:00:00Z".parse::<Time>().unwrap().plus_days(chat as f64);
    let key = Id::of_message(conversation.key(), Role::User, text, 0);
    let (text, is_retraction) = text.strip_prefix("FORGET ").map_or((text, false), |meant| (meant, true));
    let message = Message {
        key,
        alias: None,
        role: Role::User,
        speaker: None,
        at: Some(at),
        text: text.to_owned(),
        abandoned: false,
    };
    let mut statement = requested(&conversation, &message);
    statement.trigger = if is_retraction { Trigger::Retraction } else { Trigger::Conclusion };
    Claim::new(statement, &conversation, position, Vec::new())
}

fn claims(line: &str) -> Vec<Claim> {
    let chats = line.split(" | ").enumerate();
    chats
        .flat_map(|(chat, said)| said.split(" > ").enumerate().map(move |(position, text)| claim(text, chat, position)))
        .collect()
}

/// The heading of `changes.txt` that describes these memories.
fn outcome(memories: &[Memory], said: usize) -> &'static str {
    let active = memories.iter().filter(|memory| memory.status == Status::Active).count();
    let last = &memories[memories.len() - 1];
    match () {
        () if memories.len() == 1 && last.evidence.len() == said => "[one memory]",
        () if memories.len() < said && memories[0].status == Status::Dismissed && active + 1 == memories.len() => {
            "[only the first is withdrawn]"
        }
        () if active == 1 && memories.len() == said && last.status == Status::Active => "[the last replaces the rest]",
        () if active < memories.len() || memories.iter().any(|memory| memory.evidence.len() > 1) => "something else",
        () if memories.iter().all(|memory| memory.against.is_empty()) => "[all stay, with no question]",
        () => "[all stay, with a question]",
    }
}

#[test]
fn each_sequence_ends_as_its_heading_says() {
    let lines = include_str!("../../../tests/fixtures/changes.txt").lines();
    let (mut heading, mut faults) = ("", Vec::new());
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') {
            heading = line;
            continue;
        }
        let claims = claims(line);
        let outcome = outcome(&derive(&claims), claims.len());
        if outcome != heading {
            faults.push(format!("{line}\n    {outcome}, not {heading}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn numbered_notes_never_look_for_each_other() {
    let notes: [fn(usize) -> String; 6] = [
        |number| format!("Note {number}: project alpha uses port {}", 8000 + number),
        |number| format!("Writer 2 memory {number}"),
        |number| format!("Writer 2 finished task {number}"),
        |number| format!("Item {number}: we switched the blog from Hugo to Astro"),
        |number| format!("The owner of shop{number} is Ada"),
        |number| format!("笔记{number}：青鹭项目的端口改成了{}", 8000 + number),
    ];
    for note in notes {
        let (one, other) = (claim(&note(17), 0, 0), claim(&note(18), 1, 0));
        assert!(!other.frame.links.reach(&one.frame.links), "{}", note(17));
    }
}
