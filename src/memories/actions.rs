//! The log of what was done to each statement. It is only ever appended to.

use crate::{
    Result,
    db::{
        ReadTx, WriteTx,
        tables::{ACTIONS, MEMORIES, SENT},
    },
    record::{Action, Deed, Edit, Id, Status, Time},
    store::Store,
};

/// Appends one action to each of `targets`.
pub async fn append(tx: &mut WriteTx<impl Store>, targets: &[Id], deed: Deed, now: Time) -> Result<()> {
    tx.meta_mut().clock = tx.meta.clock.tick(now);
    let at = action_time(tx, targets, now).await?;
    for &target in targets {
        add(tx, target, vec![Action { target, clock: tx.meta.clock, at, deed: deed.clone() }]).await?;
    }
    Ok(())
}

pub async fn add(tx: &mut WriteTx<impl Store>, target: Id, new: Vec<Action>) -> Result<()> {
    let mut actions = tx.records.get(&ACTIONS, target).await?.unwrap_or_default();
    for action in new {
        if let Deed::Use { conversation } = &action.deed {
            let chat = Id::of_conversation(conversation);
            let mut sent = tx.records.get(&SENT, chat).await?.unwrap_or_default();
            sent.insert(target);
            tx.put(&SENT, chat, &sent);
        }
        tx.meta_mut().clock = tx.meta.clock.max(action.clock);
        actions.push(action);
    }
    // Two devices can tick alike. Any tie-break will do that both agree on.
    actions
        .sort_by(|one, other| one.clock.cmp(&other.clock).then_with(|| format!("{one:?}").cmp(&format!("{other:?}"))));
    actions.dedup();
    tx.put(&ACTIONS, target, &actions);
    tx.unsettled_mut().insert(target);
    Ok(())
}

pub async fn is_vouched_for(tx: &mut ReadTx<impl Store>, id: Id) -> Result<bool> {
    Ok(in_force(tx, &[id]).await?.iter().any(|action| action.deed.vouches()))
}

/// The actions on these statements that have not been undone.
pub async fn in_force(tx: &mut ReadTx<impl Store>, statements: &[Id]) -> Result<Vec<Action>> {
    Ok(tx.records.get_all(&ACTIONS, statements).await?.into_iter().flat_map(Action::in_force).collect())
}

/// The date for an action on these memories: no earlier than anything that it answers.
async fn action_time(tx: &mut ReadTx<impl Store>, targets: &[Id], now: Time) -> Result<Time> {
    let mut memories = tx.records.get_all(&MEMORIES, targets).await?;
    let successors: Vec<Id> = memories.iter().filter_map(|memory| memory.replaced_by).collect();
    memories.extend(tx.records.get_all(&MEMORIES, &successors).await?);
    let said = memories.iter().flat_map(|memory| memory.evidence.iter().chain(&memory.against));
    Ok(said.filter_map(|evidence| evidence.at).fold(now, Time::max))
}

/// Sets a status as upkeep, which does not count as the user's word.
pub async fn retire(tx: &mut WriteTx<impl Store>, id: Id, status: Status, now: Time) -> Result<()> {
    append(tx, &[id], Deed::Upkeep(Edit { status: Some(status), ..Edit::default() }), now).await
}
