//! What is derived carries the tag of what derived it, and is made again when that differs.

use std::rc::Rc;

use aforesaid::{
    Engine,
    embed::{Comparison, Intent, Judgement, Model, Space},
    engine::SearchIn,
    record::{Id, Scope},
    store::RamStore,
};

use crate::{
    support::*,
    survival::{HUGO, assert_sound, rows},
};

/// The default model as a pack that was never tuned would be.
struct Untuned(Rc<dyn Model>);

impl Model for Untuned {
    fn tag(&self) -> &str {
        "untuned"
    }

    fn centre(&self, _: Space) -> &[f32] {
        self.0.centre(Space::Meaning)
    }

    fn embed(&self, _: Space, texts: &[&str], budget: usize) -> aforesaid::Result<Vec<Vec<f32>>> {
        self.0.embed(Space::Meaning, texts, budget)
    }

    fn aim(&self, vector: &[f32]) -> Vec<f32> {
        vector.to_vec()
    }

    fn intent(&self, _: &[f32]) -> Option<Intent> {
        None
    }

    fn read(&self, _: &str) -> aforesaid::Result<Vec<Judgement>> {
        Ok(Vec::new())
    }

    fn compare(&self, pairs: &[String]) -> aforesaid::Result<Vec<Comparison>> {
        Ok(vec![Comparison::default(); pairs.len()])
    }
}

#[test]
fn memories_and_indexes_change_only_with_the_index_version() {
    let store = RamStore::default();
    let mut engine = wait(Engine::open(store.clone())).unwrap();
    for backup in [include_str!("../fixtures/format-1/backup.jsonl"), include_str!("../fixtures/format-2/backup.jsonl")]
    {
        wait(engine.import(backup.as_bytes(), &Scope::default(), day(400))).unwrap();
    }
    let derived = [rows(&store, "index/"), rows(&store, "memory/")].concat();
    let hash = Id::of(&Vec::from_iter(derived.iter().map(|(_, value)| &value[..])));
    assert_eq!(
        hash.to_string(),
        "baa585b32d899eefbe05ef4e011d2410",
        "raise VERSION in src/search/persist.rs, then pin the new hash"
    );
}

#[test]
fn another_model_reads_every_message_again() {
    let mut user = User::new();
    user.observe(&chat("blog", &[HUGO, "OK."]));
    let (excerpts, memories) = (user.search("Hugo", SearchIn::Excerpts), user.active());
    assert_eq!(excerpts.len(), 1);

    let tuned: Rc<dyn Model> = MODEL.with(Rc::clone);
    for (model, expected) in [(Rc::new(Untuned(tuned.clone())) as Rc<dyn Model>, Vec::new()), (tuned, excerpts)] {
        user.engine.use_model(model);
        assert_eq!(wait(user.engine.backlog()).unwrap().messages, 2);
        user.idle();
        assert_eq!((user.search("Hugo", SearchIn::Excerpts), user.active()), (expected, memories.clone()));
        assert!(user.recall("What did we decide to use for the blog?").block.contains("Hugo"));
        assert_eq!(user.recall("Who wrote Middlemarch?").block, "");
        assert_sound(&mut user);
    }
}

#[test]
fn a_chat_gives_the_same_excerpts_whole_or_turn_by_turn() {
    let turns = [
        "my laptop is a thinkpad t480 and it keeps dropping wifi",
        "Turn off power saving for the card: set wifi.powersave to 2 in NetworkManager.",
        "that fixed it, cheers",
        "Good to hear.",
    ];
    let (mut whole, mut stepwise) = (User::new(), User::new());
    whole.observe(&dated(chat("wifi", &turns), day(0)));
    (1..=turns.len()).for_each(|length| _ = stepwise.observe(&dated(chat("wifi", &turns[..length]), day(0))));
    let excerpts = whole.search("wifi", SearchIn::Excerpts);
    assert!(excerpts.iter().any(|excerpt| excerpt.text.contains("powersave")), "{excerpts:?}");
    assert_eq!(stepwise.search("wifi", SearchIn::Excerpts), excerpts);
}
