//! Gathering what `recall` chooses from, and noticing when its block comes back.

use serde::Deserialize;

use super::{
    Engine,
    marks::{self, ACTIVE, CORE, CURRENT},
    past::doubt_other_work,
    tables::{CHATS, ChatRecord, MEMORIES, PAGES, SENT},
};
use crate::{
    Result,
    recall::{self, Candidate, Choice, Draft, Gate, Match, Prompt, Reason, Recall, Standing},
    record::{Id, Memory, Scope, Settings, Status, Tier, Time},
    search::{Attributes, Hit, Query, Weights},
    store::Store,
    text::block::{self, Label, Line},
};

const SUGGESTIONS_WEIGHED: usize = 8;
const TEMPORARY: u32 = marks::tier(Tier::Temporary);

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "an object of options")]
pub struct RecallOptions {
    /// The chat's scope if it is known, else `default`, unless given.
    pub scope: Option<Scope>,
    /// The chat that the prompt is for. It gets each memory once, and none that was said in it.
    pub conversation: Option<String>,
    pub now: Option<Time>,
    pub max_tokens: Option<u32>,
    /// Items that the user has taken out.
    pub exclude: Vec<Id>,
    /// Suggestions or memories that the user has picked, from any scope of the same account.
    pub include: Vec<Id>,
    /// The chat's last turns, oldest first. The stored ones, unless given.
    pub recent: Vec<String>,
}

/// A prompt with its vector, once the model is up.
pub(super) struct Asking {
    pub prompt: Prompt,
    vector: Option<Vec<f32>>,
    aimed: Option<Vec<f32>>,
    pub now: Time,
    /// The chat is under way.
    has_turns: bool,
}

impl Asking {
    pub fn query<'a>(&'a self, admits: &'a dyn Fn(&Attributes) -> bool) -> Query<'a> {
        let (text, vector) = (&self.prompt.query, self.aimed.as_deref());
        Query { text, vector, now: Some(self.now), limit: Gate::MATCHES, admits }
    }
}

impl<S: Store> Engine<S> {
    /// Changes nothing.
    pub async fn recall(&mut self, prompt: &str, options: &RecallOptions, now: Time) -> Result<Recall> {
        let stripped = block::strip(prompt);
        if stripped.text.trim().is_empty() {
            return Ok(Recall::default());
        }
        self.read(async |engine| {
            let conversation = options.conversation.as_deref();
            let mut standing =
                Standing { conversation, present: &stripped.lines, excluded: &options.exclude, ..Standing::default() };
            let mut chat = None;
            if let Some(key) = conversation.map(Id::of_conversation) {
                engine.records.want(&SENT, [key]);
                chat = engine.records.get(&CHATS, key).await?;
                standing.sent = engine.records.get(&SENT, key).await?.unwrap_or_default();
            }
            let home = chat.as_ref().map(|chat| &chat.conversation.scope);
            standing.scope = options.scope.as_ref().or(home).cloned().unwrap_or_default();
            let prompt = engine.read_prompt(&stripped.text, &options.recent, chat.as_ref()).await?;
            let vector = engine.embed_query(&prompt.query)?;
            let asking = Asking {
                aimed: engine.aimed(vector.as_deref()),
                vector,
                prompt,
                now: options.now.unwrap_or(now),
                has_turns: chat.is_some_and(|chat| chat.length > 1),
            };
            engine.answer(&asking, &standing, options).await
        })
        .await
    }

    async fn read_prompt(&mut self, text: &str, recent: &[String], chat: Option<&ChatRecord>) -> Result<Prompt> {
        let prompt = Prompt::read(text);
        let Some(chat) = chat.filter(|_| recent.is_empty() && prompt.leans_on_earlier_turns()) else {
            return Ok(prompt.after(recent));
        };
        let pages = Vec::from_iter(chat.page_ids());
        let pages = self.records.get_all(&PAGES, &pages[pages.len().saturating_sub(2)..]).await?;
        let mut turns: Vec<&str> =
            pages.iter().flatten().filter(|turn| !turn.abandoned).map(|turn| &*turn.text).collect();
        // A caller may observe the prompt before it recalls for it.
        turns.pop_if(|last| *last == text.trim());
        Ok(prompt.after(&turns))
    }

    async fn answer(&mut self, asking: &Asking, standing: &Standing<'_>, options: &RecallOptions) -> Result<Recall> {
        let (visible, scope, now) = (marks::visible_from(&standing.scope), standing.scope.key(), asking.now);
        let may_send = |entry: &Attributes| entry.flags & (ACTIVE | TEMPORARY) == ACTIVE && visible(entry);
        let may_suggest = |entry: &Attributes| {
            marks::has_any(entry, CURRENT) && Scope::share_account(entry.scope, scope) && !may_send(entry)
        };
        let (mut core, mut has_others) = (Vec::new(), false);
        for entry in self.memories.entries() {
            core.extend((marks::has_all(&entry, CORE) && may_send(&entry)).then_some(entry.id));
            has_others = has_others || may_suggest(&entry);
        }
        // Two searches, so that what cannot be sent has no effect on what is.
        let search = |admits, limit| self.memories.search(&Query { limit, ..asking.query(admits) }, &Weights::MEMORIES);
        let hits = search(&may_send, Gate::MATCHES);
        let others = if has_others { search(&may_suggest, SUGGESTIONS_WEIGHED) } else { Vec::new() };
        core.retain(|id| hits.iter().all(|hit| hit.attributes.id != *id));
        let is_outdated = |id: &&Id| self.memories.get(**id).is_some_and(|entry| !marks::has_any(&entry, CURRENT));
        let outdated: Vec<Id> = standing.sent.iter().filter(is_outdated).copied().collect();
        self.records.want(&MEMORIES, hits.iter().chain(&others).map(|hit| &hit.attributes.id));
        self.records.want(&MEMORIES, core.iter().chain(&outdated).chain(&options.include));

        let settings = &self.meta.settings;
        let settings = Settings { max_tokens: options.max_tokens.unwrap_or(settings.max_tokens), ..settings.clone() };
        let mut choice = Choice::new(&asking.prompt, standing, &settings);
        for id in outdated {
            let successor = self
                .as_it_stands(id)
                .await?
                .filter(|memory| self.memories.get(memory.id).is_some_and(|entry| may_send(&entry)));
            successor.into_iter().for_each(|memory| choice.correct(&self.aged(memory, now)));
        }
        for &id in &options.include {
            let picked = self.find_memory(id).await?.filter(|memory| Scope::share_account(memory.scope.key(), scope));
            picked.into_iter().for_each(|memory| choice.add(Draft::of(&self.aged(memory, now), Reason::Picked)));
        }
        let mut candidates = self.weighed(hits, asking).await?;
        let opens_chat = options.recent.is_empty() && !asking.has_turns;
        let meaning = self.brain.as_ref().map(|brain| &brain.gate).zip(asking.vector.as_deref());
        let looks_back = asking.prompt.points_back() || (opens_chat && Gate::resumes(meaning, &asking.prompt));
        let passages = looks_back.then(|| self.passages(asking, standing));
        doubt_other_work(&mut candidates, passages.as_deref().unwrap_or_default(), &standing.scope);
        let core = self.load_memories(&core, now).await?;
        candidates.extend(core.into_iter().map(|memory| Candidate {
            memory,
            probability: 0.0,
            score: 0.0,
            offset: None,
            passage: 0..0,
        }));
        choice.choose(candidates);
        choice.suggest(self.weighed(others, asking).await?);
        if let Some(passages) = passages {
            self.look_back(asking, standing, passages, &options.include, &mut choice).await?;
        }
        Ok(choice.finish())
    }

    async fn weighed(&mut self, hits: Vec<Hit>, asking: &Asking) -> Result<Vec<Candidate>> {
        let found = self.memories_of(hits, asking.now).await?;
        let matches: Vec<Match> =
            found.iter().map(|(hit, memory)| Match::of(memory, hit, self.memories.offset(hit))).collect();
        let probabilities = self.weigh(asking, &matches);
        let offsets: Vec<_> = matches.into_iter().map(|found| found.offset).collect();
        let weighed =
            found.into_iter().zip(probabilities).zip(offsets).map(|(((hit, memory), probability), offset)| Candidate {
                memory,
                probability,
                score: hit.score,
                offset,
                passage: hit.bytes,
            });
        Ok(weighed.collect())
    }

    /// What to search with, for a query's vector.
    pub(super) fn aimed(&self, vector: Option<&[f32]>) -> Option<Vec<f32>> {
        self.brain.as_ref().zip(vector).map(|(brain, vector)| brain.gate.senses.aimed(vector, brain.model.centre()))
    }

    pub(super) fn weigh(&self, asking: &Asking, matches: &[Match]) -> Vec<f32> {
        let meaning = self.brain.as_ref().zip(asking.vector.as_deref());
        Gate::weigh(meaning.map(|(brain, vector)| (&brain.gate, brain.model.centre(), vector)), &asking.prompt, matches)
    }

    /// A statement's memory, or the last of those that replaced it.
    pub(super) async fn as_it_stands(&mut self, id: Id) -> Result<Option<Memory>> {
        let (mut memory, mut passed) = (self.find_memory(id).await?, vec![id]);
        while let Some(next) =
            memory.as_ref().filter(|old| old.status == Status::Superseded).and_then(|old| old.replaced_by)
            && !passed.contains(&next)
        {
            passed.push(next);
            memory = self.find_memory(next).await?;
        }
        Ok(memory)
    }

    /// A memory counts as sent to a chat when its line comes back in one of that chat's messages.
    pub(super) async fn mark_lines_used(&mut self, lines: &[Line], chat: &str, scope: &Scope, now: Time) -> Result<()> {
        let (key, own) = (Id::of_conversation(chat), scope.key());
        let admits = |entry: &Attributes| entry.flags != 0 && Scope::share_account(entry.scope, own);
        for line in lines {
            if matches!(line.label, Label::Excerpt | Label::Summary) {
                let mut sent = self.records.get(&SENT, key).await?.unwrap_or_default();
                sent.insert(recall::mark_of(line));
                self.records.put(&SENT, key, &sent);
                continue;
            }
            let query = Query { text: &line.text, vector: None, now: None, limit: Gate::MATCHES, admits: &admits };
            let ids =
                Vec::from_iter(self.memories.search(&query, &Weights::MEMORIES).iter().map(|hit| hit.attributes.id));
            let memories = self.records.get_all(&MEMORIES, &ids).await?;
            let written =
                memories.iter().filter(|memory| recall::is_line_of(line, memory, &self.meta.settings.masking));
            if let Some(memory) = written.min_by_key(|memory| (memory.scope != *scope, !memory.is_current())) {
                self.record_use(memory, chat, now).await?;
            }
        }
        Ok(())
    }
}
