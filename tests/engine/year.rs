//! A year of daily use, on an injected clock.

use aforesaid::{
    lifecycle::{CORE_LIMIT, ReviewItem, ReviewReason},
    record::{Edit, Status, Tier},
};
use fastrand::Rng;

use crate::{properties::quick_user, support::*};

/// What a person will go through in a week, shown or waiting.
const LONGEST_REVIEW: usize = 19;

const PROJECTS: [&str; 6] = ["Heron", "Egret", "Plover", "Curlew", "Avocet", "Dunlin"];
const CHORES: [(&str, &str); 5] = [
    ("review", "reviewing"),
    ("write", "writing"),
    ("sign", "signing"),
    ("print", "printing"),
    ("translate", "translating"),
];
const PAPERS: [&str; 6] = ["contract", "invoice", "roadmap", "brochure", "survey", "handbook"];
const TASTES: [&str; 12] = [
    "jazz", "hiking", "sushi", "chess", "pottery", "opera", "sailing", "poetry", "ramen", "tennis", "baking", "origami",
];
const DISHES: [&str; 8] = ["火锅", "烤鸭", "饺子", "米线", "榴莲", "凉皮", "粽子", "汤圆"];
const THINGS: [&str; 12] =
    ["bike", "kettle", "piano", "printer", "tent", "camera", "sofa", "boiler", "desk", "oven", "drill", "kayak"];
const BANNED: [&str; 26] = [
    "delve",
    "tapestry",
    "leverage",
    "synergy",
    "robust",
    "seamless",
    "realm",
    "journey",
    "unlock",
    "elevate",
    "pivotal",
    "foster",
    "embark",
    "holistic",
    "vibrant",
    "testament",
    "crucial",
    "navigate",
    "landscape",
    "nuanced",
    "harness",
    "paradigm",
    "myriad",
    "bespoke",
    "resonate",
    "empower",
];

/// What is said on one day. Most to-dos are finished within days, and the rest are never mentioned again.
fn remarks(rng: &mut Rng, today: u32, open: &mut Vec<String>) -> Vec<String> {
    let project = PROJECTS[(today as usize / 61 + rng.usize(..2)) % PROJECTS.len()];
    let ((chore, doing), paper) = (rng.choice(CHORES).unwrap(), rng.choice(PAPERS).unwrap());
    let mut remarks = vec![match rng.u8(..10) {
        0 => format!("I really love {}.", rng.choice(TASTES).unwrap()),
        1 => format!("I no longer like {}.", rng.choice(TASTES).unwrap()),
        2 => format!("我很喜欢吃{}", rng.choice(DISHES).unwrap()),
        3 => format!("The {project} budget is now ${}00.", rng.u32(10..90)),
        4 => format!("We finished phase {} of the {project} project.", today % 61 / 10 + 1),
        5 => format!(
            "For the {project} app we switched the database to {}.",
            rng.choice(["Postgres", "MySQL", "SQLite"]).unwrap()
        ),
        6 => format!("My {} is {} years old.", rng.choice(THINGS).unwrap(), rng.u32(2..9)),
        7 => format!("We might try {} for the {project} app.", rng.choice(["Redis", "Kafka", "Svelte"]).unwrap()),
        _ => rng.choice(["shorter please", "too long", "用中文", "How do tides work?"]).unwrap().to_owned(),
    }];
    if rng.bool() {
        remarks.push(format!("I need to {chore} the {project} {paper}."));
        open.extend((rng.u8(..3) > 0).then(|| format!("I finished {doing} the {project} {paper}.")));
    } else {
        remarks.extend(open.pop());
    }
    if today.is_multiple_of(14) {
        remarks
            .extend(BANNED.get(today as usize / 14).map(|word| format!("Remember: never say {word} in your answers.")));
    }
    remarks
}

/// The user takes the newer side of a conflict, and says yes to the rest.
fn answer(user: &mut User, item: &ReviewItem) {
    let oldest = item.memories.iter().min_by_key(|memory| memory.at).unwrap().id;
    match item.reason {
        ReviewReason::Conflict => drop(user.edit(oldest, Edit { status: Some(Status::Dismissed), ..Edit::default() })),
        _ => drop(user.confirm(oldest)),
    }
}

#[test]
fn a_year_keeps_core_and_the_review_small_and_the_first_decision_in_reach() {
    let (mut user, mut rng, mut open) = (quick_user(), Rng::with_seed(2026), Vec::new());
    user.say("We decided to use Stripe for payments in the bookshop.");
    let (mut reviewed, mut largest_core) = (0, 0);
    for today in 1..365 {
        user.now = day(today);
        remarks(&mut rng, today, &mut open).iter().for_each(|remark| user.say(remark));
        if today.is_multiple_of(7) {
            let now = user.tick();
            let review = wait(user.engine.check(None, now)).unwrap().review;
            let length = review.items.len() + review.waiting as usize;
            assert!(length <= LONGEST_REVIEW, "{length} items on day {today}: {:#?}", review.items);
            review.items.iter().for_each(|item| answer(&mut user, item));
            reviewed += length;
            largest_core =
                user.list(Status::Active).iter().filter(|memory| memory.tier == Tier::Core).count().max(largest_core);
        }
    }
    assert_eq!(largest_core, CORE_LIMIT, "more than that many were asked for");
    let all = user.all();
    assert!(reviewed > 0 && all.iter().any(|memory| memory.tier == Tier::Temporary));
    assert!(all.iter().filter(|memory| memory.status == Status::Superseded).count() > 100);
    let block = user.recall("Which payment provider did we pick for the bookshop?").block;
    assert!(block.contains("Stripe") && user.memory("Stripe").to_verify.is_none(), "{block}");
}
