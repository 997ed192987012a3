//! Work that nobody waits for, in jobs: the engine says what the model must see, anyone runs it, and the engine stores the result.
//! What is left to do is recorded in the indexes, so it survives a restart, and a job done twice does no harm.

use std::collections::BTreeSet;

use super::{
    checking,
    extraction::{self, Run},
};
use crate::{
    Error, Result,
    chats::{retention, transcripts},
    db::{
        Database, ReadTx,
        tables::{CHATS, STATEMENTS},
    },
    embed::{Comparison, Judgement, Model, PASSAGE_TOKENS, Space},
    extract,
    memories::{
        judging,
        vectors::{self, in_context},
    },
    record::{Id, Message, Role, Statement, Time, shared},
    search::Passage,
    store::Store,
    text::canonical::bytes_of,
    transaction,
};

/// Texts in a job when the engine embeds for itself.
pub const OWN_JOB_SIZE: usize = 64;
const PAIRS_A_STATEMENT: usize = 2;

pub struct Job {
    /// To embed within [`PASSAGE_TOKENS`].
    pub texts: Vec<String>,
    /// For [`Model::read`].
    pub windows: Vec<String>,
    /// For [`Model::compare`].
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

    pub(crate) fn embeds_messages(&self) -> bool {
        matches!(self.work, Work::MessageVectors(_))
    }

    /// Runs the model on this thread.
    pub(crate) fn run(&self, model: &dyn Model) -> Result<Done> {
        let texts: Vec<&str> = self.texts.iter().map(String::as_str).collect();
        let vectors = model.embed(self.space(), &texts, PASSAGE_TOKENS)?;
        let judgements = self.windows.iter().map(|window| model.read(window)).collect::<Result<_>>()?;
        Ok(Done { vectors, judgements, comparisons: model.compare(&self.pairs)? })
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
        /// Those of them that are the user's own. They are read first, and recall is useful once they are done.
        pub turns: u32,
        /// Passages and memories with no vector yet, which are found by keyword meanwhile, and notes that are yet to
        /// be compared with earlier ones.
        pub passages: u32,
    }
}

pub fn backlog(tx: &ReadTx<impl Store>) -> Result<Backlog> {
    let passages = tx.messages.unembedded_count() + tx.memories.unembedded_count() + tx.excerpts.unembedded_count();
    let passages = passages + judging::unjudged(&tx.memories).count();
    let [turns, replies] = [Role::User, Role::Assistant].map(|role| extraction::unread(tx, role).count() as u32);
    Ok(Backlog { messages: turns + replies, turns, passages: passages as u32 })
}

/// Replies are read late, since they are most of the text and recall needs them least.
pub async fn next_job(db: &mut Database<impl Store>, size: usize, now: Time) -> Result<Option<Job>> {
    db.embedder.require()?;
    checking::tidy_if_due(db, now).await?;
    transaction::read(db, async |tx| {
        if tx.memories.unembedded_count() > 0 {
            memory_vectors(tx, size).await.map(Some)
        } else if tx.excerpts.unembedded_count() > 0 {
            let passages = Vec::from_iter(tx.excerpts.unembedded().take(size));
            Ok(Some(Job::new(excerpt_texts(tx, &passages).await?, Work::ExcerptVectors(passages))))
        } else if extraction::unread(tx, Role::User).next().is_some() {
            reading(tx, Role::User, size).await.map(Some)
        } else if let ids @ [_, ..] = &judging::newest_unjudged(&tx.memories, size.div_ceil(PAIRS_A_STATEMENT))[..] {
            let pairs = judging::pairs_for(tx, ids).await?;
            Ok(Some(Job { pairs, ..Job::new(Vec::new(), Work::Judging(ids.to_vec())) }))
        } else if extraction::unread(tx, Role::Assistant).next().is_some() {
            reading(tx, Role::Assistant, size).await.map(Some)
        } else if let chats @ [_, ..] = &retention::overdue_chats(tx, size, now)[..] {
            Ok(Some(Job::new(Vec::new(), Work::Retention(chats.to_vec()))))
        } else if tx.messages.unembedded_count() > 0 {
            message_vectors(tx, size).await.map(Some)
        } else {
            Ok(None)
        }
    })
    .await
}

pub async fn finish_job(db: &mut Database<impl Store>, job: &Job, done: &Done, now: Time) -> Result<()> {
    let Done { vectors, judgements, comparisons } = done;
    let given = [vectors.len(), judgements.len(), comparisons.len()];
    let wanted = [job.texts.len(), job.windows.len(), job.pairs.len()];
    if given != wanted {
        return Err(Error::InvalidArgument(format!("{given:?} results for {wanted:?} texts, windows and pairs")));
    }
    transaction::write(db, now, async |tx| {
        let (index, passages) = match &job.work {
            Work::MemoryVectors(passages) => {
                passages.iter().zip(vectors).for_each(|(passage, vector)| vectors::set(tx, passage, vector));
                return Ok(());
            }
            Work::MessageVectors(passages) => (tx.messages_mut(), passages),
            Work::ExcerptVectors(passages) => (tx.excerpts_mut(), passages),
            Work::Reading(runs) => return extraction::finish_runs(tx, runs, judgements).await,
            Work::Labels(statements) => return extraction::finish_labels(tx, statements, judgements).await,
            Work::Judging(ids) => return judging::judge(tx, ids, &job.pairs, comparisons).await,
            Work::Retention(chats) => return retention::drop_overdue_text(tx, chats, now).await,
        };
        passages.iter().zip(vectors).for_each(|(passage, vector)| index.set_vector(passage, vector));
        Ok(())
    })
    .await
}

async fn reading(tx: &mut ReadTx<impl Store>, role: Role, size: usize) -> Result<Job> {
    let runs = extraction::next_runs(tx, role, size).await?;
    let windows = runs.iter().flat_map(Run::windows).collect();
    Ok(Job { windows, ..Job::new(Vec::new(), Work::Reading(runs)) })
}

/// Labels come first, since a subject is part of what is embedded.
async fn memory_vectors(tx: &mut ReadTx<impl Store>, size: usize) -> Result<Job> {
    let passages: Vec<Passage> = tx.memories.unembedded().take(size).collect();
    let ids = BTreeSet::from_iter(passages.iter().map(|passage| passage.attributes.id));
    let mut statements = tx.records.get_all(&STATEMENTS, &Vec::from_iter(ids)).await?;
    statements.retain(|statement| statement.unlabelled);
    if !statements.is_empty() {
        let windows = statements.iter().map(|statement| extract::window(statement).text).collect();
        return Ok(Job { windows, ..Job::new(Vec::new(), Work::Labels(statements)) });
    }
    Ok(Job::new(vectors::texts(tx, &passages).await?, Work::MemoryVectors(passages)))
}

async fn message_vectors(tx: &mut ReadTx<impl Store>, size: usize) -> Result<Job> {
    let passages: Vec<Passage> = tx.messages.unembedded().take(size).collect();
    let messages =
        transcripts::messages_of(tx, &Vec::from_iter(passages.iter().map(|passage| passage.attributes))).await?;
    let text_of =
        |passage: &Passage, message: Option<Message>| Some(message?.text.get(passage.bytes.clone())?.to_owned());
    let texts = passages.iter().zip(messages).map(|(passage, message)| text_of(passage, message).unwrap_or_default());
    Ok(Job::new(texts.collect(), Work::MessageVectors(passages)))
}

async fn excerpt_texts(tx: &mut ReadTx<impl Store>, passages: &[Passage]) -> Result<Vec<String>> {
    let entries = Vec::from_iter(passages.iter().map(|passage| passage.attributes));
    tx.records.want(&CHATS, entries.iter().map(|entry| entry.chat));
    let mut texts = Vec::with_capacity(passages.len());
    for (passage, message) in passages.iter().zip(transcripts::messages_of(tx, &entries).await?) {
        let title = tx.records.get(&CHATS, passage.attributes.chat).await?.and_then(|chat| chat.conversation.title);
        let text = message.as_ref().and_then(|Message { text, .. }| {
            text[bytes_of(text, &[passage.attributes.id.span()]).remove(0)].get(passage.bytes.clone())
        });
        texts.push(in_context(&title.unwrap_or_default(), text.unwrap_or_default()));
    }
    Ok(texts)
}
