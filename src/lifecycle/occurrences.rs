//! One thing, each time it was said, and what the user did about it.

use std::collections::BTreeSet;

use super::Claim;
use crate::record::{Action, Deed, Edit, Id, Memory, Status, Tier, Time, Trigger, Why};

/// In how many chats a passing wish about how to answer is made before it is proposed as a preference.
const CHATS_TO_PROPOSE: usize = 3;

const CONFIDENCE_CONFIRMED: f32 = 1.0;
const CONFIDENCE_SURE: f32 = 0.9;
const CONFIDENCE_GUESSED: f32 = 0.5;
/// What is left of the confidence after a thumb down.
const DOUBT: f32 = 0.55;

/// What a repeat, a thumb or a correction is worth in strength. Being sent to a chat says much less.
const STRENGTH_STEP: f32 = 0.5;
const STRENGTH_A_USE: f32 = 0.05;
const MOST_USES_COUNTED: usize = 20;
const STRENGTH_RANGE: (f32, f32) = (0.25, 5.0);

pub(super) struct Occurrences<'a> {
    /// Oldest first, never empty.
    pub claims: Vec<&'a Claim>,
    actions: Vec<&'a Action>,
}

impl<'a> Occurrences<'a> {
    pub fn new(claims: Vec<&'a Claim>) -> Self {
        let mut actions: Vec<_> = claims.iter().flat_map(|claim| &claim.actions).collect();
        actions.sort_by_key(|action| action.clock);
        // An edit is recorded on each statement of its memory.
        actions.dedup_by(|one, other| one.clock == other.clock && one.deed == other.deed);
        Self { claims, actions }
    }

    pub fn id(&self) -> Id {
        self.claims[0].statement.id
    }

    /// A guess does not bring back what was surely replaced.
    pub fn latest(&self) -> &'a Claim {
        self.claims.iter().rfind(|claim| claim.is_sure()).unwrap_or(&self.claims[self.claims.len() - 1])
    }

    /// Somebody else's repeat of the user's own word adds no weight and no date.
    pub fn counts(&self, claim: &Claim) -> bool {
        !claim.is_hearsay() || self.claims.iter().all(|claim| claim.is_hearsay())
    }

    fn counted(&self) -> impl DoubleEndedIterator<Item = &'a Claim> {
        self.claims.iter().copied().filter(|claim| self.counts(claim))
    }

    pub fn is_sure(&self) -> bool {
        self.claims.iter().any(|claim| claim.is_sure()) || self.vouched_at().is_some()
    }

    /// A later reading rejected it each time it was said, and the user has not stood by it.
    pub fn is_set_aside(&self) -> bool {
        self.claims.iter().all(|claim| claim.statement.set_aside) && self.vouched_at().is_none()
    }

    /// Only a model ever saved it.
    pub fn is_the_assistants(&self) -> bool {
        self.counted().all(|claim| claim.statement.by_assistant || claim.is_hearsay()) && self.vouched_at().is_none()
    }

    pub fn is_memory(&self) -> bool {
        let chats: BTreeSet<_> = self.claims.iter().map(|claim| &claim.statement.source.conversation).collect();
        let is_note = |claim: &&Claim| !matches!(claim.statement.trigger, Trigger::Retraction | Trigger::Instruction);
        self.claims.iter().any(is_note) || (self.is_wish() && (chats.len() >= CHATS_TO_PROPOSE || self.is_sure()))
    }

    pub fn has_set_status(&self) -> bool {
        self.actions.iter().any(|action| action.deed.sets_status())
    }

    pub fn is_pinned(&self) -> bool {
        self.last_edit(|edit| edit.pinned.or(edit.text.as_ref().map(|_| true))).is_some_and(|(pinned, _)| pinned)
    }

    /// When the user last stood by it, outside a chat. Nothing said before then counts against it.
    pub fn vouched_at(&self) -> Option<Time> {
        let vouches = |deed: &Deed| match deed {
            Deed::Edit(edit) => edit.text.is_some() || edit.status == Some(Status::Active) || edit.pinned == Some(true),
            deed => *deed == Deed::Confirm,
        };
        self.actions.iter().rfind(|action| vouches(&action.deed)).map(|action| action.at)
    }

    /// The memory as it would be if nothing else had been said.
    pub fn memory(&self) -> Memory {
        let first = self.claims.iter().find(|claim| claim.is_sure()).unwrap_or(&self.claims[0]);
        let statements = || self.claims.iter().map(|claim| &claim.statement);
        let requested_at = self.claims.iter().rfind(|claim| claim.is_request()).and_then(|claim| claim.statement.at);
        let confirmed_at = self.vouched_at().max(requested_at);
        let status = self.status(requested_at);
        let uses = self.actions.iter().filter(|action| matches!(action.deed, Deed::Use { .. }));
        let about_me = statements().any(|statement| statement.about_me) || self.is_wish();
        let (tier, is_tier_chosen) = (self.tier(), self.last_edit(|edit| edit.tier).is_some());
        Memory {
            id: self.id(),
            text: first.statement.text.clone(),
            kind: self.last_edit(|edit| edit.kind).map_or(first.statement.kind, |(kind, _)| kind),
            tier,
            status,
            scope: first.scope.clone(),
            subject: statements().find_map(|statement| statement.subject.clone()),
            topic: statements().find_map(|statement| statement.topic.clone()),
            tags: Vec::from_iter(statements().flat_map(|statement| statement.tags.clone()).collect::<BTreeSet<_>>()),
            why: self.why(first),
            about_me,
            suggests_core: about_me && status == Status::Active && tier == Tier::Reference && !is_tier_chosen,
            account_wide: self.last_edit(|edit| edit.account_wide).is_some_and(|(wide, _)| wide),
            pinned: self.is_pinned(),
            imported: self.counted().all(|claim| claim.imported),
            strength: self.strength(uses.clone().count()),
            confidence: self.confidence(confirmed_at),
            to_verify: None,
            at: self.said_at(),
            confirmed_at,
            used_at: uses.map(|action| action.at).max(),
            expires: self.latest().statement.expires.filter(|expires| Some(*expires) > self.vouched_at()),
            evidence: self.claims.iter().map(|claim| claim.evidence()).collect(),
            against: Vec::new(),
            tied_to: None,
            replaces: self.merges().filter(|(into, _)| self.holds(*into)).flat_map(|(_, from)| from).copied().collect(),
            replaced_by: self
                .merges()
                .map(|(into, _)| into)
                .rfind(|into| !self.holds(*into) && status == Status::Superseded),
        }
    }

    /// `first` is the claim whose wording it has.
    fn why(&self, first: &Claim) -> Why {
        match first.statement.trigger {
            _ if self.is_set_aside() => Why::SetAside,
            _ if first.statement.agreed => Why::Agreed,
            _ if self.claims.iter().any(|claim| claim.is_request()) => Why::Asked,
            _ if first.statement.by_assistant => Why::Saved,
            Trigger::Guess => Why::Unsure,
            Trigger::Proposal => Why::Proposed,
            Trigger::Instruction => Why::Repeated,
            _ => Why::Said,
        }
    }

    fn merges(&self) -> impl DoubleEndedIterator<Item = (Id, &'a [Id])> {
        self.actions.iter().filter_map(|action| match &action.deed {
            Deed::Merge { into, from } => Some((*into, &from[..])),
            _ => None,
        })
    }

    fn holds(&self, statement: Id) -> bool {
        self.claims.iter().any(|claim| claim.statement.id == statement)
    }

    fn said_at(&self) -> Option<Time> {
        self.counted().next_back()?.statement.at
    }

    fn is_wish(&self) -> bool {
        self.claims.iter().any(|claim| claim.statement.trigger == Trigger::Instruction)
    }

    fn last_edit<T>(&self, field: impl Fn(&Edit) -> Option<T>) -> Option<(T, Time)> {
        self.actions.iter().rev().find_map(|action| match &action.deed {
            Deed::Edit(edit) | Deed::Upkeep(edit) => Some((field(edit)?, action.at)),
            _ => None,
        })
    }

    fn status(&self, requested_at: Option<Time>) -> Status {
        let chosen = self.actions.iter().rev().find_map(|action| match &action.deed {
            Deed::Confirm => Some((Status::Active, action.at)),
            Deed::Edit(edit) | Deed::Upkeep(edit) => Some((edit.status?, action.at)),
            Deed::Unsay => Some((Status::Dismissed, action.at)),
            Deed::Merge { into, .. } if !self.holds(*into) => Some((Status::Superseded, action.at)),
            _ => None,
        });
        match chosen {
            // Only asking for it again undoes a dismissal; any other state ends when it is surely said again.
            Some((Status::Dismissed, at)) if requested_at <= Some(at) => Status::Dismissed,
            Some((status, at)) if self.latest().statement.at <= Some(at) || !self.latest().is_sure() => status,
            _ if self.is_sure() => Status::Active,
            _ if self.is_set_aside() => Status::Archived,
            _ => Status::Pending,
        }
    }

    fn tier(&self) -> Tier {
        let standing = self.claims.iter().any(|claim| claim.statement.trigger == Trigger::StandingRequest);
        let accepted = self.is_wish() && self.actions.iter().any(|action| action.deed == Deed::Confirm);
        let own = if standing || accepted { Tier::Core } else { Tier::Reference };
        let chosen = self.last_edit(|edit| edit.tier);
        let touched_at = self.said_at().max(self.vouched_at()).max(chosen.map(|(_, at)| at));
        let demoted = self.actions.iter().any(|action| action.deed == Deed::Demote && Some(action.at) > touched_at);
        if demoted { Tier::Temporary } else { chosen.map_or(own, |(tier, _)| tier) }
    }

    fn strength(&self, uses: usize) -> f32 {
        let steps = self.actions.iter().map(|action| match &action.deed {
            Deed::Rate { helpful: false } => -1.0,
            Deed::Rate { helpful: true } | Deed::Edit(Edit { text: Some(_), .. }) => 1.0,
            _ => 0.0,
        });
        let steps = steps.sum::<f32>() + (self.counted().count() - 1) as f32;
        let strength = 1.0 + STRENGTH_STEP * steps + STRENGTH_A_USE * uses.min(MOST_USES_COUNTED) as f32;
        strength.clamp(STRENGTH_RANGE.0, STRENGTH_RANGE.1)
    }

    fn confidence(&self, confirmed_at: Option<Time>) -> f32 {
        let start = match confirmed_at {
            Some(_) => CONFIDENCE_CONFIRMED,
            None if self.is_sure() => CONFIDENCE_SURE,
            None => CONFIDENCE_GUESSED,
        };
        let fresh = self.actions.iter().filter(|action| Some(action.at) >= confirmed_at.max(self.said_at()));
        fresh.fold(start, |confidence, action| match action.deed {
            Deed::Rate { helpful: false } => confidence * DOUBT,
            Deed::Rate { helpful: true } => (confidence / DOUBT).min(start),
            Deed::Confirm => start,
            _ => confidence,
        })
    }
}
