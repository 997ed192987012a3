//! The JavaScript boundary: conversion only.

mod call;
mod engine;
mod files;
mod model;
mod request;
mod store;
mod sync;

use wasm_bindgen::JsValue;

impl From<crate::Error> for JsValue {
    fn from(error: crate::Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        thrown.set_name("AforesaidError");
        js_sys::Reflect::set(&thrown, &"code".into(), &error.code().into()).expect("a new error takes properties");
        thrown.into()
    }
}
