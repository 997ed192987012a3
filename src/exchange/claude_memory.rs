//! What a Claude export holds beside its chats: Claude's own memory, and the Projects.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};

use super::{
    Item, Note, SkipCode, Skipped,
    fields::{Text, tidy},
    notes::{MOST_NOTES, proposals},
    outline::Outline,
};
use crate::text::secrets::redact;

#[derive(Deserialize)]
struct Memory {
    conversations_memory: Option<Text>,
    memory_files: Option<Vec<File>>,
    project_memories: Option<BTreeMap<String, Option<Text>>>,
}

#[derive(Deserialize)]
struct File {
    /// `/profile.md`, `/people/ana.md`, `/projects/<id>/….md`.
    #[serde(default)]
    path: String,
    content: Option<Text>,
}

#[derive(Deserialize)]
struct Project {
    uuid: String,
    name: Option<Text>,
    is_starter_project: Option<bool>,
    /// The Project's instructions.
    prompt_template: Option<Text>,
    docs: Option<Vec<IgnoredAny>>,
}

pub(super) fn read_memory(entry: &str) -> serde_json::Result<Vec<Item>> {
    let memory: Memory = serde_json::from_str(entry)?;
    let mut items = Vec::new();
    propose(&mut items, memory.conversations_memory, None, None);
    for (project, text) in memory.project_memories.unwrap_or_default() {
        propose(&mut items, text, None, Some(&project));
    }
    for File { path, content } in memory.memory_files.unwrap_or_default() {
        let (project, name) = match Vec::from_iter(path.trim_start_matches('/').split('/'))[..] {
            ["projects", project, _, ..] => (Some(project), None),
            // A file about a person or a topic names them nowhere else.
            [_, .., file] => (None, Some(file.trim_end_matches(".md").replace(['-', '_'], " "))),
            _ => (None, None),
        };
        propose(&mut items, content, name.as_deref(), project);
    }
    Ok(items)
}

pub(super) fn read_project(entry: &str) -> serde_json::Result<Vec<Item>> {
    let project: Project = serde_json::from_str(entry)?;
    // Every account is given the same example.
    if project.is_starter_project == Some(true) {
        return Ok(Vec::new());
    }
    let mut items = Vec::from_iter(project.name.map(|Text(name)| Item::Project { id: project.uuid.clone(), name }));
    propose(&mut items, project.prompt_template, None, Some(&project.uuid));
    items.extend(Skipped::attachment().times(project.docs.map_or(0, |docs| docs.len())).map(Item::Skipped));
    Ok(items)
}

fn propose(items: &mut Vec<Item>, text: Option<Text>, name: Option<&str>, project: Option<&str>) {
    let Some(Text(text)) = text else { return };
    let mut notes =
        Outline::of(&redact(&tidy(&text)), name, MOST_NOTES + 1).points.into_iter().flat_map(|point| proposals(&point));
    let filed = |note| Item::Proposal(Note { project: project.map(str::to_owned), ..note });
    items.extend(notes.by_ref().take(MOST_NOTES.saturating_sub(items.len())).map(filed));
    let rest = Skipped::new(SkipCode::Limit, "lines of Claude's memory", format!("at most {MOST_NOTES} are read"));
    items.extend(rest.times(notes.count()).map(Item::Skipped));
}
