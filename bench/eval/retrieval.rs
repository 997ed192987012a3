//! How much of each question's evidence a search of messages finds.

use std::path::Path;

use aforesaid::{
    Engine,
    engine::{SearchIn, SearchOptions},
    record::{Role, Time},
    store::RamStore,
};
use anyhow::Result;
use pollster::block_on;
use serde::Deserialize;

use crate::{
    Context, Score,
    data::{self, Conversation, Message, Question},
};

struct Set {
    name: &'static str,
    /// How many results count.
    places: usize,
    /// Whether the results are the conversations that the messages are in.
    by_conversation: bool,
    fraction: Option<f64>,
    any: Option<f64>,
}

const fn set(name: &'static str, places: usize, fraction: Option<f64>) -> Set {
    Set { name, places, by_conversation: false, fraction, any: None }
}

/// The project's own fitting set, and its folder.
const FITTED: &str = "training/search";
const SETS: [Set; 7] = [
    Set { any: Some(0.86), ..set("locomo", 10, Some(0.79)) },
    Set { by_conversation: true, ..set("realmem", 5, Some(0.68)) },
    set("beam", 10, Some(0.48)),
    set("prefeval", 5, Some(0.87)),
    set("memdaily", 5, Some(0.93)),
    set("memdaily-pooled", 10, None),
    set(FITTED, 4, None),
];
/// The one set that is cheap to embed whole.
const QUICK_SET: &str = "prefeval";
/// Enough messages to come from five conversations.
const MESSAGES_FOR_CONVERSATIONS: usize = 100;

pub fn run(context: &Context) -> Result<Vec<Score>> {
    let mut scores = Vec::new();
    for set in SETS.iter().filter(|set| context.wants(set.name) && (!context.quick || set.name == QUICK_SET)) {
        let (fractions, errors) = score(context, set)?;
        let mean = |of: fn(f64) -> f64| fractions.iter().copied().map(of).sum::<f64>() / fractions.len() as f64;
        let figure = |metric: &str, value: f64, target: Option<f64>| {
            let unit = if set.by_conversation { "conversations" } else { "messages" };
            let score = Score::new(
                format!("{}: {unit}, {metric}@{} ({} questions)", set.name, set.places, fractions.len()),
                value,
            );
            target.into_iter().fold(score, Score::at_least)
        };
        scores.push(figure("fraction", mean(|fraction| fraction), set.fraction).with_errors(errors));
        scores.extend(set.any.map(|target| figure("any", mean(f64::ceil), Some(target))));
    }
    Ok(scores)
}

/// The share of its evidence found for each question, and the questions that got none.
fn score(context: &Context, set: &Set) -> Result<(Vec<f64>, Vec<String>)> {
    let (conversations, questions) = match set.name {
        FITTED => read_fitted()?,
        name => (context.read(name, "conversations")?, context.read(name, "questions")?),
    };
    let (mut fractions, mut errors) = (Vec::new(), Vec::new());
    for (user, conversations) in data::by_user(conversations) {
        let mut engine = context.engine()?;
        for conversation in &conversations {
            block_on(engine.observe(&conversation.chat(), conversation.started_at))?;
        }
        let Some(now) = conversations.iter().map(|conversation| conversation.started_at).max() else { continue };
        block_on(engine.idle(now))?;
        for question in questions.iter().filter(|question| question.user == user) {
            let found = search(&mut engine, set, question, now)?;
            let evidence = if set.by_conversation { &question.evidence_conversations } else { &question.evidence };
            let held = evidence.iter().filter(|id| found.contains(id)).count();
            fractions.push(held as f64 / evidence.len() as f64);
            errors.extend((held == 0).then(|| format!("{:?} needs {}", question.text, evidence.join(", "))));
        }
    }
    Ok((fractions, errors))
}

#[derive(Deserialize)]
struct FittedStore {
    id: String,
    messages: Vec<String>,
    questions: Vec<FittedQuestion>,
}

#[derive(Deserialize)]
struct FittedQuestion {
    text: String,
    needs: Vec<usize>,
}

/// Each message is a chat of its own, so that none is found by its neighbours.
fn read_fitted() -> Result<(Vec<Conversation>, Vec<Question>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(FITTED);
    let started_at: Time = "2026-01-01".parse()?;
    let (mut conversations, mut questions) = (Vec::new(), Vec::new());
    for file in ["en.jsonl", "zh.jsonl"] {
        for store in data::read_lines::<FittedStore>(&folder.join(file))? {
            conversations.extend(store.messages.into_iter().enumerate().map(|(number, text)| Conversation {
                user: store.id.clone(),
                id: number.to_string(),
                started_at,
                messages: vec![Message {
                    id: Some(number.to_string()),
                    role: Role::User,
                    speaker: None,
                    text,
                    at: None,
                }],
            }));
            questions.extend(store.questions.into_iter().map(|FittedQuestion { text, needs }| Question {
                user: store.id.clone(),
                text,
                asked_at: None,
                evidence: needs.iter().map(usize::to_string).collect(),
                evidence_conversations: Vec::new(),
            }));
        }
    }
    Ok((conversations, questions))
}

/// The first distinct ids.
fn search(engine: &mut Engine<RamStore>, set: &Set, question: &Question, now: Time) -> Result<Vec<String>> {
    let limit = if set.by_conversation { MESSAGES_FOR_CONVERSATIONS } else { set.places };
    let options = SearchOptions {
        within: SearchIn::Messages,
        before: question.asked_at,
        limit: Some(limit as u32),
        ..SearchOptions::default()
    };
    let mut ids = Vec::new();
    for found in block_on(engine.search(&question.text, &options, question.asked_at.unwrap_or(now)))? {
        let id = if set.by_conversation { found.conversation } else { found.id };
        if ids.len() < set.places && !ids.contains(&id) {
            ids.push(id);
        }
    }
    Ok(ids)
}
