//! How rare a term is in ordinary text. A store is too small to tell: there, "like" may be as rare as "jazz".

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{fold, listed, stem};

/// Of a term that is in none of the lists. A listed one has from 0 to 1.
pub const UNLISTED: f32 = 1.25;

static RARITIES: LazyLock<FxHashMap<String, f32>> = LazyLock::new(|| {
    let mut rarities = FxHashMap::default();
    for list in include_str!("../../../rules/common-words.txt").split("\n\n") {
        let items = Vec::from_iter(listed(list));
        for (place, item) in items.iter().enumerate() {
            let term = if item.is_ascii() { stem(&item.replace('-', "")).into_owned() } else { fold(item) };
            rarities.entry(term).or_insert(((place + 1) as f32 / items.len() as f32).sqrt());
        }
    }
    rarities
});

pub fn rarity(term: &str) -> f32 {
    RARITIES.get(term).copied().unwrap_or(UNLISTED)
}
