use std::{collections::BTreeMap, ops::Deref};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Scope, shared};
use crate::{Error, ErrorReason, Result};

shared! {
    #[serde(default, deny_unknown_fields)]
    pub struct Settings {
        /// How likely it must be that memories help a prompt, for it to get any but the core.
        pub threshold: f32,
        /// Estimated tokens in a block, and how many of them core memories may take.
        pub max_tokens: u32,
        pub max_core_tokens: u32,
        /// Lines in a block: core memories, and the other notes and excerpts.
        pub max_core: u32,
        pub max_reference: u32,
        pub masking: Masking,
        pub ageing: Ageing,
        /// What to call each scope, since a Project's is only its id.
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<Scope, string>"))]
        pub scope_names: BTreeMap<Scope, String>,
    }

    /// Personal details to hide in blocks. What is stored keeps them.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Masking {
        /// Masks emails, phone numbers and the names below.
        pub enabled: bool,
        pub names: Vec<String>,
    }

    /// Days in which confidence halves, by kind. Decisions, constraints and preferences do not fade.
    #[serde(default, deny_unknown_fields)]
    pub struct Ageing {
        pub option: f32,
        pub progress: f32,
        pub todo: f32,
        pub fact: f32,
        /// Days after which an imported memory that was never repeated is "to verify".
        pub imported: f32,
    }

    /// What no backup or sync sets, since it would erase text or send it somewhere.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct DeviceSettings {
        pub retention: Retention,
        pub summariser: Option<Summariser>,
    }

    /// How long the text of messages is kept. Memories and their quotes outlive it.
    #[derive(Copy, Eq, Default)]
    pub enum Retention {
        #[default]
        Forever,
        #[serde(rename = "90days")]
        NinetyDays,
        Never,
    }

    /// A language model behind an OpenAI-compatible endpoint.
    #[serde(deny_unknown_fields)]
    pub struct Summariser {
        /// The base address, such as `http://localhost:11434/v1`.
        pub url: String,
        pub model: String,
    }

    pub struct Configuration {
        #[serde(flatten)]
        pub shared: Settings,
        #[serde(flatten)]
        pub device: DeviceSettings,
    }
}

impl Deref for Configuration {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.shared
    }
}

impl Settings {
    /// Takes each setting of a backup that is still at its default here. What either masks stays masked.
    pub fn fill_from(&mut self, theirs: &Settings) {
        fn fill<T: PartialEq + Clone>(own: &mut T, theirs: &T, default: &T) {
            if own == default {
                own.clone_from(theirs);
            }
        }
        let default = Self::default();
        let Self { threshold, max_tokens, max_core_tokens, max_core, max_reference, masking, ageing, scope_names: _ } =
            self;
        fill(threshold, &theirs.threshold, &default.threshold);
        fill(max_tokens, &theirs.max_tokens, &default.max_tokens);
        fill(max_core_tokens, &theirs.max_core_tokens, &default.max_core_tokens);
        fill(max_core, &theirs.max_core, &default.max_core);
        fill(max_reference, &theirs.max_reference, &default.max_reference);
        fill(ageing, &theirs.ageing, &default.ageing);
        masking.enabled |= theirs.masking.enabled;
        let names = Vec::from_iter(theirs.masking.names.iter().filter(|name| !masking.names.contains(name)).cloned());
        masking.names.extend(names);
    }
}

impl Configuration {
    /// These settings with a JSON merge patch applied.
    pub fn with(&self, changes: &Value) -> Result<Self> {
        let mut merged = serde_json::to_value(self).expect("settings have string keys only");
        patch(&mut merged, changes);
        let Value::Object(shared) = &mut merged else {
            return Err(Error::InvalidArgument("expected an object of settings".to_owned()));
        };
        let device = ["retention", "summariser"].into_iter().filter_map(|name| shared.remove_entry(name)).collect();
        let changed = Self { device: parse(Value::Object(device))?, shared: parse(merged)? };
        let Ageing { option, progress, todo, fact, imported } = changed.ageing;
        if !(0.0..=1.0).contains(&changed.threshold) {
            return Err(ErrorReason::OutOfRange.saying("threshold: expected a probability from 0 to 1"));
        }
        if [option, progress, todo, fact, imported].iter().any(|days| !(days.is_finite() && *days > 0.0)) {
            return Err(ErrorReason::OutOfRange.saying("ageing: expected a number of days above 0"));
        }
        let is_web = |url: &str| ["http://", "https://"].iter().any(|scheme| url.starts_with(scheme));
        if changed.device.summariser.as_ref().is_some_and(|summariser| !is_web(&summariser.url)) {
            return Err(
                ErrorReason::BadAddress.saying("summariser.url: expected an address such as http://localhost:11434/v1")
            );
        }
        if changed.device.summariser.is_some() && changed.device.retention == Retention::Never {
            return Err(ErrorReason::SummariserNeedsText
                .saying("a summariser reads the text of messages, and a retention of \"never\" keeps none"));
        }
        Ok(changed)
    }
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| Error::InvalidArgument(error.to_string()))
}

fn patch(target: &mut Value, changes: &Value) {
    let (Value::Object(fields), Value::Object(changes)) = (&mut *target, changes) else {
        return *target = changes.clone();
    };
    for (name, change) in changes {
        if change.is_null() {
            fields.remove(name);
        } else {
            patch(fields.entry(name).or_insert(Value::Null), change);
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threshold: 0.6,
            max_tokens: 800,
            max_core_tokens: 300,
            max_core: 5,
            max_reference: 10,
            masking: Masking::default(),
            ageing: Ageing::default(),
            scope_names: BTreeMap::new(),
        }
    }
}

impl Default for Ageing {
    fn default() -> Self {
        Self { option: 10.0, progress: 14.0, todo: 21.0, fact: 240.0, imported: 365.0 }
    }
}
