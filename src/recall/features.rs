//! What the gate knows of a prompt and one thing that a search found for it.

use super::{
    Appeal, Prompt, Sense,
    sense::Leaning,
    subjects::{Bearing, bearings, is_counterpart},
    words::{Vocabulary, Words},
};
use crate::{
    record::{Kind, Memory},
    search::{Hit, Signals},
    text::Language,
};

/// How many of the next nearest matches a match is compared with.
const NEIGHBOURS: usize = 5;
/// About what `Leaning::same_area` is for unrelated texts.
const UNRELATED_AREA: f32 = -4.5;

pub struct Match<'a> {
    pub text: &'a str,
    pub subject: Option<&'a str>,
    pub topic: Option<&'a str>,
    pub kind: Kind,
    /// Its rank score in the search.
    pub score: f32,
    pub signals: Signals,
    /// Its vector less the model's centre, if it has one.
    pub offset: Option<Vec<f32>>,
}

impl<'a> Match<'a> {
    pub fn of(memory: &'a Memory, hit: &Hit, offset: Option<Vec<f32>>) -> Self {
        let (text, signals) = (memory.text.get(hit.bytes.clone()).unwrap_or(&memory.text), hit.signals);
        Self {
            text,
            subject: memory.subject.as_deref(),
            topic: memory.topic.as_deref(),
            kind: memory.kind,
            score: hit.score,
            signals,
            offset,
        }
    }
}

pub struct Features {
    /// What needs no vector.
    pub of_words: Vec<(&'static str, f32)>,
    /// Absent while the prompt or the match has no vector.
    pub of_meaning: Option<Vec<(&'static str, f32)>>,
    /// It belongs to a sibling of the subject that the prompt names.
    pub is_foreign: bool,
}

/// Each match is measured against the others, so pass all that one search found.
pub fn measure(prompt: &Prompt, sense: Option<&Sense>, matches: &[Match], vocabulary: &Vocabulary) -> Vec<Features> {
    let words_of =
        |found: &Match| Words::of(&[found.text, found.subject.unwrap_or(""), found.topic.unwrap_or("")].join("\n"));
    let words: Vec<Words> = matches.iter().map(words_of).collect();
    let owned: Vec<_> = matches.iter().map(|found| found.subject).zip(&words).collect();
    let bearings = bearings(prompt, &owned, vocabulary);
    let shared: Vec<f32> = words.iter().map(|words| prompt.words.mass(vocabulary, |term, _| words.has(term))).collect();
    let held_terms: Vec<Vec<&str>> =
        words.iter().map(|words| prompt.words.whole().filter(|term| words.has(term)).collect()).collect();
    let leader = (0..matches.len()).rev().max_by(|&one, &other| shared[one].total_cmp(&shared[other])).unwrap_or(0);
    let asked = prompt.words.mass(vocabulary, |_, _| true);
    let sentence_masses: Vec<f32> = prompt.sentences.iter().map(|words| words.mass(vocabulary, |_, _| true)).collect();
    let known = prompt.words.mass(vocabulary, |term, _| words.iter().any(|words| words.has(term)));
    let best_bm25 = matches.iter().map(|found| found.signals.bm25).fold(0.0, f32::max);
    let share = |part: f32, whole: f32| if whole > 0.0 { part / whole } else { 0.0 };

    let leanings: Vec<_> = matches.iter().map(|found| Some(sense?.leaning(found.offset.as_ref()?))).collect();

    let features = |(place, found): (usize, &Match)| {
        let (own, signals, bearing) = (&words[place], &found.signals, bearings[place]);
        let held = own.mass(vocabulary, |_, _| true);
        let whole = || held_terms[place].iter();
        let missed = prompt.words.mass(vocabulary, |term, _| words[leader].has(term) && !own.has(term));
        // Another match has all that this one shares with the prompt, and more: the thing's size, when its size is asked.
        let covers = |other: &usize| {
            !held_terms[place].is_empty() && held_terms[place].iter().all(|term| words[*other].has(term))
        };
        let outdone = (0..matches.len()).filter(covers).map(|other| shared[other] - shared[place]);
        let unmet_names = prompt.words.mass(vocabulary, |term, word| word.is_name && !own.has(term));
        let borrowed = prompt.borrowed.mass(vocabulary, |term, _| own.has(term) && !prompt.words.has(term));
        let sentences = prompt.sentences.iter().zip(&sentence_masses);
        let in_sentence =
            |(sentence, mass): (&Words, &f32)| sentence.mass(vocabulary, |term, _| own.has(term)) / (mass + 1.0);

        let of_words = vec![
            ("shared", shared[place].ln_1p()),
            ("shared words", (whole().count() as f32).ln_1p()),
            ("rarest shared", whole().map(|term| vocabulary.rarity(term)).fold(0.0, f32::max)),
            ("shared names", own.mass(vocabulary, |term, word| word.is_name && prompt.words.has(term)).ln_1p()),
            ("share of prompt", share(shared[place], asked)),
            ("share of a sentence", sentences.map(in_sentence).fold(0.0, f32::max)),
            ("memory mass", held.ln_1p()),
            ("share of memory", share(shared[place], held)),
            ("share of leader", share(shared[place], shared[leader])),
            ("missed", missed.ln_1p()),
            ("outdone", outdone.fold(0.0, f32::max).ln_1p()),
            ("looks up", f32::from(prompt.looks_up)),
            ("unmet names", unmet_names.ln_1p()),
            ("known", share(known, asked)),
            ("borrowed", borrowed.ln_1p()),
            ("bm25 of best", share(signals.bm25, best_bm25)),
            ("query coverage", signals.query_coverage),
            ("rarest match", signals.rarest_match),
            ("store size", (signals.admitted as f32).ln_1p()),
            ("prompt size", prompt.words.size().ln_1p()),
            ("memory size", own.size().ln_1p()),
            ("follows up", f32::from(prompt.follows_up)),
            ("personal", f32::from(prompt.is_about_the_writer())),
            ("recollects", f32::from(prompt.recollects || prompt.points_back)),
            ("chinese", f32::from(prompt.language == Language::Chinese)),
            ("other language", f32::from(prompt.language != Language::of(found.text))),
            ("subject named", f32::from(bearing == Bearing::Named)),
            ("subject unnamed", f32::from(bearing == Bearing::Unnamed)),
            ("other subject", f32::from(matches!(bearing, Bearing::Other | Bearing::Sibling))),
            ("passing", f32::from(matches!(found.kind, Kind::Progress | Kind::Todo | Kind::Option))),
        ];
        let of_meaning =
            sense.filter(|_| signals.embedded).and_then(|sense| of_meaning(place, matches, sense, &leanings));
        Features {
            of_words,
            of_meaning,
            is_foreign: bearing == Bearing::Sibling || is_counterpart(prompt, own, &words[leader], vocabulary),
        }
    };
    matches.iter().enumerate().map(features).collect()
}

fn of_meaning(
    place: usize,
    matches: &[Match],
    sense: &Sense,
    leanings: &[Option<Leaning>],
) -> Option<Vec<(&'static str, f32)>> {
    let Leaning { same_area, definiteness } = leanings[place]?;
    let rivals = leanings.iter().enumerate().filter(|(other, _)| *other != place).filter_map(|(_, leaning)| *leaning);
    let rival_area = rivals.fold(UNRELATED_AREA, |most, rival| most.max(rival.same_area));
    let Signals { cosine, centred_cosine, cosine_z, .. } = matches[place].signals;
    let others = matches.iter().enumerate().filter(|(other, found)| *other != place && found.signals.embedded);
    let mut others: Vec<f32> = others.map(|(_, found)| found.signals.centred_cosine).collect();
    others.sort_unstable_by(|one, other| other.total_cmp(one));
    // Where the store has too few, the rest are as unrelated texts would be.
    others.resize(NEIGHBOURS, 0.0);
    Some(vec![
        ("appeal", sense.appeal),
        ("appeal to its kind", sense.appeal_to(matches[place].kind)),
        ("taste", f32::from(Appeal::is_taste(matches[place].kind))),
        ("focus", sense.focus()),
        ("definiteness", definiteness),
        ("same area", same_area),
        ("behind in area", (rival_area - same_area).max(0.0)),
        ("ahead in area", (same_area - rival_area).max(0.0)),
        ("behind in rank", matches.iter().fold(0.0, |most, other| (other.score - matches[place].score).max(most))),
        ("cosine", cosine),
        ("centred cosine", centred_cosine),
        ("cosine z", cosine_z),
        ("behind the nearest", (others[0] - centred_cosine).max(0.0)),
        ("ahead of the next", (centred_cosine - others[0]).max(0.0)),
        ("neighbours", others.iter().sum::<f32>() / NEIGHBOURS as f32),
    ])
}
