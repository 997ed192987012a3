//! From the reader's comparison of two statements to what the later does to the earlier.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Claim;
use crate::{
    embed::Comparison,
    record::{Id, Trigger},
    text::denies,
};

/// The probability of a change from which the earlier is retired, the user is asked, and the two are tied.
const SURE: f32 = 0.98;
const WORTH_ASKING: f32 = 0.7;
const LIKELY: f32 = 0.25;
/// The probability from which two wordings are one memory.
const SAME: f32 = 0.85;
/// "Forget that …" names what it means, so it needs less.
const MEANT: f32 = 0.6;

/// From the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Relation {
    /// It may have changed the earlier, which then never goes without it. Neither memory is any different for it.
    Follows,
    /// The same, and likely enough to ask the user.
    Conflicts,
    /// It replaces or withdraws the earlier.
    Supersedes,
    Repeats,
}

/// The verdicts that a statement has a part in. Each is in the rows of both its statements.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdicts {
    /// Of the model that gave those on `earlier`.
    pub tag: u32,
    pub earlier: Vec<Verdict>,
    pub later: Vec<Verdict>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub other: Id,
    /// `None` if both hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relation: Option<Relation>,
}

impl Relation {
    pub fn of(earlier: &Claim, later: &Claim, Comparison { repeats, replaces, .. }: Comparison) -> Option<Self> {
        match (earlier.statement.trigger, later.statement.trigger) {
            (Trigger::Retraction, _) => None,
            (_, Trigger::Retraction) => (repeats + replaces >= MEANT).then_some(Self::Supersedes),
            // To merge two memories loses a wording, so their numbers and their "not" must agree.
            _ if repeats >= SAME && exact(earlier) == exact(later) => Some(Self::Repeats),
            (Trigger::Instruction, _) | (_, Trigger::Instruction) => None,
            _ if replaces >= SURE => Some(Self::Supersedes),
            _ if replaces >= WORTH_ASKING => Some(Self::Conflicts),
            _ => (replaces >= LIKELY).then_some(Self::Follows),
        }
    }
}

impl Verdict {
    /// Whether the two statements are derived together.
    pub fn joins(&self) -> bool {
        self.relation > Some(Relation::Follows)
    }

    /// Whether the later may have changed the earlier.
    pub fn ties(&self) -> bool {
        self.relation.is_some_and(|relation| relation != Relation::Repeats)
    }
}

fn exact(claim: &Claim) -> (BTreeSet<&str>, bool) {
    let text = &claim.statement.text;
    (text.split(|character: char| !character.is_numeric()).filter(|run| !run.is_empty()).collect(), denies(text))
}
