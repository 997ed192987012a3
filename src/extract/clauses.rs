//! Parts what a sentence tells from what it asks: "we're on Postgres 16 now, why is this slow".

use std::ops::Range;

use super::{
    Cues,
    plain::{group, marked, matches, words},
};
use crate::text::{
    canonical::is_erased,
    is_han,
    rules::{CLAUSES, CUES},
    secrets::REDACTED,
};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Filler,
    Request,
    /// An "if" or somebody else's word, which governs the clauses after it.
    Unasserted,
    Claim,
}

/// The runs of clauses in a plain sentence that tell something, without their lead-ins.
pub fn claims(sentence: &str) -> Vec<Range<usize>> {
    if CLAUSES.has("doubt", sentence) { Vec::new() } else { runs(sentence, false) }
}

/// The same for what follows "remember", whose first clause counts even when it is an order.
pub fn dictated(sentence: &str) -> Vec<Range<usize>> {
    runs(sentence, true)
}

fn runs(sentence: &str, is_dictated: bool) -> Vec<Range<usize>> {
    let clauses = split(sentence);
    let is_question = sentence.trim_end_matches(['!', '.', ')', ' ']).ends_with('?');
    let is_one_change = CUES.has("change", sentence);
    // What is left of "my password is …" is worth nothing, but the clauses around it may be.
    let redacted = REDACTED.to_lowercase();
    let mut claims: Vec<Range<usize>> = Vec::new();
    let mut previous = Role::Filler;
    let mut filler_since = false;
    for (index, Clause { range: clause, runs_on }) in clauses.iter().enumerate() {
        let whole = &sentence[clause.clone()];
        let text = without_lead_in(whole);
        let role = match index {
            _ if text.contains(&redacted) || is_erased(text) => Role::Request,
            0 if is_dictated => Role::Claim,
            _ if is_question && index + 1 == clauses.len() => Role::Request,
            _ => match role(text, previous) {
                // In "孩子的数学该怎么辅导" what comes before the cut is only what the question is about.
                Role::Claim if *runs_on && !Cues::of(text).are_telling() => Role::Request,
                role => role,
            },
        };
        if role == Role::Filler {
            filler_since = true;
            continue;
        }
        // "Should I pick tea, or coffee?" asks about both.
        if role == Role::Request && previous == Role::Claim && CLAUSES.has("alternative", whole) {
            claims.pop_if(|claim| claim.start >= clauses[index - 1].range.start);
        }
        if role == Role::Claim {
            // Under a heading ("rules: a; b") a semicolon only parts the items.
            let before = &sentence[..clause.start];
            let after_semicolon = before.trim_end().ends_with(';') && !before.contains(':');
            let starts_anew =
                after_semicolon || CLAUSES.has("new point", whole) || filler_since && CLAUSES.has("fresh", text);
            match claims.last_mut() {
                // In "that's neat, but I need to pack" the comment is no part of the claim.
                Some(claim)
                    if previous == Role::Claim
                        && is_comment(&sentence[claim.clone()])
                        && CLAUSES.has("fresh", text) =>
                {
                    *claim = clause.end - text.len()..clause.end;
                }
                Some(claim) if previous == Role::Claim && (is_one_change || !starts_anew) => claim.end = clause.end,
                _ => claims.push(clause.end - text.len()..clause.end),
            }
        }
        (previous, filler_since) = (role, false);
    }
    for claim in &mut claims {
        let is_open = |text: &str| text.matches('(').count() > text.matches(')').count();
        if is_open(&sentence[claim.clone()]) && sentence[claim.end..].starts_with(')') {
            claim.end += 1;
        }
        claim.end =
            group(&CLAUSES, "tail", &sentence[claim.clone()]).map_or(claim.end, |tail| claim.start + tail.start);
    }
    claims
}

/// Whether any clause of a plain sentence is a question or a request.
pub fn asks(sentence: &str) -> bool {
    let is_request =
        |clause: &Clause| role(without_lead_in(&sentence[clause.range.clone()]), Role::Filler) == Role::Request;
    sentence.ends_with('?') || split(sentence).iter().any(is_request)
}

pub fn only_asks(sentence: &str) -> bool {
    asks(sentence) && claims(sentence).is_empty()
}

fn without_lead_in(clause: &str) -> &str {
    &clause[group(&CLAUSES, "lead-in", clause).map_or(0, |range| range.end)..]
}

fn is_comment(claim: &str) -> bool {
    CLAUSES.has("comment", claim) && Cues::of(claim).kind().is_none()
}

fn role(clause: &str, previous: Role) -> Role {
    let is = |label| CLAUSES.has(label, clause);
    if words(clause) == 0 && !clause.contains('"') || is("filler") || is("mood") {
        Role::Filler
    } else if is("question") && !CUES.has("weighing", clause) {
        Role::Request
    } else if CUES.has("standing", clause) {
        Role::Claim
    } else if is("task") || is("addressed") || is("chore") && !CUES.has("event", clause) {
        Role::Request
    } else if is("hearsay") || is("condition") && previous != Role::Claim {
        Role::Unasserted
    } else if previous == Role::Request && !is("fresh") || previous == Role::Unasserted && !is("own view") {
        previous
    } else {
        Role::Claim
    }
}

struct Clause {
    range: Range<usize>,
    /// The next clause follows with no punctuation between them.
    runs_on: bool,
}

/// Cuts at punctuation, and then where a request or a new claim starts without any.
fn split(sentence: &str) -> Vec<Clause> {
    let mut clauses = Vec::new();
    for part in between(sentence, 0..sentence.len(), punctuation(sentence)) {
        let text = &sentence[part.clone()];
        let mut cuts = Vec::new();
        // "From now on give me metric units" is one order, not a claim and a request.
        if !CUES.has("standing", text) || CLAUSES.has("question", text) {
            cuts.extend(matches(&CLAUSES, "onset", text).map(|(_, found)| marked(&found).start));
            let bare = matches(&CLAUSES, "bare onset", text).map(|(_, found)| marked(&found).start);
            cuts.extend(bare.filter(|&at| !CLAUSES.has("embedding", &text[..at])));
        }
        let pieces = between(sentence, part.clone(), cuts.into_iter().map(|cut| part.start + cut).collect());
        clauses.extend(pieces.into_iter().map(|range| Clause { runs_on: range.end < part.end, range }));
    }
    clauses
}

fn punctuation(sentence: &str) -> Vec<usize> {
    let mut depth = 0usize;
    let cuts = sentence.char_indices().filter(|&(index, character)| {
        let (before, after) = (&sentence[..index], &sentence[index + character.len_utf8()..]);
        let is_digit = |character: char| character.is_ascii_digit();
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
            && match character {
                ',' => !(before.ends_with(is_digit) && after.starts_with(is_digit)),
                ';' | '—' => true,
                '-' | '–' => before.ends_with(' ') && after.starts_with(' '),
                ' ' => before.ends_with(is_han) && after.starts_with(is_han),
                _ => false,
            }
    });
    cuts.map(|(index, _)| index).collect()
}

/// The pieces of `whole` between the cuts, without the punctuation around them.
fn between(sentence: &str, whole: Range<usize>, mut cuts: Vec<usize>) -> Vec<Range<usize>> {
    cuts.extend([whole.start, whole.end]);
    cuts.sort_unstable();
    let trimmed = |pair: &[usize]| {
        let piece = &sentence[pair[0]..pair[1]];
        let start =
            pair[1] - piece.trim_start_matches([' ', ',', ';', '—', '–', '(', ')']).trim_start_matches("- ").len();
        start..pair[0] + piece.trim_end_matches([' ', ',', ';', '—', '–', '-', '.', '!']).len()
    };
    cuts.windows(2).map(trimmed).filter(|piece| !piece.is_empty()).collect()
}
