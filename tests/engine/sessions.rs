//! Claude Code's hooks and transcripts keep the promises that any chat does.

use aforesaid::engine::{Forget, HookTurn, Workplace};
use serde_json::json;

use crate::support::*;

const CHAT: &str = "claude-code-s";

fn turn(id: &str, text: &str) -> HookTurn {
    let place = Workplace { session: Some("s".to_owned()), ..Workplace::default() };
    HookTurn { place, id: id.to_owned(), text: text.to_owned(), ..HookTurn::default() }
}

/// One turn, at 21:30 on 9 June in Denver.
fn transcript(prompt: &str, reply: &str) -> String {
    let row = |uuid: &str, parent: Option<&str>, role: &str, text: &str| {
        json!({
            "type": role, "uuid": uuid, "parentUuid": parent, "sessionId": "s", "promptId": "p", "cwd": "/code/shop",
            "timestamp": "2026-06-10T03:30:00Z", "message": { "content": text },
        })
    };
    format!("{}\n{}\n", row("1", None, "user", prompt), row("2", Some("1"), "assistant", reply))
}

fn in_denver() -> User {
    User { now: "2026-06-10T08:00:00-06:00".parse().unwrap(), ..User::new() }
}

#[test]
fn a_reply_that_a_restarted_hook_brings_repeats_no_secret_and_nothing_off_the_record() {
    for (prompt, word) in
        [("The deploy password is Fakeword88", "Fakeword88"), ("Off the record: I may join Zorblatt", "Zorblatt")]
    {
        let mut user = User::new();
        wait(user.engine.keep_prompt(&turn("p", prompt), "", user.now)).unwrap();
        let mut user = User::on(user.store);
        wait(user.engine.keep_reply(&turn("p", &format!("Good luck with {word} then.")), user.now)).unwrap();
        assert_eq!((user.transcript(CHAT).len(), user.holds(word)), (2, false), "{prompt}");

        let mut user = in_denver();
        assert_eq!(user.import(&transcript(prompt, &format!("Good luck with {word} then."))).messages, 2);
        assert!(!user.holds(word), "{prompt}");
    }
}

#[test]
fn a_transcripts_days_are_the_users() {
    let mut user = in_denver();
    user.import(&transcript("Remember: the freeze starts tomorrow", "Noted."));
    assert!(user.memory("freeze").text.contains("2026-06-10"));
}

#[test]
fn a_forgotten_session_stays_out_until_its_bar_is_lifted_and_that_import_can_be_undone() {
    let (mut user, file) = (in_denver(), transcript("Remember: the cache is called Thrundle", "Noted."));
    user.import(&file);
    user.forget(Forget::Conversation(CHAT.to_owned()));
    let bars = user.import(&file).bars;
    assert!(!user.holds("Thrundle"));
    wait(user.engine.lift(&bars, user.now)).unwrap();
    user.import(&file);
    assert_eq!(user.active().len(), 1);
    wait(user.engine.undo_import(None, user.now)).unwrap();
    assert!(!user.holds("Thrundle"));
}
