//! Card, account and identity numbers that nothing introduces, known by their shape and check digit.

use std::ops::Range;

use crate::text::rules::LONG_NUMBERS;

/// The shortest of them, a social security number.
const FEWEST_DIGITS: usize = 9;

pub fn find(text: &str) -> Vec<Range<usize>> {
    if !has_long_number(text) {
        return Vec::new();
    }
    let found = LONG_NUMBERS.captures(text).filter(|(_, found)| found.name("unless").is_none());
    found
        .filter_map(|(rule, found)| {
            let number = found.name("it")?;
            let digits: Vec<u32> = number.as_str().chars().filter_map(digit).collect();
            let valid = match rule.label {
                "luhn" => passes_luhn(&digits),
                "mod 11-2" => digits.iter().fold(0, |sum, digit| (sum * 2 + digit) % 11) == 1,
                "mod 97" => passes_mod_97(number.as_str()),
                _ => true,
            };
            (valid && !is_part_of_more(text, number.range())).then(|| number.range())
        })
        .collect()
}

fn has_long_number(text: &str) -> bool {
    let mut digits = 0;
    text.bytes().any(|byte| {
        digits = if byte.is_ascii_digit() { digits + 1 } else { digits * usize::from(byte == b' ' || byte == b'-') };
        digits >= FEWEST_DIGITS
    })
}

/// A decimal's fraction, a piece of a UUID or a path.
fn is_part_of_more(text: &str, number: Range<usize>) -> bool {
    let joins = |mark: Option<char>, beyond: Option<char>, marks: &str| {
        mark.is_some_and(|mark| marks.contains(mark)) && beyond.is_some_and(|beyond| beyond.is_ascii_alphanumeric())
    };
    let (mut before, mut after) = (text[..number.start].chars().rev(), text[number.end..].chars());
    joins(before.next(), before.next(), ".-/") || joins(after.next(), after.next(), "-")
}

fn digit(character: char) -> Option<u32> {
    if character.eq_ignore_ascii_case(&'x') { Some(10) } else { character.to_digit(10) }
}

fn passes_luhn(digits: &[u32]) -> bool {
    let weighted = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    weighted.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}

/// The country and the check digits count last, and a letter as two digits.
fn passes_mod_97(account: &str) -> bool {
    let values = account[4..].chars().chain(account[..4].chars()).filter_map(|character| character.to_digit(36));
    values.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97) == 1
}
