//! Everything in `src/text`, and the strings that become times, scopes and ids.

use std::ops::Range;

use aforesaid::{
    record::{Id, Kind, Masking, Scope, Time},
    text::{
        Language,
        block::{self, Label, Line},
        canonical::{canonical, erase, span_of},
        dates, estimate_tokens, masking, prose, secrets, sentences, terms,
    },
};

/// The first line is also tried as a time, a scope, an id and a name to mask.
pub fn check(input: &[u8]) {
    let text = &*String::from_utf8_lossy(input);
    let first = text.lines().next().unwrap_or_default();
    let time = parsed::<Time>(first);
    parsed::<Scope>(first);
    parsed::<Id>(first);

    let said = time.unwrap_or_else(|| "2026-03-31T23:30:00+08:00".parse().unwrap());
    dates::resolve(text, said);
    dates::periods(text, time);
    secrets::redact(text);
    masking::mask(text, &Masking { enabled: true, names: vec![first.chars().take(8).collect()] });
    terms::terms(text);
    terms::fold(text);
    estimate_tokens(text);
    assert_in_order(text, &prose::spans(text));
    sentences::quotations(text).into_iter().for_each(|range| assert!(text.get(range).is_some()));
    let sentences = sentences::split(text);
    assert_in_order(text, &sentences);
    if let Some(sentence) = sentences.last() {
        let erased = erase(text, [span_of(text, sentence.clone())]);
        assert_eq!(canonical(&erased).chars().count(), canonical(text).chars().count(), "later spans keep their place");
    }
    block::strip(text);
    no_text_escapes_its_line(text);
}

fn parsed<T: std::str::FromStr + ToString + PartialEq>(text: &str) -> Option<T> {
    let value: T = text.parse().ok()?;
    assert!(value.to_string().parse::<T>().is_ok(), "what is written can be read");
    Some(value)
}

fn assert_in_order(text: &str, ranges: &[Range<usize>]) {
    assert!(ranges.iter().all(|range| text.get(range.clone()).is_some()));
    assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start));
}

fn no_text_escapes_its_line(text: &str) {
    let line = Line { date: None, label: Label::Kind(Kind::Fact), to_verify: false, text: format!("note {text}") };
    let prompt = block::render(&[line], Language::of(text)) + "\n\nThe question";
    let stripped = block::strip(&prompt);
    assert_eq!((stripped.text.trim(), stripped.lines.len()), ("The question", 1));
}
