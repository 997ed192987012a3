//! Promises that hold for any history. Each seed makes one, and a failure names its seed.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use aforesaid::{
    embed::{Comparison, Intent, Judgement, Model, Space},
    engine::{Forget, RecallOptions, SearchOptions},
    exchange::Chat,
    record::{Edit, Memory, Scope, Status, Tier},
};
use fastrand::Rng;

use crate::support::*;

const SEEDS: u64 = 24;
const CHATS: u32 = 10;
const SCOPES: [&str; 3] = ["default", "default/garden", "work"];

/// They repeat, replace, dispute and withdraw each other.
pub const SENTENCES: [&str; 18] = [
    "I live in Ghent.",
    "I'm based in Ghent.",
    "I live in Lille now.",
    "I live in Porto now.",
    "We decided on SQLite as the database for the Heron app.",
    "We decided on MariaDB as the database for the Egret app.",
    "We switched the database to Postgres.",
    "I love bluegrass.",
    "I no longer like bluegrass.",
    "Forget that I love bluegrass.",
    "I need to renew my passport.",
    "I finally renewed my passport.",
    "我对芒果过敏",
    "我们的周会定在每周一上午十点",
    "周会改到每周三下午两点了",
    "我更喜欢文字教程",
    "shorter please",
    "too long",
];

/// The real model, which embeds and reads each text once however many stores ask for it.
#[derive(Default)]
pub struct Remembering {
    vectors: RefCell<HashMap<(Space, String, usize), Vec<f32>>>,
    judgements: RefCell<HashMap<String, Vec<Judgement>>>,
    comparisons: RefCell<HashMap<String, Comparison>>,
    /// Both statements of any other pair hold.
    compares: Option<fn(&str) -> bool>,
}

impl Remembering {
    /// For a test of something else, whose filler notes must not bear on each other.
    pub fn comparing_only(compares: fn(&str) -> bool) -> Rc<Self> {
        Rc::new(Self { compares: Some(compares), ..Self::default() })
    }
}

/// A user none of whose notes repeats or changes another.
pub fn user_of_fillers() -> User {
    let mut user = User::new();
    user.engine.use_model(Remembering::comparing_only(|_| false));
    user
}

thread_local! {
    static VECTORS: Rc<Remembering> = Rc::default();
    static ENCODER: &'static dyn Model = &**Box::leak(Box::new(MODEL.with(Rc::clone)));
}

impl Model for Remembering {
    fn tag(&self) -> &str {
        ENCODER.with(|encoder| encoder.tag())
    }

    fn centre(&self, space: Space) -> &[f32] {
        ENCODER.with(|encoder| encoder.centre(space))
    }

    fn compare(&self, pairs: &[String]) -> aforesaid::Result<Vec<Comparison>> {
        let compare = |pair: &String| {
            if self.compares.is_some_and(|compares| !compares(pair)) {
                return Comparison::default();
            }
            let compared = || ENCODER.with(|encoder| encoder.compare(std::slice::from_ref(pair))).unwrap()[0];
            *self.comparisons.borrow_mut().entry(pair.clone()).or_insert_with(compared)
        };
        Ok(pairs.iter().map(compare).collect())
    }

    fn aim(&self, vector: &[f32]) -> Vec<f32> {
        ENCODER.with(|encoder| encoder.aim(vector))
    }

    fn intent(&self, vector: &[f32]) -> Option<Intent> {
        ENCODER.with(|encoder| encoder.intent(vector))
    }

    fn read(&self, window: &str) -> aforesaid::Result<Vec<Judgement>> {
        let read = || ENCODER.with(|encoder| encoder.read(window)).unwrap();
        Ok(self.judgements.borrow_mut().entry(window.to_owned()).or_insert_with(read).clone())
    }

    fn embed(&self, space: Space, texts: &[&str], budget: usize) -> aforesaid::Result<Vec<Vec<f32>>> {
        let mut vectors = self.vectors.borrow_mut();
        let embed = |text: &&str| {
            let vector = || ENCODER.with(|encoder| encoder.embed(space, &[text], budget)).unwrap().remove(0);
            vectors.entry((space, text.to_string(), budget)).or_insert_with(vector).clone()
        };
        Ok(texts.iter().map(embed).collect())
    }
}

pub fn quick_user() -> User {
    let mut user = User::new();
    user.engine.use_model(VECTORS.with(Rc::clone));
    user
}

fn for_each_seed(check: impl Fn(&mut Rng)) {
    for_each_of(SEEDS, check);
}

pub fn for_each_of(seeds: u64, check: impl Fn(&mut Rng)) {
    for seed in 0..seeds {
        println!("seed {seed}");
        check(&mut Rng::with_seed(seed));
    }
}

/// Over so few days that some chats share their time.
pub fn chats(rng: &mut Rng, scopes: &[&str]) -> Vec<Chat> {
    let one = |number| {
        let turns = Vec::from_iter((0..rng.usize(1..=3)).flat_map(|_| [rng.choice(SENTENCES).unwrap(), "OK."]));
        let scope = Some(scope(rng.choice(scopes).unwrap()));
        dated(Chat { scope, ..chat(&format!("chat {number}"), &turns) }, day(rng.u32(..CHATS)))
    };
    (0..CHATS).map(one).collect()
}

pub fn store_of(chats: &[Chat]) -> User {
    let mut user = quick_user();
    user.now = day(CHATS);
    chats.iter().for_each(|chat| drop(user.observe(chat)));
    user
}

/// Every memory, whole, as it is on one fixed day.
pub fn memories(user: &mut User) -> Vec<Memory> {
    let now = std::mem::replace(&mut user.now, day(CHATS + 1));
    let mut memories = user.all();
    user.now = now;
    memories.sort_by_key(|memory| memory.id);
    memories
}

/// Does one thing that a user can do to one of `choices`.
fn meddle(user: &mut User, choices: Vec<Memory>, rng: &mut Rng) {
    let Some(memory) = rng.choice(choices) else { return };
    let edit = Edit::default();
    match rng.u8(..8) {
        0 => drop(user.confirm(memory.id)),
        1 => drop(user.edit(memory.id, Edit { status: Some(Status::Dismissed), ..edit })),
        2 => drop(user.edit(memory.id, Edit { status: Some(Status::Active), ..edit })),
        3 => drop(user.edit(memory.id, Edit { tier: Some(Tier::Core), ..edit })),
        4 => drop(user.edit(memory.id, Edit { pinned: Some(true), ..edit })),
        5 => drop(user.edit(memory.id, Edit { text: Some(rng.choice(SENTENCES).unwrap().to_owned()), ..edit })),
        6 => drop(user.forget(Forget::Memory(memory.id))),
        _ => drop(user.forget(Forget::Conversation(memory.conversation().to_owned()))),
    }
}

#[test]
fn any_order_of_the_same_chats_gives_the_same_memories() {
    let statuses = RefCell::new(Vec::new());
    for_each_seed(|rng| {
        let mut chats = chats(rng, &SCOPES[..1]);
        let expected = memories(&mut store_of(&chats));
        rng.shuffle(&mut chats);
        assert_eq!(memories(&mut store_of(&chats)), expected);
        statuses.borrow_mut().extend(expected.iter().map(|memory| (memory.status, !memory.against.is_empty())));
    });
    for met in [(Status::Superseded, false), (Status::Dismissed, false), (Status::Active, true)] {
        assert!(statuses.borrow().contains(&met), "no history has {met:?}");
    }
}

#[test]
fn observing_twice_or_in_pieces_changes_nothing() {
    for_each_seed(|rng| {
        let chats = chats(rng, &SCOPES);
        let beginning = |chat: &Chat| Chat {
            messages: chat.messages[..rng.usize(1..=chat.messages.len())].to_vec(),
            ..chat.clone()
        };
        let mut user = store_of(&[Vec::from_iter(chats.iter().map(beginning)), chats.clone()].concat());
        assert_eq!(memories(&mut user), memories(&mut store_of(&chats)));
        let (before, revision) = (memories(&mut user), user.revision());
        chats.iter().for_each(|chat| drop(user.observe(chat)));
        assert_eq!((memories(&mut user), user.revision()), (before, revision));
    });
}

#[test]
fn no_operation_crosses_a_scope() {
    for_each_seed(|rng| {
        let (chats, own) = (chats(rng, &SCOPES), scope(rng.choice(SCOPES).unwrap()));
        let part = |user: &mut User, is_own: bool| {
            Vec::from_iter(memories(user).into_iter().filter(|memory| (memory.scope == own) == is_own))
        };
        let elsewhere = Vec::from_iter(chats.iter().filter(|chat| chat.scope.as_ref() != Some(&own)).cloned());
        let (mut user, expected) = (store_of(&chats), memories(&mut store_of(&elsewhere)));
        for _ in 0..4 {
            assert_eq!(part(&mut user, false), expected);
            assert_reads_stay_in(&mut user, &own, rng.choice(SENTENCES).unwrap());
            let choices = part(&mut user, true);
            meddle(&mut user, choices, rng);
        }
        wait(user.engine.archive("Heron", &own, user.now)).unwrap();
        wait(user.engine.check(Some(&own), day(400))).unwrap();
        user.forget(Forget::Scope(own.clone()));
        assert_eq!(memories(&mut user), expected);
    });
}

fn assert_reads_stay_in(user: &mut User, scope: &Scope, query: &str) {
    let ids =
        Vec::from_iter(user.all().iter().filter(|memory| memory.scope == *scope).map(|memory| memory.id.to_string()));
    let options = SearchOptions { scope: scope.clone(), ..SearchOptions::default() };
    let found = wait(user.engine.search(query, &options, user.now)).unwrap();
    let recalled =
        user.recall_with(query, RecallOptions { scope: Some(scope.clone()), ..RecallOptions::default() }).items;
    assert!(found.iter().all(|found| ids.contains(&found.id)));
    for item in recalled {
        let chat = wait(user.engine.conversation(&item.conversation)).unwrap().unwrap();
        let is_excerpt = item.kind.is_none();
        assert!(if is_excerpt { chat.scope == *scope } else { ids.contains(&item.id.to_string()) }, "{item:?}");
    }
}

#[test]
fn merging_two_stores_in_either_order_gives_the_same_memories() {
    for_each_seed(|rng| {
        let chats = chats(rng, &SCOPES[..2]);
        let mut devices = [store_of(&chats[..7]), store_of(&chats[3..])];
        for _ in 0..6 {
            let device = &mut devices[rng.usize(..2)];
            let choices = memories(device);
            meddle(device, choices, rng);
        }
        let [one, other] = &mut devices;
        let backups = [one.backup(), other.backup()];
        one.import(&backups[1]);
        other.import(&backups[0]);
        // Only the device that forgot something finds its mentions in the other's chats, and tells of them in the next
        // exchange, which the tests of sync cover. Here every mention is kept.
        let memories = |user: &mut User| {
            let ids = Vec::from_iter(wait(user.engine.mentions()).unwrap().iter().map(|mention| mention.id));
            wait(user.engine.keep_mentions(&ids, user.now)).unwrap();
            user.idle();
            memories(user)
        };
        let expected = memories(one);
        assert_eq!(memories(other), expected);
        for order in [[0, 1], [1, 0]] {
            let mut fresh = store_of(&[]);
            order.into_iter().for_each(|index| drop(fresh.import(&backups[index])));
            assert_eq!(memories(&mut fresh), expected, "into an empty store, {order:?}");
        }
    });
}

#[test]
fn a_forgotten_sentence_is_in_no_export_search_result_or_stored_value() {
    for_each_seed(|rng| {
        let chats = chats(rng, &SCOPES[..1]);
        let mut user = store_of(&chats);
        let (backup, memory) = (user.backup(), rng.choice(memories(&mut user)).unwrap());
        let quotes = Vec::from_iter(memory.evidence.iter().map(|evidence| evidence.quote.clone()));
        assert!(quotes.iter().all(|quote| user.holds(quote)));
        user.forget(Forget::Memory(memory.id));
        rng.choose_multiple(&chats, 4).into_iter().for_each(|chat| drop(user.observe(chat)));
        user.import(&backup);
        // A sentence that stays may hold the same words: "Forget that I love bluegrass".
        let is_elsewhere = |quote: &str| SENTENCES.iter().any(|sentence| sentence.find(quote).is_some_and(|at| at > 0));
        for quote in quotes.iter().filter(|quote| !is_elsewhere(quote)) {
            assert!(!user.holds(quote), "{quote:?}");
        }
    });
}
