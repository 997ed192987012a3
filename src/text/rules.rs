//! The tables under `rules/`, as `build.rs` compiled them. `rules/README.md` has their format.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::{Captures, Regex};

use super::is_han;

include!(concat!(env!("OUT_DIR"), "/rules.rs"));

pub struct Table {
    rules: &'static [Rule],
    /// Finds every rule's `needs` in one pass, with the rule that each belongs to.
    prefilter: OnceLock<(AhoCorasick, Vec<usize>)>,
}

pub struct Rule {
    pub name: &'static str,
    pub label: &'static str,
    script: Script,
    pattern: &'static str,
    needs: &'static [&'static str],
    regex: OnceLock<Regex>,
    #[cfg(test)]
    fires: &'static [&'static str],
    #[cfg(test)]
    silent: &'static [&'static str],
}

/// What a text must contain for a rule to apply.
#[derive(Clone, Copy)]
pub enum Script {
    Latin,
    Han,
    Any,
}

impl Rule {
    pub fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| Regex::new(self.pattern).expect("build.rs checked the pattern"))
    }
}

impl Table {
    const fn new(rules: &'static [Rule]) -> Self {
        Self { rules, prefilter: OnceLock::new() }
    }

    /// The rules that could match `text`, in table order.
    pub fn applicable(&self, text: &str) -> impl Iterator<Item = &'static Rule> + use<> {
        let (words, owners) = self.prefilter.get_or_init(|| self.build_prefilter());
        let mut possible: Vec<bool> = self.rules.iter().map(|rule| rule.needs.is_empty()).collect();
        if !owners.is_empty() {
            words.find_overlapping_iter(text).for_each(|word| possible[owners[word.pattern()]] = true);
        }
        let latin = text.bytes().any(|byte| byte.is_ascii_alphabetic());
        let han = !text.is_ascii() && text.chars().any(is_han);
        let applies = move |rule: &Rule| match rule.script {
            Script::Latin => latin,
            Script::Han => han,
            Script::Any => true,
        };
        self.rules.iter().zip(possible).filter_map(move |(rule, possible)| (possible && applies(rule)).then_some(rule))
    }

    /// The rules that match `text`, in table order.
    pub fn fired<'t>(&self, text: &'t str) -> impl Iterator<Item = &'static Rule> + use<'t> {
        self.applicable(text).filter(move |rule| rule.regex().is_match(text))
    }

    /// Whether a rule with this label matches.
    pub fn has(&self, label: &str, text: &str) -> bool {
        self.applicable(text).any(|rule| rule.label == label && rule.regex().is_match(text))
    }

    /// Every match of every rule: by rule, then from left to right.
    pub fn captures<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'static Rule, Captures<'t>)> + use<'t> {
        self.applicable(text).flat_map(move |rule| rule.regex().captures_iter(text).map(move |found| (rule, found)))
    }

    fn build_prefilter(&self) -> (AhoCorasick, Vec<usize>) {
        let needs =
            self.rules.iter().enumerate().flat_map(|(owner, rule)| rule.needs.iter().map(move |word| (*word, owner)));
        let (words, owners): (Vec<&str>, _) = needs.unzip();
        let searcher =
            AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(words);
        (searcher.expect("the word lists are small"), owners)
    }
}

#[cfg(test)]
#[test]
fn every_rule_fires_and_stays_silent_where_its_table_says() {
    let mut faults = Vec::new();
    for table in TABLES {
        for rule in table.rules {
            let fires = |text: &&&str| table.fired(text).any(|fired| std::ptr::eq(fired, rule));
            faults.extend(
                rule.fires.iter().filter(|text| !fires(text)).map(|text| format!("{} missed {text:?}", rule.name)),
            );
            faults.extend(rule.silent.iter().filter(fires).map(|text| format!("{} fired on {text:?}", rule.name)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
