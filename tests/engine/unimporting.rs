//! Any import can be taken back.

use aforesaid::record::Status;

use crate::support::*;

fn undo(user: &mut User, id: Option<&str>) -> u32 {
    let now = user.tick();
    let undone = wait(user.engine.undo_import(id, now)).unwrap();
    user.idle();
    assert!(undone.is_whole);
    undone.removed
}

#[test]
fn undoing_leaves_what_was_there_and_the_file_can_come_in_again() {
    let mut other = User::new();
    other.remember("My bike is a Brompton");
    let turns = ["I live in Lisbon.", "Nice.", "I moved to Porto."];
    let export = claude_export(&[dated(chat("c", &turns), day(0)), chat("d", &["I keep bees."])]);
    let claudes = r#"{"conversations_memory": "The user rows on Sundays."}"#;
    for file in [&export, "- I keep bees\n- I keep bees.", "You: I keep bees.\nClaude: Good.", claudes, &other.backup()]
    {
        let mut user = User::new();
        user.observe(&dated(chat("c", &turns[..2]), day(0)));
        let before = (user.active(), user.list(Status::Pending), user.transcript("c"));
        let first = user.import(file);
        assert!(undo(&mut user, first.id.as_deref()) > 0);
        assert_eq!((user.active(), user.list(Status::Pending), user.transcript("c")), before, "{file}");
        assert!(["bees", "Porto", "Sundays", "Brompton"].iter().all(|word| !user.holds(word)));
        let again = user.import(file);
        assert_eq!((again.messages, again.notes, again.pending), (first.messages, first.notes, first.pending));
    }
}

#[test]
fn with_no_id_the_latest_goes_first() {
    let mut user = User::new();
    user.import("- I keep bees");
    user.import("- My bike is a Brompton");
    undo(&mut user, None);
    assert_eq!(user.active(), ["I keep bees"]);
    undo(&mut user, None);
    assert_eq!(wait(user.engine.undo_import(None, user.now)).unwrap_err().code(), "not_found");
}
