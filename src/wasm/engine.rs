//! The engine, for JavaScript. Calls must not overlap: `js/queue.ts` sees to that.

use js_sys::Function;
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{
    model::Model,
    request::{Request, from_json, to_js},
    store::AnyStore,
};
use crate::{
    Result,
    embed::PASSAGE_TOKENS,
    engine::{self, ExportFormat, ImportReport},
    exchange::Reader,
    record::Scope,
};

/// The allocator grows the heap by as little as it can, and each growth is slow. Untouched pages cost no RAM.
const HEADROOM_BYTES: usize = 16 << 20;

#[wasm_bindgen]
pub struct Engine(engine::Engine<AnyStore>);

#[wasm_bindgen]
impl Engine {
    pub async fn open(store: AnyStore) -> Result<Engine> {
        console_error_panic_hook::set_once();
        drop(std::hint::black_box(Vec::<u8>::with_capacity(HEADROOM_BYTES)));
        engine::Engine::open(store).await.map(Self)
    }

    #[wasm_bindgen(js_name = useModel)]
    pub fn use_model(&mut self, model: &Model) -> Result<()> {
        self.0.use_model(model.shared())
    }

    /// `request` is a `Request` as JSON.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub async fn call(&mut self, request: String, now: String) -> Result<JsValue> {
        from_json::<Request>(&request)?.answer(&mut self.0, now.parse()?).await
    }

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

    #[wasm_bindgen(js_name = nextJob)]
    pub async fn next_job(&mut self, size: usize, now: String) -> Result<Option<Job>> {
        Ok(self.0.next_job(size, now.parse()?).await?.map(Job))
    }

    /// `vectors` holds one for each of the job's texts, end to end.
    #[wasm_bindgen(js_name = finishJob)]
    pub async fn finish_job(&mut self, job: Job, vectors: Vec<f32>, now: String) -> Result<()> {
        let dimensions = vectors.len().checked_div(job.0.texts.len()).unwrap_or_default().max(1);
        let vectors: Vec<Vec<f32>> = vectors.chunks(dimensions).map(<[f32]>::to_vec).collect();
        self.0.finish_job(&job.0, &vectors, now.parse()?).await
    }
}

#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object of options")]
pub struct ExportOptions {
    format: ExportFormat,
}

#[wasm_bindgen]
pub struct Job(engine::Job);

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(getter)]
    pub fn texts(&self) -> Vec<String> {
        self.0.texts.clone()
    }

    /// The most tokens of each text to embed.
    #[wasm_bindgen(getter)]
    pub fn budget(&self) -> usize {
        PASSAGE_TOKENS
    }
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
