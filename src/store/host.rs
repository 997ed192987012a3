//! A store that the JavaScript host supplies: SQLite, in Node.

use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

use super::{Batch, Row, Store};
use crate::{Error, Result};

#[wasm_bindgen(typescript_custom_section)]
const DECLARATION: &str = "
export interface HostStore {
  /** Opens the store anew if its file was deleted, and says whether it did. */
  reopenIfGone(): boolean;
  revision(): number;
  get(keys: string[]): (Uint8Array | undefined)[];
  range(start: string, end: string, limit: number): [string, Uint8Array][];
  /** A null value deletes its key. Returns false, having written nothing, unless the store is at `revision`. */
  commit(revision: number, writes: [string, Uint8Array | null][], erases: boolean): boolean;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "HostStore")]
    pub type HostStore;

    #[wasm_bindgen(method, catch, js_name = reopenIfGone)]
    fn reopen_if_gone(this: &HostStore) -> Result<bool, js_sys::Error>;
    #[wasm_bindgen(method, catch, js_name = revision)]
    fn host_revision(this: &HostStore) -> Result<f64, js_sys::Error>;
    #[wasm_bindgen(method, catch, js_name = get)]
    fn host_get(this: &HostStore, keys: Vec<String>) -> Result<Array, js_sys::Error>;
    #[wasm_bindgen(method, catch, js_name = range)]
    fn host_range(this: &HostStore, start: &str, end: &str, limit: u32) -> Result<Array, js_sys::Error>;
    #[wasm_bindgen(method, catch, js_name = commit)]
    fn host_commit(this: &HostStore, revision: f64, writes: Array, erases: bool) -> Result<bool, js_sys::Error>;
}

impl Store for HostStore {
    async fn revision(&self) -> Result<u64> {
        if self.reopen_if_gone().map_err(failure)? {
            return Err(Error::Conflict);
        }
        Ok(self.host_revision().map_err(failure)? as u64)
    }

    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        Ok(self.host_get(keys.to_vec()).map_err(failure)?.iter().map(bytes).collect())
    }

    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        let rows = self.host_range(start, end, limit).map_err(failure)?;
        Ok(rows.iter().map(Array::unchecked_from_js).map(|row| to_row(row.get(0), row.get(1))).collect())
    }

    async fn commit(&self, revision: u64, batch: Batch) -> Result<()> {
        let to_js = |value: Option<Vec<u8>>| value.map_or(JsValue::NULL, |value| Uint8Array::from(&*value).into());
        let writes = batch.writes.into_iter().map(|(key, value)| Array::of2(&key.into(), &to_js(value))).collect();
        let committed = self.host_commit(revision as f64, writes, batch.erases).map_err(failure)?;
        if committed { Ok(()) } else { Err(Error::Conflict) }
    }
}

pub(super) fn bytes(value: JsValue) -> Option<Vec<u8>> {
    value.is_object().then(|| Uint8Array::unchecked_from_js(value).to_vec())
}

pub(super) fn to_row(key: JsValue, value: JsValue) -> Row {
    (key.as_string().unwrap_or_default(), bytes(value).unwrap_or_default())
}

fn failure(error: js_sys::Error) -> Error {
    match Reflect::get(&error, &"code".into()).ok().and_then(|code| code.as_string()) {
        Some(code) if code == "SQLITE_FULL" => Error::Full,
        _ => Error::Storage(error.message().into()),
    }
}
