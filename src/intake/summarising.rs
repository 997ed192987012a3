//! When a chat goes to the optional summariser, and what comes of its answer. The host makes the request.

use rustc_hash::FxHashMap;

use super::proposing::{self, proposed};
use crate::{
    ErrorReason, Result,
    chats::transcripts::{self, no_such_chat},
    db::{
        Database, ReadTx, flags,
        tables::{Meta, SUMMARISED},
    },
    forgetting::mentions,
    memories::{lookup, settling},
    record::{Id, Memory, Message, Time, shared},
    search::Attributes,
    store::Store,
    summariser::{self, Unusable},
    transaction,
};

const MESSAGES_BETWEEN: usize = 20;
/// After this many empty or cut-off answers, those messages are passed over.
const MOST_FAILURES: u32 = 3;
const DAYS_TO_QUIET: f64 = 10.0 / (24.0 * 60.0);

shared! {
    pub struct SummaryRequest {
        pub url: String,
        /// JSON, to post.
        pub body: String,
        pub conversation: String,
        /// The keys of the messages in it.
        pub messages: Vec<Id>,
    }

    #[derive(Default)]
    pub struct NextSummary {
        pub request: Option<SummaryRequest>,
        /// With no request: whether a chat will be due once it has gone quiet.
        pub later: bool,
    }

    #[derive(Default)]
    pub struct Summarised {
        pub memories: Vec<Memory>,
        /// Why the answer could not be used.
        pub failure: Option<String>,
    }
}

pub async fn next_summary(tx: &mut ReadTx<impl Store>, now: Time) -> Result<NextSummary> {
    let since = tx.meta.summarising_since.filter(|_| tx.meta.device.summariser.is_some());
    let Some(since) = since.map(Time::millis) else { return Ok(NextSummary::default()) };
    let mut chats: FxHashMap<Id, Vec<Attributes>> = FxHashMap::default();
    for entry in tx.messages.entries().filter(|entry| entry.at >= Some(since)) {
        chats.entry(entry.chat).or_default().push(entry);
    }
    tx.records.want(&SUMMARISED, chats.keys());
    let (quiet, mut later) = (Some(now.plus_days(-DAYS_TO_QUIET).millis()), false);
    // In another order each time, so that a chat which the endpoint always refuses holds up no other.
    let mut chats = Vec::from_iter(chats);
    chats.sort_by_cached_key(|(chat, _)| Id::of(&[format!("{chat} {now}").as_bytes()]));
    for (chat, mut entries) in chats {
        let read = tx.records.get(&SUMMARISED, chat).await?.unwrap_or_default();
        entries.retain(|entry| entry.position >= read);
        let Some(from) = entries.iter().map(|entry| entry.position).min() else { continue };
        let is_due = entries.len() >= MESSAGES_BETWEEN || entries.iter().all(|entry| entry.at < quiet);
        // The rules go first, and their statements stand.
        if is_due && !entries.iter().any(|entry| flags::has_all(entry, flags::UNREAD)) {
            return Ok(NextSummary { request: summary_request(tx, chat, from).await?, later });
        }
        later = true;
    }
    Ok(NextSummary { request: None, later })
}

pub async fn summary_requests(tx: &mut ReadTx<impl Store>, conversation: &str) -> Result<Vec<SummaryRequest>> {
    let chat = Id::of_conversation(conversation);
    let transcript = mentions::transcript_to_send(tx, chat).await?.ok_or_else(|| no_such_chat(conversation))?;
    requests_about(&tx.meta, conversation, &transcript.messages, usize::MAX)
}

async fn summary_request(tx: &mut ReadTx<impl Store>, chat: Id, from: u32) -> Result<Option<SummaryRequest>> {
    let Some(transcript) = mentions::transcript_to_send(tx, chat).await? else { return Ok(None) };
    let messages = transcript.messages.get(from as usize..).unwrap_or_default();
    Ok(requests_about(&tx.meta, &transcript.record.conversation.id, messages, 1)?.pop())
}

fn requests_about(meta: &Meta, conversation: &str, messages: &[Message], most: usize) -> Result<Vec<SummaryRequest>> {
    let unnamed = || ErrorReason::NoSummariser.saying("no summariser is named in the settings");
    let named = meta.device.summariser.as_ref().ok_or_else(unnamed)?;
    let url = format!("{}/chat/completions", named.url.trim_end_matches('/').trim_end_matches("/chat/completions"));
    let readable: Vec<Message> = messages.iter().filter(|message| message.is_readable()).cloned().collect();
    let (mut requests, mut rest) = (Vec::new(), &readable[..]);
    while !rest.is_empty() && requests.len() < most {
        let (body, count) = summariser::request(&named.model, rest, &meta.settings.masking);
        let messages = rest[..count].iter().map(|message| message.key).collect();
        requests.push(SummaryRequest { url: url.clone(), body, conversation: conversation.to_owned(), messages });
        rest = &rest[count..];
    }
    Ok(requests)
}

pub async fn finish_summary(
    db: &mut Database<impl Store>,
    request: &SummaryRequest,
    response: &str,
    now: Time,
) -> Result<Summarised> {
    let answer = summariser::points_of(response);
    let failed = Summarised { memories: Vec::new(), failure: answer.as_ref().err().map(|why| why.cause().into()) };
    // That is the endpoint's fault and not the chat's, which keeps its turn.
    if answer == Err(Unusable::NoCompletion) {
        return Ok(failed);
    }
    let chat = Id::of_conversation(&request.conversation);
    transaction::write(db, now, async |tx| {
        let failures = tx.meta_mut().summary_failures.remove(&chat).unwrap_or_default() + 1;
        if answer.is_err() && failures < MOST_FAILURES {
            tx.meta_mut().summary_failures.insert(chat, failures);
            return Ok(failed.clone());
        }
        // Read again, since the user may have forgotten some of it meanwhile.
        let Some(mut transcript) = transcripts::load(tx, chat).await? else { return Ok(failed.clone()) };
        let was_sent = |message: &Message| request.messages.contains(&message.key);
        let read = transcript.messages.iter().rposition(was_sent).map_or(0, |last| last as u32 + 1);
        let before = tx.records.get(&SUMMARISED, chat).await?.unwrap_or_default();
        tx.put(&SUMMARISED, chat, &read.max(before));
        transcript.messages.retain(|message| was_sent(message) && message.is_readable());
        let statements = answer.iter().flatten().filter_map(|point| {
            let (message, bytes) = summariser::source_of(point, &transcript.messages)?;
            Some(proposed(&transcript.record.conversation, message, bytes, point)).filter(summariser::is_faithful)
        });
        let ids = proposing::add_proposed(tx, chat, statements.collect()).await?;
        settling::settle(tx, now).await?;
        Ok(Summarised { memories: lookup::load(tx, &ids, now).await?, ..failed.clone() })
    })
    .await
}
