//! What becomes a memory: nothing from everyday prompts, and what the labelled sets say should.

use std::collections::HashMap;

use aforesaid::{
    embed::Model,
    extract::{Said, statements},
    reading::{Tokens, windows},
    record::{Conversation, Id, Message, Origin, Role, Scope, Statement, Trigger},
    text::secrets::redact,
};
use anyhow::Result;
use serde::Deserialize;

use crate::{
    Context, Score,
    data::{self, Label, Prompt, Stranger},
};

/// Memora's first users were read while the product was made. The rest are unseen.
const MEMORA_USERS_READ: usize = 3;

#[derive(Deserialize)]
struct InPassing {
    id: String,
    lang: String,
    text: String,
    keeps: Vec<String>,
}

/// The statements of each message, by its id.
struct Found(HashMap<String, Vec<Statement>>);

pub fn run(context: &Context) -> Result<Vec<Score>> {
    let mut scores = Vec::new();
    for set in ["urs", "alignbench"].into_iter().filter(|set| context.wants(set)) {
        scores.extend(everyday_prompts(context, set)?);
    }
    if context.wants("prefeval") {
        scores.extend(preferences(context)?);
    }
    if context.wants("in-passing") {
        scores.extend(in_passing(context)?);
    }
    if context.wants("real-chats") && !context.quick {
        scores.push(real_chats(context)?);
    }
    if context.wants("memora") && !context.quick {
        let mut users = Vec::from_iter(data::by_user(context.read("memora", "conversations")?).into_values());
        let unseen = users.split_off(MEMORA_USERS_READ.min(users.len()));
        scores.extend(labelled(context, "memora", "unseen users", &unseen.concat(), Some(0.85))?);
        scores.extend(labelled(context, "memora", "users read", &users.concat(), None)?);
    }
    if context.wants("realmem") && !context.quick {
        scores.extend(labelled(context, "realmem", "all users", &context.read("realmem", "conversations")?, None)?);
    }
    Ok(scores)
}

fn everyday_prompts(context: &Context, set: &str) -> Result<Vec<Score>> {
    let prompts: Vec<Prompt> = context.read(set, "prompts")?;
    let found = Found::alone(context, prompts.iter().map(|prompt| (&prompt.id, &prompt.text)))?;
    let score = |name: &str, step: usize, counts: fn(&Statement) -> bool| {
        let prompts = Vec::from_iter(prompts.iter().step_by(step));
        let errors = Vec::from_iter(prompts.iter().filter_map(|prompt| found.first(&prompt.id, counts)));
        Score::share(format!("extraction, {set}: {name}"), errors.len(), prompts.len()).with_errors(errors)
    };
    Ok(vec![
        score("prompts that give an active memory", 1, is_active).at_most(0.03),
        score("active or pending", 1, is_memory).at_most(0.10),
        score("active, unseen odd lines", 2, is_active).with_errors(Vec::new()),
        score("active or pending, unseen odd lines", 2, is_memory).with_errors(Vec::new()),
    ])
}

/// No label says which of these are right, so `--errors` lists them all, to be read.
fn real_chats(context: &Context) -> Result<Score> {
    let started_at = "2026-04-02T09:00:00Z".parse()?;
    let chat = |Stranger { id, turns }: Stranger| {
        let exchanges = turns.into_iter().flat_map(|text| [(Role::User, text), (Role::Assistant, "OK.".to_owned())]);
        let message = |(role, text)| data::Message { id: None, role, speaker: None, text, at: None };
        data::Conversation { user: String::new(), id, started_at, messages: exchanges.map(message).collect() }
    };
    let chats = Vec::from_iter(context.read("real-chats", "test")?.into_iter().map(chat));
    let active = Found::in_chats(context, &chats)?.0.into_values().flatten().filter(is_active);
    let mut notes = Vec::from_iter(active.map(|note| format!("{}: {}", note.source.conversation, note.text)));
    notes.sort();
    notes.dedup();
    let name = format!("extraction, real chats: active notes from {} chats", chats.len());
    Ok(Score::new(name, notes.len() as f64).with_errors(notes))
}

fn preferences(context: &Context) -> Result<Vec<Score>> {
    let labels: Vec<Label> = context.read("prefeval", "messages")?;
    let found = Found::alone(context, labels.iter().map(|label| (&label.id, &label.text)))?;
    let score = |name: &str, step: usize| {
        let (kept, missed): (Vec<_>, Vec<_>) =
            labels.iter().step_by(step).partition(|label| found.first(&label.id, is_active).is_some());
        Score::share(format!("extraction, prefeval: {name}"), kept.len(), kept.len() + missed.len())
            .with_errors(missed.iter().map(|label| format!("{}: missed {}", label.id, label.text)).collect())
    };
    Ok(vec![score("preferences active", 1).at_least(0.92), score("unseen odd lines", 2).with_errors(Vec::new())])
}

fn in_passing(context: &Context) -> Result<Vec<Score>> {
    let lines: Vec<InPassing> = context.read_own("in-passing")?;
    let found = Found::alone(context, lines.iter().map(|line| (&line.id, &line.text)))?;
    let is_kept = |line: &&InPassing| {
        let holds_all = |text: String| line.keeps.iter().all(|part| text.contains(&part.to_lowercase()));
        found.of(&line.id).iter().any(|statement| is_active(statement) && holds_all(statement.text.to_lowercase()))
    };
    let score = |name: &str, languages: &[&str]| {
        let (kept, missed): (Vec<_>, Vec<_>) =
            lines.iter().filter(|line| languages.contains(&&*line.lang)).partition(is_kept);
        Score::share(format!("extraction, said in passing: {name}"), kept.len(), kept.len() + missed.len())
            .with_errors(missed.iter().map(|line| format!("{}: missed {}", line.id, line.text)).collect())
    };
    Ok(vec![
        score("active", &["en", "zh"]).at_least(0.75).with_errors(Vec::new()),
        score("English", &["en"]),
        score("Chinese", &["zh"]),
    ])
}

/// A message is predicted when it adds, changes or removes a memory.
fn labelled(
    context: &Context,
    set: &str,
    part: &str,
    conversations: &[data::Conversation],
    target: Option<f64>,
) -> Result<Vec<Score>> {
    let found = Found::in_chats(context, conversations)?;
    let mut labels: Vec<Label> = context.read(set, "messages")?;
    // Edits to a dictated document and logs of spending are not what this product keeps.
    labels.retain(|label| {
        found.0.contains_key(&label.id) && !matches!(label.category.as_deref(), Some("document" | "log"))
    });
    let (mut right, mut wrong, mut missed) = (0, Vec::new(), Vec::new());
    for label in &labels {
        match (found.first(&label.id, |statement| statement.trigger != Trigger::Instruction), label.should_remember) {
            (Some(_), true) => right += 1,
            (Some(kept), false) => wrong.push(kept),
            (None, true) => missed.push(format!("{}: missed {}", label.id, label.text)),
            (None, false) => {}
        }
    }
    let name = |measure: &str| format!("extraction, {set}, {part}: {measure}");
    let f1 = Score::new(name("F1"), (2 * right) as f64 / (2 * right + wrong.len() + missed.len()) as f64);
    Ok(vec![
        Score::share(name("precision"), right, right + wrong.len()).with_errors(wrong),
        Score::share(name("recall"), right, right + missed.len()).with_errors(missed),
        target.into_iter().fold(f1, Score::at_least),
    ])
}

fn is_active(statement: &Statement) -> bool {
    matches!(statement.trigger, Trigger::Request | Trigger::StandingRequest | Trigger::Conclusion)
}

fn is_memory(statement: &Statement) -> bool {
    is_active(statement) || statement.trigger == Trigger::Guess
}

impl Found {
    /// Each text is the only message of a chat.
    fn alone<'a>(context: &Context, texts: impl Iterator<Item = (&'a String, &'a String)>) -> Result<Self> {
        let started_at = "2026-04-02T09:00:00Z".parse()?;
        let chat = |(id, text): (&String, &String)| {
            let message =
                data::Message { id: Some(id.clone()), role: Role::User, speaker: None, text: text.clone(), at: None };
            data::Conversation { user: String::new(), id: id.clone(), started_at, messages: vec![message] }
        };
        Self::in_chats(context, &Vec::from_iter(texts.map(chat)))
    }

    fn in_chats(context: &Context, chats: &[data::Conversation]) -> Result<Self> {
        let mut found = HashMap::new();
        for chat in chats {
            let (id, scope, origin) = (chat.id.clone(), Scope::default(), Origin::Imported);
            let conversation = Conversation { id, title: None, scope, origin, summary: None };
            let message = |(index, said): (usize, &data::Message)| Message {
                key: Id::of_message(conversation.key(), said.role, "", index as u32),
                alias: said.id.clone(),
                role: said.role,
                speaker: said.speaker.clone(),
                at: said.at.or(Some(chat.started_at)),
                text: redact(&said.text).into_owned(),
                abandoned: false,
            };
            let messages = Vec::from_iter(chat.messages.iter().enumerate().map(message));
            for (position, message) in messages.iter().enumerate() {
                let windows = windows(&messages, position);
                let judgements =
                    Result::<Vec<_>, _>::from_iter(windows.iter().map(|one| context.model.read(&one.text)))?;
                let said = Said { conversation: &conversation, message, tokens: &Tokens::of(&windows, &judgements) };
                found.insert(message.id(), statements(said, messages[..position].last()));
            }
        }
        Ok(Self(found))
    }

    fn of(&self, message: &str) -> &[Statement] {
        self.0.get(message).map_or(&[], Vec::as_slice)
    }

    /// The first statement of a message that counts, as a line for the list of errors.
    fn first(&self, message: &str, counts: fn(&Statement) -> bool) -> Option<String> {
        self.of(message).iter().find(|statement| counts(statement)).map(|kept| format!("{message}: kept {}", kept.text))
    }
}
