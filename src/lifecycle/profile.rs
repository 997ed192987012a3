//! Who the user is, in a few flat lines.

use std::collections::BTreeMap;

use crate::{
    record::{Kind, Memory, Tier},
    text::estimate_tokens,
};

const PROFILE_TOKENS: u32 = 300;

pub type Profile = BTreeMap<String, String>;

/// What is about the user, then the strongest facts and preferences, among aged, active `memories`. The budget counts the profile as JSON.
pub fn profile(mut memories: Vec<Memory>) -> Profile {
    memories.retain(|memory| {
        (memory.about_me || matches!(memory.kind, Kind::Fact | Kind::Preference))
            && memory.tier != Tier::Temporary
            && memory.to_verify.is_none()
    });
    let worth = |memory: &Memory| memory.strength * memory.confidence;
    memories.sort_by(|one, other| {
        let by_tier = (other.tier == Tier::Core, other.about_me).cmp(&(one.tier == Tier::Core, one.about_me));
        by_tier.then(worth(other).total_cmp(&worth(one))).then(other.at.cmp(&one.at))
    });
    let mut profile = Profile::new();
    let mut tokens = estimate_tokens("{}");
    for memory in memories {
        let key = key(&memory);
        let cost = estimate_tokens(&format!("{key:?}:{:?},", memory.text));
        if tokens + cost <= PROFILE_TOKENS {
            tokens += cost;
            profile.entry(key).and_modify(|value| *value = format!("{value}; {}", memory.text)).or_insert(memory.text);
        }
    }
    profile
}

fn key(memory: &Memory) -> String {
    let fallback = if memory.kind == Kind::Preference { "preferences" } else { "facts" };
    let aspect = memory.topic.as_deref().unwrap_or(fallback);
    memory.subject.as_ref().map_or_else(|| aspect.to_owned(), |subject| format!("{subject}: {aspect}"))
}
