//! Loading a topic: the statements that repeat or change one another, each with its actions and verdicts.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Result,
    db::{
        ReadTx, WriteTx,
        tables::{ACTIONS, CHATS, ChatRecord, STATEMENTS, VERDICTS},
    },
    lifecycle::Claim,
    record::{Conversation, Id, Statement},
    search::Index,
    store::Store,
};

/// Has the rows of these claims come with the next trip to the store.
pub fn want_claims(tx: &mut ReadTx<impl Store>, ids: &[Id]) {
    tx.records.want(&STATEMENTS, ids);
    tx.records.want(&ACTIONS, ids);
    tx.records.want(&VERDICTS, ids);
    tx.records.want(&CHATS, ids.iter().filter_map(|id| Some(tx.memories.get(*id)?.chat)));
}

pub async fn load_claims(tx: &mut ReadTx<impl Store>, ids: &[Id]) -> Result<Vec<Claim>> {
    want_claims(tx, ids);
    let statements = tx.records.get_all(&STATEMENTS, ids).await?;
    let chat_of = |statement: &Statement| Id::of_conversation(&statement.source.conversation);
    tx.records.want(&CHATS, statements.iter().map(chat_of));
    let mut chats: FxHashMap<Id, Option<ChatRecord>> = FxHashMap::default();
    let mut claims = Vec::with_capacity(statements.len());
    for statement in statements {
        let key = chat_of(&statement);
        if let std::collections::hash_map::Entry::Vacant(unread) = chats.entry(key) {
            unread.insert(tx.records.get(&CHATS, key).await?);
        }
        let Some(chat) = &chats[&key] else { continue };
        let position = chat.statements.iter().position(|id| *id == statement.id).unwrap_or_default();
        let actions = tx.records.get(&ACTIONS, statement.id).await?.unwrap_or_default();
        let mut claim = Claim::new(statement, &chat.conversation, position, actions);
        claim.verdicts = tx.records.get(&VERDICTS, claim.statement.id).await?.unwrap_or_default();
        claims.push(claim);
    }
    Ok(claims)
}

/// The claims that relate to `seed`, directly or through others.
pub async fn load(tx: &mut ReadTx<impl Store>, seed: Id) -> Result<Vec<Claim>> {
    let mut topic = load_claims(tx, &[seed]).await?;
    let (mut loaded, mut wordings, mut next) = (FxHashSet::from_iter([seed]), FxHashSet::default(), 0);
    while next < topic.len() {
        let mut ids = Vec::new();
        for claim in &topic[next..] {
            let verdicts = claim.verdicts.earlier.iter().chain(&claim.verdicts.later);
            ids.extend(verdicts.filter(|verdict| verdict.joins()).map(|verdict| verdict.other));
            if wordings.insert(claim.wording) {
                ids.extend(worded_like(&tx.memories, claim));
            }
        }
        ids.retain(|id| loaded.insert(*id));
        next = topic.len();
        let mut related = load_claims(tx, &ids).await?;
        related.retain(|claim| claim.scope == topic[0].scope);
        topic.extend(related);
    }
    Ok(topic)
}

/// The statements of its scope that have its wording.
pub fn worded_like(memories: &Index, claim: &Claim) -> Vec<Id> {
    let (entries, scope) = (memories.with_key(claim.wording), claim.scope.key());
    entries.iter().filter(|entry| entry.scope == scope).map(|entry| entry.id).collect()
}

/// Marks all that these statements bear on now, since a change may part them.
pub async fn unsettle(tx: &mut WriteTx<impl Store>, ids: &[Id]) -> Result<()> {
    let mut reached = FxHashSet::default();
    for id in ids {
        if !reached.contains(id) {
            reached.extend(load(tx, *id).await?.iter().map(|claim| claim.statement.id));
        }
    }
    tx.unsettled_mut().extend(reached);
    Ok(())
}

/// A stored statement that has the wording of this one, which is not stored.
pub fn repeated_by(memories: &Index, statement: &Statement, conversation: &Conversation) -> Option<Id> {
    worded_like(memories, &Claim::new(statement.clone(), conversation, usize::MAX, Vec::new())).pop()
}
