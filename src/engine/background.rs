//! Work that nobody waits for, in jobs: the engine says what to embed, anyone embeds it, and the engine stores the result.
//! What is left to do is recorded in the indexes, so it survives a restart, and a job done twice does no harm.

use std::cmp::Reverse;

use super::{
    Engine, marks,
    tables::{CHATS, STATEMENTS},
    transcripts::Transcript,
};
use crate::{
    Error, Result,
    embed::PASSAGE_TOKENS,
    extract::{self, Candidate},
    record::{Id, Message, Statement, Time, shared},
    search::{Attributes, Passage},
    store::Store,
};

/// Texts in a job when the engine embeds for itself.
const OWN_JOB_SIZE: usize = 64;

pub struct Job {
    /// To embed within [`PASSAGE_TOKENS`].
    pub texts: Vec<String>,
    work: Work,
}

enum Work {
    MemoryVectors(Vec<Passage>),
    Extraction(Vec<Reading>),
    /// Chats with text to drop.
    Retention(Vec<Id>),
    MessageVectors(Vec<Passage>),
}

struct Reading {
    chat: Id,
    /// The chat's shown messages up to the last one read. If they change meanwhile, the reading is void.
    messages: Vec<Message>,
    title: Option<String>,
    from: usize,
    candidates: Vec<Candidate>,
}

shared! {
    #[derive(Copy, Eq)]
    pub struct Backlog {
        /// Messages that extraction has yet to read.
        pub messages: u32,
        /// Passages and memories with no vector yet. They are found by keyword meanwhile.
        pub passages: u32,
    }
}

impl<S: Store> Engine<S> {
    pub async fn backlog(&mut self) -> Result<Backlog> {
        self.catch_up().await?;
        let passages = self.messages.unembedded_count() + self.memories.unembedded_count();
        Ok(Backlog { messages: self.unread().count() as u32, passages: passages as u32 })
    }

    /// Does all the background work on this thread.
    pub async fn idle(&mut self, now: Time) -> Result<()> {
        while let Some(job) = self.next_job(OWN_JOB_SIZE, now).await? {
            self.run_job(&job, now).await?;
        }
        Ok(())
    }

    /// Does the background work up to where every memory is derived and embedded, and leaves the chats' passages.
    pub async fn find_memories(&mut self, now: Time) -> Result<()> {
        while let Some(job) =
            self.next_job(OWN_JOB_SIZE, now).await?.filter(|job| !matches!(job.work, Work::MessageVectors(_)))
        {
            self.run_job(&job, now).await?;
        }
        Ok(())
    }

    /// Embeds a job's texts on this thread, and finishes it.
    pub async fn run_job(&mut self, job: &Job, now: Time) -> Result<()> {
        let texts: Vec<&str> = job.texts.iter().map(String::as_str).collect();
        let vectors = self.brain()?.model.embed(&texts, PASSAGE_TOKENS)?;
        self.finish_job(job, &vectors, now).await
    }

    /// About `size` texts of the most useful work: memories, then unread chats, then passages, the newest first.
    /// First it runs the health check, if that is due.
    pub async fn next_job(&mut self, size: usize, now: Time) -> Result<Option<Job>> {
        self.brain()?;
        self.tidy_if_due(now).await?;
        self.read(async |engine| {
            if engine.memories.unembedded_count() > 0 {
                engine.memory_vectors(size).await.map(Some)
            } else if engine.unread().next().is_some() {
                engine.extraction(size).await.map(Some)
            } else if let chats @ [_, ..] = &engine.overdue_chats(size, now)[..] {
                Ok(Some(Job { texts: Vec::new(), work: Work::Retention(chats.to_vec()) }))
            } else if engine.messages.unembedded_count() > 0 {
                engine.message_vectors(size).await.map(Some)
            } else {
                Ok(None)
            }
        })
        .await
    }

    pub async fn finish_job(&mut self, job: &Job, vectors: &[Vec<f32>], now: Time) -> Result<()> {
        if vectors.len() != job.texts.len() {
            return Err(Error::InvalidArgument(format!("{} vectors for {} texts", vectors.len(), job.texts.len())));
        }
        self.write(now, async |engine| {
            let (index, passages) = match &job.work {
                Work::MemoryVectors(passages) => (&mut engine.memories, passages),
                Work::MessageVectors(passages) => (&mut engine.messages, passages),
                Work::Extraction(readings) => return engine.finish_readings(readings, vectors).await,
                Work::Retention(chats) => return engine.drop_overdue_text(chats, now).await,
            };
            passages.iter().zip(vectors).for_each(|(passage, vector)| index.set_vector(passage, vector));
            Ok(())
        })
        .await
    }

    pub(super) fn unread(&self) -> impl Iterator<Item = Attributes> {
        self.messages.entries().filter(|entry| marks::has_all(entry, marks::UNREAD))
    }

    async fn memory_vectors(&mut self, size: usize) -> Result<Job> {
        let passages: Vec<Passage> = self.memories.unembedded().take(size).collect();
        Ok(Job { texts: self.memory_texts(&passages).await?, work: Work::MemoryVectors(passages) })
    }

    pub(super) async fn memory_texts(&mut self, passages: &[Passage]) -> Result<Vec<String>> {
        let claims = self.claims(&Vec::from_iter(passages.iter().map(|passage| passage.attributes.id))).await?;
        let text_of = |passage: &Passage| {
            let statement =
                claims.iter().map(|claim| &claim.statement).find(|statement| statement.id == passage.attributes.id)?;
            let (context, text) = (statement.context(), statement.text.get(passage.bytes.clone())?);
            Some(if context.is_empty() { text.to_owned() } else { format!("{context}: {text}") })
        };
        Ok(passages.iter().map(|passage| text_of(passage).unwrap_or_default()).collect())
    }

    async fn message_vectors(&mut self, size: usize) -> Result<Job> {
        let passages: Vec<Passage> = self.messages.unembedded().take(size).collect();
        let messages = self.messages_of(&Vec::from_iter(passages.iter().map(|passage| passage.attributes))).await?;
        let text_of =
            |passage: &Passage, message: Option<Message>| Some(message?.text.get(passage.bytes.clone())?.to_owned());
        let texts =
            passages.iter().zip(messages).map(|(passage, message)| text_of(passage, message).unwrap_or_default());
        Ok(Job { texts: texts.collect(), work: Work::MessageVectors(passages) })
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

    /// Reads `size` unread messages, from the chats with the newest ones.
    async fn extraction(&mut self, size: usize) -> Result<Job> {
        let newest = self.newest_unread(size);
        let (mut readings, mut allowance) = (Vec::<Reading>::new(), size);
        for chat in newest.iter().map(|entry| entry.chat) {
            if allowance == 0 || readings.iter().any(|reading| reading.chat == chat) {
                continue;
            }
            let Transcript { record, mut messages } = self
                .transcript(chat)
                .await?
                .ok_or_else(|| Error::damaged(&chat.to_string(), "an indexed chat is missing"))?;
            messages.retain(|message| !message.abandoned);
            let is_unread = |message: &Message| {
                self.messages.get(message.key).is_some_and(|entry| marks::has_all(&entry, marks::UNREAD))
            };
            let from = messages
                .iter()
                .position(is_unread)
                .ok_or_else(|| Error::damaged(&chat.to_string(), "an indexed message is missing"))?;
            let count = messages[from..].iter().take(allowance).take_while(|message| is_unread(message)).count();
            allowance -= count;
            messages.truncate(from + count);
            let candidates = extract::candidates(&record.conversation, &messages, from);
            readings.push(Reading { chat, messages, title: record.conversation.title, from, candidates });
        }
        let candidates = readings.iter().flat_map(|reading| &reading.candidates);
        Ok(Job {
            texts: candidates.map(|candidate| candidate.sentence().to_owned()).collect(),
            work: Work::Extraction(readings),
        })
    }

    async fn finish_readings(&mut self, readings: &[Reading], vectors: &[Vec<f32>]) -> Result<()> {
        self.records.want(&CHATS, readings.iter().map(|reading| reading.chat));
        let mut vectors = vectors.iter();
        for reading in readings {
            let classifier = &self.brain()?.classifier;
            let judged = reading.candidates.iter().zip(&mut vectors);
            let statements = judged
                .filter_map(|(candidate, vector)| extract::judge(candidate.clone(), vector, classifier))
                .collect();
            let Some(transcript) = self.transcript(reading.chat).await? else { continue };
            let shown = transcript.messages.iter().filter(|message| !message.abandoned);
            if shown.take(reading.messages.len()).eq(&reading.messages)
                && transcript.record.conversation.title == reading.title
            {
                self.add_statements(transcript, statements).await?;
                for message in &reading.messages[reading.from..] {
                    self.messages.update(message.key, |entry| entry.flags &= !marks::UNREAD);
                }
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
