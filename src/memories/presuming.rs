//! A backup, or a store of an older format, has memories and no verdicts. Until the model has given its own, they are
//! presumed from those memories, so that an outdated value is not sent meanwhile.

use crate::{
    Result,
    engine::{Engine, marks, tables::VERDICTS},
    lifecycle::{Relation, Verdict},
    record::{Deed, Id, Memory},
    store::Store,
};

impl<S: Store> Engine<S> {
    /// `memory` was derived elsewhere, from statements that are indexed here.
    pub(in crate::engine) async fn presume_verdicts(&mut self, memory: &Memory) -> Result<()> {
        for repeat in memory.statements().filter(|id| *id != memory.id) {
            self.presume(memory.id, repeat, Relation::Repeats).await?;
        }
        let Some(last) = memory.evidence.last() else { return Ok(()) };
        for other in &memory.against {
            self.presume(last.statement, other.statement, Relation::Conflicts).await?;
        }
        let Some(successor) = self.claims(memory.replaced_by.as_slice()).await?.pop() else { return Ok(()) };
        let actions = self.actions_on(&Vec::from_iter(memory.statements())).await?;
        if actions
            .iter()
            .any(|action| matches!(action.deed, Deed::Merge { into, .. } if into == successor.statement.id))
        {
            return Ok(());
        }
        // After a change back, the successor was first said before this one.
        let sayings = self.claims(&self.worded_like(&successor)).await?;
        let change = sayings.iter().filter(|claim| claim.statement.at >= last.at).min_by_key(|claim| claim.order());
        let Some(change) = change else { return Ok(()) };
        self.presume(last.statement, change.statement.id, Relation::Supersedes).await
    }

    /// Only for a statement that the model has never judged here. Its verdicts then take the place of these.
    async fn presume(&mut self, earlier: Id, later: Id, relation: Relation) -> Result<()> {
        if !self.memories.get(later).is_some_and(|entry| marks::has_all(&entry, marks::UNJUDGED)) {
            return Ok(());
        }
        let Ok([mut first, mut second]) = <[_; 2]>::try_from(self.claims(&[earlier, later]).await?) else {
            return Ok(());
        };
        let is_open =
            second.verdicts.tag == 0 && second.verdicts.earlier.iter().all(|verdict| verdict.other != earlier);
        if is_open && first.scope == second.scope && first.order() < second.order() {
            first.verdicts.later.push(Verdict { other: later, relation: Some(relation) });
            first.verdicts.later.sort_by_key(|verdict| verdict.other);
            second.verdicts.earlier.push(Verdict { other: earlier, relation: Some(relation) });
            self.records.put(&VERDICTS, earlier, &first.verdicts);
            self.records.put(&VERDICTS, later, &second.verdicts);
            self.unsettled.extend([earlier, later]);
        }
        Ok(())
    }
}
