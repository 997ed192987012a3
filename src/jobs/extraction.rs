//! The background work that reads messages, for their statements, excerpts and foreign spans.

use std::cmp::Reverse;

use super::{
    Engine, marks,
    tables::{ACTIONS, CHATS, STATEMENTS},
    transcripts::Transcript,
};
use crate::{
    Error, Result,
    embed::Judgement,
    extract::{self, Said},
    reading::{self, Reading, Tokens, Window},
    record::{Action, Id, Message, Statement, Trigger},
    search::Attributes,
    store::Store,
};

/// A run of one chat's messages that is being read.
pub(super) struct Run {
    chat: Id,
    /// The chat's shown messages up to the one after the run. If they change meanwhile, the work is void.
    messages: Vec<Message>,
    title: Option<String>,
    from: usize,
    /// For each message of the run.
    windows: Vec<Vec<Window>>,
}

impl Run {
    pub fn windows(&self) -> impl Iterator<Item = String> {
        self.windows.iter().flatten().map(|window| window.text.clone())
    }

    fn is_current(&self, transcript: &Transcript) -> bool {
        let shown = transcript.messages.iter().filter(|message| !message.abandoned);
        shown.take(self.from + self.windows.len() + 1).eq(&self.messages)
            && transcript.record.conversation.title == self.title
    }
}

impl<S: Store> Engine<S> {
    pub(super) fn unread(&self) -> impl Iterator<Item = Attributes> {
        self.messages.entries().filter(|entry| self.is_unread(entry))
    }

    fn is_unread(&self, message: &Attributes) -> bool {
        let read = self.brain.as_ref().map(|brain| brain.read);
        read.map_or(message.flags == marks::UNREAD, |read| message.flags != read)
    }

    pub(super) fn mark_read(&mut self, message: Id) {
        let read = self.brain.as_ref().map_or(marks::UNREAD, |brain| brain.read);
        self.messages.update(message, |entry| entry.flags = read);
    }

    pub(super) fn newest_unread(&self, size: usize) -> Vec<Attributes> {
        let mut newest: Vec<Attributes> = self.unread().collect();
        if newest.len() > size {
            newest.select_nth_unstable_by_key(size, |entry| Reverse(entry.at));
            newest.truncate(size);
        }
        newest.sort_by_key(|entry| (Reverse(entry.at), entry.chat));
        newest
    }

    /// `size` unread messages, from the chats with the newest ones.
    pub(super) async fn next_runs(&mut self, size: usize) -> Result<Vec<Run>> {
        let (mut runs, mut allowance) = (Vec::<Run>::new(), size);
        for chat in self.newest_unread(size).iter().map(|entry| entry.chat) {
            if allowance == 0 || runs.iter().any(|run| run.chat == chat) {
                continue;
            }
            let Transcript { record, mut messages } = self
                .transcript(chat)
                .await?
                .ok_or_else(|| Error::damaged(&chat.to_string(), "an indexed chat is missing"))?;
            messages.retain(|message| !message.abandoned);
            let is_unread =
                |message: &Message| self.messages.get(message.key).is_some_and(|entry| self.is_unread(&entry));
            let from = messages
                .iter()
                .position(is_unread)
                .ok_or_else(|| Error::damaged(&chat.to_string(), "an indexed message is missing"))?;
            let end = from + messages[from..].iter().take(allowance).take_while(|message| is_unread(message)).count();
            allowance -= end - from;
            messages.truncate(end + 1);
            let windows = (from..end).map(|position| reading::windows(&messages, position)).collect();
            runs.push(Run { chat, messages, title: record.conversation.title, from, windows });
        }
        Ok(runs)
    }

    /// `judgements` are for the runs' windows.
    pub(super) async fn finish_runs(&mut self, runs: &[Run], mut judgements: &[Vec<Judgement>]) -> Result<()> {
        runs.iter().for_each(|run| self.want_chat(run.chat));
        for run in runs {
            let own =
                |windows: &Vec<Window>| Tokens::of(windows, judgements.split_off(..windows.len()).unwrap_or_default());
            let read = Vec::from_iter(run.windows.iter().map(own));
            let Some(transcript) = self.transcript(run.chat).await?.filter(|now| run.is_current(now)) else { continue };
            self.records.want(&ACTIONS, &transcript.record.statements);
            let earlier = self.records.get_all(&STATEMENTS, &transcript.record.statements).await?;
            let mut statements = Vec::new();
            for (position, tokens) in (run.from..).zip(&read) {
                let (conversation, message) = (&transcript.record.conversation, &run.messages[position]);
                let mut new =
                    extract::statements(Said { conversation, message, tokens }, run.messages[..position].last());
                // A message that the model could not read keeps what it has.
                for old in earlier.iter().filter(|old| old.source.message == message.key && !tokens.parts.is_empty()) {
                    let actions = self.records.get(&ACTIONS, old.id).await?.unwrap_or_default();
                    let is_touched = Action::in_force(actions).iter().any(|action| action.deed.is_the_users());
                    statements.push(reconsider(old, is_touched, &mut new));
                }
                statements.append(&mut new);
                self.index_excerpts(message, run.title.as_deref(), &Reading::of(message, tokens));
                self.mark_read(message.key);
            }
            self.drop_withheld(run.chat, &mut statements).await?;
            self.add_statements(transcript, statements).await?;
        }
        Ok(())
    }

    /// `judgements` are for each statement's window.
    pub(super) async fn finish_labels(
        &mut self,
        statements: &[Statement],
        judgements: &[Vec<Judgement>],
    ) -> Result<()> {
        self.want_claims(&Vec::from_iter(statements.iter().map(|statement| statement.id)));
        for (statement, judgements) in statements.iter().zip(judgements) {
            let chat = Id::of_conversation(&statement.source.conversation);
            if self.records.get(&STATEMENTS, statement.id).await?.as_ref() == Some(statement)
                && let Some(transcript) = self.transcript(chat).await?
            {
                let tokens = Tokens::of(&[extract::window(statement)], std::slice::from_ref(judgements));
                self.add_statements(transcript, vec![extract::label(statement.clone(), &tokens)]).await?;
            }
        }
        Ok(())
    }

    /// A statement that overlaps a stored one gives way to it, so that what the user did to that one stands.
    /// The very same span is brought up to date, since a title or a true time may have come since.
    pub(super) async fn add_statements(&mut self, mut transcript: Transcript, new: Vec<Statement>) -> Result<()> {
        let mut statements = self.records.get_all(&STATEMENTS, &transcript.record.statements).await?;
        let mut changed = Vec::new();
        for statement in new {
            let (message, span) = (statement.source.message, statement.source.span);
            match statements.iter_mut().find(|old| old.source.message == message && old.source.span.overlaps(span)) {
                Some(old) if old.id != statement.id || *old == statement => continue,
                Some(old) => {
                    self.unindex_statements(&[old.id]).await?;
                    *old = statement.clone();
                }
                None => statements.push(statement.clone()),
            }
            self.records.put(&STATEMENTS, statement.id, &statement);
            changed.push(statement.id);
        }
        transcript.set_statements(&mut statements);
        transcript.record.version = transcript.record.version.saturating_add(u32::from(!changed.is_empty()));
        self.records.put(&CHATS, transcript.key(), &transcript.record);
        self.index_statements(&changed).await
    }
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
