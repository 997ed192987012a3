//! Changes that can be taken back. An undo revokes the actions themselves, so it leaves no mark on what follows from them.

use serde::Deserialize;

use super::{Engine, tables::ACTIONS};
use crate::{
    ErrorReason, Result,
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

impl<S: Store> Engine<S> {
    /// Makes all of the changes or none. The receipt also covers what the engine did because of them.
    pub async fn change(&mut self, alterations: &[Alteration], now: Time) -> Result<Receipt> {
        self.write(now, async |engine| {
            let (before, mut receipt) = (engine.meta.clock, Receipt::default());
            for alteration in alterations {
                engine.alter(alteration, &mut receipt, now).await?;
                engine.settle(now).await?;
            }
            let targets = engine.records.batch.writes.keys().filter_map(|key| ACTIONS.id_in(key)?.parse().ok());
            let actions = engine.actions_on(&Vec::from_iter(targets)).await?;
            receipt.actions.extend(actions.iter().filter(|new| new.clock > before).map(|new| (new.target, new.clock)));
            Ok(receipt)
        })
        .await
    }

    /// Fails with `not_found` if nothing is left to take back.
    pub async fn undo(&mut self, receipt: &Receipt, now: Time) -> Result<()> {
        self.write(now, async |engine| {
            let mut targets = Vec::from_iter(receipt.actions.iter().map(|(target, _)| *target));
            targets.sort();
            targets.dedup();
            let mut actions = engine.actions_on(&targets).await?;
            actions.retain(|action| receipt.actions.contains(&(action.target, action.clock)));
            let mut is_any = actions.iter().any(|action| !matches!(action.deed, Deed::Upkeep(_)));
            engine.revoke(&actions, now).await?;
            for &id in &receipt.excerpts {
                is_any |= engine.turn_excerpt(id, false).await?;
            }
            for &id in &receipt.said {
                if engine.find_memory(id).await?.is_some_and(|memory| memory.status != Status::Dismissed) {
                    engine.act(&[id], Deed::Unsay, now).await?;
                    is_any = true;
                }
            }
            let cause = "there is nothing to undo: it was undone already, or has been forgotten";
            is_any.then_some(()).ok_or_else(|| ErrorReason::NothingToUndo.saying(cause))
        })
        .await
    }

    /// The actions on these statements that have not been undone.
    pub(super) async fn actions_on(&mut self, statements: &[Id]) -> Result<Vec<Action>> {
        Ok(self.records.get_all(&ACTIONS, statements).await?.into_iter().flat_map(Action::in_force).collect())
    }

    pub(super) async fn revoke(&mut self, actions: &[Action], now: Time) -> Result<()> {
        let mut reframed = Vec::from_iter(actions.iter().filter(|one| one.deed.reframes()).map(|one| one.target));
        reframed.dedup();
        self.unindex_statements(&reframed).await?;
        for action in actions {
            self.act(&[action.target], Deed::Undo { of: action.clock }, now).await?;
        }
        self.index_statements(&reframed).await?;
        self.embed_now(&reframed).await
    }

    async fn alter(&mut self, alteration: &Alteration, receipt: &mut Receipt, now: Time) -> Result<()> {
        match *alteration {
            Alteration::Confirm { id } => self.act_on(id, Deed::Confirm, now).await,
            Alteration::Rate { id, helpful } => self.act_on(id, Deed::Rate { helpful }, now).await,
            Alteration::Edit { id, ref changes } => self.edit_memory(id, changes, now).await,
            Alteration::Merge { ref ids, ref text } => self.merge_memories(ids, text.as_deref(), now).await.map(drop),
            Alteration::Dismiss { id } => self.dismiss(id, receipt, now).await,
        }
    }

    async fn dismiss(&mut self, id: Id, receipt: &mut Receipt, now: Time) -> Result<()> {
        let dismissal = Edit { status: Some(Status::Dismissed), ..Edit::default() };
        let Some(source) = self.source_of(id) else { return self.edit_memory(id, &dismissal, now).await };
        receipt.excerpts.extend(self.turn_excerpt(id, true).await?.then_some(id));
        let Some(chat) = self.transcript(source.chat).await? else { return Ok(()) };
        for statement in self.statements_under(&chat, id).await? {
            if self.find_memory(statement.id).await?.is_some_and(|one| one.is_current() && one.evidence.len() == 1) {
                self.edit_memory(statement.id, &dismissal, now).await?;
            }
        }
        Ok(())
    }

    /// Returns whether that changed it.
    async fn turn_excerpt(&mut self, id: Id, is_dismissed: bool) -> Result<bool> {
        let Some(source) = self.source_of(id) else { return Ok(false) };
        let mut tombstone = self.tombstone(source.chat).await?;
        let changes = tombstone.dismissed.turn(id, is_dismissed);
        if changes {
            self.add_to_tombstone(tombstone).await?;
        }
        Ok(changes)
    }
}
