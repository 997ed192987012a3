//! Supersession: whether what a later message outdates is retired, and nothing else is.

use std::collections::{BTreeMap, BTreeSet};

use aforesaid::{
    Engine,
    engine::{ListOptions, RememberOptions},
    record::{Id, Memory, Role, Status, Time},
    store::RamStore,
    text::canonical::canonical,
};
use anyhow::Result;
use pollster::block_on;
use serde::Deserialize;

use crate::{
    Context, Score,
    data::{Conversation, Message, by_user, read_lines},
    learn,
};

/// The errors on this many of Memora's users, the first by name, have been read.
const USERS_SEEN: usize = 3;

const ARBITRARY_SENTENCES: usize = 2000;

/// A line of Memora's `messages.jsonl`.
#[derive(Deserialize, Default)]
struct Label {
    id: String,
    text: String,
    category: Option<String>,
    operation: Option<String>,
    #[serde(default)]
    supersedes: Vec<String>,
}

/// A line of `cases/changes.jsonl`.
#[derive(Deserialize)]
struct Pair {
    old: String,
    new: String,
    label: String,
}

/// A line of `changes-zh.jsonl`: one message a chat.
#[derive(Deserialize)]
struct Sequence {
    id: String,
    messages: Vec<String>,
    /// The places of the messages that a later one outdates.
    outdated: Vec<usize>,
}

#[derive(Default)]
struct Tally {
    targets: usize,
    stored: usize,
    retired: usize,
    missed: Vec<String>,
    retirements: usize,
    wrong: Vec<String>,
    /// Those of the wrong ones that Memora has no label for: a removal ("I no longer like jazz"), or a message
    /// that it does not count as a memory.
    unlabelled: usize,
}

pub fn run(context: &Context) -> Result<Vec<Score>> {
    let mut scores = Vec::new();
    if context.wants("pairs") {
        scores.extend(pairs(context)?);
    }
    if context.wants("memora") && !context.quick {
        let labels: Vec<Label> = context.read("memora", "messages")?;
        let labels: BTreeMap<&str, &Label> = labels.iter().map(|label| (&*label.id, label)).collect();
        let (mut seen, mut unseen) = (Tally::default(), Tally::default());
        for (index, chats) in by_user(context.read("memora", "conversations")?).values().enumerate() {
            replay(context, chats, &labels, if index < USERS_SEEN { &mut seen } else { &mut unseen })?;
        }
        let apart =
            [seen.wrong_where_labelled("memora, users seen"), unseen.wrong_where_labelled("memora, users held out")];
        scores.extend(seen.scores("memora, users seen"));
        scores.extend(unseen.without_errors("memora, users held out"));
        scores.extend(apart);
    }
    if context.wants("changes-zh") {
        let mut tally = Tally::default();
        for sequence in context.read_own::<Sequence>("changes-zh")? {
            let (chats, labels) = sequence.as_chats()?;
            replay(context, &chats, &labels.iter().map(|label| (&*label.id, label)).collect(), &mut tally)?;
        }
        scores.extend(tally.without_errors("changes-zh"));
    }
    if context.wants("arbitrary") && !context.quick {
        scores.push(arbitrary(context)?);
    }
    Ok(scores)
}

/// Each pair is remembered in a store of its own, a month apart.
fn pairs(context: &Context) -> Result<Vec<Score>> {
    let mut outcomes = Vec::new();
    for Pair { old, new, label } in read_lines(&context.folder.join("cases/changes.jsonl"))? {
        let (mut engine, then) = (context.engine()?, "2026-01-05".parse::<Time>()?);
        let (options, now) = (RememberOptions::default(), then.plus_days(30.0));
        let id = block_on(engine.remember(&old, &options, then))?.id;
        block_on(engine.remember(&new, &options, now))?;
        let (memory, history) = (block_on(engine.get(id, now))?, block_on(engine.history(id, now))?);
        let is_retired = memory.status == Status::Superseded || memory.evidence.len() > 1;
        outcomes.push((label == "replaces", is_retired, history.len() > 1, format!("{old} | {new}")));
    }
    let score = |name: &str, of_changes: bool, counts: fn(bool, bool) -> bool| {
        let own = outcomes.iter().filter(|(is_change, ..)| *is_change == of_changes);
        let (counted, others): (Vec<_>, Vec<_>) =
            own.partition(|(_, is_retired, is_tied, _)| counts(*is_retired, *is_tied));
        let errors = if of_changes { &others } else { &counted }.iter().map(|(.., pair)| pair.clone()).collect();
        Score::share(format!("pairs: {name}"), counted.len(), counted.len() + others.len()).with_errors(errors)
    };
    Ok(vec![
        score("changes tied or retired", true, |_, is_tied| is_tied).at_least(0.9),
        score("changes retired", true, |is_retired, _| is_retired).at_least(0.45),
        score("others retired or merged", false, |is_retired, _| is_retired).at_most(0.03),
        score("others tied", false, |is_retired, is_tied| is_tied && !is_retired).at_most(0.3),
    ])
}

/// A target is judged just after the last chat that outdates it, since the user may later come back to it.
/// One that has expired by then counts as retired, and no expiry counts as wrong.
fn replay(context: &Context, chats: &[Conversation], labels: &BTreeMap<&str, &Label>, tally: &mut Tally) -> Result<()> {
    let label = |message: &Message| labels.get(message.id.as_deref()?).copied();
    let mut sources: BTreeMap<Id, &Label> = BTreeMap::new();
    let mut judged_after: BTreeMap<&str, (&str, &Label)> = BTreeMap::new();
    for chat in chats {
        for (message, label) in chat.messages.iter().filter_map(|message| Some((message, label(message)?))) {
            sources
                .insert(Id::of_message(Id::of_conversation(&chat.id), Role::User, &canonical(&message.text), 0), label);
            for target in &label.supersedes {
                judged_after.insert(target, (&chat.id, label));
            }
        }
    }
    let said_in =
        |memory: &Memory| Vec::from_iter(memory.evidence.iter().filter_map(|said| sources.get(&said.message).copied()));
    let (mut engine, mut outdated, mut counted) = (context.engine()?, BTreeSet::new(), BTreeSet::new());
    for chat in chats {
        learn(&mut engine, chat)?;
        outdated.extend(chat.messages.iter().filter_map(label).flat_map(|label| &label.supersedes));
        let retired = list(&mut engine, &[Status::Superseded, Status::Dismissed], chat.started_at)?;
        for memory in retired.iter().filter(|memory| counted.insert((memory.id, memory.evidence.len()))) {
            let said = said_in(memory);
            if said.iter().any(|label| label.category.as_deref() == Some("document")) {
                continue;
            }
            tally.retirements += 1;
            if !said.iter().any(|label| outdated.contains(&label.id)) {
                let by = memory.replaced_by.map(|id| block_on(engine.get(id, chat.started_at))).transpose()?;
                tally.unlabelled += usize::from(
                    said.iter().all(|label| label.operation.as_deref().is_none_or(|operation| operation == "delete")),
                );
                tally.wrong.push(format!(
                    "{:?} retired by {:?}",
                    memory.text,
                    by.map(|by| by.text).unwrap_or_default()
                ));
            }
        }
        for (target, (_, by)) in judged_after.iter().filter(|(_, (after, _))| *after == chat.id) {
            let is_its = |memory: &&Memory| said_in(memory).iter().any(|label| label.id == *target);
            let others = list(&mut engine, &[Status::Active, Status::Pending], chat.started_at)?;
            let expired = list(&mut engine, &[Status::Archived], chat.started_at)?;
            tally.targets += 1;
            if retired.iter().chain(&expired).any(|memory| is_its(&memory)) {
                (tally.stored, tally.retired) = (tally.stored + 1, tally.retired + 1);
            } else if let Some(kept) = others.iter().find(is_its) {
                let news = others.iter().filter(|memory| memory.conversation() == chat.id);
                let news = Vec::from_iter(news.map(|memory| (memory.status, &memory.text)));
                let news =
                    if news.is_empty() { format!("nothing stored of {:?}", by.text) } else { format!("{news:?}") };
                tally.stored += 1;
                tally.missed.push(format!("{:?} outlived {news}", kept.text));
            }
        }
    }
    Ok(())
}

fn list(engine: &mut Engine<RamStore>, statuses: &[Status], now: Time) -> Result<Vec<Memory>> {
    let mut memories = Vec::new();
    for &status in statuses {
        memories.extend(block_on(engine.list(&ListOptions { status: Some(status), ..ListOptions::default() }, now))?);
    }
    Ok(memories)
}

impl Sequence {
    /// A chat a day, labelled as Memora is. The set does not say which later message outdates one, so any may.
    fn as_chats(&self) -> Result<(Vec<Conversation>, Vec<Label>)> {
        let start: Time = "2026-01-05T12:00:00+08:00".parse()?;
        let id = |place: &usize| format!("{}/{place}", self.id);
        let chat = |(place, text): (usize, &String)| {
            let message =
                Message { id: Some(id(&place)), role: Role::User, speaker: None, text: text.clone(), at: None };
            let supersedes = self.outdated.iter().filter(|outdated| **outdated < place).map(id).collect();
            (
                Conversation {
                    user: String::new(),
                    id: id(&place),
                    started_at: start.plus_days(place as f64),
                    messages: vec![message],
                },
                Label { id: id(&place), text: text.clone(), supersedes, ..Label::default() },
            )
        };
        Ok(self.messages.iter().enumerate().map(chat).unzip())
    }
}

impl Tally {
    fn scores(self, set: &str) -> [Score; 3] {
        [
            Score::share(format!("{set}: stored targets retired"), self.retired, self.stored)
                .at_least(0.8)
                .with_errors(self.missed),
            Score::share(format!("{set}: all targets retired"), self.retired, self.targets).at_least(0.65),
            Score::share(format!("{set}: wrong retirements"), self.wrong.len(), self.retirements)
                .at_most(0.03)
                .with_errors(self.wrong),
        ]
    }

    fn wrong_where_labelled(&self, set: &str) -> Score {
        let name = format!("{set}: wrong, where a label could say so");
        Score::share(name, self.wrong.len() - self.unlabelled, self.retirements - self.unlabelled)
    }

    /// A held-out set stays so only while nobody reads what was got wrong.
    fn without_errors(self, set: &str) -> [Score; 3] {
        self.scores(set).map(|score| score.with_errors(Vec::new()))
    }
}

/// A stress test: sentences of many people, most of them no memories at all, are remembered as one person's.
fn arbitrary(context: &Context) -> Result<Score> {
    let (mut engine, mut now) = (context.engine()?, "2026-01-05".parse::<Time>()?);
    let mut texts = BTreeMap::new();
    for text in context.arbitrary_sentences(ARBITRARY_SENTENCES)? {
        now = now.plus_days(1e-4);
        texts
            .extend(block_on(engine.remember(&text, &RememberOptions::default(), now)).map(|memory| (memory.id, text)));
    }
    let retired = ListOptions { status: Some(Status::Superseded), ..ListOptions::default() };
    let retired = block_on(engine.list(&retired, now))?;
    let pairs =
        retired.iter().map(|old| format!("{} => {:?}", old.text, old.replaced_by.and_then(|id| texts.get(&id))));
    Ok(Score::share("arbitrary sentences: retired", retired.len(), texts.len()).with_errors(pairs.collect()))
}
