//! Blocks, by the whole path from `observe` to `recall`: whether they hold what was needed, and stay away otherwise.

use aforesaid::{
    Engine,
    engine::RecallOptions,
    recall::{Recall, RecallItem},
    record::{Evidence, Time},
    store::RamStore,
};
use anyhow::Result;
use pollster::block_on;

use crate::{
    Context, Score,
    data::{Conversation, Prompt, Question, by_user},
    learn, personas,
};

/// `--errors` lists about this many blocks of a set, evenly spaced, for reading.
const BLOCKS_TO_READ: usize = 100;

pub fn run(context: &Context) -> Result<Vec<Score>> {
    let mut scores = personas::run(context)?;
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
        let (answers, needless) = replay(context, "realmem", &everyday()?)?;
        scores.extend(answers.scores("realmem"));
        scores.push(needless.score("realmem: urs and alignbench prompts with a block").at_most(0.1));
    }
    Ok(scores)
}

/// Cases, and those of them that count.
#[derive(Default)]
pub struct Tally {
    of: usize,
    count: usize,
    errors: Vec<String>,
}

impl Tally {
    pub fn is_empty(&self) -> bool {
        self.of == 0
    }

    pub fn expect(&mut self, is_met: bool, prompt: &str, recall: &Recall) {
        self.of += 1;
        self.count += usize::from(is_met);
        self.errors.extend((!is_met).then(|| shown(prompt, recall)));
    }

    pub fn expect_nothing(&mut self, prompt: &str, recall: &Recall) {
        self.of += 1;
        self.count += usize::from(!recall.block.is_empty());
        self.errors.extend((!recall.block.is_empty()).then(|| shown(prompt, recall)));
    }

    pub fn score(self, name: &str) -> Score {
        Score::share(format!("recall, {name}"), self.count, self.of).with_errors(self.errors)
    }
}

pub fn shown(prompt: &str, recall: &Recall) -> String {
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
