//! The calls that cross from JavaScript as data, and their dispatch.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::JsValue;

use crate::{
    Engine, Error, Result,
    engine::{Forget, HandOffOptions, ListOptions, RecallOptions, RememberOptions, SearchOptions},
    exchange::Chat,
    record::{Edit, Id, Scope, Time},
    store::Store,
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
    List(ListOptions),
    Get {
        id: Id,
    },
    History {
        id: Id,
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
    Forget(Forget),
    Profile {
        #[serde(default)]
        scope: Scope,
    },
    Check {
        #[serde(default)]
        scope: Option<Scope>,
    },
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
            Self::Get { id } => to_js(&engine.get(id, now).await?),
            Self::History { id } => to_js(&engine.history(id, now).await?),
            Self::Confirm { id } => to_js(&engine.confirm(id, now).await?),
            Self::Rate { id, helpful } => to_js(&engine.rate(id, helpful, now).await?),
            Self::Edit { id, changes } => to_js(&engine.edit(id, &changes, now).await?),
            Self::Archive { subject, scope } => to_js(&engine.archive(&subject, &scope, now).await?),
            Self::Forget(what) => to_js(&engine.forget(&what, now).await?),
            Self::Profile { scope } => to_js(&engine.profile(&scope, now).await?),
            Self::Check { scope } => to_js(&engine.check(scope.as_ref(), now).await?),
            Self::Conversation { id } => {
                engine.conversation(&id).await?.map_or(JsValue::UNDEFINED, |chat| to_js(&chat))
            }
            Self::BindAccount { organisation, confirmed } => {
                to_js(&engine.bind_account(&organisation, confirmed, now).await?)
            }
            Self::Configure(changes) => to_js(&engine.configure(&changes, now).await?),
            Self::Scopes => to_js(&engine.scopes().await?),
            Self::Settings => to_js(&engine.settings().await?),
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
