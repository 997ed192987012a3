//! The calls that cross from JavaScript as data. Each is declared once, in the table below.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::JsValue;

use super::json::to_js;
use crate::{
    Engine, Result,
    engine::{
        Alteration, Backlog, Binding, Chats, ChatsOptions, Checkup, Facets, Forget, Forgotten, Found, HandOffOptions,
        HookAnswer, HookTurn, ImportUndone, ListOptions, Mention, Messages, MessagesOptions, NextSummary, Notice,
        Observed, Overview, ProposeOptions, RecallOptions, Receipt, RememberOptions, Repository, RepositoryChanges,
        ReviewOptions, SearchOptions, Snippet, Summarised, SummaryRequest, ToReview, Verified, Workplace,
    },
    exchange::Chat,
    lifecycle::Profile,
    recall::{HandOff, Recall},
    record::{Action, Configuration, Conversation, Edit, Id, Memory, Scope, Time},
    store::Store,
    text::highlight::Highlighter,
};

/// How the host schedules a call.
#[derive(Clone, Copy, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum CallKind {
    Read,
    /// A read for which somebody's message may be waiting.
    Recall,
    /// It waits while the store is verified, and may leave background work.
    Write,
    /// A write that runs on a second engine.
    Verify,
}

/// A row is `kind Name arguments -> result = how it is answered;`. TypeScript gets the arguments as `Request`, and the
/// results as `Answers`.
macro_rules! calls {
    (|$engine:ident, $now:ident| $(
        $kind:ident $name:ident
        $(($(#[$value_attribute:meta])* $value:ident: $value_type:ty))?
        $({ $($(#[$field_attribute:meta])* $field:ident: $field_type:ty),* })?
        -> $(#[$answer_attribute:meta])* $answer:ty = $body:expr;
    )*) => {
        #[derive(Deserialize, Tsify)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub enum Request {
            $(
                $name
                $(($(#[$value_attribute])* $value_type))?
                $({ $($(#[$field_attribute])* $field: $field_type),* })?,
            )*
        }

        /// The result of each request, by its name.
        #[derive(Tsify)]
        #[serde(rename_all = "camelCase")]
        #[allow(dead_code, non_snake_case, reason = "only its TypeScript declaration is used")]
        pub struct Answers {
            $($(#[$answer_attribute])* $name: $answer,)*
        }

        impl Request {
            pub fn kind(&self) -> CallKind {
                match self {
                    $(Self::$name { .. } => CallKind::$kind,)*
                }
            }

            pub async fn answer(self, $engine: &mut Engine<impl Store>, $now: Time) -> Result<JsValue> {
                Ok(match self {
                    $(Self::$name $(($value))? $({ $($field),* })? => answer_to_js::<$answer>(&$body),)*
                })
            }
        }
    };
}

calls! {
    |engine, now|

    Recall Recall { prompt: String, options: RecallOptions } -> Recall = engine.recall(&prompt, &options, now).await?;
    Read Search { query: String, options: SearchOptions } -> Vec<Found> = engine.search(&query, &options, now).await?;
    Read HandOff { conversation: String, options: HandOffOptions } -> HandOff =
        engine.hand_off(&conversation, &options, now).await?;
    Read Highlight { query: String, texts: Vec<String> } -> Vec<Vec<(u32, u32)>> = highlight(&query, &texts);
    Read Mask { texts: Vec<String> } -> Vec<String> = engine.mask(&texts).await?;
    Write MarkUsed { ids: Vec<Id>, conversation: String } -> () = engine.mark_used(&ids, &conversation, now).await?;

    // Adding memories
    Write Remember { text: String, options: RememberOptions } -> Memory = engine.remember(&text, &options, now).await?;
    Write Propose { text: String, options: ProposeOptions } -> Vec<Memory> =
        engine.propose(&text, &options, now).await?;
    Write Keep { name: String, text: String, #[serde(default)] scope: Scope } -> Snippet =
        engine.keep(&name, &text, &scope, now).await?;

    // Browsing
    Read Get { id: Id } -> Memory = engine.get(id, now).await?;
    Read History { id: Id } -> Vec<Memory> = engine.history(id, now).await?;
    Read Actions { id: Id } -> Vec<Action> = engine.actions(id).await?;
    Read List(options: ListOptions) -> Vec<Memory> = engine.list(&options, now).await?;
    Read Count(options: ListOptions) -> u32 = engine.count(&options, now).await?;
    Read Facets(within: Within) -> Facets = engine.facets(within.scope.as_ref(), now).await?;
    Read Overview(within: Within) -> Overview = engine.overview(within.scope.as_ref()).await?;
    Read Snippets(within: Within) -> Vec<Snippet> = engine.snippets(within.scope.as_ref()).await?;
    Read Review(options: ReviewOptions) -> ToReview = engine.review(&options, now).await?;
    Read Profile { #[serde(default)] scope: Scope } -> #[tsify(type = "Record<string, string>")] Profile =
        engine.profile(&scope, now).await?;
    Read Scopes -> Vec<Scope> = engine.scopes().await?;

    // Changing memories
    Write Confirm { id: Id } -> Memory = engine.confirm(id, now).await?;
    Write Rate { id: Id, helpful: bool } -> Memory = engine.rate(id, helpful, now).await?;
    Write Edit { id: Id, changes: Edit } -> Memory = engine.edit(id, &changes, now).await?;
    Write Merge { ids: Vec<Id>, #[serde(default)] text: Option<String> } -> Memory =
        engine.merge(&ids, text.as_deref(), now).await?;
    Write Archive { subject: String, #[serde(default)] scope: Scope } -> u32 =
        engine.archive(&subject, &scope, now).await?;
    Write Change(alterations: Vec<Alteration>) -> #[tsify(type = "Required<Receipt>")] Receipt =
        engine.change(&alterations, now).await?;
    Write Undo(receipt: Receipt) -> () = engine.undo(&receipt, now).await?;

    // Forgetting
    Write Forget(what: Forget) -> Forgotten = engine.forget(&what, now).await?;
    Write UndoImport { #[serde(default)] id: Option<String> } -> ImportUndone =
        engine.undo_import(id.as_deref(), now).await?;
    Read Mentions -> Vec<Mention> = engine.mentions().await?;
    Write EraseMentions { ids: Vec<Id> } -> () = engine.erase_mentions(&ids, now).await?;
    Write KeepMentions { ids: Vec<Id> } -> () = engine.keep_mentions(&ids, now).await?;
    Write Lift { bars: Vec<Id> } -> () = engine.lift(&bars, now).await?;
    Write Clear -> () = engine.clear().await?;

    // Chats
    Write Observe(chat: Chat) -> Observed = engine.observe(&chat, now).await?;
    Read Conversation { id: String } -> Option<Conversation> = engine.conversation(&id).await?;
    Read Chats(options: ChatsOptions) -> Chats = engine.chats(&options).await?;
    Read Messages { conversation: String, options: MessagesOptions } -> Messages =
        engine.messages(&conversation, &options).await?;
    Write MoveChats { ids: Vec<String>, scope: Scope } -> u32 = engine.move_chats(&ids, &scope, now).await?;
    Read Sent { conversation: String } -> u32 = engine.sent(&conversation).await?;
    Read Unseen { ids: Vec<String> } -> Vec<String> = engine.unseen(&ids).await?;
    Write BindAccount { organisation: String, #[serde(default)] confirmed: Option<bool> } -> Binding =
        engine.bind_account(&organisation, confirmed, now).await?;

    // The summariser
    Read NextSummary -> NextSummary = engine.next_summary(now).await?;
    Read SummaryRequests { conversation: String } -> Vec<SummaryRequest> =
        engine.summary_requests(&conversation).await?;
    Write FinishSummary { request: SummaryRequest, response: String } -> Summarised =
        engine.finish_summary(&request, &response, now).await?;

    // Claude Code
    Read AnswerPrompt(turn: HookTurn) -> HookAnswer = engine.answer_prompt(&turn, now).await?;
    Write KeepPrompt { turn: HookTurn, sent: String } -> () = engine.keep_prompt(&turn, &sent, now).await?;
    Write KeepReply(turn: HookTurn) -> () = engine.keep_reply(&turn, now).await?;
    Write NoteCompaction(turn: HookTurn) -> () = engine.note_compaction(&turn, now).await?;
    Write Repository { place: Workplace, changes: RepositoryChanges } -> Repository =
        engine.repository(&place, &changes, now).await?;

    // Settings and upkeep
    Read Settings -> #[tsify(type = "Required<Settings & DeviceSettings>")] Configuration = engine.settings().await?;
    Write Configure(#[tsify(type = "object")] changes: serde_json::Value)
        -> #[tsify(type = "Required<Settings & DeviceSettings>")] Configuration =
        engine.configure(&changes, now).await?;
    Read Backlog -> Backlog = engine.backlog().await?;
    Read Notices -> Vec<Notice> = engine.notices().await?;
    Write DismissNotices -> () = engine.dismiss_notices(now).await?;
    Write Check(within: Within) -> Checkup = engine.check(within.scope.as_ref(), now).await?;
    Verify Verify { #[serde(default)] discard: bool } -> Verified = engine.verify(discard).await?;
}

/// One scope, or all.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object of options")]
pub struct Within {
    pub(super) scope: Option<Scope>,
}

fn highlight(query: &str, texts: &[String]) -> Vec<Vec<(u32, u32)>> {
    let highlighter = Highlighter::new(query);
    let ranges = |text| highlighter.ranges(text).into_iter().map(|range| (range.start as u32, range.end as u32));
    texts.iter().map(|text| ranges(text).collect()).collect()
}

/// A call with no result gives `undefined`, as its declaration says.
fn answer_to_js<T: Serialize>(answer: &T) -> JsValue {
    Some(to_js(answer)).filter(|value| !value.is_null()).unwrap_or_default()
}
