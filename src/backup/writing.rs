//! Writing the store out as the lines of a backup.

use crate::{
    Result,
    engine::{
        Engine,
        tables::{ACTIONS, MEMORIES, STATEMENTS, TOMBSTONES},
        transcripts::Transcript,
    },
    exchange::{Accounts, BackupLine, FORMAT, Header, SavedChat},
    record::Retention,
    store::{Cursor, Store},
};

/// How far a backup has been written.
#[derive(Default)]
pub struct BackupCursor {
    part: Part,
    rows: Cursor,
}

#[derive(Default, Clone, Copy)]
enum Part {
    #[default]
    Header,
    Tombstones,
    Chats,
    Memories,
}

impl<S: Store> Engine<S> {
    /// Writes about a page of rows, and returns whether there is more.
    pub(in crate::engine) async fn back_up_piece(
        &mut self,
        cursor: &mut BackupCursor,
        preferences: Option<&str>,
        mut emit: impl FnMut(&str),
    ) -> Result<bool> {
        let mut write = |line: BackupLine| emit(&line.to_line());
        let from = |part| BackupCursor { part, rows: Cursor::default() };
        match cursor.part {
            Part::Header => {
                let retention = Some(self.meta.device.retention).filter(|kept| *kept != Retention::Forever);
                let preferences = preferences.map(str::to_owned);
                write(BackupLine::Aforesaid(Header { retention, preferences, ..self.header() }.into()));
                *cursor = from(Part::Tombstones);
            }
            Part::Tombstones => match self.records.next_page(&TOMBSTONES, &mut cursor.rows).await? {
                Some(page) => page.into_iter().map(BackupLine::Tombstone).for_each(write),
                None => *cursor = from(Part::Chats),
            },
            Part::Chats => match self.next_chats(&mut cursor.rows).await? {
                Some(page) => {
                    for transcript in page {
                        write(BackupLine::Chat(self.saved(transcript).await?.into()));
                    }
                }
                None => *cursor = from(Part::Memories),
            },
            Part::Memories => match self.records.next_page(&MEMORIES, &mut cursor.rows).await? {
                Some(page) => page.into_iter().map(|memory| BackupLine::Memory(memory.into())).for_each(write),
                None => {
                    write(BackupLine::End);
                    return Ok(false);
                }
            },
        }
        Ok(true)
    }

    pub(in crate::engine) fn header(&self) -> Header {
        Header {
            format: FORMAT,
            settings: self.meta.settings.clone(),
            accounts: self.meta.accounts.clone(),
            forgotten_names: self.meta.forgotten_names.clone(),
            retention: None,
            preferences: None,
            written_at: None,
        }
    }

    pub(in crate::engine) async fn saved(&mut self, Transcript { record, messages }: Transcript) -> Result<SavedChat> {
        self.records.want(&ACTIONS, &record.statements);
        Ok(SavedChat {
            statements: self.records.get_all(&STATEMENTS, &record.statements).await?,
            actions: self.records.get_all(&ACTIONS, &record.statements).await?.concat(),
            conversation: record.conversation,
            moved_at: record.moved_at,
            version: record.version,
            messages,
            accounts: Accounts::new(),
        })
    }
}
