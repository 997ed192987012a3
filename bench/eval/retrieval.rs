//! How much of each question's evidence a search of messages finds.

use aforesaid::{
    Engine,
    engine::{SearchIn, SearchOptions},
    record::Time,
    store::RamStore,
};
use anyhow::Result;
use pollster::block_on;

use crate::{
    Context, Score,
    data::{self, Question},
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

const SETS: [Set; 6] = [
    Set { any: Some(0.86), ..set("locomo", 10, Some(0.79)) },
    Set { by_conversation: true, ..set("realmem", 5, Some(0.68)) },
    set("beam", 10, Some(0.48)),
    set("prefeval", 5, Some(0.87)),
    set("memdaily", 5, Some(0.93)),
    set("memdaily-pooled", 10, None),
];
/// The one set that is cheap to embed whole. It misses its target, so a quick run only guards against a fall.
const QUICK_SETS: [Set; 1] = [set("prefeval", 5, Some(0.82))];
/// Enough messages to come from five conversations.
const MESSAGES_FOR_CONVERSATIONS: usize = 100;

pub fn run(context: &Context) -> Result<Vec<Score>> {
    let mut scores = Vec::new();
    let sets: &[Set] = if context.quick { &QUICK_SETS } else { &SETS };
    for set in sets.iter().filter(|set| context.wants(set.name)) {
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
    let questions: Vec<Question> = context.read(set.name, "questions")?;
    let (mut fractions, mut errors) = (Vec::new(), Vec::new());
    for (user, conversations) in data::by_user(context.read(set.name, "conversations")?) {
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
