//! The notes and excerpts that may help a prompt: ranked from the indexes alone, and only then read from the store.

use std::{cmp::Reverse, ops::Range};

use super::{
    Engine,
    marks::{self, CURRENT, FOREIGN, FROM_CLAUDE, SUPERSEDED},
    recalling::Asking,
    tables::{CHATS, MEMORIES, PAGES, STATEMENTS, TOMBSTONES, VERDICTS, page_id},
};
use crate::{
    Result,
    recall::{Candidate, Offer, Reason, Score, Source, Standing},
    record::{Id, Kind, Message, Role, Scope, Span},
    search::{Attributes, Hit, Index, Query, Weights},
    store::Store,
    text::{
        canonical::{bytes_of, span_of},
        terms::fold,
    },
};

/// How many hits of each search are scored.
const NOTES: usize = 24;
const EXCERPTS: usize = 40;
const MESSAGES: usize = 8;
const SUGGESTIONS: usize = 8;
/// Of the replies that the user never took up, a prompt that looks back gets this many.
const MOST_REPLIES: usize = 2;
/// This many more lines are read than a block holds, since the filter and the chat's history take some.
const SPARE_LINES: usize = 5;
/// Notes that have this share of an excerpt's characters go in its place.
const COVERED: f32 = 0.75;
/// The worth of the excerpts that tell who the user is.
const PROFILE_WORTH: f32 = 0.9;
/// High enough that only the settings limit such a block.
const PROFILE_SCORE: f32 = 100.0;

struct Scored {
    entry: Attributes,
    /// Of the entry's text.
    matched: Range<usize>,
    source: Source,
    score: Score,
}

#[derive(Default)]
pub(super) struct Shortlist {
    /// That the prompt needs them.
    pub probability: f32,
    /// Best first.
    lines: Vec<Scored>,
}

pub(super) struct Ranked {
    pub lines: Shortlist,
    /// Memories that can only be suggested. They are ranked apart, so that they have no effect on the block.
    pub others: Shortlist,
    pub reason: Reason,
    /// The prompt asks for summaries of chats instead.
    pub is_recap: bool,
}

impl<S: Store> Engine<S> {
    /// The rows of what it finds come with the next trip to the store.
    pub(super) fn rank(&mut self, asking: &Asking, standing: &Standing, least_probability: f32) -> Ranked {
        // A brief is the recap that its own closing words ask for.
        let asks_for_recap = asking.ranking.asks_for_recap();
        let is_recap = asks_for_recap && standing.present.is_empty();
        let (lines, others, reason) = match () {
            () if asks_for_recap => (Shortlist::default(), Shortlist::default(), Reason::Past),
            () if asking.ranking.asks_for_profile() => {
                (self.about_the_user(standing), Shortlist::default(), Reason::Past)
            }
            () => (self.helping(asking, standing), self.to_suggest(asking, &standing.scope), Reason::Meaning),
        };
        let mut ranked = Ranked { lines, others, reason, is_recap };
        for list in [&mut ranked.lines, &mut ranked.others] {
            let most = self.meta.settings.max_reference as usize + SPARE_LINES;
            list.lines.truncate(if list.probability >= least_probability { most } else { 0 });
            for Scored { entry, source, .. } in &list.lines {
                if let Source::Note { .. } = source {
                    self.records.want(&MEMORIES, [entry.id]);
                    self.records.want(&VERDICTS, [entry.id]);
                } else {
                    self.records.want(&CHATS, [entry.chat]);
                    self.records.want(&TOMBSTONES, [entry.chat]);
                    self.records.want(&PAGES, [page_id(entry.chat, entry.position as usize)]);
                    let statements = self.statements_in(entry.id);
                    self.records.want(&STATEMENTS, &statements);
                    self.records.want(&MEMORIES, &statements);
                    self.records.want(&VERDICTS, &statements);
                }
            }
        }
        ranked
    }

    fn helping(&self, asking: &Asking, standing: &Standing) -> Shortlist {
        let in_other_chats = other_chats(standing);
        let is_excerpt = |entry: &Attributes| !marks::has_all(entry, FOREIGN) && in_other_chats(entry);
        let (may_send, scope) = (marks::sendable_from(&standing.scope), standing.scope.key());
        // A change often shares no word with the prompt, and is found through what it replaced.
        let is_note =
            |entry: &Attributes| may_send(entry) || (entry.scope == scope && marks::has_all(entry, SUPERSEDED));
        let mut lines = search(&self.memories, asking, NOTES, &is_note, note);
        lines.extend(search(&self.excerpts, asking, EXCERPTS, &is_excerpt, |entry| Source::Excerpt {
            worth: marks::worth(entry),
        }));
        if let vector @ Some(_) = asking.for_messages.as_deref() {
            let hits =
                self.messages.search(&Query { vector, ..asking.query(MESSAGES, &in_other_chats) }, &Weights::MESSAGES);
            let replies = hits.into_iter().filter_map(|hit| self.reply_at(hit));
            let mut replies = Vec::from_iter(replies.filter_map(|hit| scored(hit, asking, Source::Reply)));
            replies.sort_by_key(|reply| reply.entry.id);
            replies.dedup_by_key(|reply| reply.entry.id);
            replies.sort_by(|one, other| other.score.odds.total_cmp(&one.score.odds));
            lines.extend(replies.into_iter().take(MOST_REPLIES));
        }
        shortlist(lines, asking)
    }

    /// A hit in a reply stays as it is. One in a turn stands for the start of the reply to it.
    fn reply_at(&self, hit: Hit) -> Option<Hit> {
        if !self.messages.is_from_user(hit.attributes.id) {
            return Some(hit);
        }
        let (chat, position) = (hit.attributes.chat, hit.attributes.position + 1);
        let attributes = self.messages.entries().find(|entry| entry.position == position && entry.chat == chat)?;
        Some(Hit { attributes, bytes: 0..0, ..hit })
    }

    fn to_suggest(&self, asking: &Asking, scope: &Scope) -> Shortlist {
        let (may_send, own) = (marks::sendable_from(scope), scope.key());
        let may_suggest = |entry: &Attributes| {
            marks::has_any(entry, CURRENT) && Scope::share_account(entry.scope, own) && !may_send(entry)
        };
        if !self.memories.entries().any(|entry| may_suggest(&entry)) {
            return Shortlist::default();
        }
        shortlist(search(&self.memories, asking, SUGGESTIONS, &may_suggest, note), asking)
    }

    /// Lasting notes, the strong and the new first, in turn with the user's newest excerpts of high worth.
    fn about_the_user(&self, standing: &Standing) -> Shortlist {
        let lasting = marks::kind(Kind::Fact) | marks::kind(Kind::Preference) | marks::kind(Kind::Constraint);
        let (may_send, in_other_chats) = (marks::sendable_from(&standing.scope), other_chats(standing));
        let notes =
            self.memories.entries().filter(|entry| may_send(entry) && marks::has_any(entry, lasting | marks::ABOUT_ME));
        let excerpts = self.excerpts.entries().filter(|entry| {
            in_other_chats(entry)
                && !marks::has_any(entry, FOREIGN | FROM_CLAUDE)
                && marks::worth(entry) >= PROFILE_WORTH
        });
        let in_order = |mut entries: Vec<Attributes>, source| {
            entries.sort_unstable_by_key(|entry| {
                ([marks::ABOUT_ME, marks::STRONG].map(|flag| !marks::has_all(entry, flag)), Reverse(entry.at), entry.id)
            });
            let scored = move |(place, entry)| Scored {
                entry,
                matched: 0..0,
                source,
                score: Score { odds: PROFILE_SCORE - place as f32, is_named: false },
            };
            entries.into_iter().enumerate().map(scored)
        };
        let notes = in_order(notes.collect(), Source::Note { is_confirmed: true });
        let mut lines = Vec::from_iter(notes.chain(in_order(excerpts.collect(), Source::Excerpt { worth: 1.0 })));
        lines.sort_by(|one, other| other.score.odds.total_cmp(&one.score.odds));
        Shortlist { probability: 1.0, lines }
    }

    pub(super) async fn candidates(
        &mut self,
        list: &Shortlist,
        asking: &Asking,
        standing: &Standing<'_>,
    ) -> Result<Vec<Candidate>> {
        let quoted = list.lines.iter().filter(|line| !matches!(line.source, Source::Note { .. }));
        for chat in self.records.get_all(&CHATS, &Vec::from_iter(quoted.map(|line| line.entry.chat))).await? {
            self.doubtful_statements(&chat, standing);
        }
        let mut candidates: Vec<Candidate> = Vec::new();
        for line in &list.lines {
            let (notes, excerpt) = match line.source {
                Source::Note { .. } if marks::has_all(&line.entry, SUPERSEDED) => {
                    let successor = self.as_it_stands(line.entry.id).await?.and_then(|last| self.memories.get(last.id));
                    let successor = successor.filter(marks::sendable_from(&standing.scope));
                    (Vec::from_iter(successor.map(|entry| entry.id)), None)
                }
                Source::Note { .. } => (vec![line.entry.id], None),
                _ => self.quoted(line, asking, standing).await?,
            };
            candidates.extend(excerpt.map(|offer| Candidate { offer, score: line.score.odds, warns: false }));
            for memory in self.load_memories(&notes, asking.now).await? {
                let matched = if line.entry.id == memory.id { line.matched.clone() } else { 0..0 };
                if !self.is_in_excluded_span(&memory, standing.excluded).await? {
                    let offer = Offer::Note(memory.into(), matched);
                    candidates.push(Candidate { offer, score: line.score.odds, warns: false });
                }
            }
        }
        Ok(candidates)
    }

    /// The notes that are an excerpt's short form, or else the excerpt.
    async fn quoted(
        &mut self,
        line: &Scored,
        asking: &Asking,
        standing: &Standing<'_>,
    ) -> Result<(Vec<Id>, Option<Offer>)> {
        let Some(message) = self.messages_of(&[line.entry]).await?.remove(0) else { return Ok((Vec::new(), None)) };
        let Some((span, matched)) = quoted_part(line, &message, asking) else { return Ok((Vec::new(), None)) };
        let entry = Attributes { id: Id::of_excerpt(message.key, span), ..line.entry };
        let mut statements = self.records.get_all(&STATEMENTS, &self.statements_in(entry.id)).await?;
        statements.retain(|statement| {
            span.shared_with(statement.source.span) as f32 >= COVERED * statement.source.span.length() as f32
        });

        let (may_send, mut notes, mut covered) = (marks::sendable_from(&standing.scope), Vec::new(), 0);
        for statement in &statements {
            let head = self.find_memory(statement.id).await?.and_then(|memory| self.memories.get(memory.id));
            // The chat has had the part that matched, as a note.
            if head.is_some_and(|head| standing.sent.contains(&head.id)) && matched.contains(&statement.quote) {
                return Ok((Vec::new(), None));
            }
            if let Some(head) = head.filter(&may_send) {
                notes.push(head.id);
                covered += span.shared_with(statement.source.span);
            }
        }
        if covered as f32 >= COVERED * span.length() as f32 {
            return Ok((notes, None));
        }
        let draft = self.excerpt(&entry, &message, standing, asking.prompt.language).await?;
        let draft = draft.and_then(|draft| draft.matching(matched));
        let reason = if line.matched.is_empty() || matches!(line.source, Source::Reply) {
            Reason::Past
        } else {
            Reason::Meaning
        };
        // A note that the user worded or pinned goes as it is, beside the excerpt.
        statements.retain(|statement| {
            self.memories.get(statement.id).is_none_or(|entry| !marks::has_all(&entry, marks::PINNED))
        });
        // So does one whose subject was named somewhere else.
        let text = draft.as_ref().map(|draft| fold(draft.text())).unwrap_or_default();
        statements.retain(|statement| statement.subject.as_ref().is_none_or(|subject| text.contains(&fold(subject))));
        let statements = statements.iter().map(|statement| statement.id).collect();
        Ok((Vec::new(), draft.map(|draft| Offer::Excerpt(draft.because(reason).into(), statements))))
    }

    /// Of the message that this key or excerpt id names.
    fn statements_in(&self, message: Id) -> Vec<Id> {
        self.memories.with_key(message.short()).iter().map(|entry| entry.id).collect()
    }
}

/// The span to quote, and the words in it that matched.
fn quoted_part<'a>(line: &Scored, message: &'a Message, asking: &Asking) -> Option<(Span, &'a str)> {
    const REPLY_START_BYTES: usize = 600;
    let text = &message.text;
    if let Source::Reply = line.source {
        let passage =
            if line.matched.is_empty() { 0..text.floor_char_boundary(REPLY_START_BYTES) } else { line.matched.clone() };
        let bytes = asking.prompt.best_part(text, passage).filter(|_| message.role == Role::Assistant)?;
        return Some((span_of(text, bytes), ""));
    }
    let span = line.entry.id.span();
    Some((span, text[bytes_of(text, &[span]).remove(0)].get(line.matched.clone())?))
}

fn note(entry: &Attributes) -> Source {
    Source::Note { is_confirmed: marks::has_any(entry, marks::CONFIRMED | marks::PINNED | marks::STRONG) }
}

fn search(
    index: &Index,
    asking: &Asking,
    limit: usize,
    admits: &dyn Fn(&Attributes) -> bool,
    source: fn(&Attributes) -> Source,
) -> Vec<Scored> {
    let hits = index.search(&asking.query(limit, admits), &Weights::SHORTLIST);
    hits.into_iter()
        .filter_map(|hit| {
            let source = source(&hit.attributes);
            scored(hit, asking, source)
        })
        .collect()
}

fn scored(hit: Hit, asking: &Asking, source: Source) -> Option<Scored> {
    Some(Scored {
        score: asking.ranking.score(&hit.signals, source)?,
        entry: hit.attributes,
        matched: hit.bytes,
        source,
    })
}

fn shortlist(mut lines: Vec<Scored>, asking: &Asking) -> Shortlist {
    let verdict = asking.ranking.verdict(&Vec::from_iter(lines.iter().map(|line| line.score)));
    lines.iter_mut().for_each(|line| line.score.odds -= verdict.least);
    lines.retain(|line| line.score.odds >= 0.0);
    lines.sort_by(|one, other| other.score.odds.total_cmp(&one.score.odds));
    Shortlist { probability: verdict.probability, lines }
}

/// Tells the messages and excerpts that a prompt may be given.
pub(super) fn other_chats(standing: &Standing) -> impl Fn(&Attributes) -> bool + use<> {
    let left_out = standing.conversation.into_iter().chain(standing.excluded_chats.iter().map(String::as_str));
    let (scope, left_out) = (standing.scope.key(), Vec::from_iter(left_out.map(Id::of_conversation)));
    move |entry| entry.scope == scope && !left_out.contains(&entry.chat)
}
