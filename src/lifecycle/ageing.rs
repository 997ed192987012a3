//! What time does to a memory. It is worked out when the memory is read, so nothing stored depends on a clock.

use crate::{
    record::{Ageing, Kind, Memory, Tier, Time},
    text::{Language, rules::LASTING},
};

/// Below this confidence a memory is "to verify".
const DOUBTFUL: f32 = 0.3;
/// A memory sent to a chat this recently is not stale, however old.
const DAYS_IN_USE: f64 = 14.0;

/// Brings `confidence` and `to_verify` up to `now`.
pub fn age(memory: &mut Memory, now: Time, rates: &Ageing) {
    let days = memory.at.max(memory.confirmed_at).map_or(0.0, |since| now.days_since(since).max(0.0) as f32);
    if let Some(half_life) = half_life(memory, now, rates) {
        memory.confidence *= 0.5_f32.powf(days / (half_life * memory.strength.sqrt()));
    }
    let never_heard_again = memory.imported && memory.evidence.len() == 1 && memory.confirmed_at.is_none();
    let old_import = never_heard_again && days > rates.imported && !never_changes(memory);
    let doubtful = memory.confidence < DOUBTFUL || old_import || has_expired(memory, now);
    memory.to_verify = (memory.is_current() && (doubtful || !memory.against.is_empty())).then(|| question(memory));
}

pub fn has_expired(memory: &Memory, now: Time) -> bool {
    memory.expires.is_some_and(|expires| expires < now)
}

/// Whether an aged memory is work in progress that has faded and is not in use.
pub fn is_stale(memory: &Memory, now: Time) -> bool {
    memory.kind.is_working()
        && memory.tier == Tier::Reference
        && memory.confidence < DOUBTFUL
        && !memory.pinned
        && memory.used_at.is_none_or(|used| now.days_since(used) > DAYS_IN_USE)
}

fn half_life(memory: &Memory, now: Time, rates: &Ageing) -> Option<f32> {
    match memory.kind {
        // A plan for a day still to come is as good as when it was made.
        _ if memory.expires.is_some_and(|expires| expires >= now) => None,
        Kind::Option => Some(rates.option),
        Kind::Progress => Some(rates.progress),
        Kind::Todo => Some(rates.todo),
        Kind::Fact if !never_changes(memory) => Some(rates.fact),
        Kind::Fact | Kind::Decision | Kind::Constraint | Kind::Preference => None,
    }
}

fn never_changes(memory: &Memory) -> bool {
    LASTING.fired(&memory.text).next().is_some()
}

fn question(memory: &Memory) -> String {
    let (text, language) = (&memory.text, Language::of(&memory.text));
    let also = language.pick(["You also said “", "你还说过“", "你還說過“"]);
    let also = memory.against.last().map(|other| [also, &other.quote, language.pick(["”. ", "”。", "”。"])].concat());
    let asks = language.pick(["Is this still true? ", "这条还成立吗？", "這條還成立嗎？"]);
    format!("{}{asks}“{text}”", also.unwrap_or_default())
}
