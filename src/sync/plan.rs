//! What a round has yet to write and remove.

use rustc_hash::FxHashSet;

use super::holdings::Holdings;
use crate::{
    exchange::{BackupLine, Header},
    links::link::{Entry, Mark, Outlook},
    record::Id,
};

pub struct SendPlan {
    /// The store's revision when the plan was made. Later changes are the next round's.
    pub revision: u64,
    /// As it was then: a file never claims to know of a forgetting that came after its chats were read.
    pub header: Header,
    pub outlook: Outlook,
    pub holdings: Holdings,
    pub sent: FxHashSet<Id>,
    pub contents: FileContents,
    /// Set once all is written.
    pub removals: Option<Vec<String>>,
    /// Files to know no more: those that were lost, and those removed.
    pub dropped: Vec<String>,
}

#[derive(Default)]
pub struct FileContents {
    pub tombstones: String,
    pub chats: String,
    pub entries: Vec<Entry>,
}

/// A chat as it stands, ready for a file.
pub struct OutgoingChat {
    pub chat: Id,
    pub mark: Mark,
    pub tombstone: Option<BackupLine>,
    pub saved: Option<BackupLine>,
}

impl SendPlan {
    pub fn pack(&mut self, OutgoingChat { chat, mark, tombstone, saved }: OutgoingChat) {
        let is_anything = tombstone.is_some() || saved.is_some();
        if self.holdings.lack(chat, &mark) && is_anything && self.sent.insert(chat) {
            let [tombstone, saved] = [tombstone, saved].map(|line| line.map(|line| line.to_line()).unwrap_or_default());
            self.contents.entries.push(Entry { chat, mark, bytes: tombstone.len() + saved.len() });
            self.contents.tombstones += &tombstone;
            self.contents.chats += &saved;
        }
    }

    pub fn text(&self) -> String {
        let header = BackupLine::Aforesaid(self.header.clone().into()).to_line();
        [header.as_str(), &self.contents.tombstones, &self.contents.chats, &BackupLine::End.to_line()].concat()
    }
}
