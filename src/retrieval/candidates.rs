//! The notes and excerpts that may help a prompt: ranked from the indexes alone, and only then read from the store.

use std::{cmp::Reverse, ops::Range};

use super::{outgoing, request::RecallRequest};
use crate::{
    Result,
    chats::transcripts,
    db::{
        ReadTx,
        flags::{self, CURRENT, FOREIGN, FROM_CLAUDE, SUPERSEDED},
        tables::{CHATS, MEMORIES, PAGES, STATEMENTS, TOMBSTONES, VERDICTS, page_id},
    },
    memories::lookup,
    recall::{Candidate, Offer, Reason, Recipient, Score, Source},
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
pub struct Shortlist {
    /// That the prompt needs them.
    pub probability: f32,
    /// Best first.
    lines: Vec<Scored>,
}

pub struct Ranked {
    pub lines: Shortlist,
    /// Memories that can only be suggested. They are ranked apart, so that they have no effect on the block.
    pub others: Shortlist,
    pub reason: Reason,
    /// The prompt asks for summaries of chats instead.
    pub is_recap: bool,
}

/// The rows of what it finds come with the next trip to the store.
pub fn rank(
    tx: &mut ReadTx<impl Store>,
    request: &RecallRequest,
    recipient: &Recipient,
    least_probability: f32,
) -> Ranked {
    // A brief is the recap that its own closing words ask for.
    let asks_for_recap = request.ranking.asks_for_recap();
    let is_recap = asks_for_recap && recipient.present.is_empty();
    let (lines, others, reason) = match () {
        () if asks_for_recap => (Shortlist::default(), Shortlist::default(), Reason::Past),
        () if request.ranking.asks_for_profile() => (about_the_user(tx, recipient), Shortlist::default(), Reason::Past),
        () => (helping(tx, request, recipient), to_suggest(&tx.memories, request, &recipient.scope), Reason::Meaning),
    };
    let mut ranked = Ranked { lines, others, reason, is_recap };
    for list in [&mut ranked.lines, &mut ranked.others] {
        let most = tx.meta.settings.max_reference as usize + SPARE_LINES;
        list.lines.truncate(if list.probability >= least_probability { most } else { 0 });
        for Scored { entry, source, .. } in &list.lines {
            if let Source::Note { .. } = source {
                tx.records.want(&MEMORIES, [entry.id]);
                tx.records.want(&VERDICTS, [entry.id]);
            } else {
                tx.records.want(&CHATS, [entry.chat]);
                tx.records.want(&TOMBSTONES, [entry.chat]);
                tx.records.want(&PAGES, [page_id(entry.chat, entry.position as usize)]);
                let statements = statements_in(&tx.memories, entry.id);
                tx.records.want(&STATEMENTS, &statements);
                tx.records.want(&MEMORIES, &statements);
                tx.records.want(&VERDICTS, &statements);
            }
        }
    }
    ranked
}

fn helping(tx: &ReadTx<impl Store>, request: &RecallRequest, recipient: &Recipient) -> Shortlist {
    let in_other_chats = other_chats(recipient);
    let is_excerpt = |entry: &Attributes| !flags::has_all(entry, FOREIGN) && in_other_chats(entry);
    let (may_send, scope) = (flags::sendable_from(&recipient.scope), recipient.scope.key());
    // A change often shares no word with the prompt, and is found through what it replaced.
    let is_note = |entry: &Attributes| may_send(entry) || (entry.scope == scope && flags::has_all(entry, SUPERSEDED));
    let mut lines = search(&tx.memories, request, NOTES, &is_note, note);
    lines.extend(search(&tx.excerpts, request, EXCERPTS, &is_excerpt, |entry| Source::Excerpt {
        worth: flags::worth(entry),
    }));
    if let vector @ Some(_) = request.for_messages.as_deref() {
        let hits =
            tx.messages.search(&Query { vector, ..request.query(MESSAGES, &in_other_chats) }, &Weights::MESSAGES);
        let replies = hits.into_iter().filter_map(|hit| reply_at(&tx.messages, hit));
        let mut replies = Vec::from_iter(replies.filter_map(|hit| scored(hit, request, Source::Reply)));
        replies.sort_by_key(|reply| reply.entry.id);
        replies.dedup_by_key(|reply| reply.entry.id);
        replies.sort_by(|one, other| other.score.odds.total_cmp(&one.score.odds));
        lines.extend(replies.into_iter().take(MOST_REPLIES));
    }
    shortlist(lines, request)
}

/// A hit in a reply stays as it is. One in a turn stands for the start of the reply to it.
fn reply_at(messages: &Index, hit: Hit) -> Option<Hit> {
    if !messages.is_from_user(hit.attributes.id) {
        return Some(hit);
    }
    let (chat, position) = (hit.attributes.chat, hit.attributes.position + 1);
    let attributes = messages.entries().find(|entry| entry.position == position && entry.chat == chat)?;
    Some(Hit { attributes, bytes: 0..0, ..hit })
}

fn to_suggest(memories: &Index, request: &RecallRequest, scope: &Scope) -> Shortlist {
    let (may_send, own) = (flags::sendable_from(scope), scope.key());
    let may_suggest = |entry: &Attributes| {
        flags::has_any(entry, CURRENT) && Scope::share_account(entry.scope, own) && !may_send(entry)
    };
    if !memories.entries().any(|entry| may_suggest(&entry)) {
        return Shortlist::default();
    }
    shortlist(search(memories, request, SUGGESTIONS, &may_suggest, note), request)
}

/// Lasting notes, the strong and the new first, in turn with the user's newest excerpts of high worth.
fn about_the_user(tx: &ReadTx<impl Store>, recipient: &Recipient) -> Shortlist {
    let lasting = flags::kind(Kind::Fact) | flags::kind(Kind::Preference) | flags::kind(Kind::Constraint);
    let (may_send, in_other_chats) = (flags::sendable_from(&recipient.scope), other_chats(recipient));
    let notes =
        tx.memories.entries().filter(|entry| may_send(entry) && flags::has_any(entry, lasting | flags::ABOUT_ME));
    let excerpts = tx.excerpts.entries().filter(|entry| {
        in_other_chats(entry) && !flags::has_any(entry, FOREIGN | FROM_CLAUDE) && flags::worth(entry) >= PROFILE_WORTH
    });
    let in_order = |mut entries: Vec<Attributes>, source| {
        entries.sort_unstable_by_key(|entry| {
            ([flags::ABOUT_ME, flags::STRONG].map(|flag| !flags::has_all(entry, flag)), Reverse(entry.at), entry.id)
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

pub async fn load(
    tx: &mut ReadTx<impl Store>,
    list: &Shortlist,
    request: &RecallRequest,
    recipient: &Recipient<'_>,
) -> Result<Vec<Candidate>> {
    let quoted = list.lines.iter().filter(|line| !matches!(line.source, Source::Note { .. }));
    for chat in tx.records.get_all(&CHATS, &Vec::from_iter(quoted.map(|line| line.entry.chat))).await? {
        outgoing::doubtful_statements(tx, &chat, recipient);
    }
    let mut candidates: Vec<Candidate> = Vec::new();
    for line in &list.lines {
        let (notes, excerpt) = match line.source {
            Source::Note { .. } if flags::has_all(&line.entry, SUPERSEDED) => {
                let successor = lookup::latest(tx, line.entry.id).await?.and_then(|last| tx.memories.get(last.id));
                let successor = successor.filter(flags::sendable_from(&recipient.scope));
                (Vec::from_iter(successor.map(|entry| entry.id)), None)
            }
            Source::Note { .. } => (vec![line.entry.id], None),
            _ => notes_or_excerpt(tx, line, request, recipient).await?,
        };
        candidates.extend(excerpt.map(|offer| Candidate { offer, score: line.score.odds, warns: false }));
        for memory in lookup::load(tx, &notes, request.now).await? {
            let matched = if line.entry.id == memory.id { line.matched.clone() } else { 0..0 };
            if let Some(memory) = outgoing::as_sent(tx, memory, recipient).await? {
                let offer = Offer::Note(memory.into(), matched);
                candidates.push(Candidate { offer, score: line.score.odds, warns: false });
            }
        }
    }
    Ok(candidates)
}

/// The notes that are an excerpt's short form, or else the excerpt.
async fn notes_or_excerpt(
    tx: &mut ReadTx<impl Store>,
    line: &Scored,
    request: &RecallRequest,
    recipient: &Recipient<'_>,
) -> Result<(Vec<Id>, Option<Offer>)> {
    let Some(message) = transcripts::messages_of(tx, &[line.entry]).await?.remove(0) else {
        return Ok((Vec::new(), None));
    };
    let Some((span, matched)) = quoted_part(line, &message, request) else { return Ok((Vec::new(), None)) };
    let entry = Attributes { id: Id::of_excerpt(message.key, span), ..line.entry };
    let mut statements = tx.records.get_all(&STATEMENTS, &statements_in(&tx.memories, entry.id)).await?;
    statements.retain(|statement| {
        span.shared_with(statement.source.span) as f32 >= COVERED * statement.source.span.length() as f32
    });

    let (may_send, mut notes, mut covered) = (flags::sendable_from(&recipient.scope), Vec::new(), 0);
    for statement in &statements {
        let head = lookup::find(tx, statement.id).await?.and_then(|memory| tx.memories.get(memory.id));
        // The chat has had the part that matched, as a note.
        if head.is_some_and(|head| recipient.sent.contains(&head.id)) && matched.contains(&statement.quote) {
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
    let draft = outgoing::excerpt_line(tx, &entry, &message, recipient, request.prompt.language).await?;
    let draft = draft.and_then(|draft| draft.matching(matched));
    let reason =
        if line.matched.is_empty() || matches!(line.source, Source::Reply) { Reason::Past } else { Reason::Meaning };
    // A note that the user worded or pinned goes as it is, beside the excerpt.
    statements
        .retain(|statement| tx.memories.get(statement.id).is_none_or(|entry| !flags::has_all(&entry, flags::PINNED)));
    // So does one whose subject was named somewhere else.
    let text = draft.as_ref().map(|draft| fold(draft.text())).unwrap_or_default();
    statements.retain(|statement| statement.subject.as_ref().is_none_or(|subject| text.contains(&fold(subject))));
    let statements = statements.iter().map(|statement| statement.id).collect();
    Ok((Vec::new(), draft.map(|draft| Offer::Excerpt(draft.because(reason).into(), statements))))
}

/// Of the message that this key or excerpt id names.
fn statements_in(memories: &Index, message: Id) -> Vec<Id> {
    memories.with_key(message.short()).iter().map(|entry| entry.id).collect()
}

/// The span to quote, and the words in it that matched.
fn quoted_part<'a>(line: &Scored, message: &'a Message, request: &RecallRequest) -> Option<(Span, &'a str)> {
    const REPLY_START_BYTES: usize = 600;
    let text = &message.text;
    if let Source::Reply = line.source {
        let passage =
            if line.matched.is_empty() { 0..text.floor_char_boundary(REPLY_START_BYTES) } else { line.matched.clone() };
        let bytes = request.prompt.best_part(text, passage).filter(|_| message.role == Role::Assistant)?;
        return Some((span_of(text, bytes), ""));
    }
    let span = line.entry.id.span();
    Some((span, text[bytes_of(text, &[span]).remove(0)].get(line.matched.clone())?))
}

fn note(entry: &Attributes) -> Source {
    Source::Note { is_confirmed: flags::has_any(entry, flags::CONFIRMED | flags::PINNED | flags::STRONG) }
}

fn search(
    index: &Index,
    request: &RecallRequest,
    limit: usize,
    admits: &dyn Fn(&Attributes) -> bool,
    source: fn(&Attributes) -> Source,
) -> Vec<Scored> {
    let hits = index.search(&request.query(limit, admits), &Weights::SHORTLIST);
    hits.into_iter()
        .filter_map(|hit| {
            let source = source(&hit.attributes);
            scored(hit, request, source)
        })
        .collect()
}

fn scored(hit: Hit, request: &RecallRequest, source: Source) -> Option<Scored> {
    Some(Scored {
        score: request.ranking.score(&hit.signals, source)?,
        entry: hit.attributes,
        matched: hit.bytes,
        source,
    })
}

fn shortlist(mut lines: Vec<Scored>, request: &RecallRequest) -> Shortlist {
    let verdict = request.ranking.verdict(&Vec::from_iter(lines.iter().map(|line| line.score)));
    lines.iter_mut().for_each(|line| line.score.odds -= verdict.least);
    lines.retain(|line| line.score.odds >= 0.0);
    lines.sort_by(|one, other| other.score.odds.total_cmp(&one.score.odds));
    Shortlist { probability: verdict.probability, lines }
}

/// Tells the messages and excerpts that a prompt may be given.
pub fn other_chats(recipient: &Recipient) -> impl Fn(&Attributes) -> bool + use<> {
    let left_out = recipient.conversation.into_iter().chain(recipient.excluded_chats.iter().map(String::as_str));
    let (scope, left_out) = (recipient.scope.key(), Vec::from_iter(left_out.map(Id::of_conversation)));
    move |entry| entry.scope == scope && !left_out.contains(&entry.chat)
}
