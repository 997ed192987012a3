//! The behaviour cases, by the README of `cases/`.

use aforesaid::{
    engine::{ExportFormat, ListOptions, RecallOptions},
    record::Status,
};
use anyhow::Result;
use pollster::block_on;
use serde::Deserialize;

use crate::{
    Context, Score,
    data::{Conversation, read_lines},
    learn,
};

/// The kinds that are scored together, and how many of their cases may fail.
const GROUPS: [(&[&str], usize); 4] = [
    (&["junk", "secret", "feedback-loop"], 0),
    (&["extract"], 1),
    (&["supersede", "keep-both"], 1),
    (&["recall", "no-recall"], 1),
];

#[derive(Deserialize)]
struct Case {
    id: String,
    kind: String,
    conversations: Vec<Conversation>,
    prompt: Option<String>,
    expect: Expectations,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Expectations {
    active_contains: Vec<String>,
    active_lacks: Vec<String>,
    max_memories: Option<usize>,
    block_contains: Vec<String>,
    block_lacks: Vec<String>,
    block_empty: bool,
    stored_lacks: Vec<String>,
}

struct Outcome {
    faults: Vec<String>,
    /// Everything expected is in an active memory, and not just a pending one.
    all_active: bool,
    /// Nothing expected is missing.
    all_kept: bool,
}

/// The same for the cases that are modelled on reports.
const REPORTED_GROUPS: [(&[&str], usize); 4] =
    [(&["junk", "extract", "feedback-loop"], 5), (&["supersede", "keep-both"], 2), (&["secret"], 0), (&["recall"], 2)];

pub fn run(context: &Context) -> Result<Vec<Score>> {
    let mut scores = of_file(context, "behaviour", GROUPS)?;
    scores.extend(of_file(context, "reported", REPORTED_GROUPS)?);
    Ok(scores)
}

fn of_file(context: &Context, name: &str, groups: [(&[&str], usize); 4]) -> Result<Vec<Score>> {
    let cases: Vec<Case> = read_lines(&context.folder.join(format!("cases/{name}.jsonl")))?;
    let outcomes = cases.iter().map(|case| play(context, case)).collect::<Result<Vec<_>>>()?;
    let score = |kinds: &[&str], what: &str, allowed: usize, passes: fn(&Outcome) -> bool| {
        let group: Vec<_> =
            cases.iter().zip(&outcomes).filter(|(case, _)| kinds.contains(&case.kind.as_str())).collect();
        let failed = group.iter().filter(|(_, outcome)| !passes(outcome));
        let errors: Vec<_> =
            failed.map(|(case, outcome)| format!("{}: {}", case.id, outcome.faults.join("; "))).collect();
        Score::share(format!("cases, {name}: {} {what}", kinds.join(", ")), group.len() - errors.len(), group.len())
            .at_least(group.len().saturating_sub(allowed) as f64 / group.len() as f64)
            .with_errors(errors)
    };
    let mut scores =
        Vec::from(groups.map(|(kinds, allowed)| score(kinds, "pass", allowed, |outcome| outcome.faults.is_empty())));
    scores.push(score(&["extract"], "give an active memory", 2, |outcome| outcome.all_active));
    scores.push(score(&["keep-both"], "lose no memory", 0, |outcome| outcome.all_kept));
    Ok(scores)
}

fn play(context: &Context, case: &Case) -> Result<Outcome> {
    let mut engine = context.engine()?;
    for conversation in &case.conversations {
        learn(&mut engine, conversation)?;
    }
    let latest = case.conversations.iter().map(|conversation| conversation.started_at).max();
    let now = latest.ok_or_else(|| anyhow::anyhow!("{} has no conversation", case.id))?.plus_days(1.0);
    let mut texts = |status| -> Result<Vec<String>> {
        let memories = block_on(engine.list(&ListOptions { status: Some(status), ..ListOptions::default() }, now))?;
        Ok(memories.into_iter().map(|memory| memory.text).collect())
    };
    let active = texts(Status::Active)?;
    let current = [active.clone(), texts(Status::Pending)?].concat();
    let block = match &case.prompt {
        Some(prompt) => block_on(engine.recall(prompt, &RecallOptions::default(), now))?.block,
        None => String::new(),
    };
    let mut stored = String::new();
    block_on(engine.export(ExportFormat::Jsonl, now, |piece| stored.push_str(piece)))?;

    let expect = &case.expect;
    let wrong = |place: &str, text: &str, parts: &[String], wanted: bool| -> Vec<String> {
        let parts = parts.iter().filter(|part| text.to_lowercase().contains(&part.to_lowercase()) != wanted);
        parts.map(|part| format!("{part:?} is {} {place}", if wanted { "not in" } else { "in" })).collect()
    };
    let lost = wrong("a memory", &current.join("\n"), &expect.active_contains, true);
    let all_kept = lost.is_empty();
    let mut faults = lost;
    faults.extend(wrong("an active memory", &active.join("\n"), &expect.active_lacks, false));
    faults.extend(wrong("the block", &block, &expect.block_contains, true));
    faults.extend(wrong("the block", &block, &expect.block_lacks, false));
    faults.extend(wrong("the export", &stored, &expect.stored_lacks, false));
    faults.extend(expect.max_memories.filter(|most| current.len() > *most).map(|most| format!("over {most} memories")));
    faults.extend((expect.block_empty && !block.is_empty()).then(|| "the block is not empty".to_owned()));
    if !faults.is_empty() {
        faults.push(format!("memories: {current:?}"));
    }
    Ok(Outcome {
        faults,
        all_kept,
        all_active: wrong("", &active.join("\n"), &expect.active_contains, true).is_empty(),
    })
}
