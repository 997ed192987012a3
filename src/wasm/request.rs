//! The calls that cross from JavaScript as data, and their dispatch.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::JsValue;

use crate::{
    Engine, Error, Result,
    engine::{
        Alteration, ChatsOptions, Forget, HandOffOptions, HookTurn, ListOptions, MessagesOptions, ProposeOptions,
        RecallOptions, Receipt, RememberOptions, RepositoryChanges, ReviewOptions, SearchOptions, SummaryRequest,
        Workplace,
    },
    exchange::Chat,
    record::{Edit, Id, Scope, Time},
    store::Store,
    text::highlight::Highlighter,
};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Request {
    Observe(Chat),
    Remember {
        text: String,
        options: RememberOptions,
    },
    Recall {
        prompt: String,
        options: RecallOptions,
    },
    HandOff {
        conversation: String,
        options: HandOffOptions,
    },
    MarkUsed {
        ids: Vec<Id>,
        conversation: String,
    },
    Search {
        query: String,
        options: SearchOptions,
    },
    Highlight {
        query: String,
        texts: Vec<String>,
    },
    List(ListOptions),
    Count(ListOptions),
    Facets(Within),
    Overview(Within),
    Snippets(Within),
    Review(ReviewOptions),
    Chats(ChatsOptions),
    Messages {
        conversation: String,
        options: MessagesOptions,
    },
    MoveChats {
        ids: Vec<String>,
        scope: Scope,
    },
    Sent {
        conversation: String,
    },
    Unseen {
        ids: Vec<String>,
    },
    Keep {
        name: String,
        text: String,
        #[serde(default)]
        scope: Scope,
    },
    Propose {
        text: String,
        options: ProposeOptions,
    },
    Merge {
        ids: Vec<Id>,
        #[serde(default)]
        text: Option<String>,
    },
    Get {
        id: Id,
    },
    History {
        id: Id,
    },
    Actions {
        id: Id,
    },
    Mask {
        texts: Vec<String>,
    },
    AnswerPrompt(HookTurn),
    KeepPrompt {
        turn: HookTurn,
        sent: String,
    },
    KeepReply(HookTurn),
    NoteCompaction(HookTurn),
    Repository {
        place: Workplace,
        changes: RepositoryChanges,
    },
    NextSummary,
    SummaryRequests {
        conversation: String,
    },
    FinishSummary {
        request: SummaryRequest,
        response: String,
    },
    Confirm {
        id: Id,
    },
    Rate {
        id: Id,
        helpful: bool,
    },
    Edit {
        id: Id,
        changes: Edit,
    },
    Archive {
        subject: String,
        #[serde(default)]
        scope: Scope,
    },
    Change(Vec<Alteration>),
    Undo(Receipt),
    Forget(Forget),
    UndoImport {
        #[serde(default)]
        id: Option<String>,
    },
    Mentions,
    EraseMentions {
        ids: Vec<Id>,
    },
    KeepMentions {
        ids: Vec<Id>,
    },
    Lift {
        bars: Vec<Id>,
    },
    Profile {
        #[serde(default)]
        scope: Scope,
    },
    Check(Within),
    Conversation {
        id: String,
    },
    BindAccount {
        organisation: String,
        #[serde(default)]
        confirmed: Option<bool>,
    },
    Configure(#[tsify(type = "object")] serde_json::Value),
    Scopes,
    Settings,
    Backlog,
    Notices,
    DismissNotices,
    Verify {
        #[serde(default)]
        discard: bool,
    },
    Clear,
}

/// One scope, or all.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object of options")]
pub struct Within {
    pub(super) scope: Option<Scope>,
}

impl Request {
    pub async fn answer(self, engine: &mut Engine<impl Store>, now: Time) -> Result<JsValue> {
        Ok(match self {
            Self::Observe(chat) => to_js(&engine.observe(&chat, now).await?),
            Self::Remember { text, options } => to_js(&engine.remember(&text, &options, now).await?),
            Self::Recall { prompt, options } => to_js(&engine.recall(&prompt, &options, now).await?),
            Self::HandOff { conversation, options } => to_js(&engine.hand_off(&conversation, &options, now).await?),
            Self::MarkUsed { ids, conversation } => {
                engine.mark_used(&ids, &conversation, now).await.map(|()| JsValue::UNDEFINED)?
            }
            Self::Search { query, options } => to_js(&engine.search(&query, &options, now).await?),
            Self::List(options) => to_js(&engine.list(&options, now).await?),
            Self::Highlight { query, texts } => {
                let highlighter = Highlighter::new(&query);
                let ranges =
                    |text| highlighter.ranges(text).into_iter().map(|range| (range.start as u32, range.end as u32));
                to_js(&Vec::from_iter(texts.iter().map(|text| Vec::from_iter(ranges(text)))))
            }
            Self::Count(options) => to_js(&engine.count(&options, now).await?),
            Self::Facets(Within { scope }) => to_js(&engine.facets(scope.as_ref(), now).await?),
            Self::Overview(Within { scope }) => to_js(&engine.overview(scope.as_ref()).await?),
            Self::Snippets(Within { scope }) => to_js(&engine.snippets(scope.as_ref()).await?),
            Self::Review(options) => to_js(&engine.review(&options, now).await?),
            Self::Chats(options) => to_js(&engine.chats(&options).await?),
            Self::Messages { conversation, options } => to_js(&engine.messages(&conversation, &options).await?),
            Self::MoveChats { ids, scope } => to_js(&engine.move_chats(&ids, &scope, now).await?),
            Self::Sent { conversation } => to_js(&engine.sent(&conversation).await?),
            Self::Unseen { ids } => to_js(&engine.unseen(&ids).await?),
            Self::Keep { name, text, scope } => to_js(&engine.keep(&name, &text, &scope, now).await?),
            Self::Propose { text, options } => to_js(&engine.propose(&text, &options, now).await?),
            Self::Merge { ids, text } => to_js(&engine.merge(&ids, text.as_deref(), now).await?),
            Self::Get { id } => to_js(&engine.get(id, now).await?),
            Self::History { id } => to_js(&engine.history(id, now).await?),
            Self::Actions { id } => to_js(&engine.actions(id).await?),
            Self::Mask { texts } => to_js(&engine.mask(&texts).await?),
            Self::AnswerPrompt(turn) => to_js(&engine.answer_prompt(&turn, now).await?),
            Self::KeepPrompt { turn, sent } => to_js(&engine.keep_prompt(&turn, &sent, now).await?),
            Self::KeepReply(turn) => to_js(&engine.keep_reply(&turn, now).await?),
            Self::NoteCompaction(turn) => to_js(&engine.note_compaction(&turn, now).await?),
            Self::Repository { place, changes } => to_js(&engine.repository(&place, &changes, now).await?),
            Self::NextSummary => to_js(&engine.next_summary(now).await?),
            Self::SummaryRequests { conversation } => to_js(&engine.summary_requests(&conversation).await?),
            Self::FinishSummary { request, response } => to_js(&engine.finish_summary(&request, &response, now).await?),
            Self::Confirm { id } => to_js(&engine.confirm(id, now).await?),
            Self::Rate { id, helpful } => to_js(&engine.rate(id, helpful, now).await?),
            Self::Edit { id, changes } => to_js(&engine.edit(id, &changes, now).await?),
            Self::Archive { subject, scope } => to_js(&engine.archive(&subject, &scope, now).await?),
            Self::Forget(what) => to_js(&engine.forget(&what, now).await?),
            Self::UndoImport { id } => to_js(&engine.undo_import(id.as_deref(), now).await?),
            Self::Mentions => to_js(&engine.mentions().await?),
            Self::EraseMentions { ids } => engine.erase_mentions(&ids, now).await.map(|()| JsValue::UNDEFINED)?,
            Self::KeepMentions { ids } => engine.keep_mentions(&ids, now).await.map(|()| JsValue::UNDEFINED)?,
            Self::Lift { bars } => engine.lift(&bars, now).await.map(|()| JsValue::UNDEFINED)?,
            Self::Change(alterations) => to_js(&engine.change(&alterations, now).await?),
            Self::Undo(receipt) => engine.undo(&receipt, now).await.map(|()| JsValue::UNDEFINED)?,
            Self::Profile { scope } => to_js(&engine.profile(&scope, now).await?),
            Self::Check(Within { scope }) => to_js(&engine.check(scope.as_ref(), now).await?),
            Self::Conversation { id } => {
                engine.conversation(&id).await?.map_or(JsValue::UNDEFINED, |chat| to_js(&chat))
            }
            Self::BindAccount { organisation, confirmed } => {
                to_js(&engine.bind_account(&organisation, confirmed, now).await?)
            }
            Self::Configure(changes) => to_js(&engine.configure(&changes, now).await?),
            Self::Scopes => to_js(&engine.scopes().await?),
            Self::Settings => to_js(&engine.settings().await?),
            Self::Notices => to_js(&engine.notices().await?),
            Self::DismissNotices => engine.dismiss_notices(now).await.map(|()| JsValue::UNDEFINED)?,
            Self::Verify { discard } => to_js(&engine.verify(discard).await?),
            Self::Clear => engine.clear().await.map(|()| JsValue::UNDEFINED)?,
            Self::Backlog => to_js(&engine.backlog().await?),
        })
    }
}

/// Arguments come as JSON because serde-wasm-bindgen cannot see a misspelt option, and `{ scop: "work" }` must not
/// quietly mean the default scope. The error names the argument.
pub fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        let message = error.to_string();
        Error::InvalidArgument(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned())
    })
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).expect("results are plain data")
}
