//! The calls that sync makes.

use std::collections::BTreeMap;

use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{
    engine::Engine,
    json::{from_json, to_js},
};
use crate::{
    Result,
    engine::{self, LinkName, Setup},
};

#[derive(Deserialize, Tsify)]
pub struct RoundOptions {
    link: LinkName,
    #[serde(default)]
    setup: Option<Setup>,
    #[tsify(type = "Record<string, number>")]
    listing: BTreeMap<String, u64>,
    #[tsify(type = "number[]")]
    nonce: [u8; 12],
}

#[wasm_bindgen]
pub struct Round(engine::Round);

/// Every argument but the time is JSON.
#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = linkStatus, unchecked_return_type = "LinkStatus | null")]
    pub async fn link_status(&mut self, link: String) -> Result<JsValue> {
        Ok(to_js(&self.0.link_status(from_json(&link)?).await?))
    }

    #[wasm_bindgen(js_name = stopLink)]
    pub async fn stop_link(&mut self, link: String, now: String) -> Result<()> {
        self.0.stop_link(from_json(&link)?, now.parse()?).await
    }

    #[wasm_bindgen(js_name = beginRound)]
    pub async fn begin_round(&mut self, options: String, now: String) -> Result<Round> {
        let RoundOptions { link, setup, listing, nonce } = from_json(&options)?;
        self.0.begin_round(link, setup, listing, nonce, now.parse()?).await.map(Round)
    }

    #[wasm_bindgen(js_name = stepRound, unchecked_return_type = "Step")]
    pub async fn step_round(&mut self, round: &mut Round, reply: String, now: String) -> Result<JsValue> {
        Ok(to_js(&self.0.step_round(&mut round.0, from_json(&reply)?, now.parse()?).await?))
    }
}
