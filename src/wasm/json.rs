//! How data crosses the boundary.

use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsValue;

use crate::{Error, Result};

/// Arguments come as JSON because serde-wasm-bindgen cannot see a misspelt option, and `{ scop: "work" }` must not
/// quietly mean the default scope. The error names the argument.
pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        let message = error.to_string();
        Error::InvalidArgument(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned())
    })
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).expect("results are plain data")
}
