//! Whether a prompt goes against a standing decision or constraint.

use super::{Prompt, words::Words};
use crate::{
    record::{Kind, Memory},
    text::{
        is_han,
        rules::REFUSALS,
        terms::{self, Token, fold},
    },
};

const RIVALS: &str = include_str!("../../rules/rivals.txt");

/// The prompt asks for a rival of what was chosen, or for what was ruled out.
pub fn goes_against(prompt: &Prompt, memory: &Memory) -> bool {
    if !matches!(memory.kind, Kind::Decision | Kind::Constraint) {
        return false;
    }
    let (asked, standing) = (fold(&prompt.own), fold(&memory.text));
    let (asks, stands) = (Names::of(&asked), Names::of(&standing));
    let families = || RIVALS.lines().filter(|line| !line.starts_with('#'));
    let has_rivals =
        families().any(|family| asks.among(family).next().is_some() && stands.among(family).next().is_some());
    // Most prompts stop here, before any pattern is compiled.
    if !has_rivals && !Words::of(&standing).whole().any(|term| prompt.words.has(term)) {
        return false;
    }
    let refused = refusals(&standing);
    let wants_refused = refused.iter().any(|thing| {
        let (is_chinese, thing) = (thing.starts_with(is_han), Words::of(thing));
        let (all, wanted) = (thing.whole().count(), thing.whole().filter(|term| prompt.words.has(term)).count());
        // "Never deploy on Fridays" is not against every deploy. Chinese pairs overlap, so a word is half of them.
        wanted > 0 && (wanted == all || (is_chinese && 2 * wanted >= all))
    });
    let refused = refused.join(" ");
    let refused = Names::of(&refused);
    let wants_rival = families().any(|family| {
        let chosen: Vec<&str> = stands.among(family).filter(|name| !refused.has(name)).collect();
        let names_chosen = asks.among(family).any(|name| chosen.contains(&name));
        !chosen.is_empty() && !names_chosen && asks.among(family).next().is_some()
    });
    (wants_rival || wants_refused) && refusals(&asked).is_empty() && !REFUSALS.has("comparing", &asked)
}

fn refusals(folded: &str) -> Vec<&str> {
    REFUSALS.captures(folded).filter_map(|(_, found)| Some(found.name("it")?.as_str())).collect()
}

struct Names<'a> {
    folded: &'a str,
    words: Vec<String>,
}

impl<'a> Names<'a> {
    fn of(folded: &'a str) -> Self {
        let mut words = Vec::new();
        terms::scan(folded, |token| {
            if let Token::Word(word) = token {
                let without_version = word.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
                words.push(without_version.replace('.', ""));
            }
        });
        Self { folded, words }
    }

    fn has(&self, spellings: &str) -> bool {
        spellings.split('/').any(|name| {
            if name.starts_with(is_han) {
                self.folded.contains(name)
            } else {
                self.words.iter().any(|word| word == name)
            }
        })
    }

    fn among(&self, family: &'static str) -> impl Iterator<Item = &'static str> {
        family.split(' ').filter(|spellings| self.has(spellings))
    }
}
