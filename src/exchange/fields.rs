//! Values as exports write them.

use std::{borrow::Cow, sync::LazyLock};

use jiff::Timestamp;
use regex::Regex;
use serde::{Deserialize, Deserializer, de::Visitor};
use serde_json::value::RawValue;
use unicode_normalization::UnicodeNormalization;

use super::Skipped;
use crate::record::Time;

/// In seconds that is the year 5138, and in milliseconds 1973.
const LATEST_IN_SECONDS: f64 = 1e11;

/// Text as it was meant, without what editors, web pages and terminals leave in it.
pub(super) fn tidy(text: &str) -> String {
    static UNMEANT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1B\[[0-9;]*m|[\x00-\x08\x0E-\x1F\x7F\u{FEFF}]").expect("a valid pattern"));
    UNMEANT.replace_all(text, "").replace("\r\n", "\n").replace('\r', "\n").replace('\u{A0}', " ").nfc().collect()
}

/// A sender or a type, however it is spelt.
pub(super) fn keyword(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
        return text.into();
    }
    text.trim_matches(|character: char| !character.is_alphanumeric()).nfkc().flat_map(char::to_lowercase).collect()
}

/// A string that may hold half an emoji, as text cut by JavaScript does. As a `String`, serde_json refuses it.
pub(super) struct Text(pub String);

impl Text {
    /// For a field that is read only if it turns out to matter.
    pub fn of(value: &RawValue) -> serde_json::Result<String> {
        serde_json::from_str(value.get()).map(|Text(text)| text)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;
        impl Visitor<'_> for Lossy {
            type Value = Text;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
                Ok(Text(String::from_utf8_lossy(bytes).into_owned()))
            }
        }
        deserializer.deserialize_bytes(Lossy)
    }
}

/// A time in ISO 8601 or in Unix time. One that cannot be read does not spoil what it dates.
#[derive(Default, Clone, Copy)]
pub(super) struct Stamp {
    pub time: Option<Time>,
    is_unreadable: bool,
}

impl Stamp {
    /// The time, with a word in `skipped` if it cannot be read.
    pub fn report(self, skipped: &mut Vec<Skipped>) -> Option<Time> {
        skipped.extend(self.is_unreadable.then(Skipped::unknown_time));
        self.time
    }
}

impl<'de> Deserialize<'de> for Stamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = <&RawValue>::deserialize(deserializer)?.get().trim_matches(['"', ' ']);
        if matches!(written, "null" | "" | "0" | "0.0") {
            return Ok(Self::default());
        }
        let time = written.parse().ok().or_else(|| {
            let number = written.parse().ok().filter(|number: &f64| number.is_finite())?;
            let millis = if number < LATEST_IN_SECONDS { number * 1000.0 } else { number };
            Timestamp::from_millisecond(millis as i64).ok()?.to_string().parse().ok()
        });
        Ok(Self { time, is_unreadable: time.is_none() })
    }
}
