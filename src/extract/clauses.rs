//! Parts what a sentence tells from what it asks: "we're on Postgres 16 now, why is this slow".

use std::ops::Range;

use super::plain::{group, marked, matches, words};
use crate::text::{
    is_han,
    rules::{CLAUSES, CUES},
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
    let mut claims: Vec<Range<usize>> = Vec::new();
    let mut previous = Role::Filler;
    let mut filler_since = false;
    for (index, clause) in clauses.iter().enumerate() {
        let whole = &sentence[clause.clone()];
        let lead_in = group(&CLAUSES, "lead-in", whole).map_or(0, |range| range.end);
        let text = &whole[lead_in..];
        let role = match index {
            0 if is_dictated => Role::Claim,
            _ if is_question && index + 1 == clauses.len() => Role::Request,
            _ => role(text, previous),
        };
        if role == Role::Filler {
            filler_since = true;
            continue;
        }
        // "Should I pick tea, or coffee?" asks about both.
        if role == Role::Request && previous == Role::Claim && CLAUSES.has("alternative", whole) {
            claims.pop_if(|claim| claim.start >= clauses[index - 1].start);
        }
        if role == Role::Claim {
            let starts_anew = CLAUSES.has("new point", whole) || filler_since && CLAUSES.has("fresh", text);
            match claims.last_mut() {
                Some(claim) if previous == Role::Claim && (is_one_change || !starts_anew) => claim.end = clause.end,
                _ => claims.push(clause.start + lead_in..clause.end),
            }
        }
        (previous, filler_since) = (role, false);
    }
    for claim in &mut claims {
        claim.end =
            group(&CLAUSES, "tail", &sentence[claim.clone()]).map_or(claim.end, |tail| claim.start + tail.start);
    }
    claims
}

/// Whether a plain sentence asks for something and tells nothing.
pub fn only_asks(sentence: &str) -> bool {
    claims(sentence).is_empty()
        && (sentence.ends_with('?') || CLAUSES.has("question", sentence) || CLAUSES.has("task", sentence))
}

fn role(clause: &str, previous: Role) -> Role {
    let is = |label| CLAUSES.has(label, clause);
    if words(clause) == 0 && !clause.contains('"') || is("filler") {
        Role::Filler
    } else if is("question") {
        Role::Request
    } else if CUES.has("standing", clause) {
        Role::Claim
    } else if is("task") {
        Role::Request
    } else if is("hearsay") || is("condition") && previous != Role::Claim {
        Role::Unasserted
    } else if previous == Role::Request && !is("fresh") || previous == Role::Unasserted && !is("own view") {
        previous
    } else {
        Role::Claim
    }
}

/// Cuts at punctuation, and where a request or a new claim starts without any.
fn split(sentence: &str) -> Vec<Range<usize>> {
    let mut cuts = vec![0, sentence.len()];
    let mut depth = 0usize;
    for (index, character) in sentence.char_indices() {
        let (before, after) = (&sentence[..index], &sentence[index + character.len_utf8()..]);
        let is_digit = |character: char| character.is_ascii_digit();
        let cuts_here = match character {
            '(' | ')' => {
                depth = if character == '(' { depth + 1 } else { depth.saturating_sub(1) };
                false
            }
            ',' => !(before.ends_with(is_digit) && after.starts_with(is_digit)),
            ';' | '—' => true,
            '-' | '–' => before.ends_with(' ') && after.starts_with(' '),
            ' ' => before.ends_with(is_han) && after.starts_with(is_han),
            _ => false,
        };
        if cuts_here && depth == 0 {
            cuts.push(index);
        }
    }
    cuts.extend(matches(&CLAUSES, "onset", sentence).map(|(_, found)| marked(&found).start));
    let bare = matches(&CLAUSES, "bare onset", sentence).map(|(_, found)| marked(&found).start);
    cuts.extend(bare.filter(|&at| !CLAUSES.has("embedding", &sentence[..at])));
    cuts.sort_unstable();
    let trimmed = |pair: &[usize]| {
        let is_gap = |character| " ,;—–-.!".contains(character);
        let clause = &sentence[pair[0]..pair[1]];
        let start = pair[1] - clause.trim_start_matches([' ', ',', ';', '—', '–']).trim_start_matches("- ").len();
        start..pair[0] + clause.trim_end_matches(is_gap).len()
    };
    cuts.windows(2).map(trimmed).filter(|clause| !clause.is_empty()).collect()
}
