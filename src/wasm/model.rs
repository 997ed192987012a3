//! The model, for JavaScript.

use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::embed::{Encoder, Loader, Model as _, Space};
use crate::{Error, Result};

/// Builds a model from a pack's files, taking the weights piece by piece.
#[wasm_bindgen]
pub struct ModelLoader(Loader);

#[wasm_bindgen]
impl ModelLoader {
    #[wasm_bindgen(constructor)]
    pub fn new(manifest: &[u8], graph: Vec<u8>) -> Result<ModelLoader> {
        Loader::new(manifest, graph).map(Self)
    }

    pub fn append(&mut self, weights: &Uint8Array) -> Result<()> {
        self.0.append(weights.length() as usize, |place| weights.copy_to(place))
    }

    pub fn finish(self) -> Result<Model> {
        Ok(Model(Rc::new(self.0.finish()?)))
    }
}

#[wasm_bindgen]
pub struct Model(Rc<Encoder>);

#[wasm_bindgen]
impl Model {
    /// The texts' vectors, end to end: the published model's, unless `for_help` asks for recall's.
    pub fn embed(&self, texts: Vec<String>, budget: usize, for_help: Option<bool>) -> Result<Vec<f32>> {
        let space = if for_help == Some(true) { Space::Help } else { Space::Meaning };
        Ok(self.0.embed(space, &texts.iter().map(String::as_str).collect::<Vec<_>>(), budget)?.concat())
    }

    /// The fields of each token's judgement, end to end.
    pub fn read(&self, window: &str) -> Result<Vec<f32>> {
        Ok(bytemuck::cast_vec(self.0.read(window)?))
    }

    /// The fields of its comparison.
    pub fn compare(&self, pair: String) -> Result<Vec<f32>> {
        Ok(bytemuck::cast_vec(self.0.compare(&[pair])?))
    }

    #[wasm_bindgen(getter, js_name = isTuned)]
    pub fn is_tuned(&self) -> bool {
        self.0.is_tuned()
    }

    /// This model, with a tuned one to read for it. No engine may be using it yet.
    #[wasm_bindgen(js_name = readingWith)]
    pub fn reading_with(self, tuned: Model) -> Result<Model> {
        let own = Rc::into_inner(self.0).ok_or_else(|| Error::Model("it is in use".to_owned()))?;
        Ok(Self(Rc::new(own.reading_with(tuned.0))))
    }

    #[wasm_bindgen(getter)]
    pub fn dimensions(&self) -> usize {
        self.0.centre(Space::Meaning).len()
    }

    /// "relaxed, wide", "relaxed, narrow" or "portable".
    #[wasm_bindgen(getter)]
    pub fn kernel(&self) -> String {
        self.0.kernel().to_owned()
    }
}

impl Model {
    pub(super) fn shared(&self) -> Rc<Encoder> {
        self.0.clone()
    }
}
