//! Gathering what `recall` chooses from, and noticing when its block comes back.

use serde::Deserialize;

use super::{candidates, last_words, outgoing, past, request::RecallRequest};
use crate::{
    Result,
    chats::{excerpts, transcripts},
    db::{
        Database, ReadTx,
        flags::{self, CORE},
        tables::{CHATS, ChatRecord, MEMORIES, PAGES, SENT, TOLD, VERDICTS},
    },
    embed::pair,
    memories::lookup,
    recall::{Candidate, Choice, Draft, Offer, Prompt, Ranking, Reason, Recall, Recipient},
    record::{Id, Kind, Memory, Scope, Settings, Time},
    search::Attributes,
    store::Store,
    text::block,
    transaction,
};

/// A warning is for one of this many best lines, and needs this probability.
const WARNED_AMONG: usize = 2;
const WARNING: f32 = 0.9;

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

pub async fn recall(db: &mut Database<impl Store>, prompt: &str, options: &RecallOptions, now: Time) -> Result<Recall> {
    let stripped = block::strip(prompt);
    if stripped.text.trim().is_empty() {
        return Ok(Recall::default());
    }
    transaction::read(db, async |tx| {
        let conversation = options.conversation.as_deref();
        let mut recipient = Recipient {
            conversation,
            present: &stripped.lines,
            excluded: &options.exclude,
            excluded_chats: &options.exclude_conversations,
            ..Recipient::default()
        };
        let mut chat = None;
        if let Some(key) = conversation.map(Id::of_conversation) {
            tx.records.want(&SENT, [key]);
            tx.records.want(&TOLD, [key]);
            chat = tx.records.get(&CHATS, key).await?;
            recipient.sent = tx.records.get(&SENT, key).await?.unwrap_or_default();
        }
        let home = chat.as_ref().map(|chat| &chat.conversation.scope);
        recipient.scope = options.scope.as_ref().or(home).cloned().unwrap_or_default();
        let prompt = read_prompt(tx, &stripped.text, &options.recent, chat.as_ref()).await?;
        let vector = tx.embedder.prompt_query(&prompt.query)?;
        let intent =
            tx.embedder.loaded().zip(vector.as_deref()).and_then(|(loaded, vector)| loaded.model.intent(vector));
        let looks_back = Ranking(intent).looks_back();
        let for_messages = if looks_back { tx.embedder.message_query(&prompt.query)? } else { None };
        let request =
            RecallRequest { prompt, vector, for_messages, ranking: Ranking(intent), now: options.now.unwrap_or(now) };
        answer(tx, &request, &recipient, options).await
    })
    .await
}

async fn read_prompt(
    tx: &mut ReadTx<impl Store>,
    text: &str,
    recent: &[String],
    chat: Option<&ChatRecord>,
) -> Result<Prompt> {
    let prompt = Prompt::read(text);
    let Some(chat) = chat.filter(|_| recent.is_empty() && prompt.leans_on_earlier_turns()) else {
        return Ok(prompt.after(recent));
    };
    let pages = Vec::from_iter(chat.page_ids());
    let pages = tx.records.get_all(&PAGES, &pages[pages.len().saturating_sub(2)..]).await?;
    let mut turns: Vec<&str> = pages.iter().flatten().filter(|turn| !turn.abandoned).map(|turn| &*turn.text).collect();
    // A caller may observe the prompt before it recalls for it.
    turns.pop_if(|last| *last == text.trim());
    Ok(prompt.after(&turns))
}

async fn answer(
    tx: &mut ReadTx<impl Store>,
    request: &RecallRequest,
    recipient: &Recipient<'_>,
    options: &RecallOptions,
) -> Result<Recall> {
    let (may_send, scope, now) = (flags::sendable_from(&recipient.scope), recipient.scope.key(), request.now);
    let is_core = |entry: &Attributes| flags::has_all(entry, CORE) && may_send(entry);
    let core = Vec::from_iter(tx.memories.entries().filter(is_core).map(|entry| entry.id));
    tx.records.want(&MEMORIES, core.iter().chain(&recipient.sent).chain(&options.include));
    tx.records.want(&VERDICTS, &core);

    let settings = &tx.meta.settings;
    let settings = Settings { max_tokens: options.max_tokens.unwrap_or(settings.max_tokens), ..settings.clone() };
    let mut choice = Choice::new(&request.prompt, recipient, &settings);
    let ranked = candidates::rank(tx, request, recipient, choice.least_probability());
    let mut candidates = candidates::load(tx, &ranked.lines, request, recipient).await?;
    find_warning(tx, &request.prompt, &mut candidates)?;
    let (core, corrections) = (lookup::load(tx, &core, now).await?, last_words::corrections(tx, recipient).await?);
    let core = outgoing::all_as_sent(tx, core, recipient).await?;
    let mut lines = Vec::from_iter(core.iter().chain(&corrections).map(|memory| (memory.id, vec![memory.clone()])));
    for Candidate { offer, .. } in &candidates {
        lines.push(match offer {
            Offer::Note(memory, _) => (memory.id, vec![Memory::clone(memory)]),
            Offer::Excerpt(draft, statements) => (draft.id(), current_memories(tx, statements).await?),
        });
    }
    for (id, memories) in lines {
        choice.follow(id, last_words::following(tx, &memories, recipient, request.prompt.language, now).await?);
    }
    corrections.into_iter().for_each(|memory| choice.correct(&lookup::aged(&tx.meta, memory, now)));
    for &id in &options.include {
        let picked = picked_line(tx, id, request, recipient).await?;
        picked
            .filter(|draft| Scope::share_account(draft.scope().key(), scope))
            .into_iter()
            .for_each(|draft| choice.add(draft));
    }
    if ranked.is_recap {
        past::recap(tx, request, recipient).await?.into_iter().for_each(|summary| choice.add(summary));
    }
    choice.choose(candidates, ranked.lines.probability, core, ranked.reason);
    choice.suggest(candidates::load(tx, &ranked.others, request, recipient).await?, ranked.others.probability);
    Ok(choice.finish())
}

async fn picked_line(
    tx: &mut ReadTx<impl Store>,
    id: Id,
    request: &RecallRequest,
    recipient: &Recipient<'_>,
) -> Result<Option<Draft>> {
    let Some(entry) = excerpts::source_of(&tx.messages, id).map(|message| Attributes { id, ..message }) else {
        return Ok(lookup::find(tx, id)
            .await?
            .map(|memory| Draft::of(&lookup::aged(&tx.meta, memory, request.now), Reason::Picked)));
    };
    let Some(message) = transcripts::messages_of(tx, &[entry]).await?.remove(0) else { return Ok(None) };
    let excerpt = outgoing::excerpt_line(tx, &entry, &message, recipient, request.prompt.language).await?;
    Ok(excerpt.map(|excerpt| excerpt.because(Reason::Picked)))
}

async fn current_memories(tx: &mut ReadTx<impl Store>, statements: &[Id]) -> Result<Vec<Memory>> {
    let mut memories = Vec::new();
    for &id in statements {
        memories.extend(lookup::find(tx, id).await?.filter(Memory::is_current));
    }
    Ok(memories)
}

/// Asks the model whether the prompt goes against the best decision or constraint. Somebody is waiting, so only one.
fn find_warning(tx: &ReadTx<impl Store>, prompt: &Prompt, candidates: &mut [Candidate]) -> Result<()> {
    let binds = |memory: &&Memory| matches!(memory.kind, Kind::Decision | Kind::Constraint);
    let pair_of = |found: &Candidate| Some(pair(&found.memory().filter(binds)?.text, &prompt.own));
    let best = candidates.iter_mut().take(WARNED_AMONG).find_map(|found| Some((pair_of(found)?, found)));
    if let Some((loaded, (pair, found))) = tx.embedder.loaded().zip(best) {
        found.warns = loaded.model.compare(&[pair])?.iter().any(|compared| compared.goes_against >= WARNING);
    }
    Ok(())
}
