//! Changing statements with their index entries kept in step. Indexing is private to this file, so no change can
//! leave out the step before it or the step after.

use super::{judging, topics};
use crate::{
    Result,
    db::{
        WriteTx, flags,
        tables::{ACTIONS, CHATS, ChatRecord, MEMORIES, STATEMENTS},
    },
    lifecycle::Claim,
    record::{Id, Statement},
    search::{Attributes, Entry},
    store::Store,
};

/// How much of some statements changes.
pub enum Change {
    /// They only lose some words, and mean what they did, so their verdicts stay.
    Wording,
    /// Their meaning or scope may change, so they are judged again.
    Meaning,
}

/// Runs `write`, which may change these statements' rows or actions, and indexes them as it leaves them.
pub async fn change<S: Store>(
    tx: &mut WriteTx<S>,
    ids: &[Id],
    change: Change,
    write: impl AsyncFnOnce(&mut WriteTx<S>) -> Result<()>,
) -> Result<()> {
    match change {
        Change::Wording => unindex_keeping_verdicts(tx, ids).await?,
        Change::Meaning => unindex(tx, ids).await?,
    }
    write(tx).await?;
    index(tx, ids).await
}

/// Stores new or changed statements of a stored chat. One whose text and time are unchanged keeps its verdicts.
pub async fn put(tx: &mut WriteTx<impl Store>, statements: &[Statement]) -> Result<()> {
    for new in statements {
        if tx.memories.get(new.id).is_some() {
            let old = tx.records.get(&STATEMENTS, new.id).await?;
            if old.is_some_and(|old| old.text == new.text && old.at == new.at) {
                unindex_keeping_verdicts(tx, &[new.id]).await?;
            } else {
                unindex(tx, &[new.id]).await?;
            }
        }
        tx.put(&STATEMENTS, new.id, new);
    }
    index(tx, &Vec::from_iter(statements.iter().map(|statement| statement.id))).await
}

/// Spares [`remove`] following a topic again for each of many chats that have a part in it.
pub async fn unindex_for_removal(tx: &mut WriteTx<impl Store>, ids: &[Id]) -> Result<()> {
    unindex(tx, ids).await
}

/// Adds stored statements to an index that was reset.
pub async fn index_again(tx: &mut WriteTx<impl Store>, ids: &[Id]) -> Result<()> {
    index(tx, ids).await
}

/// Stores a chat's row that has a new scope or origin, and has its statements follow.
pub async fn refile(tx: &mut WriteTx<impl Store>, chat: &ChatRecord) -> Result<()> {
    let ids = &chat.statements;
    topics::unsettle(tx, ids).await?;
    tx.put(&CHATS, chat.conversation.key(), chat);
    for claim in topics::load_claims(tx, ids).await? {
        tx.memories_mut().update(claim.statement.id, |entry| entry.scope = claim.scope.key());
        judging::reopen_later(tx, claim.statement.id).await?;
        judging::reopen_around(tx, claim.statement.id);
    }
    tx.unsettled_mut().extend(ids);
    Ok(())
}

pub async fn remove(tx: &mut WriteTx<impl Store>, ids: &[Id]) -> Result<()> {
    unindex(tx, ids).await?;
    for id in ids {
        tx.delete(&STATEMENTS, id);
        tx.delete(&ACTIONS, id);
        tx.delete(&MEMORIES, id);
        tx.cards.drop_card(*id);
    }
    Ok(())
}

async fn index(tx: &mut WriteTx<impl Store>, ids: &[Id]) -> Result<()> {
    for Claim { statement, scope, wording, .. } in topics::load_claims(tx, ids).await? {
        let keys = [wording, statement.source.message.short()];
        let chat = Id::of_conversation(&statement.source.conversation);
        let at = statement.at.map(|at| at.millis());
        // The time of a memory's entry moves with each repeat, so the second in which it was said goes here.
        let position = at.map_or(0, |at| (at / 1000).clamp(0, u32::MAX.into()) as u32);
        let (id, scope, flags) = (statement.id, scope.key(), flags::UNJUDGED);
        tx.memories_mut().insert(&Entry {
            attributes: Attributes { id, chat, position, scope, at, flags },
            text: &statement.text,
            context: &statement.context(),
            speaker: None,
            from_user: true,
            keys: &keys,
        });
    }
    tx.unsettled_mut().extend(ids);
    Ok(())
}

async fn unindex(tx: &mut WriteTx<impl Store>, ids: &[Id]) -> Result<()> {
    let indexed = Vec::from_iter(ids.iter().copied().filter(|&id| tx.memories.get(id).is_some()));
    topics::unsettle(tx, &indexed).await?;
    for id in indexed {
        judging::drop_verdicts(tx, id).await?;
        tx.memories_mut().remove(id);
    }
    Ok(())
}

async fn unindex_keeping_verdicts(tx: &mut WriteTx<impl Store>, ids: &[Id]) -> Result<()> {
    topics::unsettle(tx, ids).await?;
    ids.iter().for_each(|&id| tx.memories_mut().remove(id));
    Ok(())
}
