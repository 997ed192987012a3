//! Random calls, reopenings and damage, against a reference that is only two maps.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use aforesaid::{
    engine::{Forget, RememberOptions, SearchIn},
    exchange::Chat,
    record::{Edit, Id, Scope, Status},
    store::RamStore,
};
use fastrand::Rng;

use crate::{
    properties::Remembering,
    support::*,
    survival::{assert_sound, overwrite},
};

const STEPS: usize = 60;
const SCOPES: [&str; 3] = ["default", "default/garden", "work"];
/// These repeat and replace each other, which the reference cannot follow, so they have a scope that it ignores.
/// They give `verify` topics to derive again.
const TANGLED: [&str; 6] = [
    "I live in Ghent.",
    "I live in Lille now.",
    "Forget that I live in Ghent.",
    "我们的周会定在每周一上午十点",
    "周会改到每周三下午两点了",
    "shorter please",
];

thread_local! {
    static TANGLING: Rc<Remembering> =
        Remembering::comparing_only(|pair| TANGLED.iter().any(|said| pair.contains(said.trim_end_matches('.'))));
}

fn tab(store: RamStore) -> User {
    let mut user = User::on(store);
    user.engine.use_model(TANGLING.with(Rc::clone));
    user
}

#[derive(Debug, Clone, PartialEq)]
struct Note {
    text: String,
    status: Status,
    scope: Scope,
}

#[derive(Default)]
struct Reference {
    notes: BTreeMap<Id, Note>,
    /// Each chat's scope and messages.
    chats: BTreeMap<String, (Scope, Vec<String>)>,
    /// Words that were forgotten.
    gone: BTreeSet<String>,
    max_tokens: Option<u32>,
}

/// A word that is like no other, so that no two notes bear on each other.
fn word(rng: &mut Rng) -> String {
    std::iter::repeat_with(|| rng.choice(b"bcdfghjkmnpqrtvwxz").map(|&letter| char::from(letter)).unwrap())
        .take(9)
        .collect()
}

impl Reference {
    fn write(&mut self, user: &mut User, rng: &mut Rng) {
        let (text, place) = (word(rng), scope(rng.choice(SCOPES).unwrap()));
        match (rng.u8(..9), rng.choice(&mut self.notes)) {
            (0..3, _) => {
                let id = format!("chat {}", rng.u8(..6));
                let (scope, messages) = self.chats.entry(id.clone()).or_insert((place.clone(), Vec::new()));
                // More than a page, now and then.
                let count = if rng.u8(..8) == 0 { 35 } else { rng.usize(..3) };
                messages.extend(std::iter::repeat_with(|| word(rng) + "?").take(count + 1));
                *scope = if rng.u8(..4) == 0 { place } else { scope.clone() };
                let turns = Vec::from_iter(messages.iter().map(String::as_str));
                let now = user.tick();
                wait(user.engine.observe(&Chat { scope: Some(scope.clone()), ..chat(&id, &turns) }, now)).unwrap();
            }
            (3, Some((&id, note))) => {
                note.status = rng.choice([Status::Active, Status::Archived, Status::Dismissed]).unwrap();
                user.edit(id, Edit { status: Some(note.status), ..Edit::default() });
            }
            (4, Some((&id, note))) => {
                (note.text, note.scope) = (text.clone(), place.clone());
                user.edit(id, Edit { text: Some(text), scope: Some(place), ..Edit::default() });
            }
            (5, _) => {
                self.max_tokens = Some(rng.u32(100..900));
                wait(user.engine.configure(&serde_json::json!({ "maxTokens": self.max_tokens }), user.now)).unwrap();
            }
            _ => {
                let options = RememberOptions { scope: place.clone(), ..RememberOptions::default() };
                let id = user.remember_with(&text, options).id;
                self.notes.insert(id, Note { text, status: Status::Active, scope: place });
            }
        }
    }

    fn forget(&mut self, user: &mut User, rng: &mut Rng) {
        if let Some(id) = rng.choice(self.notes.keys().copied()).filter(|_| rng.bool()) {
            user.forget(Forget::Memory(id));
            self.gone.extend(self.notes.remove(&id).map(|note| note.text));
        } else if let Some(id) = rng.choice(self.chats.keys().cloned()) {
            user.forget(Forget::Conversation(id.clone()));
            self.gone.extend(self.chats.remove(&id).map(|(_, mut messages)| messages.remove(0)));
        }
    }

    fn assert_agrees(&self, user: &mut User, rng: &mut Rng) {
        let memories = user.all().into_iter().filter(|memory| memory.scope != scope("tangled"));
        let notes =
            memories.map(|memory| (memory.id, Note { text: memory.text, status: memory.status, scope: memory.scope }));
        assert_eq!(BTreeMap::from_iter(notes), self.notes);
        assert_eq!(wait(user.engine.settings()).unwrap().max_tokens, self.max_tokens.unwrap_or(800));
        if let Some((id, (scope, messages))) = rng.choice(&self.chats) {
            assert_eq!(user.transcript(id), *messages);
            assert_eq!(wait(user.engine.conversation(id)).unwrap().unwrap().scope, *scope);
            let sought = rng.choice(messages).unwrap();
            assert!(user.search(sought, SearchIn::Messages).iter().any(|found| found.text == *sought));
        }
        if let Some(word) = rng.choice(&self.gone) {
            assert!(!user.holds(word), "{word}");
        }
    }
}

fn tangle(user: &mut User, rng: &mut Rng) {
    let tangled = Some(scope("tangled"));
    match (rng.u8(..6), rng.choice(user.all()).filter(|memory| Some(&memory.scope) == tangled.as_ref())) {
        (0, Some(memory)) => drop(user.forget(Forget::Memory(memory.id))),
        (1, Some(memory)) => drop(user.confirm(memory.id)),
        (2, Some(memory)) => wait(user.engine.mark_used(&[memory.id], "chat 0", user.now)).unwrap(),
        _ => drop(user.observe(&Chat { scope: tangled, ..chat(&word(rng), &[rng.choice(TANGLED).unwrap()]) })),
    }
}

#[test]
fn random_calls_reopenings_and_damage_agree_with_a_plain_reference() {
    for seed in 0..if std::env::var("SOAK").is_ok() { 100 } else { 6 } {
        println!("seed {seed}");
        let (rng, store, mut reference) = (&mut Rng::with_seed(seed), RamStore::default(), Reference::default());
        // Two tabs on one store, and one clock.
        let (mut tabs, mut now) = ([tab(store.clone()), tab(store.clone())], day(0));
        for _ in 0..STEPS {
            let user = &mut tabs[rng.usize(..2)];
            user.now = now;
            match rng.u8(..20) {
                0..9 => reference.write(user, rng),
                9..11 => reference.forget(user, rng),
                11..14 => tangle(user, rng),
                14 => wait(user.engine.next_job(4, now))
                    .unwrap()
                    .iter()
                    .for_each(|job| wait(user.engine.run_job(job, now)).unwrap()),
                15 => {
                    let backup = user.backup();
                    wait(user.engine.clear()).unwrap();
                    wait(user.engine.import(backup.as_bytes(), &Scope::default(), now)).unwrap();
                }
                16 => {
                    overwrite(
                        &store,
                        rng.choice(["index/messages/", "index/memories/", "memory/"]).unwrap(),
                        Some(b"?"),
                    );
                    wait(user.engine.verify(false)).unwrap();
                }
                17 => assert_sound(user),
                _ => *user = User { now, ..tab(store.clone()) },
            }
            now = user.tick();
            reference.assert_agrees(&mut tabs[rng.usize(..2)], rng);
        }
        assert_sound(&mut tabs[0]);
    }
}
