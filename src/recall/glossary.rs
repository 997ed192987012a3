//! English for the Chinese words of work that a small model misreads. `rules/glossary.txt` lists them.

use std::sync::LazyLock;

use crate::text::{is_han, terms::fold};

static GLOSSARY: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let lines = include_str!("../../rules/glossary.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).filter_map(|entry| entry.split_once(':')).collect()
});

/// The English of each listed word in `text`, with spaces between.
pub fn glosses(text: &str) -> String {
    if !text.contains(is_han) {
        return String::new();
    }
    let folded = fold(text);
    let found = GLOSSARY.iter().filter(|(word, _)| folded.contains(word));
    found.map(|(_, gloss)| *gloss).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
#[test]
fn traditional_characters_are_glossed_too() {
    assert_eq!(glosses("前端的預算"), "frontend budget");
}
