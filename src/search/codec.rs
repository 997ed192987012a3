//! Stored values are arrays of plain little-endian data, so that reading one is a copy.

use bytemuck::Pod;

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn value<T: Pod>(&mut self, value: T) {
        self.0.extend_from_slice(bytemuck::bytes_of(&value));
    }

    pub fn array<T: Pod>(&mut self, items: &[T]) {
        self.value(items.len() as u32);
        self.0.extend_from_slice(bytemuck::cast_slice(items));
    }
}

/// Each method gives `None` if the value ends too soon.
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn value<T: Pod>(&mut self) -> Option<T> {
        self.0.split_off(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    pub fn array<T: Pod>(&mut self) -> Option<Vec<T>> {
        let bytes = (self.value::<u32>()? as usize).checked_mul(size_of::<T>())?;
        self.0.split_off(..bytes).map(bytemuck::pod_collect_to_vec)
    }
}
