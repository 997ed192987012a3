//! What every [`Store`] must do. The same checks run on RAM, on IndexedDB in a browser and on SQLite in Node.

use super::{Batch, Store};
use crate::{Error, Result};

/// Panics at the first broken promise. The store must be empty.
pub async fn run(store: &impl Store) -> Result<()> {
    assert_eq!(store.revision().await?, 0, "a new store is at revision 0");
    assert_eq!(store.range("", "~", 10).await?, [], "a new store has no rows");
    assert_eq!(store.get(&[]).await?, []);
    values_come_back_whole(store).await?;
    ranges_are_ordered_and_bounded(store).await?;
    a_commit_replaces_and_deletes_together(store).await?;
    a_stale_commit_changes_nothing(store).await
}

async fn write(store: &impl Store, writes: &[(&str, Option<&[u8]>)]) -> Result<()> {
    let revision = store.revision().await?;
    let writes = writes.iter().map(|(key, value)| (key.to_string(), value.map(<[u8]>::to_vec))).collect();
    store.commit(revision, Batch { writes, erases: revision % 2 == 0 }).await?;
    assert_eq!(store.revision().await?, revision + 1, "a commit raises the revision by one");
    Ok(())
}

async fn read(store: &impl Store, keys: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
    store.get(&keys.iter().map(|key| key.to_string()).collect::<Vec<_>>()).await
}

async fn values_come_back_whole(store: &impl Store) -> Result<()> {
    let large: Vec<u8> = (0..3_000_000).map(|index| (index % 251) as u8).collect();
    write(store, &[("empty", Some(b"")), ("large", Some(&large)), ("revision", Some(b"\0\xff"))]).await?;
    let values = read(store, &["revision", "absent", "large", "empty", "revision"]).await?;
    assert!(values == [Some(vec![0, 255]), None, Some(large), Some(vec![]), Some(vec![0, 255])]);
    Ok(())
}

async fn ranges_are_ordered_and_bounded(store: &impl Store) -> Result<()> {
    write(store, &["r/b", "r/10", "r0", "r/B", "r/9", "r/", "q"].map(|key| (key, Some(key.as_bytes())))).await?;
    let rows = |keys: &[&str]| keys.iter().map(|key| (key.to_string(), key.as_bytes().to_vec())).collect::<Vec<_>>();
    assert_eq!(store.range("r/", "r0", 10).await?, rows(&["r/", "r/10", "r/9", "r/B", "r/b"]));
    assert_eq!(store.range("r/2", "r0", 2).await?, rows(&["r/9", "r/B"]));
    assert_eq!(store.range("s", "t", 10).await?, []);
    Ok(())
}

async fn a_commit_replaces_and_deletes_together(store: &impl Store) -> Result<()> {
    write(store, &[("kept", Some(b"old")), ("gone", Some(b"old"))]).await?;
    write(store, &[("kept", Some(b"new")), ("gone", None), ("never", None)]).await?;
    assert_eq!(read(store, &["kept", "gone", "never"]).await?, [Some(b"new".to_vec()), None, None]);
    write(store, &[]).await
}

async fn a_stale_commit_changes_nothing(store: &impl Store) -> Result<()> {
    let stale = store.revision().await?;
    write(store, &[("race", Some(b"first"))]).await?;
    let mut late = Batch::default();
    late.put("race".to_owned(), b"second".to_vec());
    assert_eq!(store.commit(stale, late).await, Err(Error::Conflict));
    assert_eq!(store.revision().await?, stale + 1);
    assert_eq!(read(store, &["race"]).await?, [Some(b"first".to_vec())]);
    Ok(())
}
