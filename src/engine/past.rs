//! Gathering from earlier chats: for a prompt that points to one, and for a hand-off.

use std::cmp::Reverse;

use serde::Deserialize;

use super::{
    Engine,
    recalling::Asking,
    tables::{CHATS, MEMORIES},
    transcripts::Transcript,
};
use crate::{
    Error, Result,
    recall::{self, Choice, Draft, HandOff, Match, Reason, Standing},
    record::{Id, Kind, Memory, Message, Role, Status, Time},
    search::{Attributes, Weights},
    store::Store,
    text::dates,
};

const PASSAGES_WEIGHED: usize = 8;
/// The share of the threshold that a passage needs, given that the prompt asks for one.
const ASKED_FOR: f32 = 0.5;
/// A question about what was said gets one exchange at length. Work that is taken up again gets a little of two chats.
const ANSWER_BYTES: usize = 400;
const REMINDER_BYTES: usize = 260;
const REMINDERS: usize = 2;
/// How much of a reply is looked through.
const REPLY_BYTES: usize = 1200;
const HAND_OFF_TOKENS: u32 = 1500;

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "an object of options")]
pub struct HandOffOptions {
    /// 1,500, unless given.
    pub max_tokens: Option<u32>,
}

impl<S: Store> Engine<S> {
    /// A brief for continuing a chat in a new one: its purpose, decisions, open to-dos and last turns. Changes nothing.
    pub async fn hand_off(&mut self, conversation: &str, options: &HandOffOptions, now: Time) -> Result<HandOff> {
        self.read(async |engine| {
            let Transcript { record, mut messages } = engine
                .transcript(Id::of_conversation(conversation))
                .await?
                .ok_or_else(|| Error::NotFound(format!("there is no chat with the id {conversation:?}")))?;
            messages.retain(Message::is_readable);
            engine.records.want(&MEMORIES, &record.statements);
            let mut memories: Vec<Memory> = Vec::new();
            for &id in &record.statements {
                let is_new = |memory: &Memory| memories.iter().all(|other| other.id != memory.id);
                let memory =
                    engine.as_it_stands(id).await?.filter(|memory| memory.status == Status::Active && is_new(memory));
                memories.extend(memory.map(|memory| engine.aged(memory, now)));
            }
            let max_tokens = options.max_tokens.unwrap_or(HAND_OFF_TOKENS);
            Ok(recall::hand_off(&record.conversation, &messages, &memories, max_tokens, &engine.meta.settings.masking))
        })
        .await
    }

    /// What was said goes into the block if no memory answers or the user picked it, and is suggested otherwise.
    pub(super) async fn look_back(
        &mut self,
        asking: &Asking,
        standing: &Standing<'_>,
        picked: &[Id],
        choice: &mut Choice<'_>,
    ) -> Result<()> {
        let (scope, this_chat) = (standing.scope.key(), standing.conversation.map(Id::of_conversation));
        let admits = |entry: &Attributes| entry.scope == scope && Some(entry.chat) != this_chat;
        let drafts = match asking.prompt.asks_only_where_we_were() {
            true => Vec::from_iter(self.latest_summary(asking, &admits).await?),
            false => self.excerpts(asking, &admits).await?,
        };
        for draft in drafts {
            match () {
                () if picked.contains(&draft.id()) => choice.add(draft.because(Reason::Picked)),
                () if choice.is_answered() => choice.offer(draft),
                () => choice.add(draft),
            }
        }
        Ok(())
    }

    /// Of the last chat, or the last in a period that the prompt names.
    async fn latest_summary(&mut self, asking: &Asking, admits: &dyn Fn(&Attributes) -> bool) -> Result<Option<Draft>> {
        let periods = dates::periods(&asking.prompt.query, Some(asking.now));
        let ends = |period: &std::ops::RangeInclusive<_>| {
            (asking.now.end_of(*period.start()).plus_days(-1.0), asking.now.end_of(*period.end()))
        };
        let spans: Vec<_> = periods.iter().map(ends).map(|(start, end)| start.millis()..=end.millis()).collect();
        let is_in_time = |at: i64| spans.is_empty() || spans.iter().any(|span| span.contains(&at));
        // A note from `remember` is a chat of one message, and no conversation.
        let turns = self
            .messages
            .entries()
            .filter(|entry| entry.position > 0 && admits(entry) && entry.at.is_some_and(is_in_time));
        let Some(last) = turns.max_by_key(|entry| (entry.at, entry.position)) else { return Ok(None) };
        let Some(chat) = self.records.get(&CHATS, last.chat).await? else { return Ok(None) };
        let at = self.messages_of(&[last]).await?.pop().flatten().and_then(|message| message.at);
        let mut withheld = self.records.get_all(&MEMORIES, &chat.statements).await?;
        withheld.retain(|memory| memory.status != Status::Active);
        Ok(Draft::summary(&chat.conversation, at, &Vec::from_iter(withheld.into_iter().map(|memory| memory.text))))
    }

    /// The passages that fit best, each with the reply to it if it is the user's.
    async fn excerpts(&mut self, asking: &Asking, admits: &dyn Fn(&Attributes) -> bool) -> Result<Vec<Draft>> {
        let mut hits = self.messages.search(&asking.query(admits), &Weights::MESSAGES);
        hits.truncate(PASSAGES_WEIGHED);
        let entries: Vec<Attributes> = hits.iter().map(|hit| hit.attributes).collect();
        self.records.want(&CHATS, entries.iter().map(|entry| entry.chat));
        let messages = self.messages_of(&entries).await?;
        let passages = hits.iter().zip(&messages).map(|(hit, message)| Match {
            text: message.as_ref().and_then(|message| message.text.get(hit.bytes.clone())).unwrap_or_default(),
            subject: None,
            topic: None,
            kind: Kind::Fact,
            score: hit.score,
            signals: hit.signals,
            offset: self.messages.offset(hit),
        });
        let probabilities = self.weigh(asking, &Vec::from_iter(passages));
        let least = self.meta.settings.threshold * ASKED_FOR;
        let (prompt, mut drafts, mut quoted) = (&asking.prompt, Vec::new(), Vec::new());
        let (chats, bytes) = if prompt.points_back() { (1, ANSWER_BYTES) } else { (REMINDERS, REMINDER_BYTES) };
        let mut fitting: Vec<_> =
            hits.iter().zip(probabilities).filter(|(_, probability)| *probability >= least).collect();
        // After the best comes the latest, which shows how far the work has got.
        fitting.get_mut(1..).unwrap_or_default().sort_by_key(|(hit, _)| Reverse(hit.attributes.at));
        for (hit, _) in fitting {
            if quoted.len() == chats || quoted.contains(&hit.attributes.chat) {
                continue;
            }
            let Some(Transcript { record, messages }) = self.transcript(hit.attributes.chat).await? else { continue };
            let shown = messages.iter().filter(|message| message.is_readable());
            let mut turns = shown.skip_while(|message| message.key != hit.attributes.id);
            let Some(found) = turns.next().filter(|_| !record.conversation.origin.is_note()) else {
                continue;
            };
            // What the user has dismissed or changed must not come back as a quotation, nor in the reply to it.
            let memories = self.records.get_all(&MEMORIES, &record.statements).await?;
            let before = messages
                .iter()
                .take(hit.attributes.position as usize)
                .next_back()
                .filter(|_| found.role == Role::Assistant);
            let mut retired = memories.iter().filter(|memory| !memory.is_current()).flat_map(|memory| &memory.evidence);
            if retired.any(|said| said.message == before.unwrap_or(found).key) {
                continue;
            }
            let reply = turns.next().filter(|reply| found.role == Role::User && reply.role == Role::Assistant);
            let parts = [(found, hit.bytes.clone())].into_iter().chain(reply.map(|reply| (reply, 0..REPLY_BYTES)));
            let excerpt = |(message, passage): (&Message, _)| {
                let part = prompt.best_part(&message.text, passage, bytes);
                Draft::excerpt(&record.conversation, message, part, prompt.language)
            };
            // A reminder is the reply alone, since the request that it answered is much like this prompt.
            drafts.extend(parts.skip(usize::from(reply.is_some() && !prompt.points_back())).map(excerpt));
            quoted.push(hit.attributes.chat);
        }
        Ok(drafts)
    }
}
