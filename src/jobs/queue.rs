//! Work that nobody waits for, in jobs: the engine says what the model must see, anyone runs it, and the engine stores the result.
//! What is left to do is recorded in the indexes, so it survives a restart, and a job done twice does no harm.

use std::collections::BTreeSet;

use super::{Engine, reading::Run, tables::STATEMENTS};
use crate::{
    Error, Result,
    embed::{Comparison, Judgement, PASSAGE_TOKENS, Space},
    extract,
    record::{Id, Message, Statement, Time, shared},
    search::Passage,
    store::Store,
};

/// Texts in a job when the engine embeds for itself.
const OWN_JOB_SIZE: usize = 64;
const PAIRS_A_STATEMENT: usize = 2;

pub struct Job {
    /// To embed within [`PASSAGE_TOKENS`].
    pub texts: Vec<String>,
    /// For [`Model::read`](crate::embed::Model::read).
    pub windows: Vec<String>,
    /// For [`Model::compare`](crate::embed::Model::compare).
    pub pairs: Vec<String>,
    work: Work,
}

/// What the model gave for each of a job's texts, windows and pairs.
#[derive(Default)]
pub struct Done {
    pub vectors: Vec<Vec<f32>>,
    pub judgements: Vec<Vec<Judgement>>,
    pub comparisons: Vec<Comparison>,
}

impl Job {
    /// What to embed the texts in.
    pub fn space(&self) -> Space {
        if matches!(self.work, Work::MemoryVectors(_) | Work::ExcerptVectors(_)) { Space::Help } else { Space::Meaning }
    }

    fn new(texts: Vec<String>, work: Work) -> Self {
        Self { texts, windows: Vec::new(), pairs: Vec::new(), work }
    }
}

enum Work {
    Labels(Vec<Statement>),
    MemoryVectors(Vec<Passage>),
    Reading(Vec<Run>),
    Judging(Vec<Id>),
    /// Chats with text to drop.
    Retention(Vec<Id>),
    ExcerptVectors(Vec<Passage>),
    MessageVectors(Vec<Passage>),
}

shared! {
    #[derive(Copy, Eq)]
    pub struct Backlog {
        /// Messages that are yet to be read.
        pub messages: u32,
        /// Passages and memories with no vector yet, which are found by keyword meanwhile, and notes that are yet to
        /// be compared with earlier ones.
        pub passages: u32,
    }
}

impl<S: Store> Engine<S> {
    pub async fn backlog(&mut self) -> Result<Backlog> {
        self.catch_up().await?;
        let passages =
            self.messages.unembedded_count() + self.memories.unembedded_count() + self.excerpts.unembedded_count();
        let passages = passages + self.unjudged().count();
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

    /// Runs the model for a job on this thread, and finishes it.
    pub async fn run_job(&mut self, job: &Job, now: Time) -> Result<()> {
        let texts: Vec<&str> = job.texts.iter().map(String::as_str).collect();
        let model = &self.brain()?.model;
        let vectors = model.embed(job.space(), &texts, PASSAGE_TOKENS)?;
        let judgements = job.windows.iter().map(|window| model.read(window)).collect::<Result<_>>()?;
        let done = Done { vectors, judgements, comparisons: model.compare(&job.pairs)? };
        self.finish_job(job, &done, now).await
    }

    /// About `size` texts of the most useful work: the vectors of notes and excerpts, which recall needs, then unread
    /// chats, verdicts and passages, the newest first. First it runs the health check, if that is due.
    pub async fn next_job(&mut self, size: usize, now: Time) -> Result<Option<Job>> {
        self.brain()?;
        self.tidy_if_due(now).await?;
        self.read(async |engine| {
            if engine.memories.unembedded_count() > 0 {
                engine.memory_vectors(size).await.map(Some)
            } else if engine.excerpts.unembedded_count() > 0 {
                let passages = Vec::from_iter(engine.excerpts.unembedded().take(size));
                Ok(Some(Job::new(engine.excerpt_texts(&passages).await?, Work::ExcerptVectors(passages))))
            } else if engine.unread().next().is_some() {
                let runs = engine.next_runs(size).await?;
                let windows = runs.iter().flat_map(Run::windows).collect();
                Ok(Some(Job { windows, ..Job::new(Vec::new(), Work::Reading(runs)) }))
            } else if let ids @ [_, ..] = &engine.newest_unjudged(size.div_ceil(PAIRS_A_STATEMENT))[..] {
                let pairs = engine.pairs_for(ids).await?;
                Ok(Some(Job { pairs, ..Job::new(Vec::new(), Work::Judging(ids.to_vec())) }))
            } else if let chats @ [_, ..] = &engine.overdue_chats(size, now)[..] {
                Ok(Some(Job::new(Vec::new(), Work::Retention(chats.to_vec()))))
            } else if engine.messages.unembedded_count() > 0 {
                engine.message_vectors(size).await.map(Some)
            } else {
                Ok(None)
            }
        })
        .await
    }

    pub async fn finish_job(&mut self, job: &Job, done: &Done, now: Time) -> Result<()> {
        let Done { vectors, judgements, comparisons } = done;
        let given = [vectors.len(), judgements.len(), comparisons.len()];
        let wanted = [job.texts.len(), job.windows.len(), job.pairs.len()];
        if given != wanted {
            return Err(Error::InvalidArgument(format!("{given:?} results for {wanted:?} texts, windows and pairs")));
        }
        self.write(now, async |engine| {
            let (index, passages) = match &job.work {
                Work::MemoryVectors(passages) => {
                    passages
                        .iter()
                        .zip(vectors)
                        .for_each(|(passage, vector)| engine.set_memory_vector(passage, vector));
                    return Ok(());
                }
                Work::MessageVectors(passages) => (&mut engine.messages, passages),
                Work::ExcerptVectors(passages) => (&mut engine.excerpts, passages),
                Work::Reading(runs) => return engine.finish_runs(runs, judgements).await,
                Work::Labels(statements) => return engine.finish_labels(statements, judgements).await,
                Work::Judging(ids) => return engine.judge(ids, &job.pairs, comparisons).await,
                Work::Retention(chats) => return engine.drop_overdue_text(chats, now).await,
            };
            passages.iter().zip(vectors).for_each(|(passage, vector)| index.set_vector(passage, vector));
            Ok(())
        })
        .await
    }

    pub(super) fn set_memory_vector(&mut self, passage: &Passage, vector: &[f32]) {
        self.memories.set_vector(passage, vector);
        self.reopen_around(passage.attributes.id);
    }

    /// Labels come first, since a subject is part of what is embedded.
    async fn memory_vectors(&mut self, size: usize) -> Result<Job> {
        let passages: Vec<Passage> = self.memories.unembedded().take(size).collect();
        let ids = BTreeSet::from_iter(passages.iter().map(|passage| passage.attributes.id));
        let mut statements = self.records.get_all(&STATEMENTS, &Vec::from_iter(ids)).await?;
        statements.retain(|statement| statement.unlabelled);
        if !statements.is_empty() {
            let windows = statements.iter().map(|statement| extract::window(statement).text).collect();
            return Ok(Job { windows, ..Job::new(Vec::new(), Work::Labels(statements)) });
        }
        Ok(Job::new(self.memory_texts(&passages).await?, Work::MemoryVectors(passages)))
    }

    pub(super) async fn memory_texts(&mut self, passages: &[Passage]) -> Result<Vec<String>> {
        let claims = self.claims(&Vec::from_iter(passages.iter().map(|passage| passage.attributes.id))).await?;
        let text_of = |passage: &Passage| {
            let statement =
                claims.iter().map(|claim| &claim.statement).find(|statement| statement.id == passage.attributes.id)?;
            Some(in_context(&statement.context(), statement.text.get(passage.bytes.clone())?))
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
        Ok(Job::new(texts.collect(), Work::MessageVectors(passages)))
    }
}

/// What is embedded for a note or an excerpt, as in `training/tune/stores.py`.
pub(super) fn in_context(context: &str, text: &str) -> String {
    if context.is_empty() { text.trim().to_owned() } else { format!("{context}: {}", text.trim()) }
}
