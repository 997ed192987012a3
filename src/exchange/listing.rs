//! Memories written out for people, and for other assistants.

use super::{
    Note,
    outline::{Form, Point},
};
use crate::{
    record::{Kind, Memory},
    text::block::flatten,
};

const TITLE: &str = "Memories";
const MARKUP: &str = r"\`*_[]<>&~#";

/// `[date] - text`, one a line, as Claude's memory import takes them.
pub fn notes(memories: &[Memory]) -> String {
    let line = |memory: &Memory| match memory.at {
        Some(at) => format!("[{}] - {}\n", at.date(), flatten(&memory.text)),
        None => format!("- {}\n", flatten(&memory.text)),
    };
    memories.iter().map(line).collect()
}

/// A list for each kind, under a heading for each scope.
pub fn markdown(memories: &[Memory]) -> String {
    let mut sorted: Vec<&Memory> = memories.iter().collect();
    sorted.sort_by_key(|memory| (&memory.scope, memory.kind));
    let mut page = format!("# {TITLE}\n");
    for scope in sorted.chunk_by(|one, other| one.scope == other.scope) {
        page += &format!("\n## {}\n", escape(&scope[0].scope.to_string()));
        for kind in scope.chunk_by(|one, other| one.kind == other.kind) {
            page += &format!("\n### {:?}\n\n", kind[0].kind);
            for memory in kind {
                let date = memory.at.map_or("Undated".to_owned(), |at| at.date().to_string());
                page += &format!("- {date}: {}\n", escape(&flatten(&memory.text)));
            }
        }
    }
    page
}

/// The memory that a point is, if [`markdown`] wrote it.
pub(super) fn read_back(point: &Point) -> Option<Note> {
    let [title, scope, kind] = &point.headings[..] else { return None };
    let kind = Kind::ALL.into_iter().find(|known| format!("{known:?}") == **kind)?;
    let scope = unescape(scope).parse().ok().filter(|_| **title == *TITLE && point.form == Form::Dated)?;
    Some(Note { text: unescape(&point.text), at: point.at, kind: Some(kind), scope: Some(scope), project: None })
}

fn escape(text: &str) -> String {
    text.chars()
        .flat_map(|character| MARKUP.contains(character).then_some('\\').into_iter().chain([character]))
        .collect()
}

fn unescape(text: &str) -> String {
    let mut characters = text.chars().peekable();
    let next = || {
        let character = characters.next()?;
        characters.next_if(|&next| character == '\\' && MARKUP.contains(next)).or(Some(character))
    };
    std::iter::from_fn(next).collect()
}
