//! Importing and exporting. Restoring a backup is a merge: the union of both stores, less what either forgot.

use rustc_hash::FxHashSet;

use super::{
    Engine,
    alignment::{Arrival, merge},
    finding::ListOptions,
    tables::{ACTIONS, CHATS, MEMORIES, STATEMENTS, TOMBSTONES},
    transcripts::Transcript,
};
use crate::{
    Error, Result,
    exchange::{self, BackupLine, FORMAT, Item, Reader, SavedChat, Skipped},
    record::{Action, Id, Origin, Scope, Settings, Time, Tombstone, shared},
    store::{Cursor, Store},
};

/// When a file is imported whole.
const MESSAGES_A_STEP: usize = 2048;

shared! {
    #[derive(Copy, Eq, Default)]
    pub enum ExportFormat {
        /// The whole store, which `import` restores.
        #[default]
        Jsonl,
        /// The active memories, to read.
        Markdown,
        /// The active memories as `[date] - text` lines.
        Notes,
    }

    #[derive(Default)]
    pub struct ImportReport {
        /// Chats that gained a message.
        pub conversations: u32,
        /// Messages that were new.
        pub messages: u32,
        /// Chats that were here already, whole.
        pub unchanged: u32,
        pub skipped: Vec<Skipped>,
    }
}

impl ImportReport {
    fn count(&mut self, name: &str, added: u32, forgotten: u32) {
        self.messages += added;
        match (added, forgotten) {
            (0, 0) => self.unchanged += 1,
            (0, _) => self.skipped.push(Skipped { name: name.to_owned(), reason: "you forgot it".to_owned() }),
            _ => self.conversations += 1,
        }
    }
}

impl<S: Store> Engine<S> {
    /// Imports a whole file. Nothing is written unless all of it can be read.
    pub async fn import(&mut self, file: &[u8], scope: &Scope, now: Time) -> Result<ImportReport> {
        Reader::whole(file).skim()?;
        let (mut reader, mut report) = (Reader::whole(file), ImportReport::default());
        while self.import_step(&mut reader, MESSAGES_A_STEP, scope, &mut report, now).await? {}
        Ok(report)
    }

    /// Commits about `messages` more of a file that is streaming in. Returns false once the reader has none ready.
    /// New chats from an export go to `scope`; a backup keeps its own scopes.
    pub async fn import_step(
        &mut self,
        reader: &mut Reader,
        messages: usize,
        scope: &Scope,
        report: &mut ImportReport,
        now: Time,
    ) -> Result<bool> {
        let (mut items, mut size) = (Vec::new(), 0);
        while size < messages {
            let Some(item) = reader.read()? else { break };
            size += item.size();
            items.push(item);
        }
        if items.is_empty() {
            return Ok(false);
        }
        let step = async |engine: &mut Self| {
            items.iter().filter_map(Item::chat).for_each(|chat| engine.want_chat(chat));
            let mut step = ImportReport::default();
            for item in &items {
                engine.import_item(item, scope, &mut step, now).await?;
            }
            Ok(step)
        };
        let step = self.write(now, step).await?;
        report.conversations += step.conversations;
        report.messages += step.messages;
        report.unchanged += step.unchanged;
        report.skipped.extend(step.skipped);
        Ok(true)
    }

    async fn import_item(&mut self, item: &Item, scope: &Scope, report: &mut ImportReport, now: Time) -> Result<()> {
        match item {
            Item::Skipped(skipped) => report.skipped.push(skipped.clone()),
            Item::Chat(chat) => match self.take_in(chat, Origin::Imported, Some(scope), now).await {
                Ok(observed) => {
                    report.count(&chat.id, observed.added, observed.forgotten);
                    let skip = |sender| Skipped {
                        name: format!("a message of {}", chat.id),
                        reason: format!("its sender is {sender:?}"),
                    };
                    report.skipped.extend(chat.strangers.iter().map(skip));
                }
                Err(Error::InvalidArgument(reason)) => report.skipped.push(Skipped { name: chat.id.clone(), reason }),
                Err(error) => return Err(error),
            },
            Item::Backup(line) => self.restore(line, report, now).await?,
        }
        Ok(())
    }

    async fn restore(&mut self, line: &BackupLine, report: &mut ImportReport, now: Time) -> Result<()> {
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

    /// Hands the export to `emit` piece by piece, so that it need not fit in memory here.
    pub async fn export(&mut self, format: ExportFormat, now: Time, mut emit: impl FnMut(&str)) -> Result<()> {
        let render = match format {
            ExportFormat::Jsonl => return self.read(async |engine| engine.back_up(emit).await).await,
            ExportFormat::Markdown => exchange::markdown,
            ExportFormat::Notes => exchange::notes,
        };
        emit(&render(&self.list(&ListOptions::default(), now).await?));
        Ok(())
    }

    async fn back_up(&mut self, mut emit: impl FnMut(&str)) -> Result<()> {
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
