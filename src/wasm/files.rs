//! Importing and exporting, for JavaScript.

use js_sys::Function;
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{
    engine::Engine,
    request::{from_json, to_js},
};
use crate::{
    Result,
    engine::{ExportFormat, ImportReport},
    exchange::Reader,
    record::Scope,
};

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = importStep)]
    pub async fn import_step(&mut self, import: &mut Import, messages: usize, now: String) -> Result<bool> {
        self.0.import_step(&mut import.reader, messages, &import.scope, &mut import.report, now.parse()?).await
    }

    /// `options` is an `ExportOptions` as JSON. Returns the format.
    #[wasm_bindgen(unchecked_return_type = "ExportFormat")]
    pub async fn export(
        &mut self,
        options: String,
        now: String,
        #[wasm_bindgen(unchecked_param_type = "(piece: string) => void")] emit: Function,
    ) -> Result<JsValue> {
        let ExportOptions { format } = from_json(&options)?;
        let emit =
            |piece: &str| drop(emit.call1(&JsValue::NULL, &piece.into()).expect("collecting a piece cannot fail"));
        self.0.export(format, now.parse()?, emit).await?;
        Ok(to_js(&format))
    }
}

#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object of options")]
pub struct ExportOptions {
    format: ExportFormat,
}

/// One pass over a file.
#[wasm_bindgen]
pub struct Import {
    reader: Reader,
    scope: Scope,
    report: ImportReport,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ImportOptions {
    scope: Scope,
}

#[wasm_bindgen]
impl Import {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Import> {
        let ImportOptions { scope } = from_json(options)?;
        Ok(Self { reader: Reader::default(), scope, report: ImportReport::default() })
    }

    pub fn push(&mut self, bytes: &[u8], last: bool) {
        self.reader.push(bytes);
        if last {
            self.reader.end();
        }
    }

    pub fn skim(&mut self) -> Result<()> {
        self.reader.skim()
    }

    #[wasm_bindgen(unchecked_return_type = "ImportReport")]
    pub fn report(&self) -> JsValue {
        to_js(&self.report)
    }
}
