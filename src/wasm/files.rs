//! Importing and exporting, for JavaScript.

use js_sys::{Date, Function};
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{
    engine::Engine,
    json::{from_json, to_js},
};
use crate::{
    Result,
    engine::{self, ExportFormat},
    exchange::{self, Author, ImportReport, Item, Skipped},
    record::{Scope, Time},
};

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = importStep)]
    pub async fn import_step(&mut self, import: &mut Import, mut step: ImportStep, now: String) -> Result<()> {
        if let Some(at) = import.at {
            step.0.iter_mut().for_each(|item| item.date(at));
        }
        import.report = self.0.import_step(&step.0, &import.scope, &import.report, now.parse()?).await?;
        Ok(())
    }

    /// Returns whether there is more.
    #[wasm_bindgen(js_name = exportPiece)]
    pub async fn export_piece(
        &mut self,
        file: &mut Export,
        now: String,
        #[wasm_bindgen(unchecked_param_type = "(text: string) => void")] emit: Function,
    ) -> Result<bool> {
        let emit = |text: &str| drop(emit.call1(&JsValue::NULL, &text.into()).expect("collecting text cannot fail"));
        self.0.export_piece(&mut file.0, now.parse()?, emit).await
    }
}

#[wasm_bindgen]
pub struct Export(engine::Export);

#[wasm_bindgen]
impl Export {
    /// `options` is an `ExportOptions` as JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Export> {
        let ExportOptions { format, preferences } = from_json(options)?;
        Ok(Self(engine::Export::new(format).with_preferences(preferences)))
    }

    #[wasm_bindgen(getter, unchecked_return_type = "ExportFormat")]
    pub fn format(&self) -> JsValue {
        to_js(&self.0.format())
    }

    #[wasm_bindgen(getter, js_name = isStale)]
    pub fn is_stale(&self) -> bool {
        self.0.is_stale()
    }
}

#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object of options")]
pub struct ExportOptions {
    format: ExportFormat,
    /// Your program's own settings, which a backup carries unread and its import's report gives back.
    preferences: Option<String>,
}

/// Where the files of one import go, and what has come of them.
#[wasm_bindgen]
pub struct Import {
    scope: Scope,
    author: Option<Author>,
    at: Option<Time>,
    report: ImportReport,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ImportOptions {
    scope: Scope,
    author: Option<Author>,
    at: Option<Time>,
}

#[wasm_bindgen]
impl Import {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Import> {
        let ImportOptions { scope, author, at } = from_json(options)?;
        Ok(Self { scope, author, at, report: ImportReport::default() })
    }

    /// A reader for one of its files.
    pub fn open(&self, name: &str) -> Reader {
        Reader(exchange::Reader::named(name).by(self.author))
    }

    #[wasm_bindgen(getter)]
    pub fn conversations(&self) -> u32 {
        self.report.conversations
    }

    /// `files` is the `Skipped[]` that could not be read, as JSON.
    #[wasm_bindgen(unchecked_return_type = "ImportReport")]
    pub fn report(&self, files: &str) -> Result<JsValue> {
        let mut report = ImportReport { skipped: Vec::new(), ..self.report.clone() };
        for skipped in [from_json::<Vec<Skipped>>(files)?, self.report.skipped.clone()].concat() {
            report.skip(skipped);
        }
        Ok(to_js(&report))
    }
}

/// One pass over a file.
#[wasm_bindgen]
pub struct Reader(exchange::Reader);

#[wasm_bindgen]
pub struct ImportStep(Vec<Item>);

#[wasm_bindgen]
impl ImportStep {
    /// Asks the host which repository each of Claude Code's sessions was in.
    #[wasm_bindgen(js_name = findRepositories)]
    pub fn find_repositories(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "(folder: string) => string | undefined")] find: Function,
    ) {
        for item in &mut self.0 {
            if let Item::Session(session) = item
                && let Ok(found) = find.call1(&JsValue::NULL, &session.folder.as_str().into())
            {
                session.repository = found.as_string();
            }
        }
    }
}

#[wasm_bindgen]
impl Reader {
    pub fn push(&mut self, bytes: &[u8], last: bool) {
        self.0.push(bytes);
        if last {
            self.0.end();
        }
    }

    /// Why the file cannot be read, if what has come shows that.
    #[wasm_bindgen(unchecked_return_type = "Skipped | null")]
    pub fn skim(&mut self) -> JsValue {
        to_js(&self.0.skim().err())
    }

    pub fn step(&mut self, size: usize) -> Result<Option<ImportStep>> {
        // The host knows when summer time began and ended.
        let zone = |at: Time| (Date::new(&(at.millis() as f64).into()).get_timezone_offset() * -60.0) as i32;
        let mut items = self.0.step(size)?;
        items.iter_mut().flatten().for_each(|item| item.localise(zone));
        Ok(items.map(ImportStep))
    }

    #[wasm_bindgen(getter)]
    pub fn position(&self) -> f64 {
        self.0.position() as f64
    }
}
