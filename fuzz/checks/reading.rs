//! What reads sentences: excerpts, extraction and the prompt reader.

use aforesaid::{
    embed::Judgement,
    extract::{self, Said},
    lifecycle::{Claim, Likeness, derive, echoes},
    reading::{Reading, Tokens, windows},
    recall::Prompt,
    record::{Conversation, Id, Message, Role},
};
use serde_json::json;

/// Up to four turns, parted by "|": the user's, Claude's, the user's and Claude's. The last is also the title.
pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let turns: Vec<&str> = text.splitn(4, '|').collect();
    let conversation = json!({ "id": "chat", "title": turns.get(3), "scope": "default", "origin": "observed" });
    let conversation: Conversation = serde_json::from_value(conversation).unwrap();
    let messages: Vec<Message> = turns.iter().enumerate().map(message).collect();

    // Any judgements must give excerpts and notes that lie in their message.
    let judge = |(byte, value): (usize, u8)| {
        let share = |of: u8| f32::from(value % of) / f32::from(of - 1);
        let (worth, foreign, opens, subject, leans, wish) =
            (share(3), share(5), share(4), share(2), share(6), share(7));
        Judgement { byte: byte as f32, worth, foreign, opens, subject, leans, wish, ..Judgement::default() }
    };
    let mut statements = Vec::new();
    for (position, message) in messages.iter().enumerate() {
        let windows = windows(&messages, position);
        let judgements =
            Vec::from_iter(windows.iter().map(|window| window.text.bytes().enumerate().map(judge).collect()));
        let tokens = &Tokens::of(&windows, &judgements);
        for excerpt in Reading::of(message, tokens).excerpts {
            assert!(excerpt.passages.into_iter().all(|bytes| message.text[excerpt.bytes.clone()].get(bytes).is_some()));
        }
        let said = Said { conversation: &conversation, message, tokens };
        statements.extend(extract::statements(said, messages[..position].last()));
    }
    extract::summarise(&messages, &statements);
    statements.truncate(6);
    statements.extend(messages.iter().step_by(2).map(|message| extract::requested(&conversation, message)));
    statements.sort_by_key(|statement| statement.id);
    statements.dedup_by_key(|statement| statement.id);

    let claim =
        |(position, statement): (usize, &_)| Claim::new(Clone::clone(statement), &conversation, position, Vec::new());
    let claims: Vec<Claim> = statements.iter().enumerate().map(claim).collect();
    if let Some(memory) = derive(&claims).first() {
        echoes(&Likeness::of(memory), &messages, &statements[..1], &statements[1..]);
    }

    let (last, earlier) = turns.split_last().unwrap();
    Prompt::read(last).after(earlier).best_part(last, 0..last.len());
}

fn message((position, text): (usize, &&str)) -> Message {
    let role = [Role::User, Role::Assistant][position % 2];
    let key = Id::of_message(Id::default(), role, text, position as u32);
    serde_json::from_value(json!({ "key": key, "role": role, "at": "2026-03-31T23:30:00+08:00", "text": text }))
        .unwrap()
}
