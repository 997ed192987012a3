//! What has changed since a revision, for other devices.

use super::Engine;
use crate::{Result, store::Store};

impl<S: Store> Engine<S> {
    pub(super) async fn note_changes(&mut self, _revision: u64) -> Result<()> {
        Ok(())
    }
}
