//! What "it" and "这个" stand for. A wrong guess is a false memory, so only a near and plain mention is taken.

use super::plain::{Plain, group, tidy, words};
use crate::text::rules::{CLAUSES, REFERENCES};

/// How many sentences back a pronoun can point.
const REACH: usize = 2;
/// A longer sentence, in words, mentions too many things to choose from.
const LONGEST_MENTION: usize = 20;

pub enum Reference {
    Unneeded,
    /// The claim, with its pronoun replaced.
    Resolved(String),
    /// It points at something, but says enough of its own to be offered.
    Vague,
    /// It means nothing without what it points at.
    Lost,
}

/// `before` is what the user said before the claim, latest sentence first.
pub fn resolve<'a>(claim: &Plain, before: impl Iterator<Item = &'a str>) -> Reference {
    let Some(pronoun) = group(&REFERENCES, "pronoun", &claim.text) else {
        return match () {
            () if claim.is(&REFERENCES, "lost") => Reference::Lost,
            () if claim.is(&REFERENCES, "vague") => Reference::Vague,
            () => Reference::Unneeded,
        };
    };
    let label = if REFERENCES.has("personal pronoun", &claim.text[pronoun.clone()]) { "person" } else { "thing" };
    let says_something = |said: &Plain| words(&said.text) > 1 && !said.is(&CLAUSES, "filler");
    let near = before.map(Plain::of).filter(says_something).take(REACH);
    let mut near = near.take_while(|said| words(&said.text) <= LONGEST_MENTION);
    let Some(mention) = near.find_map(|said| said.capture(&REFERENCES, label)) else { return Reference::Lost };
    let bytes = claim.bytes(pronoun);
    let after = &claim.source[bytes.end..];
    // "its due Friday" has lost its apostrophe.
    let after = match after.trim_start_matches(['\'', '’']).strip_prefix("s ") {
        Some(rest) if !rest.starts_with("been ") && !rest.starts_with("got ") => format!(" is {rest}"),
        Some(rest) => format!(" has {rest}"),
        None => after.to_owned(),
    };
    Reference::Resolved(format!("{}{}{after}", &claim.source[..bytes.start], tidy(mention)))
}
