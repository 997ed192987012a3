use serde_json::Value;

use super::shared;
use crate::{Error, Result};

shared! {
    #[serde(default, deny_unknown_fields)]
    pub struct Settings {
        /// The least probability of helping at which a memory joins the block.
        pub threshold: f32,
        /// Estimated tokens in a block, and how many of them core memories may take.
        pub max_tokens: u32,
        pub max_core_tokens: u32,
        /// Memories in a block, by tier.
        pub max_core: u32,
        pub max_reference: u32,
        pub masking: Masking,
        pub ageing: Ageing,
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
}

impl Settings {
    /// These settings with a JSON merge patch applied.
    pub fn with(&self, changes: &Value) -> Result<Self> {
        let mut merged = serde_json::to_value(self).expect("settings have string keys only");
        patch(&mut merged, changes);
        let settings: Self =
            serde_path_to_error::deserialize(merged).map_err(|error| Error::InvalidArgument(error.to_string()))?;
        let Ageing { option, progress, todo, fact, imported } = settings.ageing;
        if !(0.0..=1.0).contains(&settings.threshold) {
            return Err(Error::InvalidArgument("threshold: expected a probability from 0 to 1".to_owned()));
        }
        if [option, progress, todo, fact, imported].iter().any(|days| !(days.is_finite() && *days > 0.0)) {
            return Err(Error::InvalidArgument("ageing: expected a number of days above 0".to_owned()));
        }
        Ok(settings)
    }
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
        }
    }
}

impl Default for Ageing {
    fn default() -> Self {
        Self { option: 10.0, progress: 14.0, todo: 21.0, fact: 240.0, imported: 365.0 }
    }
}
