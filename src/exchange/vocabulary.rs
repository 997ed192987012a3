//! The word lists of `rules/imported-text.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::is_han;

static LISTS: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut lists = FxHashMap::<_, Vec<_>>::default();
    let lines = include_str!("../../rules/imported-text.txt").lines().filter(|line| !line.starts_with('#'));
    for (name, words) in lines.filter_map(|line| line.split_once(": ")) {
        lists.entry(name).or_default().extend(words.split(", "));
    }
    lists
});

pub(super) fn list(name: &str) -> &'static [&'static str] {
    &LISTS[name]
}

/// Whether `text` starts with a whole word of the list, in any case.
pub(super) fn starts(name: &str, text: &str) -> bool {
    list(name).iter().any(|word| {
        text.split_at_checked(word.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(word) && (word.contains(is_han) || !rest.starts_with(char::is_alphanumeric))
        })
    })
}

/// Whether `text` has a whole word of the list, in any case.
pub(super) fn has(name: &str, text: &str) -> bool {
    text.split_whitespace().any(|word| starts(name, word))
        || list(name).iter().any(|word| word.contains(is_han) && text.contains(word))
}

/// Whether `text` has no words but those of the list.
pub(super) fn has_only(name: &str, text: &str) -> bool {
    let chinese = list(name).iter().filter(|word| word.contains(is_han));
    let rest = chinese.fold(text.to_lowercase(), |text, word| text.replace(word, " "));
    let mut words = rest.split(|character: char| !character.is_alphanumeric() && character != '-');
    words.all(|word| word.is_empty() || list(name).contains(&word))
}
