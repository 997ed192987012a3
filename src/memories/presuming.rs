//! A backup, or a store of an older format, has memories and no verdicts. Until the model has given its own, they are
//! presumed from those memories, so that an outdated value is not sent meanwhile.

use super::{actions, topics};
use crate::{
    Result,
    db::{WriteTx, flags, tables::VERDICTS},
    lifecycle::{Relation, Verdict},
    record::{Deed, Id, Memory},
    store::Store,
};

/// `memory` was derived elsewhere, from statements that are indexed here.
pub async fn presume_verdicts(tx: &mut WriteTx<impl Store>, memory: &Memory) -> Result<()> {
    for repeat in memory.statements().filter(|id| *id != memory.id) {
        presume(tx, memory.id, repeat, Relation::Repeats).await?;
    }
    let Some(last) = memory.evidence.last() else { return Ok(()) };
    for other in &memory.against {
        presume(tx, last.statement, other.statement, Relation::Conflicts).await?;
    }
    let Some(successor) = topics::load_claims(tx, memory.replaced_by.as_slice()).await?.pop() else { return Ok(()) };
    let actions = actions::in_force(tx, &Vec::from_iter(memory.statements())).await?;
    if actions.iter().any(|action| matches!(action.deed, Deed::Merge { into, .. } if into == successor.statement.id)) {
        return Ok(());
    }
    // After a change back, the successor was first said before this one.
    let ids = topics::worded_like(&tx.memories, &successor);
    let repeats = topics::load_claims(tx, &ids).await?;
    let change = repeats.iter().filter(|claim| claim.statement.at >= last.at).min_by_key(|claim| claim.order());
    let Some(change) = change else { return Ok(()) };
    presume(tx, last.statement, change.statement.id, Relation::Supersedes).await
}

/// Only for a statement that the model has never judged here. Its verdicts then take the place of these.
async fn presume(tx: &mut WriteTx<impl Store>, earlier: Id, later: Id, relation: Relation) -> Result<()> {
    if !tx.memories.get(later).is_some_and(|entry| flags::has_all(&entry, flags::UNJUDGED)) {
        return Ok(());
    }
    let Ok([mut first, mut second]) = <[_; 2]>::try_from(topics::load_claims(tx, &[earlier, later]).await?) else {
        return Ok(());
    };
    let is_open = second.verdicts.tag == 0 && second.verdicts.earlier.iter().all(|verdict| verdict.other != earlier);
    if is_open && first.scope == second.scope && first.order() < second.order() {
        first.verdicts.later.push(Verdict { other: later, relation: Some(relation) });
        first.verdicts.later.sort_by_key(|verdict| verdict.other);
        second.verdicts.earlier.push(Verdict { other: earlier, relation: Some(relation) });
        tx.put(&VERDICTS, earlier, &first.verdicts);
        tx.put(&VERDICTS, later, &second.verdicts);
        tx.unsettled_mut().extend([earlier, later]);
    }
    Ok(())
}
