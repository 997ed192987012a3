//! The engine, for JavaScript. Calls must not overlap: `js/queue.ts` sees to that.

use wasm_bindgen::prelude::*;

use super::{
    model::Model,
    request::{Request, from_json},
    store::AnyStore,
};
use crate::{Result, embed::PASSAGE_TOKENS, engine};

/// The allocator grows the heap by as little as it can, and each growth is slow. Untouched pages cost no RAM.
const HEADROOM_BYTES: usize = 16 << 20;

#[wasm_bindgen]
pub struct Engine(pub(super) engine::Engine<AnyStore>);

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
