//! Whose a text is that names no speaker. Notes are taken for the user's; prose may be anybody's.

use super::{
    outline::{Form, Point},
    skipped::excerpt,
    vocabulary,
};
use crate::{record::shared, text::sentences};

const LINES_SHOWN: usize = 8;
/// In bytes. A longer paragraph is no jotting.
const LONGEST_JOTTING: usize = 200;

shared! {
    #[derive(Copy, Eq)]
    pub enum Author {
        User,
        /// Even notes are only previewed.
        Unknown,
    }

    /// A text that was not stored, since its author is unknown.
    pub struct Preview {
        /// The file's.
        pub name: String,
        /// The first few of its notes and paragraphs.
        pub lines: Vec<String>,
        /// How many it has.
        pub count: u32,
    }
}

impl Preview {
    pub(super) fn of(name: &str, points: &[Point]) -> Self {
        let lines = points.iter().take(LINES_SHOWN).map(|point| excerpt(&point.standing_alone(&point.text)).to_owned());
        Self { name: name.to_owned(), lines: lines.collect(), count: points.len() as u32 }
    }
}

/// Not if it reads as a question with its reply, or if a third of it is running prose.
pub(super) fn look_like_notes(points: &[Point]) -> bool {
    let paragraphs = || points.iter().filter(|point| point.form == Form::Paragraph).map(|point| point.text.as_str());
    let opening = || points[0].headings.iter().map(|heading| &**heading).chain(paragraphs().take(2));
    let is_talk = |text: &str| text.ends_with(['?', '？']) || vocabulary::starts("reply", text);
    let is_prose = |text: &&str| text.len() > LONGEST_JOTTING || sentences::split(text).len() > 2;
    let prose: usize = paragraphs().filter(is_prose).map(str::len).sum();
    !opening().any(is_talk) && 3 * prose < points.iter().map(|point| point.text.len()).sum()
}
