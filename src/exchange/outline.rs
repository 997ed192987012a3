//! Plain text or Markdown as a list of points, each with its date and the headings above it.
//!
//! It goes by lines, and not by a Markdown parser: to that, a file with one note a line is one paragraph, and a
//! note's `*` and `<b>` are markup.

use std::rc::Rc;

use jiff::civil::Date;

use super::{Skipped, vocabulary};
use crate::{
    record::Time,
    text::{
        is_han,
        secrets::REDACTED,
        sentences::{self, without_list_mark},
    },
};

/// In characters. A longer item is a note in its own right, even with a list under it.
const LONGEST_LABEL: usize = 40;
/// A line this long that stops short of a sentence's end may have been wrapped.
const SHORTEST_WRAPPED: usize = 50;
/// In bytes. Every point keeps the headings above it.
const LONGEST_HEADING: usize = 400;
const DEEPEST_LABEL: usize = 8;
/// Day and month in figures, with the year last, could be either way round.
const DATE_FORMS: [&str; 9] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d %b %Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%Y-%m-%d %R",
];
const DASHES: [char; 3] = ['-', '–', '—'];
const STOPS: [char; 6] = ['.', '。', '!', '！', '?', '？'];
const COLONS: [char; 2] = [':', '：'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// `[date] - text` or `date: text`, whether or not the date is known.
    Dated,
    Listed,
    /// An open check box.
    Todo,
    Paragraph,
}

pub(super) struct Point {
    pub text: String,
    pub form: Form,
    pub at: Option<Time>,
    /// Outermost first, with the labels of the lists that it is in.
    pub headings: Vec<Rc<str>>,
}

#[derive(Default)]
pub(super) struct Outline {
    pub points: Vec<Point>,
    pub skipped: Vec<Skipped>,
    /// Lines of code, tables and quotations, and ticked boxes.
    pub left_out: usize,
    /// Each with its level.
    headings: Vec<(usize, Rc<str>)>,
    /// Each with its indent. A label that is no item of a list has none.
    labels: Vec<(Option<usize>, Rc<str>)>,
}

impl Outline {
    /// `name` heads it all. It stops after `most` points.
    pub fn of(text: &str, name: Option<&str>, most: usize) -> Self {
        let mut outline = Self::default();
        outline.headings.extend(name.map(|name| (0, heading(name))));
        let mut lines = without_front_matter(text).lines().map(str::trim_end).peekable();
        let (mut fence, mut previous) = (Fence::default(), "");
        while let Some(line) = lines.next().filter(|_| outline.points.len() < most) {
            let above = std::mem::take(&mut previous);
            let content = line.trim_start();
            let hashes = content.len() - content.trim_start_matches('#').len();
            if fence.holds(content) || content.starts_with(['>', '|']) || content.starts_with("<!--") {
                outline.left_out += 1;
            } else if !content.contains(char::is_alphanumeric) || without_list_mark(content) == REDACTED {
                continue;
            } else if hashes > 0 && content[hashes..].starts_with(char::is_whitespace) {
                outline.head(hashes.min(6), &content[hashes..]);
            } else if content == without_list_mark(content) && lines.next_if(|next| is_underline(next)).is_some() {
                outline.head(1, content);
            } else if is_bold(content) {
                outline.head(7, content);
            } else if let Some(point) = outline.points.last_mut().filter(|_| continues(above, line)) {
                let is_unspaced = point.text.ends_with(is_wide) && content.starts_with(is_wide);
                point.text.extend([if is_unspaced { "" } else { " " }, content]);
                previous = line;
            } else {
                while lines.next_if(|next| next.is_empty() && points_below(content)).is_some() {}
                previous = if outline.add(line, lines.peek().unwrap_or(&"")) { line } else { "" };
            }
        }
        outline
    }

    fn head(&mut self, level: usize, text: &str) {
        self.labels.clear();
        self.headings.retain(|(outer, _)| *outer < level);
        self.headings.push((level, heading(text)));
    }

    /// Returns whether the line made a point.
    fn add(&mut self, line: &str, next: &str) -> bool {
        let (item, indent) = (without_list_mark(line), is_listed(line).then(|| indent_of(line)));
        self.labels.retain(|(outer, _)| *outer < indent);
        let (slot, text) = split_date(item).unzip();
        let (form, text) = match (text, item.get(..4)) {
            (Some(text), _) => (Form::Dated, text),
            (_, Some("[ ] ")) => (Form::Todo, &item[4..]),
            (_, Some("[x] " | "[X] ")) => {
                self.left_out += 1;
                return false;
            }
            _ => (if indent.is_some() { Form::Listed } else { Form::Paragraph }, item),
        };
        let opens_list = is_listed(next) && Some(indent_of(next)) > indent;
        let is_stopped = text.ends_with(STOPS);
        let leads = opens_list && form != Form::Dated && (indent.is_some() || points_below(text) || !is_stopped);
        let lead_in = (leads && self.labels.len() < DEEPEST_LABEL).then(|| sentences::split(text).pop()).flatten();
        let lead_in = lead_in.map(|last| (last.start == 0, heading(&text[last.start..])));
        // An item with items under it may say something by itself, as may the sentences before a lead-in.
        if let Some((true, label)) = &lead_in
            && (points_below(text) || indent.is_none() || is_name(text))
        {
            self.labels.push((indent, label.clone()));
            return false;
        }
        let headings = self.headings.iter().map(|(_, text)| text).chain(self.labels.iter().map(|(_, text)| text));
        let headings: Vec<Rc<str>> = headings.cloned().collect();
        let at = match slot {
            Some(slot) => date(slot),
            None => headings.iter().rev().find_map(|heading| date(heading)),
        };
        if at.is_none() && slot.is_some_and(|slot| slot.contains(char::is_numeric)) {
            self.skipped.push(Skipped::unknown_time());
        }
        self.points.push(Point { text: text.trim().to_owned(), form, at, headings });
        self.labels.extend(lead_in.map(|(_, label)| (indent, label)));
        true
    }
}

impl Point {
    /// `text`, after its headings and lead-ins: "Peanuts" means nothing without its "Things I do not eat".
    pub fn standing_alone(&self, text: &str) -> String {
        let text = match text.strip_prefix("**").and_then(|rest| rest.split_once("**")) {
            Some((label, rest)) => [label, rest].concat(),
            None => text.to_owned(),
        };
        let lower = text.to_lowercase();
        let adds = |heading: &&Rc<str>| {
            !vocabulary::has_only("sorting", heading)
                && date(heading).is_none()
                && !lower.starts_with(&heading.to_lowercase())
        };
        let colon = |heading: &str| if heading.ends_with(is_han) { "：" } else { ": " };
        self.headings.iter().filter(adds).flat_map(|heading| [heading, colon(heading)]).chain([&*text]).collect()
    }
}

/// Whether a line says that a list follows.
fn points_below(line: &str) -> bool {
    line.trim_end_matches('*').ends_with(COLONS) || vocabulary::has("pointing", line)
}

/// Follows the code fences of a text, line by line.
#[derive(Default)]
pub(super) struct Fence(Option<&'static str>);

impl Fence {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// Whether the line is a fence, or within one.
    pub fn holds(&mut self, line: &str) -> bool {
        let mark = ["```", "~~~"].into_iter().find(|mark| line.starts_with(mark) && line.matches(mark).count() == 1);
        let was_open = self.is_open();
        self.0 = if self.0 == mark { None } else { self.0.or(mark) };
        was_open || self.is_open()
    }
}

/// The date's slot and the text of `[date] - text`, `[date] text` or `date: text`.
pub(super) fn split_date(item: &str) -> Option<(&str, &str)> {
    if let Some(rest) = item.strip_prefix(['[', '【']) {
        let (slot, rest) = rest.split_once([']', '】']).filter(|(slot, _)| slot.len() <= LONGEST_LABEL)?;
        let is_blank = || vocabulary::has("no date", slot) || slot.is_empty();
        let is_figures =
            || slot.chars().filter(char::is_ascii_digit).count() >= 4 && !slot.contains(char::is_alphabetic);
        let dashed = rest.trim_start().strip_prefix(DASHES).or(rest.strip_prefix(COLONS));
        let is_date = date(slot).is_some() || (dashed.is_some() && (is_blank() || is_figures()));
        return (is_date && !rest.starts_with('(')).then(|| (slot, dashed.unwrap_or(rest).trim_start()));
    }
    let splits = [": ", "：", " - ", " – ", " — "].into_iter().filter_map(|mark| item.split_once(mark));
    splits.min_by_key(|(slot, _)| slot.len()).filter(|(slot, _)| *slot == "Undated" || date(slot).is_some())
}

fn date(text: &str) -> Option<Time> {
    let text = text.trim();
    if text.len() > LONGEST_LABEL || !text.contains(char::is_numeric) {
        return None;
    }
    let written = || DATE_FORMS.iter().find_map(|form| Date::strptime(form, text).ok())?.to_string().parse().ok();
    // `%Y` would also take the 01 of 01/02/24.
    text.parse().ok().or_else(written).filter(|time: &Time| time.date().year() >= 1900)
}

fn heading(text: &str) -> Rc<str> {
    let is_mark = |character: char| character.is_whitespace() || "*:：.。".contains(character);
    text[..text.floor_char_boundary(LONGEST_HEADING)].trim_matches(is_mark).into()
}

/// Short, and no sentence.
fn is_name(text: &str) -> bool {
    let width: usize =
        text.chars().take(LONGEST_LABEL + 1).map(|character| if is_han(character) { 3 } else { 1 }).sum();
    (1..=LONGEST_LABEL).contains(&width)
        && text.split_whitespace().count() <= 4
        && !text.ends_with(STOPS)
        && !vocabulary::starts("own", text)
}

/// Whether `line` is the rest of the one `above`, wrapped by an editor.
fn continues(above: &str, line: &str) -> bool {
    let content = line.trim_start();
    let is_open =
        above.len() >= SHORTEST_WRAPPED && above.ends_with(|last: char| last.is_alphanumeric() || last == ',');
    let is_under_item = indent_of(line) > indent_of(above) || (indent_of(line) > 0 && !is_listed(above));
    !above.is_empty()
        && !is_listed(line)
        && split_date(content).is_none()
        && ((is_under_item && (is_open || is_listed(above))) || (is_open && content.starts_with(char::is_lowercase)))
}

fn without_front_matter(text: &str) -> &str {
    let Some(rest) = text.trim_start().strip_prefix("---") else { return text };
    let is_field = rest.lines().nth(1).is_some_and(|line| line.contains(':') && !is_listed(line));
    rest.split_once("\n---").filter(|_| is_field).map_or(text, |(_, body)| body)
}

fn is_listed(line: &str) -> bool {
    without_list_mark(line) != line.trim_start()
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_underline(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|byte| byte == b'=')
}

fn is_bold(line: &str) -> bool {
    let inside = line.trim_end_matches(COLONS).strip_prefix('*').and_then(|rest| rest.strip_suffix('*'));
    inside.is_some_and(|inside| !inside.starts_with(' ') && is_name(inside) && !inside.trim_matches('*').contains('*'))
}

fn is_wide(character: char) -> bool {
    is_han(character) || "，。、；：".contains(character)
}
