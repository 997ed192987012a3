//! Writes a period in place of the relative words for it, so that the sentence still reads.

use super::{
    Mention,
    reading::{Grain, MONTHS},
    surroundings,
};
use crate::text::{is_han, rules::DATE_CONTEXT};

pub fn absolute(text: &str, mention: &Mention) -> String {
    let (before, after) = surroundings(text, &mention.range);
    let words = &text[mention.range.clone()];
    if words.contains(is_han) { chinese(before, mention, after) } else { english(before, words, mention, after) }
}

fn english(before: &str, words: &str, mention: &Mention, after: &str) -> String {
    let day = mention.period.first;
    let (preposition, name) = match (mention.period.grain, mention.part_of_day) {
        (Grain::Day, None) => ("on", day.to_string()),
        (Grain::Day, Some(part)) => ("on", format!("the {} of {day}", part.to_lowercase())),
        (Grain::Weekend, _) => ("on", format!("the weekend of {day}")),
        (Grain::Week, _) => ("in", format!("the week of {day}")),
        (Grain::Month, _) => ("in", format!("{} {}", MONTHS[day.month() as usize - 1], day.year())),
        (Grain::Year, _) => ("in", day.year().to_string()),
    };
    let is_noun = DATE_CONTEXT.has("takes a noun", before) || DATE_CONTEXT.has("follows a noun", after);
    let mut phrase = if is_noun { name } else { format!("{preposition} {name}") };
    if before.trim().is_empty() && words.starts_with(char::is_uppercase) {
        phrase[..1].make_ascii_uppercase();
    }
    phrase
}

fn chinese(before: &str, mention: &Mention, after: &str) -> String {
    let day = mention.period.first;
    let name = match (mention.period.grain, mention.part_of_day) {
        (Grain::Day, None) => day.to_string(),
        (Grain::Day, Some("早" | "晨")) => format!("{day}早上"),
        (Grain::Day, Some(_)) => format!("{day}晚上"),
        (Grain::Weekend, _) => format!("{day}那个周末"),
        (Grain::Week, _) => format!("{day}那一周"),
        (Grain::Month, _) => format!("{}年{}月", day.year(), day.month()),
        (Grain::Year, _) => format!("{}年", day.year()),
    };
    // "明天3点" must not run its digits together.
    let is_word = |character: char| character.is_ascii_alphanumeric();
    let gap = |touches| if touches { " " } else { "" };
    format!("{}{name}{}", gap(before.ends_with(is_word)), gap(name.ends_with(is_word) && after.starts_with(is_word)))
}
