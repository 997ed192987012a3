//! Text that is handed over by itself, outside any chat. Each is stored as a chat of one message, so it has a source.

use serde::Deserialize;

use super::{Engine, transcripts::Transcript};
use crate::{
    Error, ErrorReason, Result,
    exchange::When,
    extract,
    reading::Tokens,
    record::{
        Conversation, Edit, Id, Kind, Memory, Message, Origin, Role, Scope, Tier, Time, Tombstone, Trigger, shared,
    },
    store::Store,
    text::{block, canonical::canonical, secrets::redact},
};

const LONGEST_MEMORY: usize = 10_000;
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

impl<S: Store> Engine<S> {
    /// Stores `text` as an active, confirmed memory. Said before, it strengthens that memory instead.
    pub async fn remember(&mut self, text: &str, options: &RememberOptions, now: Time) -> Result<Memory> {
        let (text, scope, at) = (memory_text(text)?, options.scope.clone(), options.at.or(now));
        let id = format!("note-{}", Id::of(&[text.as_bytes(), format!("{scope} {now} {at:?}").as_bytes()]));
        let note =
            note(Conversation { id, title: None, scope, origin: Origin::Remembered, summary: None }, text, at, now);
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
        if let Some(brain) = &self.brain {
            let window = extract::window(&statement);
            let judgements = brain.model.read(&window.text)?;
            statement = extract::label(statement, &Tokens::of(&[window], &[judgements]));
        }
        self.write(now, async |engine| {
            let note = engine.save_note(&note).await?;
            engine.add_statements(note, vec![statement.clone()]).await?;
            engine.embed_now(&[statement.id]).await?;
            let memory = engine.settled(statement.id, now).await?;
            let kind = options.kind.filter(|kind| *kind != memory.kind && !by_assistant);
            let edit = Edit { kind, tier: options.tier, ..Edit::default() };
            if edit != Edit::default() {
                engine.apply(&memory, edit, now).await?;
            }
            engine.settled(memory.id, now).await
        })
        .await
    }

    /// Keeps a text whole. It takes the place of any other of that very name in the scope.
    pub async fn keep(&mut self, name: &str, text: &str, scope: &Scope, now: Time) -> Result<Snippet> {
        let (name, text) = (clean("a name", name, LONGEST_LABEL)?, clean("a snippet", text, LONGEST_SNIPPET)?);
        let id = format!("kept-{}", Id::of(&[text.as_bytes(), format!("{name} {scope} {now}").as_bytes()]));
        let conversation =
            Conversation { id, title: Some(name.clone()), scope: scope.clone(), origin: Origin::Kept, summary: None };
        let note = note(conversation, text, Some(now), now);
        self.write(now, async |engine| {
            for old in engine.kept_in(Some(scope)).await? {
                if old.name == name && old.id != note.record.conversation.id {
                    let (conversation, until) = (Id::of_conversation(&old.id), old.at.max(Some(now)));
                    engine.bury(Tombstone { conversation, until, ..Tombstone::default() }).await?;
                }
            }
            engine.save_note(&note).await.map(drop)
        })
        .await?;
        Ok(snippet(note))
    }

    /// Newest first, of one scope or all.
    pub async fn snippets(&mut self, scope: Option<&Scope>) -> Result<Vec<Snippet>> {
        self.read(async |engine| engine.kept_in(scope).await).await
    }

    async fn kept_in(&mut self, scope: Option<&Scope>) -> Result<Vec<Snippet>> {
        let mut snippets = Vec::new();
        for chat in self.shelved(scope).await?.iter().filter(|chat| chat.origin == Origin::Kept) {
            snippets.extend(self.transcript(chat.key()).await?.map(snippet));
        }
        snippets.sort_by(|one, other| other.at.cmp(&one.at).then(one.name.cmp(&other.name)));
        Ok(snippets)
    }

    pub(super) async fn save_note(&mut self, note: &Transcript) -> Result<Transcript> {
        self.save(&Transcript::new(note.record.conversation.clone()), note.clone()).await.map(|()| note.clone())
    }
}

pub(super) fn note(conversation: Conversation, text: String, at: Option<Time>, now: Time) -> Transcript {
    let mut note = Transcript::new(conversation);
    let key = Id::of_message(note.key(), Role::User, &canonical(&text), 0);
    let role = if note.record.conversation.origin == Origin::Proposed { Role::Assistant } else { Role::User };
    note.messages.push(Message { key, alias: None, role, speaker: None, at, text, abandoned: false });
    (note.record.length, note.record.moved_at) = (1, Some(now));
    note
}

fn snippet(Transcript { record, mut messages }: Transcript) -> Snippet {
    let Conversation { id, title, scope, .. } = record.conversation;
    let (text, at) = messages.pop().map(|message| (message.text, message.at)).unwrap_or_default();
    Snippet { id, name: title.unwrap_or_default(), text, scope, at }
}

pub(super) fn memory_text(text: &str) -> Result<String> {
    clean("a memory", text, LONGEST_MEMORY)
}

fn clean(what: &str, text: &str, longest: usize) -> Result<String> {
    if text.chars().nth(longest).is_some() {
        return Err(ErrorReason::TextTooLong.saying(format!("{what} has at most {longest} characters")));
    }
    let text = redact(block::strip(text).text.trim()).into_owned();
    if canonical(&text).is_empty() {
        return Err(ErrorReason::NoText.saying(format!("{what} needs some text")));
    }
    Ok(text)
}
