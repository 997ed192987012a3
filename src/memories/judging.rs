//! The background work that compares each statement with a few earlier ones, and keeps the verdicts.
//! Which those are depends on the statements alone, so the order of their arrival cannot matter.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{
    Engine,
    marks::{self, UNJUDGED},
    tables::VERDICTS,
};
use crate::{
    Result,
    embed::{Comparison, pair},
    lifecycle::{Claim, Relation, Verdict, Verdicts},
    record::Id,
    search::Attributes,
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
struct Trial {
    later: Claim,
    earlier: Vec<Claim>,
}

impl Trial {
    /// The verdict on `earlier`, if it needs no model.
    fn known(&self, earlier: &Claim, tag: u32) -> Option<Verdict> {
        let (other, verdicts) = (earlier.statement.id, &self.later.verdicts);
        if earlier.wording == self.later.wording {
            return Some(Verdict { other, relation: Some(Relation::Repeats) });
        }
        verdicts.earlier.iter().copied().find(|verdict| verdict.other == other && verdicts.tag == tag)
    }

    fn pair(&self, earlier: &Claim) -> String {
        pair(&earlier.compared(), &self.later.compared())
    }
}

impl<S: Store> Engine<S> {
    pub(super) fn unjudged(&self) -> impl Iterator<Item = Attributes> {
        self.memories.entries().filter(|entry| marks::has_all(entry, UNJUDGED))
    }

    pub(super) fn newest_unjudged(&self, count: usize) -> Vec<Id> {
        let mut newest = Vec::from_iter(self.unjudged().map(|entry| (Reverse(entry.position), entry.id)));
        if newest.len() > count {
            newest.select_nth_unstable(count);
            newest.truncate(count);
        }
        newest.into_iter().map(|(_, id)| id).collect()
    }

    /// The texts that the model must compare before these statements can be judged.
    pub(super) async fn pairs_for(&mut self, ids: &[Id]) -> Result<Vec<String>> {
        let (tag, mut pairs) = (self.brain()?.read, Vec::new());
        for trial in self.trials(ids).await? {
            let unknown = trial.earlier.iter().filter(|earlier| trial.known(earlier, tag).is_none());
            pairs.extend(unknown.map(|earlier| trial.pair(earlier)));
        }
        Ok(pairs)
    }

    /// A statement whose pairs have changed since `pairs_for` stays unjudged.
    pub(super) async fn judge(&mut self, ids: &[Id], pairs: &[String], comparisons: &[Comparison]) -> Result<()> {
        let (tag, compared) = (self.brain()?.read, FxHashMap::from_iter(pairs.iter().zip(comparisons)));
        for trial in self.trials(ids).await? {
            let verdict = |earlier: &Claim| {
                trial.known(earlier, tag).or_else(|| {
                    let relation = Relation::of(earlier, &trial.later, **compared.get(&trial.pair(earlier))?);
                    Some(Verdict { other: earlier.statement.id, relation })
                })
            };
            if let Some(verdicts) = trial.earlier.iter().map(verdict).collect() {
                self.set_verdicts(trial.later.statement.id, tag, verdicts).await?;
                self.mark_judged(trial.later.statement.id);
            }
        }
        Ok(())
    }

    /// On this thread, so that what the user just wrote has its effect in the very next call.
    pub(super) async fn judge_now(&mut self, ids: &[Id]) -> Result<()> {
        let Some(model) = self.brain.as_ref().map(|brain| brain.model.clone()) else { return Ok(()) };
        let pairs = self.pairs_for(ids).await?;
        self.judge(ids, &pairs, &model.compare(&pairs)?).await
    }

    pub(super) fn mark_judged(&mut self, id: Id) {
        self.memories.update(id, |entry| entry.flags &= !UNJUDGED);
    }

    fn mark_unjudged(&mut self, id: Id) {
        if self.memories.get(id).is_some_and(|entry| !marks::has_all(&entry, UNJUDGED)) {
            self.memories.update(id, |entry| entry.flags |= UNJUDGED);
        }
    }

    /// For a statement that has a new vector or scope: it, and the later ones that may now meet it.
    pub(super) fn reopen_around(&mut self, id: Id) {
        let Some(own) = self.memories.get(id) else { return };
        self.mark_unjudged(id);
        let may_meet = |entry: &Attributes| {
            entry.position >= own.position && entry.scope == own.scope && !marks::has_all(entry, UNJUDGED)
        };
        for (_, entry) in self.memories.near(id, LEAST_NEARNESS, may_meet) {
            self.mark_unjudged(entry.id);
        }
    }

    /// For a statement that is about to change or go. Those that had met it are judged again.
    pub(super) async fn drop_verdicts(&mut self, id: Id) -> Result<()> {
        self.set_verdicts(id, 0, Vec::new()).await?;
        for Verdict { other, .. } in self.reopen_later(id).await? {
            self.change_verdicts(other, |verdicts| verdicts.earlier.retain(|verdict| verdict.other != id)).await?;
        }
        self.records.delete(&VERDICTS, id);
        Ok(())
    }

    /// Has the statements that met this one judged again, and returns their verdicts on it.
    pub(super) async fn reopen_later(&mut self, id: Id) -> Result<Vec<Verdict>> {
        let later = self.records.get(&VERDICTS, id).await?.unwrap_or_default().later;
        self.records.want(&VERDICTS, later.iter().map(|verdict| verdict.other));
        later.iter().for_each(|verdict| self.mark_unjudged(verdict.other));
        Ok(later)
    }

    async fn trials(&mut self, ids: &[Id]) -> Result<Vec<Trial>> {
        let shortlists = FxHashMap::from_iter(ids.iter().map(|&id| (id, self.shortlist(id))));
        self.want_claims(&Vec::from_iter(shortlists.values().flatten().map(|(_, id)| *id)));
        let mut trials = Vec::new();
        for later in self.claims(ids).await? {
            let shortlist = &shortlists[&later.statement.id];
            let mut earlier = self.claims(&Vec::from_iter(shortlist.iter().map(|(_, id)| *id))).await?;
            earlier.retain(|earlier| earlier.order() < later.order());
            let nearness =
                |claim: &Claim| shortlist.iter().find(|(_, id)| *id == claim.statement.id).map(|near| near.0);
            let least = earlier.first().and_then(nearness).map(|best| best - ALMOST_AS_NEAR);
            let almost = earlier.iter().filter(|claim| nearness(claim) >= least);
            let latest = almost.max_by_key(|claim| claim.order()).map(|claim| claim.statement.id);
            let is_met = |(place, claim): &(usize, Claim)| *place < NEAREST || Some(claim.statement.id) == latest;
            let earlier = earlier.into_iter().enumerate().filter(is_met).map(|(_, claim)| claim).collect();
            trials.push(Trial { later, earlier });
        }
        Ok(trials)
    }

    /// Statements of its scope that were said no later, each with its nearness, the nearest first.
    fn shortlist(&self, id: Id) -> Vec<(f32, Id)> {
        let Some(own) = self.memories.get(id) else { return Vec::new() };
        let is_before = |entry: &Attributes| entry.position <= own.position && entry.scope == own.scope;
        let mut near = self.memories.near(id, LEAST_NEARNESS, is_before);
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
    async fn set_verdicts(&mut self, id: Id, tag: u32, new: Vec<Verdict>) -> Result<()> {
        let old = self.records.get(&VERDICTS, id).await?.unwrap_or_default().earlier;
        self.records.want(&VERDICTS, old.iter().chain(&new).map(|verdict| verdict.other));
        let gone = old.iter().filter(|verdict| !new.contains(verdict)).map(|verdict| (verdict, false));
        let added = new.iter().filter(|verdict| !old.contains(verdict)).map(|verdict| (verdict, true));
        for (verdict, is_added) in gone.chain(added) {
            let change = |verdicts: &mut Verdicts| {
                verdicts.later.retain(|later| later.other != id);
                verdicts.later.extend(is_added.then_some(Verdict { other: id, ..*verdict }));
                verdicts.later.sort_by_key(|later| later.other);
            };
            self.change_verdicts(verdict.other, change).await?;
            self.unsettled.extend([id, verdict.other].into_iter().filter(|_| verdict.joins()));
        }
        self.change_verdicts(id, |verdicts| (verdicts.tag, verdicts.earlier) = (tag, new)).await
    }

    async fn change_verdicts(&mut self, id: Id, change: impl FnOnce(&mut Verdicts)) -> Result<()> {
        let mut verdicts = self.records.get(&VERDICTS, id).await?.unwrap_or_default();
        change(&mut verdicts);
        if verdicts.earlier.is_empty() && verdicts.later.is_empty() {
            self.records.delete(&VERDICTS, id);
        } else {
            self.records.put(&VERDICTS, id, &verdicts);
        }
        Ok(())
    }
}
