//! Writing the store out as the lines of a backup.

use crate::{
    Result,
    chats::transcripts,
    db::{
        Cursor, ReadTx,
        tables::{MEMORIES, Meta, TOMBSTONES},
    },
    exchange::{BackupLine, FORMAT, Header},
    record::Retention,
    store::Store,
};

/// How far a backup has been written.
#[derive(Default)]
pub struct BackupCursor {
    section: Section,
    rows: Cursor,
}

#[derive(Default, Clone, Copy)]
enum Section {
    #[default]
    Header,
    Tombstones,
    Chats,
    Memories,
}

/// Writes about a page of rows, and returns whether there is more.
pub async fn back_up_piece(
    tx: &mut ReadTx<impl Store>,
    cursor: &mut BackupCursor,
    preferences: Option<&str>,
    mut emit: impl FnMut(&str),
) -> Result<bool> {
    let mut write = |line: BackupLine| emit(&line.to_line());
    let from = |section| BackupCursor { section, rows: Cursor::default() };
    match cursor.section {
        Section::Header => {
            let retention = Some(tx.meta.device.retention).filter(|kept| *kept != Retention::Forever);
            let preferences = preferences.map(str::to_owned);
            write(BackupLine::Aforesaid(Header { retention, preferences, ..header(&tx.meta) }.into()));
            *cursor = from(Section::Tombstones);
        }
        Section::Tombstones => match tx.records.next_page(&TOMBSTONES, &mut cursor.rows).await? {
            Some(page) => page.into_iter().map(|tombstone| BackupLine::Tombstone(tombstone.into())).for_each(write),
            None => *cursor = from(Section::Chats),
        },
        Section::Chats => match transcripts::next_page(tx, &mut cursor.rows).await? {
            Some(page) => {
                for transcript in page {
                    write(BackupLine::Chat(transcripts::to_saved(tx, transcript).await?.into()));
                }
            }
            None => *cursor = from(Section::Memories),
        },
        Section::Memories => match tx.records.next_page(&MEMORIES, &mut cursor.rows).await? {
            Some(page) => page.into_iter().map(|memory| BackupLine::Memory(memory.into())).for_each(write),
            None => {
                write(BackupLine::End);
                return Ok(false);
            }
        },
    }
    Ok(true)
}

pub fn header(meta: &Meta) -> Header {
    Header {
        format: FORMAT,
        settings: meta.settings.clone(),
        accounts: meta.accounts.clone(),
        forgotten_names: meta.forgotten_names.clone(),
        retention: None,
        preferences: None,
        written_at: None,
    }
}
