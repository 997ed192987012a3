//! The engine, for JavaScript. Calls must not overlap: `js/queue.ts` sees to that.

use std::rc::Rc;

use js_sys::{Float32Array, Function, Promise, WebAssembly::RuntimeError};
use wasm_bindgen::{prelude::*, throw_val};
use wasm_bindgen_futures::JsFuture;

use super::{json::from_json, model::Model, request::Request, store::AnyStore};
use crate::{
    Result,
    embed::{PASSAGE_TOKENS, Space},
    engine,
    store::{Batch, Row, Store},
};

/// The allocator grows the heap by as little as it can, and each growth is slow. Untouched pages cost no RAM.
const HEADROOM_BYTES: usize = 16 << 20;

/// A panic reaches JavaScript as a trap does, but with its message. The host then replaces the instance.
#[wasm_bindgen(start)]
fn explain_panics() {
    std::panic::set_hook(Box::new(|panic| throw_val(RuntimeError::new(&panic.to_string()).into())));
}

#[wasm_bindgen]
pub struct Engine(pub(super) engine::Engine<Watched>);

#[wasm_bindgen]
impl Engine {
    /// `on_commit` is told of each commit, and whether it wrote a record or only the indexes.
    pub async fn open(
        store: AnyStore,
        #[wasm_bindgen(unchecked_optional_param_type = "(records: boolean) => void")] on_commit: Option<Function>,
    ) -> Result<Engine> {
        drop(std::hint::black_box(Vec::<u8>::with_capacity(HEADROOM_BYTES)));
        engine::Engine::open(Watched { store: store.into(), on_commit, pause: None }).await.map(Self)
    }

    /// A second engine on this store, whose `verify` may overlap this one's calls. It awaits `pause` before each read.
    pub fn verifier(
        &self,
        #[wasm_bindgen(unchecked_param_type = "() => Promise<void> | undefined")] pause: Function,
    ) -> Engine {
        Self(self.0.verifier(|own| Watched { pause: Some(pause), ..own.clone() }))
    }

    /// Takes over what a verifier found.
    pub fn heed(&mut self, verifier: &Engine) {
        self.0.heed(&verifier.0);
    }

    #[wasm_bindgen(js_name = useModel)]
    pub fn use_model(&mut self, model: &Model) {
        self.0.use_model(model.shared());
    }

    /// Answers a `Request`, as JSON, in one go.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub async fn call(&mut self, request: String, now: String) -> Result<JsValue> {
        from_json::<Request>(&request)?.answer(&mut self.0, now.parse()?).await
    }

    #[wasm_bindgen(js_name = nextJob)]
    pub async fn next_job(&mut self, size: usize, now: String) -> Result<Option<Job>> {
        Ok(self.0.next_job(size, now.parse()?).await?.map(Job))
    }

    /// Takes the next item out of the backlog, unread.
    #[wasm_bindgen(js_name = setAside)]
    pub async fn set_aside(&mut self, now: String) -> Result<()> {
        self.0.set_aside(now.parse()?).await
    }

    /// `vectors` holds one for each of the job's texts, end to end, and `comparisons` likewise for its pairs.
    /// `judgements` is what `Model::read` gave for each window.
    #[wasm_bindgen(js_name = finishJob)]
    pub async fn finish_job(
        &mut self,
        job: Job,
        vectors: Vec<f32>,
        judgements: Vec<Float32Array>,
        comparisons: Vec<f32>,
        now: String,
    ) -> Result<()> {
        let dimensions = vectors.len().checked_div(job.0.texts.len()).unwrap_or_default().max(1);
        let vectors: Vec<Vec<f32>> = vectors.chunks(dimensions).map(<[f32]>::to_vec).collect();
        let judgements = Vec::from_iter(judgements.iter().map(|window| bytemuck::pod_collect_to_vec(&window.to_vec())));
        let done = engine::Done { vectors, judgements, comparisons: bytemuck::pod_collect_to_vec(&comparisons) };
        self.0.finish_job(&job.0, &done, now.parse()?).await
    }
}

#[wasm_bindgen]
pub struct Job(engine::Job);

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(getter)]
    pub fn texts(&self) -> Vec<String> {
        self.0.texts.clone()
    }

    #[wasm_bindgen(getter)]
    pub fn windows(&self) -> Vec<String> {
        self.0.windows.clone()
    }

    #[wasm_bindgen(getter)]
    pub fn pairs(&self) -> Vec<String> {
        self.0.pairs.clone()
    }

    /// For `Model::embed`.
    #[wasm_bindgen(getter, js_name = forHelp)]
    pub fn for_help(&self) -> bool {
        self.0.space() == Space::Help
    }

    /// The most tokens of each text to embed.
    #[wasm_bindgen(getter)]
    pub fn budget(&self) -> usize {
        PASSAGE_TOKENS
    }
}

#[derive(Clone)]
pub(super) struct Watched {
    store: Rc<AnyStore>,
    on_commit: Option<Function>,
    pause: Option<Function>,
}

impl Watched {
    async fn give_way(&self) {
        let waiting = self.pause.as_ref().and_then(|pause| pause.call0(&JsValue::UNDEFINED).ok());
        if let Some(waiting) = waiting.and_then(|waiting| waiting.dyn_into::<Promise>().ok()) {
            JsFuture::from(waiting).await.ok();
        }
    }
}

impl Store for Watched {
    async fn revision(&self) -> Result<u64> {
        self.store.revision().await
    }

    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        self.give_way().await;
        self.store.get(keys).await
    }

    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        self.give_way().await;
        self.store.range(start, end, limit).await
    }

    async fn commit(&self, revision: u64, batch: Batch) -> Result<()> {
        let records = batch.writes.keys().any(|key| !key.starts_with("index/"));
        self.store.commit(revision, batch).await?;
        if let Some(on_commit) = &self.on_commit {
            // The commit stands, whatever becomes of the news of it.
            on_commit.call1(&JsValue::UNDEFINED, &records.into()).ok();
        }
        Ok(())
    }
}
