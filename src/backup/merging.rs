//! Taking in another store's records, from a backup or through sync: the union of both, less what either forgot.

#[path = "writing.rs"]
mod backing_up;
#[path = "joining.rs"]
mod joining;
#[path = "../memories/presuming.rs"]
mod presuming;
#[path = "renaming.rs"]
mod renaming;

use std::rc::Rc;

pub use backing_up::BackupCursor;
pub(super) use joining::{digest, shape};
pub(super) use renaming::{Renaming, default_organisation};
use rustc_hash::FxHashSet;

use super::{
    Engine, ImportReport,
    accounts::own_scope,
    alignment::Arrival,
    tables::{ACTIONS, CHATS, Meta, TOMBSTONES},
    transcripts::Transcript,
};
use crate::{
    Result,
    exchange::{BackupLine, Header, SavedChat},
    lifecycle::derive,
    record::{Action, Clock, Deed, Edit, Id, Memory, Retention, Status, Time, Tombstone},
    store::Store,
};

impl<S: Store> Engine<S> {
    pub(super) async fn restore(&mut self, line: &BackupLine, report: &mut ImportReport, now: Time) -> Result<()> {
        match line {
            BackupLine::Aforesaid(header) => {
                self.merge_header(header)?;
                // Sync's files have no memories to count.
                if header.written_at.is_none() {
                    report.known = Rc::new(self.memories.entries().map(|entry| entry.id).collect());
                }
                let keeps_all = self.meta.device.retention == Retention::Forever;
                report.retention = report.retention.or(header.retention.filter(|_| keeps_all));
                report.preferences = header.preferences.clone().or(report.preferences.take());
            }
            BackupLine::Tombstone(tombstone) => self.merge_tombstone(tombstone, now).await?,
            BackupLine::Chat(saved) => {
                let renamed = Renaming::between(&saved.accounts, &self.meta.accounts).chat(saved);
                let (added, forgotten) = self.merge_chat(renamed).await?;
                // A note is stored as a chat, and is counted as the memory that it is.
                if !saved.conversation.origin.is_note() || added == 0 {
                    report.count(&saved.conversation.id, added, forgotten);
                }
            }
            BackupLine::Memory(memory) => {
                let is_new =
                    self.memories.get(memory.id).is_some() && !memory.statements().any(|id| report.known.contains(&id));
                report.memories += u32::from(is_new && memory.status == Status::Active);
                self.presume_verdicts(memory).await?;
                // What replaced it there may be forgotten here.
                if memory.replaced_by.is_some_and(|successor| self.memories.get(successor).is_none()) {
                    self.keep_retired(std::slice::from_ref(&**memory), now).await?;
                }
            }
            BackupLine::End => {}
        }
        Ok(())
    }

    fn merge_header(&mut self, header: &Header) -> Result<()> {
        // This store's own bindings stand, and no scope ever gets a second organisation.
        for (organisation, scope) in &header.accounts {
            if !self.meta.accounts.contains_key(organisation) {
                let is_taken = self.meta.accounts.values().any(|bound| bound == scope);
                let scope = if is_taken { own_scope(organisation)? } else { scope.clone() };
                self.meta.accounts.insert(organisation.clone(), scope);
            }
        }
        let renaming = Renaming::between(&header.accounts, &self.meta.accounts);
        let Meta { settings, forgotten_names, .. } = &mut self.meta;
        settings.fill_from(&header.settings);
        let is_news = |mark: Id| header.forgotten_names.contains(&mark) && !forgotten_names.contains(&mark);
        settings.scope_names.retain(|scope, name| !is_news(scope.mark_of_name(name)));
        forgotten_names.extend(&header.forgotten_names);
        for (scope, name) in &header.settings.scope_names {
            // A store that has both the mark and the name was given that name again.
            let mark = scope.mark_of_name(name);
            if !forgotten_names.contains(&mark) || header.forgotten_names.contains(&mark) {
                settings.scope_names.entry(renaming.scope(scope)).or_insert_with(|| name.clone());
            }
        }
        Ok(())
    }

    async fn merge_tombstone(&mut self, tombstone: &Tombstone, now: Time) -> Result<()> {
        let key = tombstone.conversation;
        if let Some(known) = self.records.get(&TOMBSTONES, key).await? {
            let mut both = known.clone();
            both.absorb(tombstone.clone());
            if both == known {
                return Ok(());
            }
        }
        let mut retired = Vec::new();
        for id in self.records.get(&CHATS, key).await?.map(|chat| chat.statements).unwrap_or_default() {
            let topic = self.topic(id).await?;
            let last_said = topic.iter().filter_map(|claim| claim.statement.at).max().unwrap_or(now);
            retired.extend(derive(&topic).into_iter().filter(|old| !old.is_current()).map(|old| (old, last_said)));
        }
        self.bury(tombstone.clone()).await?;
        for (old, at) in retired {
            self.keep_retired_since(&old, at).await?;
        }
        Ok(())
    }

    /// As `keep_retired`, but dated as early as will do: what the user has done since, on any device, comes after it.
    async fn keep_retired_since(&mut self, old: &Memory, at: Time) -> Result<()> {
        let Some(revived) = self.find_memory(old.id).await?.filter(Memory::is_current) else { return Ok(()) };
        let actions = self.records.get_all(&ACTIONS, &Vec::from_iter(revived.statements())).await?.concat();
        let last = actions.iter().filter(|one| one.deed.sets_status()).map(|one| one.clock).max().unwrap_or_default();
        let clock = Clock { count: last.count.saturating_add(1), ..last };
        let deed = Deed::Upkeep(Edit { status: Some(old.status), ..Edit::default() });
        self.add_actions(old.id, vec![Action { target: old.id, clock, at, deed }]).await
    }

    /// Returns how many messages it added, and how many it left out as forgotten.
    async fn merge_chat(&mut self, theirs: SavedChat) -> Result<(u32, u32)> {
        let key = theirs.conversation.key();
        let tombstone = self.records.get(&TOMBSTONES, key).await?.unwrap_or_default();
        let offered = theirs.messages.len();
        let mut theirs = less_forgotten(theirs, &tombstone);
        let forgotten = (offered - theirs.messages.len()) as u32;
        if theirs.messages.is_empty() {
            return Ok((0, forgotten));
        }
        self.scrub_both(&mut theirs).await?;
        let before = self.transcript(key).await?.unwrap_or_else(|| Transcript::new(theirs.conversation.clone()));
        let ours = self.saved(before.clone()).await?;
        let takes_text = self.meta.device.retention == Retention::Forever;
        let joined = joining::join(less_forgotten(ours, &tombstone), theirs, &tombstone, takes_text);
        let added = joined.messages.len().saturating_sub(before.messages.len()) as u32;
        self.replace_chat(&before, joined).await?;
        Ok((added, forgotten))
    }

    async fn replace_chat(&mut self, before: &Transcript, chat: SavedChat) -> Result<()> {
        let (key, mut record) = (before.key(), before.record.clone());
        let kept: FxHashSet<Id> = chat.statements.iter().map(|statement| statement.id).collect();
        let gone: Vec<Id> = record.statements.extract_if(.., |id| !kept.contains(id)).collect();
        self.remove_statements(&gone).await?;
        let was_read = chat.conversation.summary.is_some() || !chat.statements.is_empty();
        let summary = record.conversation.summary.take();
        (record.conversation, record.moved_at) = (chat.conversation, chat.moved_at);
        record.conversation.summary = summary;
        self.save(before, Transcript { record, messages: chat.messages }).await?;

        let Some(transcript) = self.transcript(key).await? else { return Ok(()) };
        if was_read {
            self.add_statements(transcript, chat.statements).await?;
        }
        for actions in chat.actions.chunk_by(|one, other| one.target == other.target) {
            self.merge_actions(actions[0].target, actions).await?;
        }
        // Storing a copy makes no new version.
        if let Some(mut record) = self.records.get(&CHATS, key).await? {
            record.version = chat.version;
            self.records.put(&CHATS, key, &record);
        }
        Ok(())
    }

    async fn merge_actions(&mut self, target: Id, actions: &[Action]) -> Result<()> {
        let known = self.records.get(&ACTIONS, target).await?.unwrap_or_default();
        let new: Vec<Action> = actions.iter().filter(|action| !known.contains(action)).cloned().collect();
        if self.memories.get(target).is_none() || new.is_empty() {
            return Ok(());
        }
        let reframes = |action: &Action| match action.deed {
            Deed::Undo { of } => known.iter().any(|undone| undone.clock == of && undone.deed.reframes()),
            _ => action.deed.reframes(),
        };
        let ids = if new.iter().any(reframes) { vec![target] } else { Vec::new() };
        self.unindex_statements(&ids).await?;
        self.add_actions(target, new).await?;
        self.index_statements(&ids).await
    }
}

fn less_forgotten(chat: SavedChat, tombstone: &Tombstone) -> SavedChat {
    let title = chat.conversation.title.clone().filter(|_| tombstone.title);
    let mut transcript = Transcript { messages: chat.messages, ..Transcript::new(chat.conversation) };
    transcript.messages.retain(|message| !Arrival::stored(message.clone()).is_barred_by(tombstone));
    transcript.erase(tombstone);
    let mut chat = SavedChat { conversation: transcript.record.conversation, messages: transcript.messages, ..chat };
    let messages: FxHashSet<Id> = chat.messages.iter().map(|message| message.key).collect();
    chat.statements
        .retain(|statement| messages.contains(&statement.source.message) && !tombstone.covers(&statement.source));
    if let Some(title) = title {
        chat.statements.iter_mut().for_each(|statement| _ = statement.drop_heading(&title));
    }
    let statements: FxHashSet<Id> = chat.statements.iter().map(|statement| statement.id).collect();
    chat.actions.retain(|action| statements.contains(&action.target));
    chat
}
