//! Storing what a file holds, a step at a time. Each step is one commit, so an import can stop and be run again.

use super::{
    Engine,
    forgetting::Traces,
    notes::{memory_text, note},
    proposing::{Proposal, proposal_id},
    tables::{CHATS, PAGES, TOMBSTONES},
};
use crate::{
    Error, Result,
    exchange::{Chat, ChatMessage, FileFormat, ImportReport, Item, Note, Project, Reader, SkipCode, Skipped, excerpt},
    extract,
    record::{Conversation, Id, Message, Origin, Scope, Statement, Status, Time, Tombstone},
    store::Store,
    text::{block::flatten, canonical::canonical, secrets::redact},
};

/// When a file is imported whole.
const MESSAGES_A_STEP: usize = 8192;
/// How the id of a pasted chat starts.
pub const PASTED: &str = "pasted-";

impl<S: Store> Engine<S> {
    /// Imports a whole file. Nothing is written unless all of it can be read. The user's time zone is that of `now`.
    pub async fn import(&mut self, file: &[u8], scope: &Scope, now: Time) -> Result<ImportReport> {
        Reader::whole(file).skim()?;
        let (mut reader, mut report) = (Reader::whole(file), ImportReport::default());
        while let Some(mut items) = reader.step(MESSAGES_A_STEP)? {
            items.iter_mut().for_each(|item| item.localise(|_| now.offset()));
            report = self.import_step(&items, scope, &report, now).await?;
        }
        Ok(report)
    }

    /// Commits some items of a file, and returns `report` with them counted.
    /// What is new goes to `scope`, or to its Project there. A backup keeps its own scopes.
    pub async fn import_step(
        &mut self,
        items: &[Item],
        scope: &Scope,
        report: &ImportReport,
        now: Time,
    ) -> Result<ImportReport> {
        self.write(now, async |engine| {
            let traces = engine.traces().await?;
            engine.fetch_chats(items).await?;
            let mut report = report.clone();
            for item in items {
                match item {
                    Item::Format(format) => report.start(*format),
                    Item::Chat(chat) => engine.import_chat(chat, scope, &traces, &mut report, now).await?,
                    Item::Pasted(chat) => {
                        let id = format!("{PASTED}{}", Id::of(&[chat.id.as_bytes(), scope.to_string().as_bytes()]));
                        engine.import_chat(&Chat { id, ..chat.clone() }, scope, &traces, &mut report, now).await?;
                    }
                    Item::Session(session) => engine.import_session(session, scope, &traces, &mut report, now).await?,
                    Item::Note(note) => engine.import_note(note, scope, &traces, &mut report, now).await?,
                    Item::Proposal(Note { text, at, project, .. }) => {
                        let home = home(scope, project.as_deref());
                        let key = Id::of_conversation(&proposal_id(&memory_text(text).unwrap_or_default(), &home));
                        if engine.is_barred("memories", key, text, &traces, &mut report).await? {
                            continue;
                        }
                        // Undated it would count as oldest, and a memory that disagrees would retire it unseen.
                        let proposal = Proposal { text: text.clone(), at: at.or(Some(now)) };
                        report.pending += engine.take_proposals(&[proposal], &home, now).await?.len() as u32;
                    }
                    Item::Project { id, name } => engine.name_project(id, name, scope, &mut report),
                    Item::Backup(line) => engine.restore(line, &mut report, now).await?,
                    Item::Preview(preview) => report.previews.push(preview.clone()),
                    Item::Skipped(skipped) => report.skip(skipped.clone()),
                }
            }
            engine.settle(now).await?;
            engine.note_import(&mut report.id, now).await?;
            Ok(report)
        })
        .await
    }

    /// Reads what the items' chats have here in two trips to the store, and not in two for each.
    async fn fetch_chats(&mut self, items: &[Item]) -> Result<()> {
        let keys = Vec::from_iter(items.iter().filter_map(Item::chat));
        // IndexedDB charges as much for a row that is absent.
        if !self.records.has_any(&TOMBSTONES).await? {
            self.records.know_absent(&TOMBSTONES, &keys);
        }
        keys.iter().for_each(|&key| self.want_chat(key));
        for record in self.records.get_all(&CHATS, &keys).await? {
            self.records.want(&PAGES, record.page_ids());
        }
        Ok(())
    }

    pub(super) async fn import_chat(
        &mut self,
        chat: &Chat,
        scope: &Scope,
        traces: &Traces,
        report: &mut ImportReport,
        now: Time,
    ) -> Result<()> {
        if self.holds_verbatim(chat).await? {
            report.unchanged += 1;
            return Ok(());
        }
        match self.take_in(chat, Origin::Imported, Some(&home(scope, chat.project.as_deref())), now).await {
            Ok(observed) => {
                report.count(&chat.id, observed.added, observed.forgotten);
                if observed.added > 0 {
                    self.withhold_traced(Id::of_conversation(&chat.id), traces).await?;
                }
                for reason in observed.refused {
                    report.skip(Skipped::new(SkipCode::Limit, &chat.id, reason));
                }
                Skipped::off_record(observed.off_record).into_iter().for_each(|skipped| report.skip(skipped));
                let is_claudes = report.formats.last() == Some(&FileFormat::Claude);
                report.unfiled += u32::from(is_claudes && chat.project.is_none() && observed.added > 0);
            }
            Err(error) => report.skip(refusal(&chat.id, error)?),
        }
        Ok(())
    }

    /// The quick way to know that a chat adds nothing: no redacting, hashing or aligning. It may say no in doubt.
    async fn holds_verbatim(&mut self, chat: &Chat) -> Result<bool> {
        let Some(stored) = self.transcript(Id::of_conversation(&chat.id)).await? else { return Ok(false) };
        let is_same = |new: &ChatMessage, old: &Message| {
            (&new.id, new.role, new.at.stated(), new.text.trim()) == (&old.alias, old.role, old.at, &old.text)
        };
        let mut shown = stored.messages.iter().filter(|old| !old.abandoned);
        let mut written = chat.messages.iter().filter(|new| !new.text.trim().is_empty());
        let title = chat.title.as_deref().map(str::trim).filter(|title| !title.is_empty());
        Ok(title == stored.record.conversation.title.as_deref()
            && written.all(|new| shown.next().is_some_and(|old| is_same(new, old)))
            && shown.next().is_none())
    }

    /// As `remember`, but under an id that comes from the note alone, so that it is stored once and stays forgotten.
    async fn import_note(
        &mut self,
        given: &Note,
        scope: &Scope,
        traces: &Traces,
        report: &mut ImportReport,
        now: Time,
    ) -> Result<()> {
        // Nothing was said on a day that has yet to come: it is the day that the note is about.
        let (text, at) = match given.at {
            Some(at) if at > now.plus_days(1.0) => (format!("{}: {}", at.date(), given.text), None),
            at => (given.text.clone(), at),
        };
        let text = match memory_text(&text) {
            Ok(text) => text,
            Err(error) => return refusal("notes", error).map(|skipped| report.skip(skipped)),
        };
        let scope = given.scope.as_ref().unwrap_or(scope).clone();
        let date = given.at.map(|at| at.date().to_string()).unwrap_or_default();
        let id = format!(
            "note-{}",
            Id::of(&[canonical(&redact(&given.text)).as_bytes(), scope.to_string().as_bytes(), date.as_bytes()])
        );
        let conversation = Conversation { id, title: None, scope, origin: Origin::Remembered, summary: None };
        let (key, note) = (conversation.key(), note(conversation, text, at, now));
        if self.is_barred("notes", key, &note.messages[0].text, traces, report).await? {
            return Ok(());
        }
        let (tombstone, stored) = (self.records.get(&TOMBSTONES, key).await?, self.records.get(&CHATS, key).await?);
        if tombstone.is_some_and(|tombstone| !tombstone.is_lifted()) || stored.is_some() {
            report.unchanged += 1;
            return Ok(());
        }
        let mut statement = extract::requested(&note.record.conversation, &note.messages[0]);
        statement.kind = given.kind.unwrap_or(statement.kind);
        if self.is_old_news(&statement, &note.record.conversation).await? {
            // It covers nothing, and keeps this note from coming in once the memory that it repeats is forgotten.
            self.add_to_tombstone(Tombstone::of(key)).await?;
            report.unchanged += 1;
            return Ok(());
        }
        report.notes += 1;
        self.save_note(&note).await?;
        self.add_statements(note, vec![statement]).await
    }

    /// Whether a note that would have this key was forgotten, in these words or others. If so, the report says it.
    async fn is_barred(
        &mut self,
        name: &str,
        key: Id,
        text: &str,
        traces: &Traces,
        report: &mut ImportReport,
    ) -> Result<bool> {
        self.want_chat(key);
        if self.records.get(&CHATS, key).await?.is_some() {
            return Ok(false);
        }
        let bars = traces.barring(text);
        let is_barred = !bars.is_empty() || self.tombstone(key).await?.bar().is_some();
        if is_barred {
            report.bar(name, bars.into_iter().chain([key]));
        }
        Ok(is_barred)
    }

    /// Whether the user has said it already, on that day or since. So a store gains nothing from its own listing.
    async fn is_old_news(&mut self, statement: &Statement, conversation: &Conversation) -> Result<bool> {
        let Some(id) = self.repeated_by(statement, conversation) else { return Ok(false) };
        let memory = self.find_memory(id).await?.filter(|memory| memory.status != Status::Pending);
        Ok(memory.is_some_and(|memory| memory.at.map(Time::date) >= statement.at.map(Time::date)))
    }

    /// A Project's scope holds its id, which tells the user nothing. A name that the user gave stands.
    fn name_project(&mut self, id: &str, name: &str, account: &Scope, report: &mut ImportReport) {
        let (scope, name) = (home(account, Some(id)), redact(&flatten(excerpt(name))).into_owned());
        if scope != *account && !name.is_empty() && !self.meta.forgotten_names.contains(&scope.mark_of_name(&name)) {
            self.meta.settings.scope_names.entry(scope.clone()).or_insert(name.clone());
            report.name(Project { scope, name });
        }
    }
}

/// The scope that the extension gives a Project of this account. A scope that names a project already is kept.
fn home(scope: &Scope, project: Option<&str>) -> Scope {
    let project = project.filter(|_| !scope.to_string().contains('/'));
    project.and_then(|project| format!("{scope}/{project}").parse().ok()).unwrap_or_else(|| scope.clone())
}

/// An error that is one item's own skips that item. Any other stops the import.
fn refusal(name: &str, error: Error) -> Result<Skipped> {
    match error.code() {
        "invalid_argument" => Ok(Skipped::new(SkipCode::Malformed, name, error.to_string())),
        "limit_exceeded" => Ok(Skipped::new(SkipCode::Limit, name, error.to_string())),
        _ => Err(error),
    }
}
