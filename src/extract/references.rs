//! What "it" and "这个" stand for. A wrong guess is a false memory, so only a near and plain mention is taken.

use super::{
    Cues,
    plain::{Plain, group, matches, tidy, words},
    proposals::Proposals,
};
use crate::{
    record::Kind,
    text::{
        is_han,
        rules::{CLAUSES, REFERENCES},
    },
};

/// A longer sentence, in words, mentions too many things to choose from.
const LONGEST_MENTION: usize = 18;

pub enum Reference {
    Unneeded,
    /// The claim, with its pronoun replaced.
    Resolved(String),
    /// It points at something, but says enough of its own to be offered.
    Vague,
    /// It means nothing without what it points at.
    Lost,
}

/// What a pronoun can point to. Sentences are the user's, latest first.
pub struct Antecedents<'a> {
    pub this_turn: Vec<&'a str>,
    pub reply: &'a str,
    pub last_turn: Vec<&'a str>,
}

pub fn resolve(claim: &Plain, antecedents: &Antecedents) -> Reference {
    // What is left of "as a nurse, which shoes do I need?"
    if let Some(role) = claim.capture(&REFERENCES, "self") {
        return Reference::Resolved(format!("{}{role}", if role.contains(is_han) { "我是" } else { "I am " }));
    }
    let Some(pronoun) = group(&REFERENCES, "pronoun", &claim.text) else {
        if claim.is(&REFERENCES, "lost") || names_nothing(&claim.text) {
            return Reference::Lost;
        }
        return if claim.is(&REFERENCES, "vague") { Reference::Vague } else { Reference::Unneeded };
    };
    let is_person = REFERENCES.has("personal pronoun", &claim.text[pronoun.clone()]);
    let Some(mention) = mention(&Cues::of(claim.source), is_person, antecedents) else { return Reference::Lost };
    let bytes = claim.bytes(pronoun);
    let after = &claim.source[bytes.end..];
    // "it's due", or "its due" with no apostrophe.
    let after = match after.trim_start_matches(['\'', '’']).strip_prefix("s ") {
        Some(rest) if rest.starts_with("been ") || rest.starts_with("got ") => format!(" has {rest}"),
        Some(rest) => format!(" is {rest}"),
        None => after.to_owned(),
    };
    Reference::Resolved(format!("{}{mention}{after}", &claim.source[..bytes.start]))
}

/// "I changed my mind", "the plan is sorted": true of something, but nothing says what.
fn names_nothing(claim: &str) -> bool {
    let empty: usize = matches(&REFERENCES, "empty", claim).map(|(_, found)| letters(&found[0])).sum();
    empty >= letters(claim) && !claim.contains('"')
}

fn letters(text: &str) -> usize {
    text.chars().filter(|character| character.is_alphanumeric()).count()
}

fn mention(cues: &Cues, is_person: bool, antecedents: &Antecedents) -> Option<String> {
    let nearest = |sentences: &[&str], labels: &[&str]| {
        let said = sentences.iter().map(|said| Plain::of(said)).filter(|said| !said.is(&CLAUSES, "filler"));
        let mut near = said.take(2).take_while(|said| words(&said.text) <= LONGEST_MENTION);
        let mention = near.find_map(|said| labels.iter().find_map(|label| said.capture(&REFERENCES, label)));
        mention.filter(|mention| !Plain::of(mention).is(&REFERENCES, "no mention")).map(tidy)
    };
    let Antecedents { this_turn, reply, last_turn } = antecedents;
    let opens_turn = this_turn.iter().all(|said| words(said) <= 3);
    if is_person {
        return nearest(this_turn, &["person"]).or_else(|| nearest(last_turn, &["person"]).filter(|_| opens_turn));
    }
    // Most sentences that start with "it" are comments, and a noun would only make them look like facts.
    if cues.kind().is_none() && !cues.has("event") {
        return None;
    }
    let earlier = || match cues.kind() {
        Some(Kind::Decision) => {
            Proposals::of(reply).named_advice().or_else(|| nearest(last_turn, &["tried", "asked about"]))
        }
        // After a reply, "I love it" is about the reply.
        Some(Kind::Preference) => None,
        _ => nearest(last_turn, &["in hand"]),
    };
    nearest(this_turn, &["tried", "asked about", "in hand"]).or_else(|| earlier().filter(|_| opens_turn))
}
