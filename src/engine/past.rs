//! Gathering from earlier chats: for a prompt that points to one, and for a hand-off.

use serde::Deserialize;

use super::{
    Engine,
    recalling::Asking,
    tables::{CHATS, MEMORIES},
    transcripts::Transcript,
};
use crate::{
    Error, Result,
    recall::{self, Candidate, Choice, Draft, HandOff, Match, Reason, Standing},
    record::{Id, Kind, Memory, Message, Role, Scope, Status, Time},
    search::{Attributes, Hit, Weights},
    store::Store,
    text::dates,
};

const PASSAGES_WEIGHED: usize = 8;
/// The share of the threshold that a passage needs, given that the prompt asks for one.
const ASKED_FOR: f32 = 0.5;
/// A passage whose score is further behind the best is about something else.
const FURTHEST_BEHIND: f32 = 3.5;
/// What is left of a memory's odds when the prompt's work was done in other chats than the memory's.
const OTHER_WORK: f32 = 0.2;
/// A question about what was said gets one exchange at length. Work that is taken up again gets a little of a few chats.
const ANSWER_BYTES: usize = 400;
const REMINDER_BYTES: usize = 220;
const REMINDERS: usize = 3;
/// What a passage of today gains in score, and in how many milliseconds that halves: two weeks.
const LATE: f32 = 3.0;
const LATE_HALVES_IN: f32 = 14.0 * 86_400_000.0;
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

    /// The passages of the scope's other chats that match best.
    pub(super) fn passages(&self, asking: &Asking, standing: &Standing) -> Vec<Hit> {
        if asking.prompt.asks_only_where_we_were() {
            return Vec::new();
        }
        self.messages.search(&asking.query(&other_chats(standing)), &Weights::MESSAGES)
    }

    /// What was said goes into the block if no memory answers or the user picked it, and is suggested otherwise.
    pub(super) async fn look_back(
        &mut self,
        asking: &Asking,
        standing: &Standing<'_>,
        passages: Vec<Hit>,
        picked: &[Id],
        choice: &mut Choice<'_>,
    ) -> Result<()> {
        let drafts = match asking.prompt.asks_only_where_we_were() {
            true => Vec::from_iter(self.latest_summary(asking, &other_chats(standing)).await?),
            false => self.excerpts(asking, passages, choice).await?,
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

    /// From the chats whose passages fit best.
    async fn excerpts(&mut self, asking: &Asking, passages: Vec<Hit>, choice: &Choice<'_>) -> Result<Vec<Draft>> {
        let (prompt, mut drafts, mut quoted) = (&asking.prompt, Vec::new(), Vec::new());
        let (chats, bytes) = if prompt.asks_what_was_said() { (1, ANSWER_BYTES) } else { (REMINDERS, REMINDER_BYTES) };
        for hit in self.fitting(asking, passages).await? {
            if quoted.len() == chats || quoted.contains(&hit.attributes.chat) {
                continue;
            }
            let Some(Transcript { record, messages }) = self.transcript(hit.attributes.chat).await? else { continue };
            let shown = messages.iter().filter(|message| message.is_readable());
            let mut turns = shown.skip_while(|message| message.key != hit.attributes.id);
            let Some(found) = turns.next().filter(|_| !record.conversation.origin.is_note()) else { continue };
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
            let own = Some((found, hit.bytes.clone())).filter(|_| !choice.draws_on(found.key));
            let reply = turns.next().filter(|reply| found.role == Role::User && reply.role == Role::Assistant);
            let passages = own.into_iter().chain(reply.map(|reply| (reply, 0..REPLY_BYTES)));
            let best = |(message, passage): (&'_ Message, _)| prompt.best_part(&message.text, passage, bytes);
            let mut parts: Vec<_> = passages.map(|passage| (passage.0, best(passage))).collect();
            if !prompt.asks_what_was_said() {
                parts = Vec::from_iter(parts.into_iter().max_by(|(_, (_, one)), (_, (_, other))| one.total_cmp(other)));
            }
            let excerpt = |(message, (part, _))| Draft::excerpt(&record.conversation, message, part, prompt.language);
            drafts.extend(parts.into_iter().map(excerpt));
            quoted.push(hit.attributes.chat);
        }
        Ok(drafts)
    }

    /// Best first. For work that is taken up again, a late chat counts for more: it shows how far the work has got.
    async fn fitting(&mut self, asking: &Asking, mut hits: Vec<Hit>) -> Result<Vec<Hit>> {
        let least_score = hits.first().map_or(0.0, |best| best.score - FURTHEST_BEHIND);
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
        let fitting = hits
            .into_iter()
            .zip(probabilities)
            .filter(|(hit, probability)| *probability >= least && hit.score >= least_score);
        let mut fitting: Vec<Hit> = fitting.map(|(hit, _)| hit).collect();
        if !asking.prompt.asks_what_was_said() {
            let age = |at: i64| (asking.now.millis() - at).max(0) as f32 / LATE_HALVES_IN;
            let worth = |hit: &Hit| hit.score + hit.attributes.at.map_or(0.0, |at| LATE * 0.5_f32.powf(age(at)));
            fitting.sort_by(|one, other| worth(other).total_cmp(&worth(one)));
        }
        Ok(fitting)
    }
}

fn other_chats(standing: &Standing) -> impl Fn(&Attributes) -> bool + use<> {
    let (scope, this_chat) = (standing.scope.key(), standing.conversation.map(Id::of_conversation));
    move |entry| entry.scope == scope && Some(entry.chat) != this_chat
}

/// "What's next for the plan?" is near the memories of every plan. The chats that it matches tell which is meant.
pub(super) fn doubt_other_work(candidates: &mut [Candidate], passages: &[Hit], scope: &Scope) {
    let is_matched = |chat: &str| passages.iter().any(|hit| hit.attributes.chat == Id::of_conversation(chat));
    for Candidate { memory, probability, .. } in candidates.iter_mut().filter(|_| !passages.is_empty()) {
        if memory.scope == *scope && !memory.evidence.iter().any(|said| is_matched(&said.conversation)) {
            *probability = *probability * OTHER_WORK / (1.0 - *probability * (1.0 - OTHER_WORK));
        }
    }
}
