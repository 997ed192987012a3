//! What the gate knows of a prompt and one thing that a search found for it.

use super::{
    Prompt, Sense,
    subjects::{Bearing, bearings},
    words::{Vocabulary, Words},
};
use crate::{
    record::{Kind, Memory},
    search::{Hit, Signals},
    text::Language,
};

/// How many of the next nearest matches a match is compared with.
const NEIGHBOURS: usize = 5;
/// Below this, one small chance of sharing an area is as good as another.
const LEAST_SHARE: f32 = 1e-3;

pub struct Match<'a> {
    pub text: &'a str,
    pub subject: Option<&'a str>,
    pub topic: Option<&'a str>,
    pub kind: Kind,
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
    let leader = (0..matches.len()).rev().max_by(|&one, &other| shared[one].total_cmp(&shared[other])).unwrap_or(0);
    let asked = prompt.words.mass(vocabulary, |_, _| true);
    let known = prompt.words.mass(vocabulary, |term, _| words.iter().any(|words| words.has(term)));
    let best_bm25 = matches.iter().map(|found| found.signals.bm25).fold(0.0, f32::max);
    let share = |part: f32, whole: f32| if whole > 0.0 { part / whole } else { 0.0 };

    let same_area = |found: &Match| Some((sense?.same_area(found.offset.as_ref()?) + LEAST_SHARE).ln());
    let same_areas: Vec<Option<f32>> = matches.iter().map(same_area).collect();

    let features = |(place, found): (usize, &Match)| {
        let (own, signals, bearing) = (&words[place], &found.signals, bearings[place]);
        let held = own.mass(vocabulary, |_, _| true);
        let whole = || prompt.words.whole().filter(|term| own.has(term));
        let missed = prompt.words.mass(vocabulary, |term, _| words[leader].has(term) && !own.has(term));
        let unmet_names = prompt.words.mass(vocabulary, |term, word| word.is_name && !own.has(term));
        let borrowed = prompt.borrowed.mass(vocabulary, |term, _| own.has(term) && !prompt.words.has(term));
        let is = |kinds: &[Kind]| f32::from(kinds.contains(&found.kind));
        let of_words = vec![
            ("shared", shared[place].ln_1p()),
            ("shared words", (whole().count() as f32).ln_1p()),
            ("rarest shared", whole().map(|term| vocabulary.rarity(term)).fold(0.0, f32::max)),
            ("shared names", own.mass(vocabulary, |term, word| word.is_name && prompt.words.has(term)).ln_1p()),
            ("share of prompt", share(shared[place], asked)),
            ("share of memory", share(shared[place], held)),
            ("share of leader", share(shared[place], shared[leader])),
            ("missed", missed.ln_1p()),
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
            ("personal", f32::from(prompt.is_personal || prompt.points_back)),
            ("chinese", f32::from(prompt.language == Language::Chinese)),
            ("other language", f32::from(prompt.language != Language::of(found.text))),
            ("subject named", f32::from(bearing == Bearing::Named)),
            ("subject unnamed", f32::from(bearing == Bearing::Unnamed)),
            ("other subject", f32::from(matches!(bearing, Bearing::Other | Bearing::Sibling))),
            ("taste or limit", is(&[Kind::Preference, Kind::Constraint])),
            ("passing", is(&[Kind::Progress, Kind::Todo, Kind::Option])),
        ];
        let of_meaning =
            sense.filter(|_| signals.embedded).and_then(|sense| of_meaning(place, matches, sense, &same_areas));
        Features { of_words, of_meaning, is_foreign: bearing == Bearing::Sibling }
    };
    matches.iter().enumerate().map(features).collect()
}

fn of_meaning(
    place: usize,
    matches: &[Match],
    sense: &Sense,
    same_areas: &[Option<f32>],
) -> Option<Vec<(&'static str, f32)>> {
    let same_area = same_areas[place]?;
    let Signals { cosine, centred_cosine, cosine_z, .. } = matches[place].signals;
    let others = matches.iter().enumerate().filter(|(other, found)| *other != place && found.signals.embedded);
    let mut others: Vec<f32> = others.map(|(_, found)| found.signals.centred_cosine).collect();
    others.sort_unstable_by(|one, other| other.total_cmp(one));
    // Where the store has too few, the rest are as unrelated texts would be.
    others.resize(NEIGHBOURS, 0.0);
    Some(vec![
        ("appeal", sense.appeal),
        ("focus", sense.focus()),
        ("same area", same_area),
        ("behind in area", same_areas.iter().flatten().fold(same_area, |most, other| most.max(*other)) - same_area),
        ("cosine", cosine),
        ("centred cosine", centred_cosine),
        ("cosine z", cosine_z),
        ("behind the nearest", (others[0] - centred_cosine).max(0.0)),
        ("ahead of the next", (centred_cosine - others[0]).max(0.0)),
        ("neighbours", others.iter().sum::<f32>() / NEIGHBOURS as f32),
    ])
}
