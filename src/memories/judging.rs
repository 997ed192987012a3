//! The background work that compares each statement with a few earlier ones, and keeps the verdicts.
//! Which those are depends on the statements alone, so the order of their arrival cannot matter.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::topics;
use crate::{
    Result,
    db::{
        ReadTx, WriteTx,
        flags::{self, UNJUDGED},
        tables::VERDICTS,
    },
    embed::{Comparison, pair},
    lifecycle::{Claim, Relation, Verdict, Verdicts},
    record::Id,
    search::{Attributes, Index},
    store::Store,
};

/// Statements whose centred cosine is lower are never compared.
const LEAST_NEARNESS: f32 = 0.25;
/// A statement meets its nearest few, and the latest that is almost as near as the best: of a value that changes
/// daily, that is the one which stands.
const NEAREST: usize = 3;
const ALMOST_AS_NEAR: f32 = 0.15;
/// This many are looked at for those few, since some turn out to have been said later.
const SHORTLIST: usize = 8;

/// A statement, and the earlier ones that it meets.
struct Pairing {
    later: Claim,
    /// Each with its nearness.
    earlier: Vec<(f32, Claim)>,
}

impl Pairing {
    /// The verdict on `earlier`, if it needs no model.
    fn known(&self, earlier: &Claim, tag: u32) -> Option<Verdict> {
        let (other, verdicts) = (earlier.statement.id, &self.later.verdicts);
        if earlier.wording == self.later.wording {
            return Some(Verdict { other, relation: Some(Relation::Repeats) });
        }
        verdicts.earlier.iter().copied().find(|verdict| verdict.other == other && verdicts.tag == tag)
    }

    /// What an earlier release retired stays so, unless the model sees no change at all.
    fn verdict(&self, earlier: &Claim, comparison: Comparison, nearness: f32) -> Verdict {
        let relation = Relation::of(earlier, &self.later, comparison, nearness);
        let own = Verdict { other: earlier.statement.id, relation };
        let (retired, old) = (Verdict { relation: Some(Relation::Supersedes), ..own }, &self.later.verdicts);
        if own.ties() && old.tag == 0 && old.earlier.contains(&retired) { retired } else { own }
    }

    fn pair(&self, earlier: &Claim) -> String {
        pair(&earlier.compared(), &self.later.compared())
    }
}

pub fn unjudged(memories: &Index) -> impl Iterator<Item = Attributes> {
    memories.entries().filter(|entry| flags::has_all(entry, UNJUDGED))
}

pub fn newest_unjudged(memories: &Index, count: usize) -> Vec<Id> {
    let mut newest = Vec::from_iter(unjudged(memories).map(|entry| (Reverse(entry.position), entry.id)));
    if newest.len() > count {
        newest.select_nth_unstable(count);
        newest.truncate(count);
    }
    newest.into_iter().map(|(_, id)| id).collect()
}

/// The texts that the model must compare before these statements can be judged.
pub async fn pairs_for(tx: &mut ReadTx<impl Store>, ids: &[Id]) -> Result<Vec<String>> {
    let (tag, mut pairs) = (tx.embedder.require()?.tag, Vec::new());
    for pairing in pairings(tx, ids).await? {
        let unknown = pairing.earlier.iter().filter(|(_, earlier)| pairing.known(earlier, tag).is_none());
        pairs.extend(unknown.map(|(_, earlier)| pairing.pair(earlier)));
    }
    Ok(pairs)
}

/// A statement whose pairs have changed since `pairs_for` stays unjudged.
pub async fn judge(
    tx: &mut WriteTx<impl Store>,
    ids: &[Id],
    pairs: &[String],
    comparisons: &[Comparison],
) -> Result<()> {
    let (tag, compared) = (tx.embedder.require()?.tag, FxHashMap::from_iter(pairs.iter().zip(comparisons)));
    for pairing in pairings(tx, ids).await? {
        let verdict = |(nearness, earlier): &(f32, Claim)| {
            let compared = || Some(pairing.verdict(earlier, **compared.get(&pairing.pair(earlier))?, *nearness));
            pairing.known(earlier, tag).or_else(compared)
        };
        if let Some(verdicts) = pairing.earlier.iter().map(verdict).collect() {
            set_verdicts(tx, pairing.later.statement.id, tag, verdicts).await?;
            mark_judged(tx, pairing.later.statement.id);
        }
    }
    Ok(())
}

/// On this thread, so that what the user just wrote has its effect in the very next call.
pub async fn judge_now(tx: &mut WriteTx<impl Store>, ids: &[Id]) -> Result<()> {
    let Some(model) = tx.embedder.loaded().map(|loaded| loaded.model.clone()) else { return Ok(()) };
    let pairs = pairs_for(tx, ids).await?;
    judge(tx, ids, &pairs, &model.compare(&pairs)?).await
}

pub fn mark_judged(tx: &mut WriteTx<impl Store>, id: Id) {
    tx.memories_mut().update(id, |entry| entry.flags &= !UNJUDGED);
}

fn mark_unjudged(tx: &mut WriteTx<impl Store>, id: Id) {
    if tx.memories.get(id).is_some_and(|entry| !flags::has_all(&entry, UNJUDGED)) {
        tx.memories_mut().update(id, |entry| entry.flags |= UNJUDGED);
    }
}

/// For a statement that has a new vector or scope: it, and the later ones that may now meet it.
pub fn reopen_around(tx: &mut WriteTx<impl Store>, id: Id) {
    let Some(own) = tx.memories.get(id) else { return };
    mark_unjudged(tx, id);
    let may_meet = |entry: &Attributes| {
        entry.position >= own.position && entry.scope == own.scope && !flags::has_all(entry, UNJUDGED)
    };
    for (_, entry) in tx.memories.near(id, LEAST_NEARNESS, may_meet) {
        mark_unjudged(tx, entry.id);
    }
}

/// For a statement that is about to change or go. Those that had met it are judged again.
pub async fn drop_verdicts(tx: &mut WriteTx<impl Store>, id: Id) -> Result<()> {
    set_verdicts(tx, id, 0, Vec::new()).await?;
    for Verdict { other, .. } in reopen_later(tx, id).await? {
        change_verdicts(tx, other, |verdicts| verdicts.earlier.retain(|verdict| verdict.other != id)).await?;
    }
    tx.delete(&VERDICTS, id);
    Ok(())
}

/// Has the statements that met this one judged again, and returns their verdicts on it.
pub async fn reopen_later(tx: &mut WriteTx<impl Store>, id: Id) -> Result<Vec<Verdict>> {
    let later = tx.records.get(&VERDICTS, id).await?.unwrap_or_default().later;
    tx.records.want(&VERDICTS, later.iter().map(|verdict| verdict.other));
    later.iter().for_each(|verdict| mark_unjudged(tx, verdict.other));
    Ok(later)
}

async fn pairings(tx: &mut ReadTx<impl Store>, ids: &[Id]) -> Result<Vec<Pairing>> {
    let shortlists = FxHashMap::from_iter(ids.iter().map(|&id| (id, nearest_earlier(&tx.memories, id))));
    topics::want_claims(tx, &Vec::from_iter(shortlists.values().flatten().map(|(_, id)| *id)));
    let mut pairings = Vec::new();
    for later in topics::load_claims(tx, ids).await? {
        let shortlist = &shortlists[&later.statement.id];
        let claims = topics::load_claims(tx, &Vec::from_iter(shortlist.iter().map(|(_, id)| *id))).await?;
        let placed = |claim: Claim| Some((shortlist.iter().find(|(_, id)| *id == claim.statement.id)?.0, claim));
        let earlier =
            Vec::from_iter(claims.into_iter().filter(|claim| claim.order() < later.order()).filter_map(placed));
        let almost = earlier.iter().take_while(|(nearness, _)| *nearness >= earlier[0].0 - ALMOST_AS_NEAR);
        let latest = almost.enumerate().max_by_key(|(_, (_, claim))| claim.order()).map(|(place, _)| place);
        let met = earlier.into_iter().enumerate().filter(|(place, _)| *place < NEAREST || Some(*place) == latest);
        pairings.push(Pairing { later, earlier: met.map(|(_, one)| one).collect() });
    }
    Ok(pairings)
}

/// Statements of its scope that were said no later, each with its nearness, the nearest first.
fn nearest_earlier(memories: &Index, id: Id) -> Vec<(f32, Id)> {
    let Some(own) = memories.get(id) else { return Vec::new() };
    let is_before = |entry: &Attributes| entry.position <= own.position && entry.scope == own.scope;
    let mut near = memories.near(id, LEAST_NEARNESS, is_before);
    near.sort_unstable_by(|(one, first), (other, second)| {
        other.total_cmp(one).then((second.position, second.id).cmp(&(first.position, first.id)))
    });
    // Of equal wordings the latest stands for all, unless it may yet turn out to be later than this one.
    near.dedup_by(|(one, _), (kept, entry)| one == kept && entry.position < own.position);
    let almost = near.iter().take_while(|(nearness, _)| *nearness >= near[0].0 - ALMOST_AS_NEAR);
    let latest = almost.skip(SHORTLIST).max_by_key(|(_, entry)| (entry.position, entry.id));
    near.iter().take(SHORTLIST).chain(latest).map(|(nearness, entry)| (*nearness, entry.id)).collect()
}

/// Puts `new` in place of a statement's verdicts on earlier ones.
async fn set_verdicts(tx: &mut WriteTx<impl Store>, id: Id, tag: u32, new: Vec<Verdict>) -> Result<()> {
    let old = tx.records.get(&VERDICTS, id).await?.unwrap_or_default().earlier;
    tx.records.want(&VERDICTS, old.iter().chain(&new).map(|verdict| verdict.other));
    let gone = old.iter().filter(|verdict| !new.contains(verdict)).map(|verdict| (verdict, false));
    let added = new.iter().filter(|verdict| !old.contains(verdict)).map(|verdict| (verdict, true));
    for (verdict, is_added) in gone.chain(added) {
        let change = |verdicts: &mut Verdicts| {
            verdicts.later.retain(|later| later.other != id);
            verdicts.later.extend(is_added.then_some(Verdict { other: id, ..*verdict }));
            verdicts.later.sort_by_key(|later| later.other);
        };
        change_verdicts(tx, verdict.other, change).await?;
        tx.unsettled_mut().extend([id, verdict.other].into_iter().filter(|_| verdict.joins()));
    }
    change_verdicts(tx, id, |verdicts| (verdicts.tag, verdicts.earlier) = (tag, new)).await
}

async fn change_verdicts(tx: &mut WriteTx<impl Store>, id: Id, change: impl FnOnce(&mut Verdicts)) -> Result<()> {
    let mut verdicts = tx.records.get(&VERDICTS, id).await?.unwrap_or_default();
    change(&mut verdicts);
    if verdicts.earlier.is_empty() && verdicts.later.is_empty() {
        tx.delete(&VERDICTS, id);
    } else {
        tx.put(&VERDICTS, id, &verdicts);
    }
    Ok(())
}
