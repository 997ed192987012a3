//! The same thing in other words. Every name, number and negation must agree.

use super::{
    clause::Clause,
    lexicon::{Mark, Marks, Role, Verb, id_of},
    tokens::Token,
    words::Part,
};
use crate::{
    record::{Id, Statement, Trigger},
    text::{canonical::canonical, rules::WISHES, terms::fold},
};

#[derive(Debug)]
pub struct Gist {
    pub wording: u64,
    /// The words that carry meaning, in order.
    words: Vec<u64>,
    stances: Vec<Stance>,
    /// Whether its words would mean the opposite in another order: "from A to B", "Ann likes Bo".
    is_directed: bool,
    /// The name of a wish about how to answer, and its wording as a preference.
    wish: Option<(&'static str, &'static str)>,
}

/// What a clause says of its words.
#[derive(Debug, PartialEq)]
struct Stance {
    negated: bool,
    is_taste: bool,
    is_plan: bool,
    is_report: bool,
    marks: Marks,
}

impl Gist {
    /// With no `tokens`, only the very same wording repeats it.
    pub fn of(statement: &Statement, tokens: &[Token], clauses: &[Clause]) -> Self {
        let folded = fold(&statement.text);
        let is_about_answers = matches!(statement.trigger, Trigger::Instruction | Trigger::StandingRequest)
            || tokens.iter().any(|token| token.id == id_of("answer"));
        let wish = is_about_answers.then(|| WISHES.fired(&folded).next()).flatten();
        let counts = |token: &&Token| match token.role {
            Role::Noun(_) | Role::Verb(Verb::Does) | Role::Over | Role::Changes => true,
            Role::Preposition | Role::And | Role::Filler => token.marks.has(Mark::Telling),
            _ => false,
        };
        let is_directed = |clause: &Clause| {
            matches!(clause.verb, Verb::Becomes | Verb::Likes) && !clause.part(&[Part::Topic]).is_empty()
                || !clause.part(&[Part::Former, Part::Lesser]).is_empty()
        };
        Self {
            wording: Id::of(&[canonical(&folded).trim_end_matches(['.', '!', '。']).as_bytes()]).short(),
            words: tokens.iter().filter(counts).map(|token| token.id).collect(),
            stances: clauses.iter().filter(|clause| !clause.all().is_empty()).map(Stance::of).collect(),
            is_directed: clauses.len() > 1 || clauses.iter().any(is_directed),
            wish: wish.map(|rule| (rule.name, rule.label)),
        }
    }

    pub fn key(&self) -> u64 {
        match self.wish {
            Some((name, _)) => id_of(name),
            None if self.words.is_empty() => self.wording,
            None => self.words.iter().copied().fold(0, u64::wrapping_add),
        }
    }

    pub fn preference(&self) -> Option<&'static str> {
        self.wish.map(|(_, preference)| preference)
    }

    pub fn is_repeated_by(&self, other: &Gist) -> bool {
        // "For the blog we use Hugo" is "we use Hugo for the blog" turned round. "Bo reports to Ann" is not.
        let is_turned = |by: usize| self.words[by..].iter().chain(&self.words[..by]).eq(&other.words);
        let turns = if self.is_directed && other.is_directed { 1 } else { usize::MAX };
        self.wording == other.wording
            || self.key() == other.key()
                && (self.wish.is_some()
                    || self.stances == other.stances && (0..self.words.len()).take(turns).any(is_turned))
    }
}

impl Stance {
    fn of(clause: &Clause) -> Self {
        let is_action = matches!(clause.verb, Verb::None | Verb::Does);
        Self {
            negated: clause.negated,
            is_taste: clause.verb == Verb::Likes,
            is_plan: is_action && clause.has(Mark::Plan),
            is_report: is_action && clause.has(Mark::Past) && !clause.negated,
            marks: clause.marks.only(&[Mark::Ended, Mark::Done, Mark::Musing, Mark::Hedge, Mark::Once]),
        }
    }
}
