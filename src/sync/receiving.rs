//! Merging the change files that this device has not seen, with the code that restores a backup.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    link::{CARRIED, Entry, Fault, Known, Mark, Outlook},
    names,
    round::{Round, Step},
};
use crate::{
    Result,
    engine::{Engine, ImportReport, merging::Renaming},
    exchange::{Accounts, BackupLine, FORMAT, Header},
    record::{Id, Time},
    store::Store,
};

/// About how much of a file goes into one commit. Other calls wait for no more than that.
const BYTES_A_STEP: usize = 128 << 10;
/// A file that is dated this far ahead shows that one of the two clocks is wrong.
const CLOCK_SLACK_DAYS: f64 = 10.0 / (24.0 * 60.0);

/// A whole and sound file, on its way in.
pub struct Arriving {
    name: String,
    header: Header,
    /// Each with its length.
    lines: Vec<(BackupLine, usize)>,
    merged: usize,
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

impl Arriving {
    fn parse(name: String, text: &str) -> Result<Self, Fault> {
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
    fn entries(&self, ours: &Accounts) -> Vec<Entry> {
        let mut parts: BTreeMap<Id, (_, _, usize)> = BTreeMap::new();
        for (line, bytes) in &self.lines {
            let (chat, tombstone, saved) = match line {
                BackupLine::Tombstone(tombstone) => (tombstone.conversation, Some(tombstone), None),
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

impl Round {
    pub(super) fn hear_contents(&mut self, file: String, text: &str, now: Time) {
        match Arriving::parse(file.clone(), text) {
            Ok(arriving) => self.arriving = Some(arriving),
            Err(fault) => self.set_aside(file, fault, now),
        }
    }
}

impl<S: Store> Engine<S> {
    /// `None` once every file has been tried.
    pub(super) async fn receive(&mut self, round: &mut Round, now: Time) -> Result<Option<Step>> {
        if let Some(mut arriving) = round.arriving.take() {
            if arriving.merged < arriving.lines.len() {
                self.merge_some(&mut arriving, now).await?;
                round.arriving = Some(arriving);
                return Ok(Some(Step::Pause));
            }
            self.note_read(round, &arriving, now).await?;
        }
        while let Some(name) = round.unread.pop() {
            match names::change_in(&name).and_then(|(_, key)| round.link.identity(key)) {
                Some(identity) => return Ok(Some(Step::Read { name, identity })),
                None => round.set_aside(name, Fault::Awaited, now),
            }
        }
        Ok(None)
    }

    async fn merge_some(&mut self, arriving: &mut Arriving, now: Time) -> Result<()> {
        let (rest, mut size) = (&arriving.lines[arriving.merged..], 0);
        let fits = |(_, bytes): &&(BackupLine, usize)| {
            size += bytes;
            size - bytes < BYTES_A_STEP
        };
        let lines = &rest[..rest.iter().take_while(fits).count()];
        self.write(now, async |engine| {
            for (line, _) in lines {
                if let BackupLine::Chat(saved) = line {
                    engine.want_chat(saved.conversation.key());
                }
            }
            for (line, _) in lines {
                engine.restore(line, &mut ImportReport::default(), now).await?;
            }
            Ok(())
        })
        .await?;
        arriving.merged += lines.len();
        Ok(())
    }

    async fn note_read(&mut self, round: &mut Round, file: &Arriving, now: Time) -> Result<()> {
        let is_ahead = file.header.written_at.is_some_and(|at| at.days_since(now) > CLOCK_SLACK_DAYS);
        round.link.clocks_differ = is_ahead || (round.link.clocks_differ && round.report.read > 0);
        round.report.read += 1;
        let known = Known {
            size: round.listing[&file.name],
            is_own: false,
            outlook: Outlook::of(&file.header, &self.meta.accounts),
            is_checked: false,
            missing_since: None,
        };
        let entries = file.entries(&self.meta.accounts);
        self.note_file(round, &file.name, known, &entries, now).await
    }

    pub(super) async fn note_file(
        &mut self,
        round: &mut Round,
        name: &str,
        known: Known,
        entries: &[Entry],
        now: Time,
    ) -> Result<()> {
        round.link.strays.remove(name);
        round.link.files.insert(name.to_owned(), known);
        round.link.exchanged_at = Some(now);
        self.write(now, async |engine| {
            engine.records.put(&CARRIED, round.name.row(name), entries);
            engine.keep_link(round).await
        })
        .await
    }
}
