mod bars;
mod mentions;
mod scopes;

use aforesaid::{
    engine::{Forget, RememberOptions},
    exchange::Chat,
    record::Status,
};

use crate::support::*;

fn allergy() -> Chat {
    let turns = [
        "I am allergic to quinoa. We decided to use Hugo for the blog.",
        "Noted, no quinoa. Hugo builds quickly.",
        "What should I cook?",
        "As you are allergic to quinoa, try rice. Boil it for ten minutes.",
    ];
    Chat { title: Some("Allergic to quinoa".to_owned()), ..chat("c", &turns) }
}

#[test]
fn a_forgotten_memory_takes_its_sentence_its_repeats_and_its_echoes() {
    let mut user = User::new();
    user.observe(&allergy());
    user.say("I am allergic to quinoa.");
    let (backup, id) = (user.backup(), user.memory("I am allergic").id);
    assert_eq!(user.forget(Forget::Memory(id)).memories, 1);
    assert!(!user.holds("quinoa"));
    assert!(user.holds("Hugo builds quickly") && user.holds("Boil it"));
    assert_eq!(user.memory("Hugo").status, Status::Active);

    user.observe(&allergy());
    user.import(&claude_export(&[allergy()]));
    user.import(&backup);
    assert!(!user.holds("quinoa"), "no reread, import or merge brings it back");
    user.say("I am allergic to quinoa.");
    assert_eq!(user.memory("quinoa").status, Status::Active);
}

#[test]
fn forgetting_says_where_it_was_sent_and_what_still_looks_like_it() {
    let mut user = User::new();
    let memory = user.remember("The launch is codenamed Bluefinch");
    let block = user.recall("What is the launch codenamed?").block;
    user.observe(&chat(
        "asked",
        &[&format!("{block}\nDraft an announcement"), "The launch, codenamed Bluefinch, is near."],
    ));
    user.observe(&chat("other", &["Is a launch codenamed Bluefinch a bad idea?"]));
    let forgotten = user.forget(Forget::Memory(memory.id));
    assert_eq!(forgotten.sent_to, ["asked"]);
    assert_eq!(Vec::from_iter(forgotten.lookalikes.iter().map(|found| &found.conversation)), ["other"]);
    user.forget(Forget::Conversation("other".to_owned()));
    assert!(!user.holds("Bluefinch"));
}

#[test]
fn a_forgotten_chat_stays_forgotten_but_can_go_on() {
    let mut user = User::new();
    user.observe(&allergy());
    assert_eq!(user.forget(Forget::Conversation("c".to_owned())).memories, 2);
    assert_eq!(user.import(&claude_export(&[allergy()])).skipped.len(), 1);
    let mut longer = allergy();
    longer.messages.extend(chat("c", &["I prefer tabs to spaces."]).messages);
    assert_eq!(user.observe(&longer).forgotten, 4);
    assert_eq!(user.transcript("c"), ["I prefer tabs to spaces."]);
    assert!(!user.holds("quinoa") && !user.holds("Hugo"));
}

#[test]
fn forgetting_a_scope_leaves_the_others() {
    let mut user = User::new();
    user.observe(&Chat { scope: Some(scope("work")), ..allergy() });
    user.remember_with("Payroll closes on the 25th", RememberOptions { scope: scope("work"), ..Default::default() });
    user.remember_with("Standups are on Mondays", RememberOptions { scope: scope("work/app"), ..Default::default() });
    let backup = user.backup();
    assert_eq!(user.forget(Forget::Scope(scope("work"))).memories, 3);
    user.import(&backup);
    assert!(!user.holds("quinoa") && !user.holds("Payroll"));
    assert_eq!(wait(user.engine.scopes()).unwrap(), [scope("work/app")]);
}

#[test]
fn old_things_filed_in_a_forgotten_scope_survive_a_backup() {
    let (mut user, old) = (User::new(), dated(chat("c", &["We decided to use Hugo for the blog."]), day(0)));
    user.now = day(10);
    user.observe(&old);
    user.forget(Forget::Scope(scope("work")));
    user.observe(&Chat { scope: Some(scope("work")), ..old });
    let options = RememberOptions { scope: scope("work"), at: Some(day(0)).into(), ..Default::default() };
    user.remember_with("Payroll closes on the 25th", options);
    let mut restored = User::new();
    restored.import(&user.backup());
    assert_eq!(restored.active().len(), 2);
}

#[test]
fn forgetting_what_is_not_there_is_an_error() {
    let mut user = User::new();
    for what in [Forget::Memory(Default::default()), Forget::Conversation("none".to_owned())] {
        assert_eq!(wait(user.engine.forget(&what, user.now)).unwrap_err().code(), "not_found");
    }
}

#[test]
fn a_job_under_way_cannot_bring_back_what_is_forgotten_meanwhile() {
    let mut user = User::new();
    wait(user.engine.observe(&allergy(), day(0))).unwrap();
    let job = wait(user.engine.next_job(16, day(0))).unwrap().unwrap();
    user.idle();
    let id = user.memory("I am allergic").id;
    user.forget(Forget::Memory(id));
    wait(user.engine.run_job(&job, user.now)).unwrap();
    assert!(!user.holds("quinoa"));
}
