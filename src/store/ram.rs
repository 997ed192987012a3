use std::{cell::RefCell, collections::BTreeMap, ops::Bound, rc::Rc};

use super::{Batch, Row, Store};
use crate::{Error, Result};

/// A store that lasts as long as its last clone. Clones share their rows, as two processes share a file.
#[derive(Debug, Default, Clone)]
pub struct RamStore(Rc<RefCell<Contents>>);

#[derive(Debug, Default)]
struct Contents {
    revision: u64,
    rows: BTreeMap<String, Vec<u8>>,
}

impl Store for RamStore {
    async fn revision(&self) -> Result<u64> {
        Ok(self.0.borrow().revision)
    }

    async fn get(&self, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let contents = self.0.borrow();
        Ok(keys.iter().map(|key| contents.rows.get(key).cloned()).collect())
    }

    async fn range(&self, start: &str, end: &str, limit: u32) -> Result<Vec<Row>> {
        let contents = self.0.borrow();
        let rows = contents.rows.range::<str, _>((Bound::Included(start), Bound::Excluded(end)));
        Ok(rows.take(limit as usize).map(|(key, value)| (key.clone(), value.clone())).collect())
    }

    async fn commit(&self, revision: u64, batch: Batch) -> Result<()> {
        let mut contents = self.0.borrow_mut();
        if contents.revision != revision {
            return Err(Error::Conflict);
        }
        for (key, value) in batch.writes {
            match value {
                Some(value) => contents.rows.insert(key, value),
                None => contents.rows.remove(&key),
            };
        }
        contents.revision += 1;
        Ok(())
    }
}

#[cfg(test)]
#[test]
fn conforms() {
    pollster::block_on(super::conformance::run(&RamStore::default())).unwrap();
}
