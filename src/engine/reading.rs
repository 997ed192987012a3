//! The background work that reads messages, for their statements, excerpts and foreign spans.

use std::cmp::Reverse;

use super::{
    Engine, marks,
    tables::{CHATS, STATEMENTS},
    transcripts::Transcript,
};
use crate::{
    Error, Result,
    embed::Judgement,
    extract::{self, Candidate},
    reading::{self, Reading, Window},
    record::{Id, Message, Statement, Trigger},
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
    candidates: Vec<Candidate>,
}

impl Run {
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.candidates.iter().map(|candidate| candidate.sentence().to_owned())
    }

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
            let candidates = extract::candidates(&record.conversation, &messages[..end], from);
            let windows = (from..end).map(|position| reading::windows(&messages, position)).collect();
            runs.push(Run { chat, messages, title: record.conversation.title, from, windows, candidates });
        }
        Ok(runs)
    }

    /// `vectors` are for the runs' sentences, and `judgements` for their windows.
    pub(super) async fn finish_runs(
        &mut self,
        runs: &[Run],
        vectors: &[Vec<f32>],
        mut judgements: &[Vec<Judgement>],
    ) -> Result<()> {
        self.records.want(&CHATS, runs.iter().map(|run| run.chat));
        let mut vectors = vectors.iter();
        for run in runs {
            let classifier = &self.brain()?.classifier;
            let judged = run.candidates.iter().zip(&mut vectors);
            let mut statements = Vec::from_iter(
                judged.filter_map(|(candidate, vector)| extract::judge(candidate.clone(), vector, classifier)),
            );
            let readings =
                Vec::from_iter(run.messages[run.from..].iter().zip(&run.windows).map(|(message, windows)| {
                    (message, Reading::of(message, windows, judgements.split_off(..windows.len()).unwrap_or_default()))
                }));
            let Some(transcript) = self.transcript(run.chat).await?.filter(|now| run.is_current(now)) else { continue };

            // What the user asked for in so many words stands, whatever the reader makes of it.
            let is_foreign = |Statement { trigger, source, .. }: &Statement| {
                matches!(trigger, Trigger::Conclusion | Trigger::Guess)
                    && readings
                        .iter()
                        .any(|(message, read)| message.key == source.message && read.is_foreign(source.span))
            };
            // The reader can err, so such a statement waits for the user. So does one that an earlier reading made.
            let earlier = self.records.get_all(&STATEMENTS, &transcript.record.statements).await?;
            let is_outlived = |old: &Statement| is_foreign(old) && statements.iter().all(|new| new.id != old.id);
            statements.extend(Vec::from_iter(earlier.into_iter().filter(is_outlived)));
            for statement in statements.iter_mut().filter(|statement| is_foreign(statement)) {
                statement.trigger = Trigger::Guess;
            }
            self.add_statements(transcript, statements).await?;
            for (message, reading) in &readings {
                self.index_excerpts(message, run.title.as_deref(), reading);
                self.mark_read(message.key);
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
