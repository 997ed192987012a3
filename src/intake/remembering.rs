//! Memories and snippets that are handed over by themselves, outside any chat.

use serde::Deserialize;

use crate::{
    Error, ErrorReason, Result,
    chats::{
        filing,
        notes::{self, clean, memory_text, note},
        tombstones,
        transcripts::{self, Transcript},
    },
    db::{Database, ReadTx},
    editing::edits,
    exchange::When,
    extract,
    memories::{settling, vectors},
    reading::Tokens,
    record::{Conversation, Edit, Id, Kind, Memory, Origin, Role, Scope, Tier, Time, Tombstone, Trigger, shared},
    store::Store,
    transaction,
};

const LONGEST_SNIPPET: usize = 500_000;
const LONGEST_LABEL: usize = 600;
const MOST_TAGS: usize = 50;

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, expecting = "an object of options")]
pub struct RememberOptions {
    pub kind: Option<Kind>,
    pub tier: Option<Tier>,
    pub scope: Scope,
    /// Left out it means now, and null means unknown.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Time | null"))]
    pub at: When,
    /// Whose it is: a client, product, person or course.
    pub subject: Option<String>,
    pub tags: Vec<String>,
    /// What the assistant saves is active, but never confirmed or core, and does not undo a dismissal.
    pub by: Option<Role>,
}

shared! {
    /// A reply kept whole, to insert on demand.
    pub struct Snippet {
        /// `forget({ conversation: id })` erases it.
        pub id: String,
        pub name: String,
        pub text: String,
        pub scope: Scope,
        pub at: Option<Time>,
    }
}

pub async fn remember(
    db: &mut Database<impl Store>,
    text: &str,
    options: &RememberOptions,
    now: Time,
) -> Result<Memory> {
    let (text, scope, at) = (memory_text(text)?, options.scope.clone(), options.at.or(now));
    let id = format!("note-{}", Id::of(&[text.as_bytes(), format!("{scope} {now} {at:?}").as_bytes()]));
    let note = note(Conversation { id, title: None, scope, origin: Origin::Remembered, summary: None }, text, at, now);
    let mut statement = extract::requested(&note.record.conversation, &note.messages[0]);
    statement.kind = options.kind.unwrap_or(statement.kind);
    if let Some(subject) = &options.subject {
        statement.subject = Some(clean("a subject", subject, LONGEST_LABEL)?);
    }
    if options.tags.len() > MOST_TAGS {
        return Err(ErrorReason::TooManyTags.saying(format!("a memory has at most {MOST_TAGS} tags")));
    }
    for tag in &options.tags {
        statement.tags.push(clean("a tag", tag, LONGEST_LABEL)?);
    }
    let by_assistant = options.by == Some(Role::Assistant);
    if by_assistant {
        (statement.trigger, statement.by_assistant) = (Trigger::Conclusion, true);
        if options.tier == Some(Tier::Core) {
            return Err(Error::InvalidArgument("tier: only the user can make a memory core".to_owned()));
        }
    }
    if let Some(loaded) = db.embedder.loaded() {
        let window = extract::window(&statement);
        let judgements = loaded.model.read(&window.text)?;
        statement = extract::label(statement, &Tokens::of(&[window], &[judgements]));
    }
    transaction::write(db, now, async |tx| {
        let note = notes::save(tx, &note).await?;
        transcripts::add_statements(tx, note, vec![statement.clone()]).await?;
        vectors::embed_now(tx, &[statement.id]).await?;
        let memory = settling::settled(tx, statement.id, now).await?;
        let kind = options.kind.filter(|kind| *kind != memory.kind && !by_assistant);
        let edit = Edit { kind, tier: options.tier, ..Edit::default() };
        if edit != Edit::default() {
            edits::apply(tx, &memory, edit, now).await?;
        }
        settling::settled(tx, memory.id, now).await
    })
    .await
}

pub async fn keep(db: &mut Database<impl Store>, name: &str, text: &str, scope: &Scope, now: Time) -> Result<Snippet> {
    let (name, text) = (clean("a name", name, LONGEST_LABEL)?, clean("a snippet", text, LONGEST_SNIPPET)?);
    let id = format!("kept-{}", Id::of(&[text.as_bytes(), format!("{name} {scope} {now}").as_bytes()]));
    let conversation =
        Conversation { id, title: Some(name.clone()), scope: scope.clone(), origin: Origin::Kept, summary: None };
    let note = note(conversation, text, Some(now), now);
    transaction::write(db, now, async |tx| {
        for old in kept_in(tx, Some(scope)).await? {
            if old.name == name && old.id != note.record.conversation.id {
                let (conversation, until) = (Id::of_conversation(&old.id), old.at.max(Some(now)));
                tombstones::apply(tx, Tombstone { conversation, until, ..Tombstone::default() }).await?;
            }
        }
        notes::save(tx, &note).await.map(drop)
    })
    .await?;
    Ok(snippet(note))
}

pub async fn kept_in(tx: &mut ReadTx<impl Store>, scope: Option<&Scope>) -> Result<Vec<Snippet>> {
    let mut snippets = Vec::new();
    for chat in filing::unindexed_chats(tx, scope).await?.iter().filter(|chat| chat.origin == Origin::Kept) {
        snippets.extend(transcripts::load(tx, chat.key()).await?.map(snippet));
    }
    snippets.sort_by(|one, other| other.at.cmp(&one.at).then(one.name.cmp(&other.name)));
    Ok(snippets)
}

fn snippet(Transcript { record, mut messages }: Transcript) -> Snippet {
    let Conversation { id, title, scope, .. } = record.conversation;
    let (text, at) = messages.pop().map(|message| (message.text, message.at)).unwrap_or_default();
    Snippet { id, name: title.unwrap_or_default(), text, scope, at }
}
