//! Gathering what `recall` chooses from, and noticing when its block comes back.

use serde::Deserialize;

use super::{
    Engine,
    marks::{self, CORE},
    tables::{CHATS, ChatRecord, MEMORIES, PAGES, SENT, TOLD, VERDICTS},
};
use crate::{
    Result,
    embed::pair,
    recall::{self, Candidate, Choice, Draft, Offer, Prompt, Ranking, Reason, Recall, Standing},
    record::{Id, Kind, Memory, Scope, Settings, Time},
    search::{Attributes, Query, Weights},
    store::Store,
    text::{
        block::{self, Label, Line},
        canonical::canonical,
    },
};

/// How many memories a line that came back is compared with.
const LOOKALIKES: usize = 16;
/// A warning is for one of this many best lines, and needs this probability.
const WARNED_AMONG: usize = 2;
const WARNING: f32 = 0.7;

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
    /// Chats that the user has taken out, with all that came from them.
    pub exclude_conversations: Vec<String>,
    /// Suggestions, memories or excerpts that the user has picked, from any scope of the same account.
    pub include: Vec<Id>,
    /// The chat's last turns, oldest first. The stored ones, unless given.
    pub recent: Vec<String>,
}

/// A prompt with its vector, once the model is up.
pub(super) struct Asking {
    pub prompt: Prompt,
    vector: Option<Vec<f32>>,
    /// Only a prompt that looks back searches messages, which takes a vector of another space.
    pub for_messages: Option<Vec<f32>>,
    pub ranking: Ranking,
    pub now: Time,
}

impl Asking {
    pub fn query<'a>(&'a self, limit: usize, admits: &'a dyn Fn(&Attributes) -> bool) -> Query<'a> {
        Query { text: &self.prompt.query, vector: self.vector.as_deref(), now: Some(self.now), limit, admits }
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
            let mut standing = Standing {
                conversation,
                present: &stripped.lines,
                excluded: &options.exclude,
                excluded_chats: &options.exclude_conversations,
                ..Standing::default()
            };
            let mut chat = None;
            if let Some(key) = conversation.map(Id::of_conversation) {
                engine.records.want(&SENT, [key]);
                engine.records.want(&TOLD, [key]);
                chat = engine.records.get(&CHATS, key).await?;
                standing.sent = engine.records.get(&SENT, key).await?.unwrap_or_default();
            }
            let home = chat.as_ref().map(|chat| &chat.conversation.scope);
            standing.scope = options.scope.as_ref().or(home).cloned().unwrap_or_default();
            let prompt = engine.read_prompt(&stripped.text, &options.recent, chat.as_ref()).await?;
            let vector = engine.embed_query(&prompt.query)?;
            let intent =
                engine.brain.as_ref().zip(vector.as_deref()).and_then(|(brain, vector)| brain.model.intent(vector));
            let looks_back = Ranking(intent).looks_back();
            let for_messages = if looks_back { engine.message_query(&prompt.query)? } else { None };
            let asking =
                Asking { prompt, vector, for_messages, ranking: Ranking(intent), now: options.now.unwrap_or(now) };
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
        let (may_send, scope, now) = (marks::sendable_from(&standing.scope), standing.scope.key(), asking.now);
        let is_core = |entry: &Attributes| marks::has_all(entry, CORE) && may_send(entry);
        let core = Vec::from_iter(self.memories.entries().filter(is_core).map(|entry| entry.id));
        self.records.want(&MEMORIES, core.iter().chain(&standing.sent).chain(&options.include));
        self.records.want(&VERDICTS, &core);

        let settings = &self.meta.settings;
        let settings = Settings { max_tokens: options.max_tokens.unwrap_or(settings.max_tokens), ..settings.clone() };
        let mut choice = Choice::new(&asking.prompt, standing, &settings);
        let ranked = self.rank(asking, standing, choice.least_probability());
        let mut candidates = self.candidates(&ranked.lines, asking, standing).await?;
        self.find_warning(&asking.prompt, &mut candidates)?;
        let (core, corrections) = (self.load_memories(&core, now).await?, self.corrections(standing).await?);
        let mut lines = Vec::from_iter(core.iter().chain(&corrections).map(|memory| (memory.id, vec![memory.clone()])));
        for Candidate { offer, .. } in &candidates {
            lines.push(match offer {
                Offer::Note(memory, _) => (memory.id, vec![Memory::clone(memory)]),
                Offer::Excerpt(draft, statements) => (draft.id(), self.current_memories(statements).await?),
            });
        }
        for (id, memories) in lines {
            choice.follow(id, self.last_words(&memories, standing, asking.prompt.language, now).await?);
        }
        corrections.into_iter().for_each(|memory| choice.correct(&self.aged(memory, now)));
        for &id in &options.include {
            let picked = self.picked(id, asking, standing).await?;
            picked
                .filter(|draft| Scope::share_account(draft.scope().key(), scope))
                .into_iter()
                .for_each(|draft| choice.add(draft));
        }
        if ranked.is_recap {
            self.recap(asking, standing).await?.into_iter().for_each(|summary| choice.add(summary));
        }
        choice.choose(candidates, ranked.lines.probability, core, ranked.reason);
        choice.suggest(self.candidates(&ranked.others, asking, standing).await?, ranked.others.probability);
        Ok(choice.finish())
    }

    async fn picked(&mut self, id: Id, asking: &Asking, standing: &Standing<'_>) -> Result<Option<Draft>> {
        let Some(entry) = self.source_of(id).map(|message| Attributes { id, ..message }) else {
            return Ok(self
                .find_memory(id)
                .await?
                .map(|memory| Draft::of(&self.aged(memory, asking.now), Reason::Picked)));
        };
        let Some(message) = self.messages_of(&[entry]).await?.remove(0) else { return Ok(None) };
        let excerpt = self.excerpt(&entry, &message, standing, asking.prompt.language).await?;
        Ok(excerpt.map(|excerpt| excerpt.because(Reason::Picked)))
    }

    async fn current_memories(&mut self, statements: &[Id]) -> Result<Vec<Memory>> {
        let mut memories = Vec::new();
        for &id in statements {
            memories.extend(self.find_memory(id).await?.filter(Memory::is_current));
        }
        Ok(memories)
    }

    /// Asks the model whether the prompt goes against the best decision or constraint. Somebody is waiting, so only one.
    fn find_warning(&self, prompt: &Prompt, candidates: &mut [Candidate]) -> Result<()> {
        let binds = |memory: &&Memory| matches!(memory.kind, Kind::Decision | Kind::Constraint);
        let pair_of = |found: &Candidate| Some(pair(&found.memory().filter(binds)?.text, &prompt.own));
        let best = candidates.iter_mut().take(WARNED_AMONG).find_map(|found| Some((pair_of(found)?, found)));
        if let Some((brain, (pair, found))) = self.brain.as_ref().zip(best) {
            found.warns = brain.model.compare(&[pair])?.iter().any(|compared| compared.goes_against >= WARNING);
        }
        Ok(())
    }

    /// A memory counts as sent to a chat when its line comes back in one of that chat's messages.
    pub(super) async fn mark_lines_used(&mut self, lines: &[Line], chat: &str, scope: &Scope, now: Time) -> Result<()> {
        let (key, own) = (Id::of_conversation(chat), scope.key());
        let admits = |entry: &Attributes| marks::is_head(entry) && Scope::share_account(entry.scope, own);
        for line in lines {
            let query = Query { text: &line.text, vector: None, now: None, limit: LOOKALIKES, admits: &admits };
            let ids =
                Vec::from_iter(self.memories.search(&query, &Weights::MEMORIES).iter().map(|hit| hit.attributes.id));
            let mut memories = self.records.get_all(&MEMORIES, &ids).await?;
            if matches!(line.label, Label::Excerpt | Label::Summary) {
                let mut sent = self.records.get(&SENT, key).await?.unwrap_or_default();
                sent.insert(recall::mark_of(line));
                self.records.put(&SENT, key, &sent);
                // The notes that it quotes were sent too, and are corrected when they change.
                let text = canonical(&line.text);
                memories.retain(|memory| {
                    memory.scope == *scope && memory.evidence.iter().any(|said| text.contains(&canonical(&said.quote)))
                });
            } else {
                memories.retain(|memory| recall::is_line_of(line, memory, &self.meta.settings.masking));
                memories.sort_by_key(|memory| (memory.scope != *scope, !memory.is_current()));
                memories.truncate(1);
            }
            for memory in &memories {
                self.record_use(memory, chat, now).await?;
            }
        }
        Ok(())
    }
}
