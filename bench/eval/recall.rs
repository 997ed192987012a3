//! Blocks, by the whole path from `observe` to `recall`: whether they hold what was needed, and stay away otherwise.

use std::collections::BTreeMap;

use aforesaid::{
    Engine,
    engine::{RecallOptions, RememberOptions},
    recall::{Recall, RecallItem},
    record::{Evidence, Kind, Tier, Time},
    store::RamStore,
};
use anyhow::Result;
use pollster::block_on;
use serde::Deserialize;

use crate::{
    Context, Score,
    data::{Conversation, Prompt, Question, by_user},
    learn,
};

/// `--errors` lists about this many blocks of a set, evenly spaced, for reading.
const BLOCKS_TO_READ: usize = 100;

pub fn run(context: &Context) -> Result<Vec<Score>> {
    let mut scores = Vec::new();
    if context.wants("personas") {
        scores.extend(personas(context)?);
    }
    if context.quick {
        return Ok(scores);
    }
    let everyday = || -> Result<Vec<Prompt>> {
        Ok([context.read("urs", "prompts")?, context.read("alignbench", "prompts")?].concat())
    };
    if context.wants("prefeval") {
        let (answers, needless) = replay(context, "prefeval", &everyday()?)?;
        scores.extend(answers.scores("prefeval"));
        scores.push(needless.score("prefeval: urs and alignbench prompts with a block").at_most(0.05));
    }
    if context.wants("memdaily-pooled") {
        let mut chinese = everyday()?;
        chinese.retain(|prompt| prompt.text.chars().any(aforesaid::text::is_han));
        let (answers, needless) = replay(context, "memdaily-pooled", &chinese)?;
        scores.extend(answers.scores("memdaily-pooled"));
        scores.push(needless.score("memdaily-pooled: Chinese everyday prompts with a block").at_most(0.1));
    }
    if context.wants("realmem") {
        scores.extend(replay(context, "realmem", &[])?.0.scores("realmem"));
    }
    Ok(scores)
}

/// Cases, and those of them that count.
#[derive(Default)]
struct Tally {
    of: usize,
    count: usize,
    errors: Vec<String>,
}

impl Tally {
    fn expect(&mut self, is_met: bool, prompt: &str, recall: &Recall) {
        self.of += 1;
        self.count += usize::from(is_met);
        self.errors.extend((!is_met).then(|| shown(prompt, recall)));
    }

    fn expect_nothing(&mut self, prompt: &str, recall: &Recall) {
        self.of += 1;
        self.count += usize::from(!recall.block.is_empty());
        self.errors.extend((!recall.block.is_empty()).then(|| shown(prompt, recall)));
    }

    fn score(self, name: &str) -> Score {
        Score::share(format!("recall, {name}"), self.count, self.of).with_errors(self.errors)
    }
}

fn shown(prompt: &str, recall: &Recall) -> String {
    format!("{prompt} => {:?}", Vec::from_iter(recall.items.iter().map(|item| &item.text)))
}

#[derive(Default)]
struct Answers {
    found: Tally,
    /// Questions for which some active memory comes from the evidence: without which only an excerpt can hold it.
    findable: usize,
    blocks: Vec<String>,
    tokens: u32,
}

impl Answers {
    fn scores(self, set: &str) -> [Score; 3] {
        let sample =
            (0..BLOCKS_TO_READ).filter_map(|place| self.blocks.get(place * self.blocks.len() / BLOCKS_TO_READ));
        let tokens =
            Score::new(format!("recall, {set}: tokens in a block"), f64::from(self.tokens) / self.blocks.len() as f64);
        [
            Score::share(
                format!("recall, {set}: an active memory comes from the evidence"),
                self.findable,
                self.found.of,
            ),
            self.found.score(&format!("{set}: the block holds evidence")).at_least(0.6),
            tokens.at_most(200.0).with_errors(sample.cloned().collect()),
        ]
    }
}

/// Observes each user's chats in order, asking each question at its time. `everyday` prompts are dealt among the users.
fn replay(context: &Context, set: &str, everyday: &[Prompt]) -> Result<(Answers, Tally)> {
    let users = by_user(context.read(set, "conversations")?);
    let questions: Vec<Question> = context.read(set, "questions")?;
    let (mut answers, mut needless) = (Answers::default(), Tally::default());
    for (number, (user, chats)) in users.iter().enumerate() {
        let mut engine = context.engine()?;
        let end = chats.iter().map(|chat| chat.started_at).max().expect("a user has chats").plus_days(1.0);
        let mut own: Vec<&Question> = questions.iter().filter(|question| question.user == *user).collect();
        own.sort_by_key(|question| question.asked_at.unwrap_or(end));
        let mut unread = chats.iter().peekable();
        for question in own {
            let now = question.asked_at.unwrap_or(end);
            while let Some(chat) = unread.next_if(|chat| chat.started_at < now) {
                learn(&mut engine, chat)?;
            }
            block_on(engine.idle(now))?;
            ask(&mut engine, question, chats, now, &mut answers)?;
        }
        for Prompt { text, .. } in everyday.iter().skip(number).step_by(users.len()) {
            needless.expect_nothing(text, &block_on(engine.recall(text, &RecallOptions::default(), end))?);
        }
    }
    Ok((answers, needless))
}

fn ask(
    engine: &mut Engine<RamStore>,
    question: &Question,
    chats: &[Conversation],
    now: Time,
    answers: &mut Answers,
) -> Result<()> {
    let messages = || chats.iter().flat_map(|chat| chat.messages.iter().map(move |message| (chat, message)));
    let labelled =
        messages().filter(|(_, message)| message.id.as_ref().is_some_and(|id| question.evidence.contains(id)));
    // A set may label only one of several messages with the same text.
    let texts: Vec<&String> = labelled.map(|(_, message)| &message.text).collect();
    let sources: Vec<_> = messages().filter(|(_, message)| texts.contains(&&message.text)).collect();
    let is_evidence = |said: &Evidence| {
        question.evidence_conversations.contains(&said.conversation)
            || sources.iter().any(|(chat, message)| chat.id == said.conversation && message.text.contains(&said.quote))
    };
    let mut active = block_on(engine.list(&Default::default(), now))?;
    active.retain(|memory| memory.evidence.iter().any(is_evidence));
    let recall = block_on(engine.recall(&question.text, &RecallOptions::default(), now))?;
    let holds = |item: &RecallItem| {
        active.iter().any(|memory| memory.id == item.id) || question.evidence_conversations.contains(&item.conversation)
    };
    answers.findable += usize::from(!active.is_empty());
    answers.found.expect(recall.items.iter().any(holds), &question.text, &recall);
    answers.tokens += recall.tokens;
    answers.blocks.extend((!recall.block.is_empty()).then(|| shown(&question.text, &recall)));
    Ok(())
}

#[derive(Deserialize)]
struct Persona {
    memories: Vec<Note>,
    prompts: Vec<Asked>,
}

#[derive(Deserialize)]
struct Note {
    id: String,
    text: String,
    kind: Kind,
}

#[derive(Deserialize)]
struct Asked {
    text: String,
    #[serde(default)]
    recent: Vec<String>,
    needs: Vec<String>,
    may: Vec<String>,
    /// A general question in the persona's own field.
    #[serde(default)]
    field: bool,
}

/// Personas left out of fitting, with the model and before it is up.
fn personas(context: &Context) -> Result<Vec<Score>> {
    let (now, personas): (Time, Vec<Persona>) = ("2026-01-05".parse()?, context.read_own("personas")?);
    let mut scores = Vec::new();
    for name in ["personas", "personas, by keyword alone"] {
        let [mut found, mut helpful, mut needless, mut in_field] = std::array::from_fn(|_| Tally::default());
        for persona in &personas {
            let mut engine =
                if name == "personas" { context.engine()? } else { block_on(Engine::open(RamStore::default()))? };
            let mut names = BTreeMap::new();
            for Note { id, text, kind } in &persona.memories {
                let options =
                    RememberOptions { kind: Some(*kind), tier: Some(Tier::Reference), ..RememberOptions::default() };
                names.insert(block_on(engine.remember(text, &options, now))?.id, id);
            }
            for Asked { text, recent, needs, may, field } in &persona.prompts {
                let recall = block_on(engine.recall(
                    text,
                    &RecallOptions { recent: recent.clone(), ..RecallOptions::default() },
                    now,
                ))?;
                let sent: Vec<&String> = recall.items.iter().filter_map(|item| names.get(&item.id).copied()).collect();
                match (needs.is_empty(), field) {
                    (true, true) => in_field.expect_nothing(text, &recall),
                    (true, false) => needless.expect_nothing(text, &recall),
                    (false, _) => found.expect(sent.iter().any(|id| needs.contains(id)), text, &recall),
                }
                sent.iter()
                    .filter(|id| !may.contains(id))
                    .for_each(|id| helpful.expect(needs.contains(id), text, &recall));
            }
        }
        scores.extend([
            found.score(&format!("{name}: the block holds a needed memory")),
            helpful.score(&format!("{name}: items that help")).at_least(0.7),
            needless.score(&format!("{name}: unrelated prompts with a block")).at_most(0.1),
            in_field.score(&format!("{name}: own-field prompts with a block")).at_most(0.1),
        ]);
    }
    Ok(scores)
}
