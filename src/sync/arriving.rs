//! Parsing a change file.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{
    Result,
    backup::renaming::Renaming,
    exchange::{Accounts, BackupLine, FORMAT, Header},
    links::link::{Entry, Fault, Mark},
    record::Id,
};

/// A whole and sound file, on its way in.
pub struct Arriving {
    pub name: String,
    pub header: Header,
    /// Each with its length.
    pub lines: Vec<(BackupLine, usize)>,
    pub merged: usize,
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

impl Arriving {
    pub fn parse(name: String, text: &str) -> Result<Self, Fault> {
        let texts: Vec<&str> = text.split_inclusive('\n').collect();
        let format = texts.first().and_then(|first| serde_json::from_str::<Versioned>(first).ok());
        if format.ok_or(Fault::Broken)?.format > FORMAT {
            return Err(Fault::Newer);
        }
        if texts.last() != Some(&BackupLine::End.to_line().as_str()) {
            return Err(Fault::Broken);
        }
        let (mut lines, mut accounts) = (Vec::new(), Accounts::new());
        for text in texts {
            let unknown = |error: serde_json::Error| if error.is_data() { Fault::Newer } else { Fault::Broken };
            let mut line: BackupLine = serde_json::from_str(text).map_err(unknown)?;
            line.inherit(&mut accounts);
            lines.push((line, text.len()));
        }
        let (BackupLine::Aforesaid(header), _) = &lines[0] else { return Err(Fault::Broken) };
        Ok(Self { name, header: (**header).clone(), lines, merged: 0 })
    }

    /// What the file holds, marked as it would be if this store had written it.
    pub fn entries(&self, ours: &Accounts) -> Vec<Entry> {
        let mut parts: BTreeMap<Id, (_, _, usize)> = BTreeMap::new();
        for (line, bytes) in &self.lines {
            let (chat, tombstone, saved) = match line {
                BackupLine::Tombstone(tombstone) => (tombstone.conversation, Some(&**tombstone), None),
                BackupLine::Chat(saved) => (saved.conversation.key(), None, Some(saved)),
                _ => continue,
            };
            let part = parts.entry(chat).or_default();
            *part = (tombstone.or(part.0), saved.or(part.1), part.2 + bytes);
        }
        let renaming = Renaming::between(&self.header.accounts, ours);
        let entries = parts.into_iter().map(|(chat, (tombstone, saved, bytes))| {
            let renamed = saved.map(|saved| renaming.chat(saved));
            Entry { chat, mark: Mark::of(tombstone, renamed.as_ref()), bytes }
        });
        entries.collect()
    }
}
