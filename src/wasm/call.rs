//! A call that is answered in short parts, so that a recall can go between them.

use wasm_bindgen::prelude::*;

use super::{
    engine::Engine,
    json::{from_json, to_js},
    request::{CallKind, Request, Within},
};
use crate::{
    Result,
    engine::{Cataloguing, Checking, Forget, ScopeForgetting},
};

enum Work {
    /// With the cards that it needs first, if any.
    Answering(Option<Box<Request>>, Option<Cataloguing>),
    Checking(Box<Checking>),
    Forgetting(ScopeForgetting),
}

#[wasm_bindgen]
pub struct Call {
    kind: CallKind,
    work: Work,
    answer: JsValue,
}

#[wasm_bindgen]
impl Call {
    /// `request` is a `Request` as JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(request: &str) -> Result<Call> {
        let request: Request = from_json(request)?;
        let kind = request.kind();
        let work = match request {
            Request::Check(Within { scope }) => Work::Checking(Checking::new(scope).into()),
            Request::Forget(Forget::Scope(scope)) => Work::Forgetting(ScopeForgetting::new(scope)),
            request => {
                let cards = needs_cards(&request).then(Cataloguing::default);
                Work::Answering(Some(request.into()), cards)
            }
        };
        Ok(Self { kind, work, answer: JsValue::UNDEFINED })
    }

    #[wasm_bindgen(getter, unchecked_return_type = "CallKind")]
    pub fn kind(&self) -> JsValue {
        to_js(&self.kind)
    }

    /// Once `advance` has said that there is no more.
    #[wasm_bindgen(getter, unchecked_return_type = "unknown")]
    pub fn answer(&self) -> JsValue {
        self.answer.clone()
    }
}

#[wasm_bindgen]
impl Engine {
    /// Does a part of a call, and returns whether there is more.
    pub async fn advance(&mut self, call: &mut Call, now: String) -> Result<bool> {
        let (engine, now) = (&mut self.0, now.parse()?);
        let answer = match &mut call.work {
            Work::Checking(work) => engine.check_some(work, now).await?.as_ref().map(to_js),
            Work::Forgetting(work) => engine.forget_some(work, now).await?.as_ref().map(to_js),
            Work::Answering(request, cards) => {
                if let Some(cards) = cards
                    && engine.catalogue_some(cards, now).await?
                {
                    return Ok(true);
                }
                let Some(request) = request.take() else { return Ok(false) };
                Some(request.answer(engine, now).await?)
            }
        };
        let is_more = answer.is_none();
        call.answer = answer.unwrap_or_default();
        Ok(is_more)
    }
}

fn needs_cards(request: &Request) -> bool {
    match request {
        Request::Review(_) | Request::Facets(_) => true,
        Request::List(options) | Request::Count(options) => options.subject.is_some() || options.tag.is_some(),
        Request::Search { options, .. } => options.subject.is_some() || options.tag.is_some(),
        _ => false,
    }
}
