//! Changes that can be taken back. An undo revokes the actions themselves, so it leaves no mark on what follows from them.

use serde::Deserialize;

use super::edits;
use crate::{
    ErrorReason, Result,
    chats::{excerpts, tombstones, transcripts},
    db::{WriteTx, tables::ACTIONS},
    memories::{
        actions, lookup, settling,
        statements::{self, Change},
        vectors,
    },
    record::{Action, Clock, Deed, Edit, Id, Status, Time, shared},
    store::Store,
};

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Alteration {
    Confirm {
        id: Id,
    },
    Rate {
        id: Id,
        helpful: bool,
    },
    Edit {
        id: Id,
        changes: Edit,
    },
    Merge {
        ids: Vec<Id>,
        #[serde(default)]
        text: Option<String>,
    },
    /// A memory, or an excerpt with the memories that were said only there.
    Dismiss {
        id: Id,
    },
}

shared! {
    /// What `undo` takes back.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields, expecting = "a receipt from `change`")]
    pub struct Receipt {
        /// Each with its statement.
        pub actions: Vec<(Id, Clock)>,
        /// Those that were dismissed.
        pub excerpts: Vec<Id>,
        /// Statements, as a memory's evidence names them, to count as never said.
        pub said: Vec<Id>,
    }
}

pub async fn change(tx: &mut WriteTx<impl Store>, alterations: &[Alteration], now: Time) -> Result<Receipt> {
    let (before, mut receipt) = (tx.meta.clock, Receipt::default());
    for alteration in alterations {
        alter(tx, alteration, &mut receipt, now).await?;
        settling::settle(tx, now).await?;
    }
    let targets = tx.records.written_keys().filter_map(|key| ACTIONS.id_in(key)?.parse().ok());
    let targets = Vec::from_iter(targets);
    let actions = actions::in_force(tx, &targets).await?;
    receipt.actions.extend(actions.iter().filter(|new| new.clock > before).map(|new| (new.target, new.clock)));
    Ok(receipt)
}

pub async fn undo(tx: &mut WriteTx<impl Store>, receipt: &Receipt, now: Time) -> Result<()> {
    let mut targets = Vec::from_iter(receipt.actions.iter().map(|(target, _)| *target));
    targets.sort();
    targets.dedup();
    let mut actions = actions::in_force(tx, &targets).await?;
    actions.retain(|action| receipt.actions.contains(&(action.target, action.clock)));
    let mut is_any = actions.iter().any(|action| !matches!(action.deed, Deed::Upkeep(_)));
    revoke(tx, &actions, now).await?;
    for &id in &receipt.excerpts {
        is_any |= turn_excerpt(tx, id, false).await?;
    }
    for &id in &receipt.said {
        if lookup::find(tx, id).await?.is_some_and(|memory| memory.status != Status::Dismissed) {
            actions::append(tx, &[id], Deed::Unsay, now).await?;
            is_any = true;
        }
    }
    let cause = "there is nothing to undo: it was undone already, or has been forgotten";
    is_any.then_some(()).ok_or_else(|| ErrorReason::NothingToUndo.saying(cause))
}

pub async fn revoke(tx: &mut WriteTx<impl Store>, actions: &[Action], now: Time) -> Result<()> {
    let mut reframed = Vec::from_iter(actions.iter().filter(|one| one.deed.reframes()).map(|one| one.target));
    reframed.dedup();
    statements::change(tx, &reframed, Change::Meaning, async |tx| {
        for action in actions {
            actions::append(tx, &[action.target], Deed::Undo { of: action.clock }, now).await?;
        }
        Ok(())
    })
    .await?;
    vectors::embed_now(tx, &reframed).await
}

async fn alter(tx: &mut WriteTx<impl Store>, alteration: &Alteration, receipt: &mut Receipt, now: Time) -> Result<()> {
    match *alteration {
        Alteration::Confirm { id } => edits::act_on(tx, id, Deed::Confirm, now).await,
        Alteration::Rate { id, helpful } => edits::act_on(tx, id, Deed::Rate { helpful }, now).await,
        Alteration::Edit { id, ref changes } => edits::edit_memory(tx, id, changes, now).await,
        Alteration::Merge { ref ids, ref text } => edits::merge_memories(tx, ids, text.as_deref(), now).await.map(drop),
        Alteration::Dismiss { id } => dismiss(tx, id, receipt, now).await,
    }
}

async fn dismiss(tx: &mut WriteTx<impl Store>, id: Id, receipt: &mut Receipt, now: Time) -> Result<()> {
    let dismissal = Edit { status: Some(Status::Dismissed), ..Edit::default() };
    let Some(source) = excerpts::source_of(&tx.messages, id) else {
        return edits::edit_memory(tx, id, &dismissal, now).await;
    };
    receipt.excerpts.extend(turn_excerpt(tx, id, true).await?.then_some(id));
    let Some(chat) = transcripts::load(tx, source.chat).await? else { return Ok(()) };
    for statement in transcripts::statements_under(tx, &chat, id).await? {
        if lookup::find(tx, statement.id).await?.is_some_and(|one| one.is_current() && one.evidence.len() == 1) {
            edits::edit_memory(tx, statement.id, &dismissal, now).await?;
        }
    }
    Ok(())
}

/// Returns whether that changed it.
async fn turn_excerpt(tx: &mut WriteTx<impl Store>, id: Id, is_dismissed: bool) -> Result<bool> {
    let Some(source) = excerpts::source_of(&tx.messages, id) else { return Ok(false) };
    let mut tombstone = tombstones::load(tx, source.chat).await?;
    let changes = tombstone.dismissed.turn(id, is_dismissed);
    if changes {
        tombstones::add(tx, tombstone).await?;
    }
    Ok(changes)
}
