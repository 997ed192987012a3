//! Getting past background work that crashes, so that one item does not stop all the rest at every start.

use super::NoticeKind;
use crate::{Result, embed::Space, engine::Engine, record::Time, search::Index, store::Store};

impl<S: Store> Engine<S> {
    /// Counts what `next_job(1)` would do as done, without reading any text. The item stays stored and found by keyword.
    pub async fn set_aside(&mut self, now: Time) -> Result<()> {
        // The centre is near to nothing.
        let model = self.brain()?.model.clone();
        let skip_passage = |index: &mut Index, space| {
            let passage = index.unembedded().next()?;
            index.set_vector(&passage, model.centre(space));
            Some(format!("a passage of {} is found by keyword only", passage.attributes.id))
        };
        self.write(now, async |engine| {
            let skipped = if engine.is_check_due(now) {
                engine.meta.checked_at = Some(now);
                Some("this week's health check was left out".to_owned())
            } else {
                (skip_passage(&mut engine.memories, Space::Help).or_else(|| engine.skip_reading()))
                    .or_else(|| engine.skip_judging())
                    .or_else(|| skip_passage(&mut engine.excerpts, Space::Help))
                    .or_else(|| skip_passage(&mut engine.messages, Space::Meaning))
            };
            let message = skipped.map(|skipped| format!("the background work crashed, so {skipped}"));
            engine.condition.set(NoticeKind::Skipped, message);
            Ok(())
        })
        .await
    }

    fn skip_judging(&mut self) -> Option<String> {
        let id = self.newest_unjudged(1).pop()?;
        self.mark_judged(id);
        Some(format!("statement {id} was not compared with earlier ones"))
    }

    fn skip_reading(&mut self) -> Option<String> {
        let chat = self.newest_unread(1).first()?.chat;
        let first = self.unread().filter(|entry| entry.chat == chat).min_by_key(|entry| entry.position)?;
        self.mark_read(first.id);
        Some(format!("message {} was not read for memories", first.id))
    }
}
