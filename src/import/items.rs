//! Storing what a file holds, a step at a time. Each step is one commit, so an import can stop and be run again.

use std::collections::BTreeMap;

use super::receipts;
use crate::{
    Error, Result,
    chats::{
        notes::{self, memory_text, note},
        tombstones,
        transcripts::{self, PASTED},
    },
    claude_code::{
        repositories::{self, Workplace},
        sessions,
    },
    db::{
        ReadTx, WriteTx,
        tables::{CHATS, PAGES, TOMBSTONES},
    },
    exchange::{
        Chat, ChatMessage, FileFormat, ImportReport, Item, Note, Project, SkipCode, Skipped, claude_code::Session,
        excerpt,
    },
    extract,
    forgetting::bars::{self, Traces},
    intake::{
        observing,
        proposing::{self, Proposal, proposal_id},
    },
    memories::{lookup, settling, topics},
    record::{Conversation, Id, Message, Origin, Role, Scope, Statement, Status, Time, Tombstone},
    store::Store,
    text::{block::flatten, canonical::canonical, secrets::redact},
};

/// When a file is imported whole.
pub const MESSAGES_A_STEP: usize = 8192;

pub async fn import_step(
    tx: &mut WriteTx<impl Store>,
    items: &[Item],
    scope: &Scope,
    report: &ImportReport,
    now: Time,
) -> Result<ImportReport> {
    let (traces, own_traces) = (bars::load_traces(tx).await?, bars::load_own_traces(tx).await?);
    fetch_chats(tx, items).await?;
    let mut report = report.clone();
    for item in items {
        match item {
            Item::Format(format) => report.start(*format),
            Item::Chat(chat) => import_chat(tx, chat, scope, &traces, &mut report, now).await?,
            Item::Pasted(chat) => {
                let id = format!("{PASTED}{}", Id::of(&[chat.id.as_bytes(), scope.to_string().as_bytes()]));
                import_chat(tx, &Chat { id, ..chat.clone() }, scope, &traces, &mut report, now).await?;
            }
            Item::Session(session) => import_session(tx, session, scope, &traces, &mut report, now).await?,
            Item::Note(note) => import_note(tx, note, scope, &traces, &mut report, now).await?,
            Item::Proposal(Note { text, at, project, .. }) => {
                let home = home(scope, project.as_deref());
                let key = Id::of_conversation(&proposal_id(&memory_text(text).unwrap_or_default(), &home));
                if is_barred(tx, "memories", key, text, &traces, &mut report).await? {
                    continue;
                }
                // Undated it would count as oldest, and a memory that disagrees would retire it unseen.
                let proposal = Proposal { text: text.clone(), at: at.or(Some(now)) };
                report.pending += proposing::take_proposals(tx, &[proposal], &home, now).await?.len() as u32;
            }
            Item::Project { id, name } => name_project(tx, id, name, scope, &mut report),
            Item::Backup(line) => bars::merge_line(tx, line, &own_traces, &mut report, now).await?,
            Item::Preview(preview) => report.previews.push(preview.clone()),
            Item::Skipped(skipped) => report.skip(skipped.clone()),
        }
    }
    settling::settle(tx, now).await?;
    receipts::note_import(tx, &mut report.id, now).await?;
    Ok(report)
}

/// Reads what the items' chats have here in two trips to the store, and not in two for each.
async fn fetch_chats(tx: &mut ReadTx<impl Store>, items: &[Item]) -> Result<()> {
    let keys = Vec::from_iter(items.iter().filter_map(Item::chat));
    // IndexedDB charges as much for a row that is absent.
    if !tx.records.has_any(&TOMBSTONES).await? {
        tx.records.know_absent(&TOMBSTONES, &keys);
    }
    keys.iter().for_each(|&key| transcripts::want(tx, key));
    for record in tx.records.get_all(&CHATS, &keys).await? {
        tx.records.want(&PAGES, record.page_ids());
    }
    Ok(())
}

async fn import_chat(
    tx: &mut WriteTx<impl Store>,
    chat: &Chat,
    scope: &Scope,
    traces: &Traces,
    report: &mut ImportReport,
    now: Time,
) -> Result<()> {
    if holds_verbatim(tx, chat).await? {
        report.unchanged += 1;
        return Ok(());
    }
    match observing::store_chat(tx, chat, Origin::Imported, Some(&home(scope, chat.project.as_deref())), now).await {
        Ok(observed) => {
            report.count(&chat.id, observed.added, observed.forgotten);
            if observed.added > 0 {
                bars::withhold_traced(tx, Id::of_conversation(&chat.id), traces, |_| true, now).await?;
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
async fn holds_verbatim(tx: &mut ReadTx<impl Store>, chat: &Chat) -> Result<bool> {
    let Some(stored) = transcripts::load(tx, Id::of_conversation(&chat.id)).await? else { return Ok(false) };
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
    tx: &mut WriteTx<impl Store>,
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
    if is_barred(tx, "notes", key, &note.messages[0].text, traces, report).await? {
        return Ok(());
    }
    let (tombstone, stored) = (tx.records.get(&TOMBSTONES, key).await?, tx.records.get(&CHATS, key).await?);
    if tombstone.is_some_and(|tombstone| !tombstone.is_lifted()) || stored.is_some() {
        report.unchanged += 1;
        return Ok(());
    }
    let mut statement = extract::requested(&note.record.conversation, &note.messages[0]);
    statement.kind = given.kind.unwrap_or(statement.kind);
    if is_old_news(tx, &statement, &note.record.conversation).await? {
        // It covers nothing, and keeps this note from coming in once the memory that it repeats is forgotten.
        tombstones::add(tx, Tombstone::of(key)).await?;
        report.unchanged += 1;
        return Ok(());
    }
    report.notes += 1;
    notes::save(tx, &note).await?;
    transcripts::add_statements(tx, note, vec![statement]).await
}

/// Whether a note that would have this key was forgotten, in these words or others. If so, the report says it.
async fn is_barred(
    tx: &mut ReadTx<impl Store>,
    name: &str,
    key: Id,
    text: &str,
    traces: &Traces,
    report: &mut ImportReport,
) -> Result<bool> {
    transcripts::want(tx, key);
    if tx.records.get(&CHATS, key).await?.is_some() {
        return Ok(false);
    }
    let bars = traces.barring(text);
    let is_barred = !bars.is_empty() || tombstones::load(tx, key).await?.bar().is_some();
    if is_barred {
        report.bar(name, bars.into_iter().chain([key]));
    }
    Ok(is_barred)
}

/// Whether the user has said it already, on that day or since. So a store gains nothing from its own listing.
async fn is_old_news(tx: &mut ReadTx<impl Store>, statement: &Statement, conversation: &Conversation) -> Result<bool> {
    let Some(id) = topics::repeated_by(&tx.memories, statement, conversation) else { return Ok(false) };
    let memory = lookup::find(tx, id).await?.filter(|memory| memory.status != Status::Pending);
    Ok(memory.is_some_and(|memory| memory.at.map(Time::date) >= statement.at.map(Time::date)))
}

/// A Project's scope holds its id, which tells the user nothing. A name that the user gave stands.
fn name_project(tx: &mut WriteTx<impl Store>, id: &str, name: &str, account: &Scope, report: &mut ImportReport) {
    let (scope, name) = (home(account, Some(id)), redact(&flatten(excerpt(name))).into_owned());
    if scope != *account && !name.is_empty() && !tx.meta.forgotten_names.contains(&scope.mark_of_name(&name)) {
        tx.meta_mut().settings.scope_names.entry(scope.clone()).or_insert(name.clone());
        report.name(Project { scope, name });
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

async fn import_session(
    tx: &mut WriteTx<impl Store>,
    Session { chat, repository, .. }: &Session,
    account: &Scope,
    traces: &Traces,
    report: &mut ImportReport,
    now: Time,
) -> Result<()> {
    let place = Workplace { repository: repository.clone(), account: account.clone(), session: None };
    let (session, repository) = (sessions::load(tx, &chat.id).await?, repositories::load_record(tx, &place).await?);
    let mut parts: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for turn in chat.messages.chunk_by(|_, next| next.role == Role::Assistant) {
        let at = turn[0].at.stated();
        if session.pauses.cover(at) || repository.pauses.cover(at) {
            report.skip(Skipped::new(SkipCode::Private, "turns in Claude Code", "Aforesaid was paused"));
        } else {
            parts.entry(session.chat_at(&chat.id, at)).or_default().extend_from_slice(turn);
        }
    }
    let scope = place.scope(&repository);
    for (id, messages) in parts {
        let (title, off_branch) = (chat.title.clone(), chat.off_branch.clone());
        import_chat(tx, &Chat { id, title, messages, off_branch, ..Chat::default() }, &scope, traces, report, now)
            .await?;
        place.name().into_iter().for_each(|name| report.name(Project { scope: scope.clone(), name }));
    }
    Ok(())
}
