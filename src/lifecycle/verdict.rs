//! From the reader's comparison of two statements to what the later does to the earlier.

use serde::{Deserialize, Serialize};

use super::Claim;
use crate::{
    embed::Comparison,
    record::{Id, Trigger},
    text::{
        denies, is_han,
        terms::{UNLISTED, rarity, terms},
    },
};

/// The probability of a change from which the earlier is retired, the user is asked, and the two are tied.
const SURE: f32 = 0.99;
const WORTH_ASKING: f32 = 0.7;
const LIKELY: f32 = 0.45;
/// Statements this near are plainly about one thing, so they need less to retire.
const SAME_THING: f32 = 0.85;
const SURE_OF_ONE_THING: f32 = 0.97;
/// The same words with other numbers are often the next entry of a list or a log, so they need more to retire.
const SURE_OF_A_NUMBER: f32 = 0.995;
/// Statements whose vectors are further apart than this are at most tied: the reader often sees a change between
/// things that have nothing to do with each other.
const SAME_TOPIC: f32 = 0.65;
/// An allergy, a condition or another trait is the last thing to lose, so further off than this the user is asked.
const SAME_TRAIT: f32 = 0.75;
/// The probability from which two wordings are one memory. From the lower one they are tied, or are one wish.
const SAME: f32 = 0.98;
const ALIKE: f32 = 0.85;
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
    /// `nearness` is the centred cosine of their vectors.
    pub fn of(earlier: &Claim, later: &Claim, comparison: Comparison, nearness: f32) -> Option<Self> {
        let Comparison { repeats, replaces, .. } = comparison;
        let merges = |least| repeats >= least && loses_nothing(&earlier.compared(), &later.compared());
        // A vector of words in the third person is far from that of the user's own.
        let is_within = |least| nearness >= least || earlier.is_hearsay() != later.is_hearsay();
        let may_retire = is_within(if earlier.statement.about_me { SAME_TRAIT } else { SAME_TOPIC });
        let words = |claim: &Claim| claim.compared().replace(char::is_numeric, "");
        let sure = match () {
            () if words(earlier) == words(later) => SURE_OF_A_NUMBER,
            () if nearness >= SAME_THING => SURE_OF_ONE_THING,
            () => SURE,
        };
        match (earlier.statement.trigger, later.statement.trigger) {
            (Trigger::Retraction, _) => None,
            (_, Trigger::Retraction) => (repeats + replaces >= MEANT).then_some(Self::Supersedes),
            (Trigger::Instruction, _) | (_, Trigger::Instruction) => merges(ALIKE).then_some(Self::Repeats),
            _ if merges(SAME) => Some(Self::Repeats),
            _ if replaces >= sure && may_retire => Some(Self::Supersedes),
            _ if replaces >= WORTH_ASKING && is_within(SAME_TOPIC) => Some(Self::Conflicts),
            _ => (replaces >= LIKELY || repeats >= ALIKE).then_some(Self::Follows),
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

/// A merge keeps only the earlier wording. So the numbers and the "not" must agree, and the later must bring no new
/// name, since the reader confuses names that are spelt alike.
fn loses_nothing(earlier: &str, later: &str) -> bool {
    fn numbers(text: &str) -> impl Iterator<Item = &str> {
        text.split(|character: char| !character.is_numeric()).filter(|run| !run.is_empty())
    }
    let known = terms(earlier);
    let is_new_name = |term: &String| !term.starts_with(is_han) && rarity(term) == UNLISTED && !known.contains(term);
    numbers(earlier).eq(numbers(later)) && denies(earlier) == denies(later) && !terms(later).iter().any(is_new_name)
}
