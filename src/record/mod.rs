//! What is stored, in three layers: what was said ([`Conversation`], [`Message`], [`Statement`]),
//! what the user did ([`Action`]), and what follows from both ([`Memory`]).

mod action;
mod conversation;
mod id;
mod memory;
mod scope;
mod settings;
mod statement;
mod time;
mod tombstone;

pub use action::{Action, Clock, Deed, Edit};
pub use conversation::{Conversation, Message, Origin, Role, Summary, SummaryLine};
pub use id::Id;
pub use memory::{Evidence, Memory, Status, Tier, Why};
pub use scope::Scope;
pub use settings::{Ageing, Configuration, DeviceSettings, Masking, Retention, Settings, Summariser};
pub use statement::{Kind, Source, Span, Statement, Trigger};
pub use time::Time;
pub use tombstone::{Switches, Tombstone, Trace};

/// Gives a type that crosses to JavaScript its serde form and, in wasm, its TypeScript declaration.
macro_rules! shared {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}
pub(crate) use shared;

/// Serde and TypeScript forms for a type whose outside form is its `Display` and `FromStr` string.
macro_rules! as_string {
    ($type:ident) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }

        #[cfg(target_arch = "wasm32")]
        #[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
        const DECLARATION: &str = concat!("export type ", stringify!($type), " = string;");
    };
}
use as_string;
