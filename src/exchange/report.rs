//! What an import did.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{FileFormat, Preview, SkipCode, Skipped, skipped::excerpt};
use crate::record::{Id, Retention, Scope, shared};

const LONGEST_LIST: usize = 1000;

shared! {
    #[derive(Default)]
    pub struct ImportReport {
        /// For `undoImport`. Absent if nothing was added.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<String>,
        /// Chats that gained a message.
        pub conversations: u32,
        /// Messages that were new.
        pub messages: u32,
        /// Chats and notes that were here already, whole.
        pub unchanged: u32,
        /// Notes that became active memories.
        pub notes: u32,
        /// Pending memories, from an assistant's memory or a Project's instructions.
        pub pending: u32,
        /// Active memories that a backup brought.
        pub memories: u32,
        /// Chats of a Claude export that gained a message, and whose Project it does not name.
        pub unfiled: u32,
        pub projects: Vec<Project>,
        /// What the files turned out to be.
        pub formats: Vec<FileFormat>,
        /// Texts that wait for the user to say that they wrote them.
        pub previews: Vec<Preview>,
        pub skipped: Vec<Skipped>,
        /// What kept out the things that the user had forgotten. After `lift`, the same import brings them in.
        pub bars: Vec<Id>,
        /// A backup's store dropped old text, and this one does not. Ask the user whether it should.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub retention: Option<Retention>,
        /// The statements that were here when the latest backup began.
        #[serde(skip)]
        pub(crate) known: Rc<FxHashSet<Id>>,
        /// What a backup was given as `preferences` when it was exported.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub preferences: Option<String>,
    }

    pub struct Project {
        pub scope: Scope,
        pub name: String,
    }
}

impl ImportReport {
    /// Counts a chat by its messages.
    pub(crate) fn count(&mut self, name: &str, added: u32, forgotten: u32) {
        self.messages += added;
        self.bars.extend((forgotten > 0).then(|| Id::of_conversation(name)));
        match (added, forgotten) {
            (0, 0) => self.unchanged += 1,
            (0, _) => self.bar(name, []),
            _ => self.conversations += 1,
        }
    }

    /// Counts one thing that was left out as forgotten.
    pub(crate) fn bar(&mut self, name: &str, bars: impl IntoIterator<Item = Id>) {
        self.bars.extend(bars);
        self.skip(Skipped::new(SkipCode::Forgotten, name, "you forgot it"));
    }

    /// Things of one name and reason share a line, and so do all of one code once the report is long.
    pub fn skip(&mut self, mut skipped: Skipped) {
        skipped.name = excerpt(&skipped.name).to_owned();
        let is_like =
            |old: &Skipped, new: &Skipped| (old.code, &old.name, &old.reason) == (new.code, &new.name, &new.reason);
        if self.skipped.len() >= LONGEST_LIST && !self.skipped.iter().any(|old| is_like(old, &skipped)) {
            (skipped.name, skipped.reason) = ("others".to_owned(), "there are too many to list".to_owned());
        }
        match self.skipped.iter_mut().find(|old| is_like(old, &skipped)) {
            Some(old) => old.count = old.count.saturating_add(skipped.count),
            None => self.skipped.push(skipped),
        }
    }

    /// Keeps each format once, and the one being read last.
    pub(crate) fn start(&mut self, format: FileFormat) {
        self.formats.retain(|known| *known != format);
        self.formats.push(format);
    }

    pub(crate) fn name(&mut self, project: Project) {
        if self.projects.len() < LONGEST_LIST && self.projects.iter().all(|known| known.scope != project.scope) {
            self.projects.push(project);
        }
    }
}
