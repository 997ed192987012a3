//! An undo takes back the action itself.

use aforesaid::{
    ErrorReason,
    engine::{Alteration, Forget, Receipt, ReviewOptions, SearchIn},
    record::{Deed, Edit, Id, Memory, Status, Tier},
};
use fastrand::Rng;

use crate::{properties::*, support::*};

fn change(user: &mut User, alteration: Alteration) -> Receipt {
    let now = user.tick();
    wait(user.engine.change(&[alteration], now)).unwrap()
}

fn undo(user: &mut User, receipt: &Receipt) {
    let now = user.tick();
    wait(user.engine.undo(receipt, now)).unwrap();
}

fn unsay(user: &mut User, part: &str) {
    let said = vec![user.memory(part).id];
    undo(user, &Receipt { said, ..Receipt::default() });
}

/// The memories, the review queue and some blocks, on one fixed day.
fn state(user: &mut User) -> impl PartialEq + std::fmt::Debug + use<> {
    user.idle();
    let (memories, now) = (memories(user), std::mem::replace(&mut user.now, day(11)));
    let review = wait(user.engine.review(&ReviewOptions::default(), user.now)).unwrap();
    let blocks = ["Which town do I live in?", "Which database did we choose?"].map(|prompt| user.recall(prompt).block);
    user.now = now;
    (memories, review, blocks)
}

fn any_alteration(memories: &[Memory], rng: &mut Rng) -> Alteration {
    let (one, other, edit) = (rng.choice(memories).unwrap(), rng.choice(memories).unwrap(), Edit::default());
    let id = one.id;
    let changes = match rng.u8(..9) {
        0 => return Alteration::Confirm { id },
        1 => return Alteration::Rate { id, helpful: rng.bool() },
        2 => return Alteration::Dismiss { id },
        3 if other.id != id && other.scope == one.scope => {
            return Alteration::Merge { ids: vec![id, other.id], text: None };
        }
        4 => Edit { status: rng.choice([Status::Active, Status::Archived, Status::Pending]), ..edit },
        5 => Edit { tier: Some(Tier::Core), ..edit },
        6 => Edit { scope: Some(scope("work")), ..edit },
        _ => Edit { text: rng.choice(SENTENCES).map(str::to_owned), ..edit },
    };
    Alteration::Edit { id, changes }
}

#[test]
fn any_changes_that_are_undone_leave_all_as_it_was_here_and_in_a_copy() {
    for_each_of(8, |rng| {
        let mut user = store_of(&chats(rng, &["default"]));
        let (before, mut receipts) = (state(&mut user), Vec::new());
        for _ in 0..5 {
            let alteration = any_alteration(&user.all(), rng);
            receipts.push(change(&mut user, alteration));
        }
        assert_ne!(state(&mut user), before);
        let mut copy = quick_user();
        copy.import(&user.backup());
        rng.shuffle(&mut receipts);
        receipts.iter().for_each(|receipt| undo(&mut user, receipt));
        assert_eq!(state(&mut user), before);
        copy.import(&user.backup());
        assert_eq!(memories(&mut copy), memories(&mut user));
    });
}

#[test]
fn taking_back_what_was_said_restores_what_it_replaced_and_it_can_be_said_again() {
    let mut user = quick_user();
    user.say("I live in Ghent.");
    let before = user.memory("Ghent");
    user.say("I live in Lille now.");
    unsay(&mut user, "Lille");
    assert_eq!(Memory { confidence: before.confidence, ..user.memory("Ghent") }, before);
    assert_eq!(user.memory("Lille").status, Status::Dismissed);
    user.say("I live in Lille now.");
    assert!(matches!(&user.active()[..], [only] if only.contains("Lille")));
}

#[test]
fn taking_back_what_was_said_does_not_confirm_the_guess_before_it() {
    let mut user = quick_user();
    wait(user.engine.propose("I live in Ghent.", &Default::default(), user.now)).unwrap();
    user.idle();
    user.remember("I live in Lille now");
    assert_eq!(user.memory("Ghent").status, Status::Superseded);
    unsay(&mut user, "Lille");
    assert_eq!(user.memory("Ghent").status, Status::Pending);
}

#[test]
fn undoing_an_edit_brings_back_what_the_new_wording_had_retired() {
    let mut user = quick_user();
    let [home, other] = ["I live in Ghent", "Bins go out on Tuesdays"].map(|text| user.remember(text).id);
    let (before, changes) = (user.active(), Edit { text: Some("I live in Lille now".to_owned()), ..Edit::default() });
    let receipt = change(&mut user, Alteration::Edit { id: other, changes });
    assert_eq!(wait(user.engine.get(home, user.now)).unwrap().status, Status::Superseded);
    undo(&mut user, &receipt);
    assert_eq!(user.active(), before);
}

#[test]
fn an_undo_that_takes_nothing_back_says_so() {
    let mut user = quick_user();
    let id = user.remember("Bins go out on Tuesdays").id;
    let [first, second] = [true, false].map(|helpful| change(&mut user, Alteration::Rate { id, helpful }));
    undo(&mut user, &first);
    assert_eq!(wait(user.engine.undo(&first, user.now)).unwrap_err().reason(), Some(ErrorReason::NothingToUndo));
    user.forget(Forget::Memory(id));
    assert_eq!(wait(user.engine.undo(&second, user.now)).unwrap_err().code(), "not_found");
}

#[test]
fn what_the_engine_does_is_not_recorded_as_the_users() {
    let mut user = quick_user();
    let [old, new] = ["I live in Ghent", "I live in Lille now"].map(|text| user.remember(text).id);
    user.forget(Forget::Memory(new));
    let deeds = Vec::from_iter(wait(user.engine.actions(old)).unwrap().into_iter().map(|action| action.deed));
    assert_eq!(deeds, [Deed::Upkeep(Edit { status: Some(Status::Superseded), ..Edit::default() })]);
}

#[test]
fn a_dismissed_excerpt_stays_out_until_that_is_undone() {
    let mut user = quick_user();
    user.say("The safety boat is booked for 6 June.");
    let quoted = |user: &mut User| user.search("safety boat", SearchIn::Excerpts);
    let id: Id = quoted(&mut user)[0].id.parse().unwrap();
    let (receipt, mut copy) = (change(&mut user, Alteration::Dismiss { id }), quick_user());
    copy.import(&user.backup());
    for user in [&mut user, &mut copy] {
        assert_eq!((quoted(user), user.recall("When is the safety boat booked for?").block), (vec![], String::new()));
    }
    undo(&mut user, &receipt);
    assert_eq!(quoted(&mut user).len(), 1);
}
