//! What the plugin's hooks ask. Answering a prompt and storing it are two calls, so that no prompt waits for the disk.

use serde::Deserialize;

use super::{
    repositories::{self, RepositoryChanges, Workplace},
    sessions::{self, mark_of},
};
use crate::{
    Result,
    chats::transcripts,
    db::{Database, ReadTx, WriteTx, tables::CHATS},
    exchange::{
        Chat, ChatMessage,
        claude_code::{is_scripted, own_words, reply_id},
    },
    intake::observing,
    record::{Id, Message, Origin, Role, Scope, Time, shared},
    retrieval::recalling::{self, RecallOptions},
    store::Store,
    text::{ELLIPSIS, Language},
    transaction,
};

/// Claude Code takes 10,000 characters from a hook.
const MOST_TOKENS: u32 = 2000;
const SHOWN_CHARACTERS: usize = 140;

shared! {
    /// A field that Claude Code left out is empty.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct HookTurn {
        pub place: Workplace,
        pub entrypoint: String,
        /// The prompt's id.
        pub id: String,
        /// The prompt, or the reply.
        pub text: String,
        pub title: String,
        /// Who sent the prompt.
        pub source: String,
        /// The subagent, if it is not the session's own turn.
        pub agent: String,
        /// With a reply: the scheduled tasks, as JSON.
        pub scheduled: String,
    }

    #[derive(Default)]
    pub struct HookAnswer {
        /// For Claude.
        pub context: String,
        /// For the user.
        pub notice: String,
    }
}

impl HookTurn {
    /// `None` where no person is at the session.
    fn session(&self) -> Option<&str> {
        // Editors reach Claude Code through its SDK too, but under an entrypoint of their own.
        let is_person = matches!(&*self.source, "" | "user" | "sdk") && !is_scripted(&self.entrypoint);
        self.place.session.as_deref().filter(|id| is_person && !id.is_empty() && self.agent.is_empty())
    }
}

/// A prompt that a person typed, while nothing is paused.
struct Typed {
    words: String,
    chat: String,
    scope: Scope,
}

pub async fn answer_prompt(db: &mut Database<impl Store>, turn: &HookTurn, now: Time) -> Result<HookAnswer> {
    if let Some((session, command)) = turn.session().zip(turn.text.trim().strip_prefix("/aforesaid:")) {
        let notice =
            transaction::write(db, now, async |tx| run_command(tx, command, session, &turn.place, now).await).await?;
        return Ok(HookAnswer { context: notice.clone(), notice });
    }
    let Some(Typed { words, chat, scope }) =
        transaction::read(db, async |tx| typed_prompt(tx, turn, now).await).await?
    else {
        return Ok(HookAnswer::default());
    };
    let max_tokens = Some(db.meta.settings.max_tokens.min(MOST_TOKENS));
    let options = RecallOptions { scope: Some(scope), conversation: Some(chat), max_tokens, ..Default::default() };
    let block = recalling::recall(db, &words, &options, now).await?.block;
    Ok(HookAnswer { notice: notice_of(&block, Language::of(&words)), context: block })
}

pub async fn keep_prompt(tx: &mut WriteTx<impl Store>, turn: &HookTurn, sent: &str, now: Time) -> Result<()> {
    let Some(Typed { words, chat, scope }) = typed_prompt(tx, turn, now).await? else { return Ok(()) };
    let stored = stored_messages(tx, &chat).await?;
    // A prompt that is typed during a turn may come under that turn's id.
    let id = Some(turn.id.clone()).filter(|id| !id.is_empty() && !has(&stored, id));
    // The block is taken out again, and its lines then count as sent.
    let prompt = ChatMessage { id, ..ChatMessage::new(Role::User, format!("{sent}\n\n{words}").trim()) };
    let chat = Chat { id: chat, title: Some(turn.title.clone()), ..continuing(&stored, prompt) };
    observing::store_chat(tx, &chat, Origin::Observed, Some(&scope), now).await.map(drop)
}

pub async fn keep_reply(db: &mut Database<impl Store>, turn: &HookTurn, now: Time) -> Result<()> {
    #[derive(Deserialize)]
    struct Task {
        prompt: String,
    }
    let Some(id) = turn.session() else { return Ok(()) };
    let tasks: Vec<Task> = serde_json::from_str(&turn.scheduled).unwrap_or_default();
    transaction::write(db, now, async |tx| {
        let scheduled = tasks.iter().map(|task| mark_of(&task.prompt)).collect();
        sessions::change(tx, id, |session| session.scheduled = scheduled).await?;
        if repositories::state_of(tx, &turn.place).await?.paused {
            return Ok(());
        }
        let session = sessions::load(tx, id).await?;
        // The session may have been compacted since the prompt.
        for at in session.compactions.iter().rev().copied().map(Some).chain([None]) {
            let chat = session.chat_at(id, at);
            let stored = stored_messages(tx, &chat).await?;
            if has(&stored, &turn.id) {
                let id = Some(reply_id(&turn.id));
                let reply = ChatMessage { id, ..ChatMessage::new(Role::Assistant, &turn.text) };
                let chat = Chat { id: chat, ..continuing(&stored, reply) };
                return observing::store_chat(tx, &chat, Origin::Observed, None, now).await.map(drop);
            }
        }
        Ok(())
    })
    .await
}

pub async fn note_compaction<S: Store>(db: &mut Database<S>, turn: &HookTurn, now: Time) -> Result<()> {
    let Some(id) = turn.session() else { return Ok(()) };
    let note = async |tx: &mut WriteTx<S>| sessions::change(tx, id, |session| session.compactions.push(now)).await;
    transaction::write(db, now, note).await
}

async fn typed_prompt(tx: &mut ReadTx<impl Store>, turn: &HookTurn, now: Time) -> Result<Option<Typed>> {
    let Some((id, words)) = turn.session().zip(own_words(&turn.text)) else { return Ok(None) };
    let (session, repository) = (sessions::load(tx, id).await?, repositories::state_of(tx, &turn.place).await?);
    // Claude Code does not always name a scheduled prompt's source.
    if repository.paused || session.scheduled.contains(&mark_of(&turn.text)) {
        return Ok(None);
    }
    let chat = session.chat_at(id, Some(now));
    let known = tx.records.get(&CHATS, Id::of_conversation(&chat)).await?;
    Ok(Some(Typed { words, chat, scope: known.map_or(repository.scope, |known| known.conversation.scope) }))
}

async fn stored_messages(tx: &mut ReadTx<impl Store>, chat: &str) -> Result<Vec<Message>> {
    Ok(transcripts::load(tx, Id::of_conversation(chat)).await?.map(|chat| chat.messages).unwrap_or_default())
}

/// Gives what to tell the user.
async fn run_command(
    tx: &mut WriteTx<impl Store>,
    command: &str,
    session: &str,
    place: &Workplace,
    now: Time,
) -> Result<String> {
    let (verb, what) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
    let paused = verb == "pause";
    match (verb, what.trim()) {
        ("pause" | "resume", "repository") => {
            let changes = RepositoryChanges { paused: Some(paused), ..Default::default() };
            repositories::change_repository(tx, place, &changes, now).await?;
        }
        // Whatever else follows, the user meant to pause.
        ("pause" | "resume", _) => sessions::change(tx, session, |own| own.pauses.set(paused, now)).await?,
        _ => return Ok(String::new()),
    }
    let state = if repositories::load_record(tx, place).await?.pauses.is_on() {
        "paused in this repository, until /aforesaid:resume repository"
    } else if sessions::load(tx, session).await?.pauses.is_on() {
        "paused in this session, until /aforesaid:resume"
    } else {
        "on"
    };
    Ok(format!("Aforesaid is {state}."))
}

fn has(stored: &[Message], id: &str) -> bool {
    stored.iter().any(|message| message.alias.as_deref() == Some(id))
}

/// A message with the one before it, which tells a second "continue" from the first.
fn continuing(stored: &[Message], new: ChatMessage) -> Chat {
    let last = stored.last().filter(|last| last.alias.is_some() && last.alias != new.id);
    let last = last.map(|Message { alias, role, text, at, .. }| ChatMessage {
        id: alias.clone(),
        at: (*at).into(),
        ..ChatMessage::new(*role, text)
    });
    Chat { messages: last.into_iter().chain([new]).collect(), ..Chat::default() }
}

fn notice_of(block: &str, language: Language) -> String {
    let shortened = |line: &str| match line.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}{ELLIPSIS}", &line[..end]),
        None => line.to_owned(),
    };
    let lines = Vec::from_iter(block.lines().filter(|line| line.starts_with("- ")).map(shortened));
    let heading = match (lines.len(), language) {
        (0, _) => return String::new(),
        (1, Language::English) => "Aforesaid added 1 memory:".to_owned(),
        (count, Language::English) => format!("Aforesaid added {count} memories:"),
        (count, Language::Simplified) => format!("前情附上了 {count} 条记忆："),
        (count, Language::Traditional) => format!("前情附上了 {count} 條記憶："),
    };
    format!("{heading}\n{}", lines.join("\n"))
}
