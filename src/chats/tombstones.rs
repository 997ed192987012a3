//! Keeping tombstones, and erasing what they cover.

use crate::{
    Result,
    engine::{
        Engine,
        alignment::Arrival,
        tables::{MENTIONING, SENT, STATEMENTS, SUMMARISED, TOLD, TOMBSTONES, TRACED},
    },
    record::{Id, Tombstone},
    store::{Cursor, Store, Table},
};

impl<S: Store> Engine<S> {
    /// An empty one, if the chat has none.
    pub(in crate::engine) async fn tombstone(&mut self, key: Id) -> Result<Tombstone> {
        Ok(self.records.get(&TOMBSTONES, key).await?.unwrap_or(Tombstone::of(key)))
    }

    /// Adds to the stored tombstone, erases nothing, and returns the whole.
    pub(in crate::engine) async fn add_to_tombstone(&mut self, new: Tombstone) -> Result<Tombstone> {
        let key = new.conversation;
        let old = self.tombstone(key).await?;
        let mut tombstone = old.clone();
        tombstone.absorb(new);
        self.records.put(&TOMBSTONES, key, &tombstone);
        let lists = |one: &Tombstone| [one.trace.is_some(), one.mentions.on().next().is_some()];
        for (list, (was, is)) in [TRACED, MENTIONING].iter().zip(lists(&old).into_iter().zip(lists(&tombstone))) {
            match (was, is) {
                (_, true) => self.records.put(list, key, &key),
                (true, false) => self.records.delete(list, key),
                (false, false) => {}
            }
        }
        Ok(tombstone)
    }

    /// The tombstones of one of those lists, as it was last committed.
    pub(super) async fn tombstones_in(&mut self, list: &Table<Id>) -> Result<Vec<Tombstone>> {
        let (mut tombstones, mut cursor) = (Vec::new(), Cursor::default());
        while let Some(keys) = self.records.next_page(list, &mut cursor).await? {
            tombstones.extend(self.records.get_all(&TOMBSTONES, &keys).await?);
        }
        Ok(tombstones)
    }

    /// For what the user forgets now, which comes after any lifting of a bar, whatever the clocks say.
    pub(in crate::engine) async fn bury_anew(&mut self, mut new: Tombstone) -> Result<()> {
        let lifted = self.tombstone(new.conversation).await?.lifted;
        new.until = new.until.map(|until| lifted.map_or(until, |lifted| until.max(lifted.next_second())));
        self.bury(new).await
    }

    /// Keeps a tombstone, and erases all that it covers.
    pub(in crate::engine) async fn bury(&mut self, new: Tombstone) -> Result<()> {
        let key = new.conversation;
        let tombstone = self.add_to_tombstone(new).await?;
        let Some(before) = self.transcript(key).await? else { return Ok(()) };
        let mut after = before.clone();
        after.messages.retain(|message| !Arrival::stored(message.clone()).is_barred_by(&tombstone));
        after.erase(&tombstone);
        if after.messages.is_empty() {
            self.records.delete(&SENT, key);
            self.records.delete(&TOLD, key);
            self.records.delete(&SUMMARISED, key);
        }
        let statements = self.records.get_all(&STATEMENTS, &before.record.statements).await?;
        let erased: Vec<Id> = statements
            .iter()
            .filter(|statement| tombstone.covers(&statement.source))
            .map(|statement| statement.id)
            .collect();
        self.remove_statements(&erased).await?;
        after.record.statements.retain(|id| !erased.contains(id));
        let title = before.record.conversation.title.as_ref().filter(|_| tombstone.title);
        let mut headed = Vec::new();
        for mut statement in statements.into_iter().filter(|statement| !erased.contains(&statement.id)) {
            if title.is_some_and(|title| statement.drop_heading(title)) {
                self.unindex_keeping_verdicts(&[statement.id]).await?;
                self.records.put(&STATEMENTS, statement.id, &statement);
                headed.push(statement.id);
            }
        }
        self.index_statements(&headed).await?;
        self.records.batch.erases |= after != before;
        self.save(&before, after).await
    }
}
