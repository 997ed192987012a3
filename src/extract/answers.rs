//! A bare answer to Claude's question about the user: "Which database are you on?" "Postgres 16".

use super::{
    Cues, clauses,
    plain::{Plain, tidy, words},
};
use crate::text::rules::{CLAUSES, TOPICS};

const LONGEST_ANSWER: usize = 7;

/// The value that a sentence gives, if it is no more than a value.
pub fn value(sentence: &Plain) -> Option<String> {
    if words(&sentence.text) > LONGEST_ANSWER
        || sentence.is(&TOPICS, "no answer")
        || sentence.is(&CLAUSES, "comment")
        || clauses::asks(&sentence.text)
    {
        return None;
    }
    let [claim] = clauses::claims(&sentence.text).try_into().ok()?;
    Some(tidy(sentence.original(claim))).filter(|value| !Cues::of(value).are_telling())
}
