//! Merging the change files that this device has not seen, with the code that restores a backup.

use super::{
    arriving::Arriving,
    progress,
    round::{Round, Step},
};
use crate::{
    Result,
    chats::transcripts,
    db::Database,
    exchange::{BackupLine, ImportReport},
    forgetting::bars,
    links::{
        link::{Fault, Known, Outlook},
        names,
    },
    record::Time,
    store::Store,
    transaction,
};

/// About how much of a file goes into one commit. Other calls wait for no more than that.
const BYTES_A_STEP: usize = 128 << 10;
/// A file that is dated this far ahead shows that one of the two clocks is wrong.
const CLOCK_SLACK_DAYS: f64 = 10.0 / (24.0 * 60.0);

/// `None` once every file has been tried.
pub async fn receive(db: &mut Database<impl Store>, round: &mut Round, now: Time) -> Result<Option<Step>> {
    if let Some(mut arriving) = round.arriving.take() {
        if arriving.merged < arriving.lines.len() {
            merge_some(db, &mut arriving, now).await?;
            round.arriving = Some(arriving);
            return Ok(Some(Step::Pause));
        }
        note_read(db, round, &arriving, now).await?;
    }
    while let Some(name) = round.unread.pop() {
        match names::change_in(&name).and_then(|(_, key)| round.link.identity(key)) {
            Some(identity) => return Ok(Some(Step::Read { name, identity })),
            None => round.set_aside(name, Fault::Awaited, now),
        }
    }
    Ok(None)
}

async fn merge_some(db: &mut Database<impl Store>, arriving: &mut Arriving, now: Time) -> Result<()> {
    let (rest, mut size) = (&arriving.lines[arriving.merged..], 0);
    let fits = |(_, bytes): &&(BackupLine, usize)| {
        size += bytes;
        size - bytes < BYTES_A_STEP
    };
    let lines = &rest[..rest.iter().take_while(fits).count()];
    transaction::write(db, now, async |tx| {
        for (line, _) in lines {
            if let BackupLine::Chat(saved) = line {
                transcripts::want(tx, saved.conversation.key());
            }
        }
        let traces = bars::load_own_traces(tx).await?;
        for (line, _) in lines {
            bars::merge_line(tx, line, &traces, &mut ImportReport::default(), now).await?;
        }
        Ok(())
    })
    .await?;
    arriving.merged += lines.len();
    Ok(())
}

async fn note_read(db: &mut Database<impl Store>, round: &mut Round, file: &Arriving, now: Time) -> Result<()> {
    let is_ahead = file.header.written_at.is_some_and(|at| at.days_since(now) > CLOCK_SLACK_DAYS);
    round.link.clocks_differ = is_ahead || (round.link.clocks_differ && round.report.read > 0);
    round.report.read += 1;
    let known = Known {
        size: round.listing[&file.name],
        is_own: false,
        outlook: Outlook::of(&file.header, &db.meta.accounts),
        is_checked: false,
        missing_since: None,
    };
    let entries = file.entries(&db.meta.accounts);
    progress::note_file(db, round, &file.name, known, &entries, now).await
}
