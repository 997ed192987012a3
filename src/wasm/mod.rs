//! The JavaScript boundary: conversion only.

mod call;
mod engine;
mod files;
mod json;
mod model;
mod request;
mod store;
mod sync;

use wasm_bindgen::JsValue;

impl From<crate::Error> for JsValue {
    fn from(error: crate::Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        thrown.set_name("AforesaidError");
        let reason = error.reason().map_or(JsValue::UNDEFINED, |reason| json::to_js(&reason));
        for (name, value) in [("code", error.code().into()), ("reason", reason)] {
            js_sys::Reflect::set(&thrown, &name.into(), &value).expect("a new error takes properties");
        }
        thrown.into()
    }
}
