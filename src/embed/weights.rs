//! The weights file in memory, and typed views of its tensors. Nothing is copied or converted.

use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::Pod;
use rustc_hash::FxHashMap;
use tract_onnx::pb::TensorProto;
use tract_onnx::tract_core::internal::{TractErrorContext, TractResult, format_err};

pub struct Weights {
    bytes: Arc<Vec<u8>>,
    places: FxHashMap<String, Range<usize>>,
}

impl Weights {
    /// The file is `bytes[start..]`, and `tensors` name their places in it as ONNX external data.
    pub fn new(bytes: Vec<u8>, start: usize, tensors: &[TensorProto]) -> TractResult<Self> {
        let place = |tensor: &TensorProto| {
            let number = |key| tensor.external_data.iter().find(|entry| entry.key == key)?.value.parse().ok();
            let offset = start.checked_add(number("offset")?)?;
            Some(offset..offset.checked_add(number("length")?)?).filter(|range| range.end <= bytes.len())
        };
        let places = tensors
            .iter()
            .map(|tensor| {
                let range = place(tensor).with_context(|| format!("{} lies outside the weights", tensor.name))?;
                Ok((tensor.name.clone(), range))
            })
            .collect::<TractResult<_>>()?;
        Ok(Self { bytes: Arc::new(bytes), places })
    }

    pub fn has(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    pub fn view<T: Pod>(&self, name: &str) -> TractResult<View<T>> {
        let range = self.places.get(name).with_context(|| format!("there is no tensor {name}"))?.clone();
        bytemuck::try_cast_slice::<u8, T>(&self.bytes[range.clone()])
            .map_err(|_| format_err!("{name} has the wrong size or alignment"))?;
        Ok(View { bytes: self.bytes.clone(), range, item: PhantomData })
    }
}

pub struct View<T> {
    bytes: Arc<Vec<u8>>,
    range: Range<usize>,
    item: PhantomData<T>,
}

impl<T: Pod> Deref for View<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes[self.range.clone()])
    }
}
