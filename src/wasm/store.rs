//! Whichever store the host chose, as one type.

use wasm_bindgen::prelude::*;

use crate::{
    Result,
    store::{Batch, HostStore, IndexedDbStore, RamStore, Row, Store},
};

#[wasm_bindgen(js_name = Store)]
pub struct AnyStore(Backend);

enum Backend {
    Ram(RamStore),
    IndexedDb(IndexedDbStore),
    Host(HostStore),
}

#[wasm_bindgen(js_class = Store)]
impl AnyStore {
    #[wasm_bindgen(js_name = inRam)]
    pub fn in_ram() -> AnyStore {
        Self(Backend::Ram(RamStore::default()))
    }

    #[wasm_bindgen(js_name = inIndexedDb)]
    pub async fn in_indexed_db(name: String) -> Result<AnyStore> {
        Ok(Self(Backend::IndexedDb(IndexedDbStore::open(&name).await?)))
    }

    #[wasm_bindgen(js_name = inHost)]
    pub fn in_host(store: HostStore) -> AnyStore {
        Self(Backend::Host(store))
    }

    #[cfg(feature = "conformance")]
    #[wasm_bindgen(js_name = checkConformance)]
    pub async fn check_conformance(self) -> Result<()> {
        console_error_panic_hook::set_once();
        crate::store::conformance::run(&self).await
    }
}

macro_rules! forward {
    ($any:expr, $store:ident => $call:expr) => {
        match &$any.0 {
            Backend::Ram($store) => $call.await,
            Backend::IndexedDb($store) => $call.await,
            Backend::Host($store) => $call.await,
        }
    };
}

impl Store for AnyStore {
    async fn revision(&self) -> Result<u64> {
        forward!(self, store => store.revision())
    }

    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        forward!(self, store => store.get(keys))
    }

    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        forward!(self, store => store.range(start, end, limit))
    }

    async fn commit(&self, revision: u64, batch: Batch) -> Result<()> {
        forward!(self, store => store.commit(revision, batch))
    }
}
