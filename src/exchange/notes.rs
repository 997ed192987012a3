//! Notes in plain text or Markdown: the user's, our own listings, and an assistant's memory written out.

use super::{
    Author, ChatMessage, FileFormat, Item, Note, Preview, SkipCode, Skipped, When,
    authorship::look_like_notes,
    listing,
    outline::{Fence, Form, Outline, Point, split_date},
    pasted,
    reader::EXPECTED,
    vocabulary,
};
use crate::{
    record::{Kind, Role},
    text::{
        person::without_user,
        secrets::redact,
        sentences::{self, without_list_mark},
    },
};

pub(super) const MOST_NOTES: usize = 100_000;
/// In bytes. A longer paragraph is prose, from which only some sentences are worth keeping.
const LONGEST_PARAGRAPH: usize = 500;

/// `name` is the file's, and `author` what the caller says of it.
pub(super) fn read(text: &str, name: &str, author: Option<Author>) -> Result<Vec<Item>, Skipped> {
    // A key of many lines, or a password under its heading, is not known for one once the lines are apart.
    let text = &*redact(text);
    let dictated = dictation(text);
    let Outline { points, mut skipped, left_out, .. } =
        Outline::of(dictated.as_deref().unwrap_or(text), None, MOST_NOTES + 1);
    if points.len() > MOST_NOTES {
        return Err(Skipped::file(SkipCode::Limit, format!("a file has at most {MOST_NOTES} notes: split it")));
    }
    if points.is_empty() {
        let cause = "this file holds no notes, outside its headings, code, tables and quotations";
        return Err(Skipped::file(SkipCode::Unrelated, format!("{cause}: {EXPECTED}")));
    }
    let others = "lines of code, tables, quotations and ticked boxes";
    skipped.extend(Skipped::new(SkipCode::NotANote, others, "they are not notes").times(left_out));
    let mut items = vec![Item::Format(FileFormat::Notes)];
    if dictated.is_some() || is_an_assistants(&points) {
        items.extend(points.iter().flat_map(proposals).take(MOST_NOTES).map(Item::Proposal));
    } else if author.map_or_else(|| look_like_notes(&points), |author| author == Author::User) {
        items.extend(points.into_iter().map(own));
    } else {
        items.push(Item::Preview(Preview::of(name, &points)));
    }
    items.extend(skipped.into_iter().map(Item::Skipped));
    Ok(items)
}

/// What a point of an assistant's memory says. Those are written in paragraphs of many facts.
pub(super) fn proposals(point: &Point) -> Vec<Note> {
    let tags = vocabulary::list("memory tag").iter();
    let text = tags.fold(point.text.as_str(), |text, tag| text.strip_prefix(tag).unwrap_or(text)).trim_start();
    let texts = match point.form {
        Form::Paragraph => sentences::split(text).into_iter().map(|sentence| &text[sentence]).collect(),
        _ => vec![text],
    };
    let note = |text| Note { text: point.standing_alone(text), at: point.at, ..Note::default() };
    texts.into_iter().map(note).collect()
}

fn own(point: Point) -> Item {
    if point.form == Form::Paragraph && point.text.len() > LONGEST_PARAGRAPH {
        let message = ChatMessage { at: When::from(point.at), ..ChatMessage::new(Role::User, point.text) };
        return pasted::chat(point.headings.last().map(|title| title.to_string()), vec![message]);
    }
    Item::Note(listing::read_back(&point).unwrap_or_else(|| Note {
        text: point.standing_alone(&point.text),
        at: point.at,
        kind: (point.form == Form::Todo).then_some(Kind::Todo),
        ..Note::default()
    }))
}

/// Asked for its memory, an assistant gives dated lines in a code block, with some talk around it.
fn dictation(text: &str) -> Option<String> {
    let mut fence = Fence::default();
    let fenced: Vec<&str> = text.lines().filter(|line| fence.holds(line.trim_start())).collect();
    let inside =
        || fenced.iter().copied().filter(|line| line.contains(' ') && !line.trim_start().starts_with(['`', '~']));
    let is_entry = |line: &&str| {
        let item = without_list_mark(line);
        split_date(item).is_some_and(|(slot, _)| item.starts_with('[') && !slot.contains(':'))
    };
    (inside().filter(is_entry).count() * 2 > inside().count()).then(|| inside().collect::<Vec<_>>().join("\n"))
}

fn is_an_assistants(points: &[Point]) -> bool {
    let is_marked = |point: &Point| {
        vocabulary::starts("memory tag", &point.text)
            || point.headings.iter().any(|heading| vocabulary::starts("memory heading", heading))
    };
    let in_third_person = points.iter().filter(|point| without_user(&point.text).is_some());
    points.iter().any(is_marked) || in_third_person.count() * 2 > points.len()
}
