//! Memories written out for people, and for other assistants.

use crate::{record::Memory, text::block::flatten};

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
    let mut page = String::from("# Memories\n");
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

fn escape(text: &str) -> String {
    text.chars()
        .flat_map(|character| r"\`*_[]<>&~#".contains(character).then_some('\\').into_iter().chain([character]))
        .collect()
}
