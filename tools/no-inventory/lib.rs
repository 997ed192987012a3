//! tract registers its optimisers, runtimes and kernels with `inventory`, which obliges the linker to keep them all:
//! most of the wasm module. We use none of them, so here every registry is empty.
#![no_std]

use core::iter::{Empty, empty};
use core::marker::PhantomData;
use core::ops::Deref;

#[macro_export]
macro_rules! collect {
    ($($registry:tt)*) => {};
}

#[macro_export]
macro_rules! submit {
    ($($entry:tt)*) => {};
}

/// `iter::<T>` is used both as a value and as a function.
#[allow(non_camel_case_types)]
pub enum Registry<T> {
    iter,
    Of(PhantomData<T>),
}

pub use Registry::iter;

impl<T: 'static> IntoIterator for Registry<T> {
    type Item = &'static T;
    type IntoIter = Empty<&'static T>;

    fn into_iter(self) -> Self::IntoIter {
        empty()
    }
}

impl<T: 'static> Deref for Registry<T> {
    type Target = fn() -> Empty<&'static T>;

    fn deref(&self) -> &Self::Target {
        &(empty as Self::Target)
    }
}
