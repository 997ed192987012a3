//! Dates in prose. `rules/dates/` finds them, `reading` works out what each means, and `wording` writes it absolutely.

mod reading;
#[cfg(test)]
mod tests;
mod wording;

use std::{
    cmp::Reverse,
    ops::{Range, RangeInclusive},
};

use jiff::civil::Date;

use super::{
    is_han,
    masking::splice,
    rules::{DATE_CONTEXT, DATES},
};
use crate::record::Time;
use reading::{Grain, Period, Reading, group};

/// How far from a date, in bytes, its sentence is read.
const CONTEXT_BYTES: usize = 120;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Resolved {
    pub text: String,
    /// Every single day that the text names, in its order. Weeks, months and recurring days are not among them.
    pub dates: Vec<Date>,
}

struct Mention<'a> {
    range: Range<usize>,
    period: Period,
    /// Whether the words would mean another time if said on another day.
    relative: bool,
    /// "morning", "晚".
    part_of_day: Option<&'a str>,
}

/// `text` with its relative dates made absolute. Where the meaning is in doubt, the words stay.
pub fn resolve(text: &str, said: Time) -> Resolved {
    let mentions = mentions(text, Some(said.date()), false);
    let mut dates: Vec<Date> = Vec::new();
    for Mention { period, .. } in &mentions {
        if period.grain == Grain::Day && !dates.contains(&period.first) {
            dates.push(period.first);
        }
    }
    let relative = mentions.iter().filter(|mention| mention.relative);
    let text = splice(text, relative.map(|mention| (mention.range.clone(), wording::absolute(text, mention))));
    Resolved { text: text.into_owned(), dates }
}

/// The stretches of time that a query names. Without `now`, only those that name their year.
pub fn periods(query: &str, now: Option<Time>) -> Vec<RangeInclusive<Date>> {
    mentions(query, now.map(Time::date), true)
        .iter()
        .map(|mention| mention.period.first..=mention.period.last)
        .collect()
}

fn mentions(text: &str, today: Option<Date>, is_query: bool) -> Vec<Mention<'_>> {
    let mut found: Vec<_> = DATES.captures(text).filter(|(_, found)| group(found, "unless").is_none()).collect();
    found.sort_by_key(|(_, found)| (found.get_match().start(), Reverse(found.get_match().end())));
    let (mut mentions, mut read_to) = (Vec::new(), 0);
    for (rule, found) in found {
        let range = found.name("it").unwrap_or(found.get_match()).range();
        if range.start < read_to {
            continue;
        }
        read_to = range.end;
        let (before, after) = surroundings(text, &range);
        let words = &text[range.clone()];
        if is_name(before, words, after) || is_code(text, &range) {
            continue;
        }
        let sentence = &text[range.start - before.len()..range.end + after.len()];
        let reading = Reading { found: &found, sentence, today, is_query };
        mentions.extend(reading.period(rule.label).map(|period| Mention {
            range,
            period,
            relative: rule.label != "calendar" || found.name("shift").is_some(),
            part_of_day: found.name("part").map(|part| part.as_str()),
        }));
    }
    mentions
}

/// The rest of the sentence, before and after `range`.
fn surroundings<'a>(text: &'a str, range: &Range<usize>) -> (&'a str, &'a str) {
    const STOPS: [char; 8] = ['\n', '!', '?', ';', '。', '！', '？', '；'];
    let before = &text[text.ceil_char_boundary(range.start.saturating_sub(CONTEXT_BYTES))..range.start];
    let after = &text[range.end..text.floor_char_boundary(range.end + CONTEXT_BYTES)];
    let before = before.rsplit(STOPS).next().and_then(|rest| rest.rsplit(". ").next());
    let after = after.split(STOPS).next().and_then(|rest| rest.split(". ").next());
    (before.unwrap_or_default(), after.unwrap_or_default())
}

/// "USA Today", "Tomorrow Never Dies", 《明天会更好》, or a word in quotes.
fn is_name(before: &str, words: &str, after: &str) -> bool {
    let is_enclosed = before.matches('《').count() > before.matches('》').count()
        || (before.ends_with(['"', '“', '「']) && after.starts_with(['"', '”', '」']));
    if is_enclosed || words.contains(is_han) || !DATE_CONTEXT.has("capitalised", words) {
        return is_enclosed;
    }
    let follows_a_word = before.trim_end().ends_with(|character: char| character.is_ascii_alphanumeric());
    follows_a_word || DATE_CONTEXT.has("title goes on", after)
}

/// `date.today()`, `/today`, or anything in backticks of its own.
fn is_code(text: &str, range: &Range<usize>) -> bool {
    let (before, words, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let is_word = words.bytes().all(|byte| byte.is_ascii_alphabetic());
    before.ends_with('`') && after.starts_with('`')
        || is_word
            && (before.ends_with(['.', '/', '$', '@', '#', '='])
                || after.starts_with(['(', '='])
                || after.starts_with(".com"))
}
