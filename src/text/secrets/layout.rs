//! Secrets known by what stands above them: a column's name, or a heading.

use std::ops::Range;

use super::{suspects, value};
use crate::text::{is_han, rules::SECRET_WORDS, sentences::without_list_mark};

/// In bytes. A longer cell is prose with commas in it.
const LONGEST_COLUMN_NAME: usize = 40;
const SEPARATORS: [&str; 7] = [":", "：", "=", " - ", " – ", " / ", "\t"];

/// The secrets, and how far the text was read for them.
pub type Found = (Vec<Range<usize>>, usize);

/// The cells under the name that follows the delimiter at `mark`.
pub fn column(text: &str, mark: Range<usize>) -> Found {
    let delimiter = &text[mark.clone()];
    let start = text[..mark.start].rfind('\n').map_or(0, |at| at + 1);
    let mut rows = lines(text, start);
    let (_, header) = rows.next().unwrap_or_default();
    let (width, place) = (cells(header, delimiter).len(), cells(&text[start..mark.start], delimiter).len());
    let above = text[..start].lines().next_back().unwrap_or_default();
    // In the first column, or in a later row, "password" names a field of its own row. Code has spaces after commas.
    let is_header = text[start..mark.start].contains(char::is_alphanumeric)
        && cells(above, delimiter).len() != width
        && !header.contains(", ")
        && cells(header, delimiter).iter().all(|cell| cell.len() <= LONGEST_COLUMN_NAME);
    let (mut secrets, mut end) = (Vec::new(), start + header.len());
    for (at, row) in rows.take_while(|_| is_header) {
        let cells = cells(row, delimiter);
        let Some(cell) = cells.get(place).filter(|_| cells.len() == width) else { break };
        let secret = row[cell.clone()].trim_matches([' ', '"', '`', '\r']);
        let is_talk = || ["ordinary", "name"].iter().any(|label| SECRET_WORDS.has(label, secret));
        if secret.len() >= 3 && secret.contains(char::is_alphanumeric) && !value::is_placeholder(secret) && !is_talk() {
            let start = at + cell.start + row[cell.clone()].find(secret).unwrap_or_default();
            secrets.push(start..start + secret.len());
        }
        end = at + row.len();
    }
    (secrets, end)
}

/// The values in the lines under a heading. A Markdown heading reaches to the next of its level, and any other to the
/// end of its list.
pub fn section(text: &str, heading: Range<usize>) -> Found {
    let level = |line: &str| Some(line.len() - line.trim_start_matches('#').len()).filter(|&level| level > 0);
    let own = level(&text[heading.clone()]);
    // "Password:" has one value, which the rules for a cue find.
    let name = text[heading.clone()].trim_end_matches(['*', ':', '：', ' ']);
    let is_marked = name.len() < heading.len() || name.split(' ').count() == 1;
    let is_of_many = own.is_some() || (is_marked && (name.ends_with(['s', 'S']) || name.ends_with(is_han)));
    let (mut secrets, mut end, mut has_begun) = (Vec::new(), heading.end, false);
    for (at, line) in lines(text, heading.end).skip(1).take_while(|_| is_of_many) {
        let is_blank = line.trim().is_empty();
        if level(line).is_some_and(|level| own.is_none_or(|own| level <= own))
            || (own.is_none() && is_blank && has_begun)
        {
            break;
        }
        (has_begun, end) = (has_begun || !is_blank, at + line.len());
        let item = without_list_mark(line);
        let value_start = SEPARATORS.iter().filter_map(|mark| Some(line.rfind(mark)? + mark.len())).max();
        let value = value::after("password", line, value_start.unwrap_or(line.len() - item.len()));
        let ends_line = |value: &Range<usize>| !line[value.end..].contains(char::is_alphanumeric);
        let is_word = |value: &Range<usize>| line[value.clone()].chars().all(char::is_alphabetic);
        let value = value.filter(|value| !line[value.start..].starts_with("//"));
        let value = value
            .filter(|value| !is_word(value) || (value_start.is_some() && ends_line(value) && level(line).is_none()));
        let mixed = suspects::words(line).filter(|word| suspects::is_mixed(&line[word.clone()]));
        secrets.extend(value.into_iter().chain(mixed).map(|secret| at + secret.start..at + secret.end));
    }
    (secrets, end)
}

/// Each line from `start` on, with its offset.
fn lines(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    text[start..].split('\n').scan(start, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

/// A delimiter within quotes parts nothing.
fn cells(row: &str, delimiter: &str) -> Vec<Range<usize>> {
    let (mut cells, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for (at, character) in row.char_indices() {
        is_quoted ^= character == '"' && delimiter != "|";
        if !is_quoted && delimiter.starts_with(character) {
            cells.push(start..at);
            start = at + delimiter.len();
        }
    }
    cells.push(start..row.len());
    cells
}
