//! The background work that reads messages, for their statements, excerpts and foreign spans.

use std::cmp::Reverse;

use crate::{
    Error, Result,
    chats::{
        excerpts,
        transcripts::{self, Transcript},
    },
    db::{
        ReadTx, WriteTx, flags,
        tables::{ACTIONS, STATEMENTS},
    },
    embed::Judgement,
    extract::{self, Said},
    forgetting::mentions,
    memories::topics,
    reading::{self, Reading, Tokens, Window},
    record::{Action, Id, Message, Role, Statement, Trigger},
    search::Attributes,
    store::Store,
};

/// Some of one chat's messages, which are being read.
pub struct Run {
    chat: Id,
    /// The chat's shown messages up to the one after the run. If they change meanwhile, the work is void.
    messages: Vec<Message>,
    title: Option<String>,
    /// The position and the windows of each message of the run, in order.
    windows: Vec<(usize, Vec<Window>)>,
}

impl Run {
    pub fn windows(&self) -> impl Iterator<Item = String> {
        self.windows.iter().flat_map(|(_, windows)| windows).map(|window| window.text.clone())
    }

    fn is_current(&self, transcript: &Transcript) -> bool {
        let shown = transcript.messages.iter().filter(|message| !message.abandoned);
        shown.take(self.windows.last().map_or(0, |(last, _)| last + 2)).eq(&self.messages)
            && transcript.record.conversation.title == self.title
    }
}

pub fn unread(tx: &ReadTx<impl Store>, role: Role) -> impl Iterator<Item = Attributes> {
    tx.messages.entries_by(role == Role::User).filter(|entry| is_unread(tx, entry))
}

fn is_unread(tx: &ReadTx<impl Store>, message: &Attributes) -> bool {
    let read = tx.embedder.loaded().map(|loaded| loaded.tag);
    read.map_or(message.flags == flags::UNREAD, |read| message.flags != read)
}

pub fn mark_read(tx: &mut WriteTx<impl Store>, message: Id) {
    let read = tx.embedder.loaded().map_or(flags::UNREAD, |loaded| loaded.tag);
    tx.messages_mut().update(message, |entry| entry.flags = read);
}

pub fn newest_unread(tx: &ReadTx<impl Store>, role: Role, size: usize) -> Vec<Attributes> {
    let mut newest: Vec<Attributes> = unread(tx, role).collect();
    if newest.len() > size {
        newest.select_nth_unstable_by_key(size, |entry| Reverse(entry.at));
        newest.truncate(size);
    }
    newest.sort_by_key(|entry| (Reverse(entry.at), entry.chat));
    newest
}

/// `size` unread messages of one role, from the chats with the newest ones.
pub async fn next_runs(tx: &mut ReadTx<impl Store>, role: Role, size: usize) -> Result<Vec<Run>> {
    let (mut runs, mut allowance) = (Vec::<Run>::new(), size);
    for chat in newest_unread(tx, role, size).iter().map(|entry| entry.chat) {
        if allowance == 0 || runs.iter().any(|run| run.chat == chat) {
            continue;
        }
        let Transcript { record, mut messages } = transcripts::load(tx, chat)
            .await?
            .ok_or_else(|| Error::damaged(&chat.to_string(), "an indexed chat is missing"))?;
        messages.retain(|message| !message.abandoned);
        let is_unread = |message: &Message| tx.messages.get(message.key).is_some_and(|entry| is_unread(tx, &entry));
        let waiting = (0..messages.len()).filter(|&at| messages[at].role == role && is_unread(&messages[at]));
        let windows = Vec::from_iter(waiting.take(allowance).map(|at| (at, reading::windows(&messages, at))));
        let (last, _) =
            windows.last().ok_or_else(|| Error::damaged(&chat.to_string(), "an indexed message is missing"))?;
        allowance -= windows.len();
        messages.truncate(last + 2);
        runs.push(Run { chat, messages, title: record.conversation.title, windows });
    }
    Ok(runs)
}

/// `judgements` are for the runs' windows.
pub async fn finish_runs(tx: &mut WriteTx<impl Store>, runs: &[Run], mut judgements: &[Vec<Judgement>]) -> Result<()> {
    runs.iter().for_each(|run| transcripts::want(tx, run.chat));
    for run in runs {
        let own = |(position, windows): &(usize, Vec<Window>)| {
            (*position, Tokens::of(windows, judgements.split_off(..windows.len()).unwrap_or_default()))
        };
        let read = Vec::from_iter(run.windows.iter().map(own));
        let Some(transcript) = transcripts::load(tx, run.chat).await?.filter(|now| run.is_current(now)) else {
            continue;
        };
        tx.records.want(&ACTIONS, &transcript.record.statements);
        let earlier = tx.records.get_all(&STATEMENTS, &transcript.record.statements).await?;
        let mut statements = Vec::new();
        for &(position, ref tokens) in &read {
            let (conversation, message) = (&transcript.record.conversation, &run.messages[position]);
            let mut new = extract::statements(Said { conversation, message, tokens }, run.messages[..position].last());
            // A message that the model could not read keeps what it has.
            for old in earlier.iter().filter(|old| old.source.message == message.key && !tokens.parts.is_empty()) {
                let actions = tx.records.get(&ACTIONS, old.id).await?.unwrap_or_default();
                let is_touched = Action::in_force(actions).iter().any(|action| action.deed.is_the_users());
                statements.push(reconsider(old, is_touched, &mut new));
            }
            statements.append(&mut new);
            excerpts::index(tx, message, run.title.as_deref(), &Reading::of(message, tokens));
            mark_read(tx, message.key);
        }
        mentions::drop_withheld(tx, run.chat, &mut statements).await?;
        transcripts::add_statements(tx, transcript, statements).await?;
    }
    Ok(())
}

/// `judgements` are for each statement's window.
pub async fn finish_labels(
    tx: &mut WriteTx<impl Store>,
    statements: &[Statement],
    judgements: &[Vec<Judgement>],
) -> Result<()> {
    topics::want_claims(tx, &Vec::from_iter(statements.iter().map(|statement| statement.id)));
    for (statement, judgements) in statements.iter().zip(judgements) {
        let chat = Id::of_conversation(&statement.source.conversation);
        if tx.records.get(&STATEMENTS, statement.id).await?.as_ref() == Some(statement)
            && let Some(transcript) = transcripts::load(tx, chat).await?
        {
            let tokens = Tokens::of(&[extract::window(statement)], std::slice::from_ref(judgements));
            transcripts::add_statements(tx, transcript, vec![extract::label(statement.clone(), &tokens)]).await?;
        }
    }
    Ok(())
}

/// What becomes of a statement when its message is read again. One of the same span is taken out of `new`.
/// Nothing that the user did is undone: a note that they touched, or asked for, stays as it is.
fn reconsider(old: &Statement, is_touched: bool, new: &mut Vec<Statement>) -> Statement {
    let is_the_readers = matches!(old.trigger, Trigger::Conclusion | Trigger::Guess) && !is_touched;
    let Some(place) = new.iter().position(|new| new.source.span.overlaps(old.source.span)) else {
        return Statement { set_aside: old.set_aside || is_the_readers, ..old.clone() };
    };
    let (about_me, trigger) = (new[place].about_me, new[place].trigger);
    let was_asked_for = matches!(old.trigger, Trigger::Request | Trigger::StandingRequest | Trigger::Retraction);
    match new[place].id == old.id {
        // A true time changes what "tomorrow" meant.
        true if is_the_readers || new[place].at != old.at => {
            let new = new.remove(place);
            Statement { trigger: if was_asked_for { old.trigger } else { new.trigger }, ..new }
        }
        is_same => {
            new.retain(|new| !is_same || new.id != old.id);
            let is_surer = is_the_readers && trigger == Trigger::Conclusion;
            Statement {
                about_me,
                set_aside: false,
                trigger: if is_surer { trigger } else { old.trigger },
                ..old.clone()
            }
        }
    }
}
