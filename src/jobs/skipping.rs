//! Getting past background work that crashes, so that one item does not stop all the rest at every start.

use super::{checking, extraction};
use crate::{
    Result,
    db::{Database, WriteTx, notices::NoticeKind},
    embed::Space,
    memories::judging,
    record::{Role, Time},
    search::Index,
    store::Store,
    transaction,
};

pub async fn set_aside(db: &mut Database<impl Store>, now: Time) -> Result<()> {
    // The centre is near to nothing.
    let model = db.embedder.require()?.model.clone();
    let skip_passage = |index: &mut Index, space| {
        let passage = index.unembedded().next()?;
        index.set_vector(&passage, model.centre(space));
        Some(format!("a passage of {} is found by keyword only", passage.attributes.id))
    };
    transaction::write(db, now, async |tx| {
        let skipped = if checking::is_check_due(&tx.meta, now) {
            tx.meta_mut().checked_at = Some(now);
            Some("this week's health check was left out".to_owned())
        } else {
            // In the order of `next_job`.
            skip_passage(tx.memories_mut(), Space::Help)
                .or_else(|| skip_passage(tx.excerpts_mut(), Space::Help))
                .or_else(|| skip_reading(tx, Role::User))
                .or_else(|| skip_judging(tx))
                .or_else(|| skip_reading(tx, Role::Assistant))
                .or_else(|| skip_passage(tx.messages_mut(), Space::Meaning))
        };
        let message = skipped.map(|skipped| format!("the background work crashed, so {skipped}"));
        tx.faults_mut().set(NoticeKind::Skipped, message);
        Ok(())
    })
    .await
}

fn skip_judging(tx: &mut WriteTx<impl Store>) -> Option<String> {
    let id = judging::newest_unjudged(&tx.memories, 1).pop()?;
    judging::mark_judged(tx, id);
    Some(format!("statement {id} was not compared with earlier ones"))
}

fn skip_reading(tx: &mut WriteTx<impl Store>, role: Role) -> Option<String> {
    let chat = extraction::newest_unread(tx, role, 1).first()?.chat;
    let first = extraction::unread(tx, role).filter(|entry| entry.chat == chat).min_by_key(|entry| entry.position)?;
    extraction::mark_read(tx, first.id);
    Some(format!("message {} was not read for memories", first.id))
}
