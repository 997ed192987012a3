//! Writing a backup, and restoring one. That is a merge: the union of both stores, less what either forgot.

use rustc_hash::FxHashSet;

use super::{
    Engine, ImportReport,
    alignment::{Arrival, merge},
    tables::{ACTIONS, CHATS, MEMORIES, STATEMENTS, TOMBSTONES},
    transcripts::Transcript,
};
use crate::{
    Result,
    exchange::{BackupLine, FORMAT, SavedChat},
    record::{Action, Id, Scope, Settings, Time, Tombstone},
    store::{Cursor, Store},
};

impl<S: Store> Engine<S> {
    pub(super) async fn restore(&mut self, line: &BackupLine, report: &mut ImportReport, now: Time) -> Result<()> {
        match line {
            BackupLine::Aforesaid { settings, accounts, forgotten_scopes, .. } => {
                if self.meta.settings == Settings::default() {
                    self.meta.settings = settings.clone();
                }
                // This store's own bindings stand, and `default` never gets a second organisation.
                let bound: Vec<Scope> = self.meta.accounts.values().cloned().collect();
                for (organisation, scope) in accounts.iter().filter(|(_, scope)| !bound.contains(scope)) {
                    self.meta.accounts.entry(organisation.clone()).or_insert(scope.clone());
                }
                for (scope, &until) in forgotten_scopes {
                    if self.meta.forgotten_scopes.get(scope) < Some(&until) {
                        self.meta.forgotten_scopes.insert(scope.clone(), until);
                        for conversation in self.chats_in(scope).await? {
                            self.bury(Tombstone { conversation, ..Tombstone::default() }).await?;
                        }
                    }
                }
            }
            BackupLine::Tombstone(tombstone) => {
                let statements = self.records.get(&CHATS, tombstone.conversation).await?.map(|chat| chat.statements);
                let retired = self.retired_around(&statements.unwrap_or_default()).await?;
                self.bury(tombstone.clone()).await?;
                self.keep_retired(&retired, now).await?;
            }
            BackupLine::Chat(saved) => self.restore_chat(saved, report).await?,
            // What replaced it there may be forgotten here.
            BackupLine::Memory(memory) => {
                if memory.replaced_by.is_some_and(|successor| self.memories.get(successor).is_none()) {
                    self.keep_retired(std::slice::from_ref(&**memory), now).await?;
                }
            }
            BackupLine::End => {}
        }
        Ok(())
    }

    async fn restore_chat(&mut self, saved: &SavedChat, report: &mut ImportReport) -> Result<()> {
        let key = saved.conversation.key();
        let before = self.transcript(key).await?.unwrap_or_else(|| Transcript::new(saved.conversation.clone()));
        let mut record = before.record.clone();
        let (own, other) = (&mut record.conversation, &saved.conversation);
        own.title = own.title.take().max(other.title.clone());
        own.origin = own.origin.min(other.origin);
        (record.moved_at, own.scope) = (record.moved_at, own.scope.clone()).max((saved.moved_at, other.scope.clone()));

        let tombstone = self.records.get(&TOMBSTONES, key).await?.unwrap_or_default();
        let mut arrivals: Vec<Arrival> = saved.messages.iter().cloned().map(Arrival::stored).collect();
        arrivals.retain(|arrival| !self.is_forgotten(arrival, &record, &tombstone));
        let forgotten = saved.messages.len() - arrivals.len();
        let mut after = Transcript { record, messages: merge(&before.messages, arrivals, false) };
        after.erase(&tombstone);
        report.count(&other.id, after.messages.len().saturating_sub(before.messages.len()) as u32, forgotten as u32);
        self.save(&before, after).await?;

        let Some(transcript) = self.transcript(key).await? else { return Ok(()) };
        let shown: FxHashSet<Id> =
            transcript.messages.iter().filter(|message| !message.abandoned).map(|message| message.key).collect();
        let mut statements = saved.statements.clone();
        statements.retain(|statement| {
            let vouched = || saved.actions.iter().any(|action| action.target == statement.id && action.deed.vouches());
            let is_here = || transcript.messages.iter().any(|message| message.key == statement.source.message);
            !tombstone.covers(&statement.source)
                && (shown.contains(&statement.source.message) || (vouched() && is_here()))
        });
        self.add_statements(transcript, statements).await?;
        for actions in saved.actions.chunk_by(|one, other| one.target == other.target) {
            self.restore_actions(actions[0].target, actions).await?;
        }
        Ok(())
    }

    async fn restore_actions(&mut self, target: Id, actions: &[Action]) -> Result<()> {
        let known = self.records.get(&ACTIONS, target).await?.unwrap_or_default();
        if self.memories.get(target).is_none() || actions.iter().all(|action| known.contains(action)) {
            return Ok(());
        }
        let ids = if actions.iter().any(|action| action.deed.reframes()) { vec![target] } else { Vec::new() };
        self.unindex_statements(&ids).await?;
        self.add_actions(target, actions.to_vec()).await?;
        self.index_statements(&ids).await
    }

    pub(super) async fn back_up(&mut self, mut emit: impl FnMut(&str)) -> Result<()> {
        let mut write =
            |line: BackupLine| emit(&(serde_json::to_string(&line).expect("records have string keys only") + "\n"));
        let meta = self.meta.clone();
        write(BackupLine::Aforesaid {
            format: FORMAT,
            settings: meta.settings,
            accounts: meta.accounts,
            forgotten_scopes: meta.forgotten_scopes,
        });
        let mut cursor = Cursor::default();
        while let Some(page) = self.records.next_page(&TOMBSTONES, &mut cursor).await? {
            page.into_iter().map(BackupLine::Tombstone).for_each(&mut write);
        }
        let mut cursor = Cursor::default();
        while let Some(page) = self.next_chats(&mut cursor).await? {
            for Transcript { record, messages } in page {
                let statements = self.records.get_all(&STATEMENTS, &record.statements).await?;
                let actions = self.records.get_all(&ACTIONS, &record.statements).await?.concat();
                let (conversation, moved_at) = (record.conversation, record.moved_at);
                write(BackupLine::Chat(SavedChat { conversation, moved_at, messages, statements, actions }.into()));
            }
        }
        let mut cursor = Cursor::default();
        while let Some(page) = self.records.next_page(&MEMORIES, &mut cursor).await? {
            page.into_iter().map(|memory| BackupLine::Memory(memory.into())).for_each(&mut write);
        }
        write(BackupLine::End);
        Ok(())
    }
}
