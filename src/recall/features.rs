//! What the gate knows of a prompt and one thing that a search found for it.

use super::{
    Appeal, Prompt, Sense, Wording,
    overlap::Overlap,
    sense::Leaning,
    subjects::{Bearing, bearings, is_counterpart},
    words::{Vocabulary, Words},
};
use crate::{
    record::{Kind, Memory},
    search::{Hit, Signals, dot},
    text::Language,
};

/// How many of the next nearest matches a match is compared with.
const NEIGHBOURS: usize = 5;
/// No store in the fit is this large. Beyond it the gate would only go on getting stricter.
const LARGEST_FITTED: u32 = 3500;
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

/// Each match is measured against the others, so pass all that one search found, best first.
pub fn measure(
    prompt: &Prompt,
    sense: Option<&Sense>,
    matches: &[Match],
    vocabulary: &Vocabulary,
    wording: &Wording,
) -> Vec<Features> {
    let words_of =
        |found: &Match| Words::of(&[found.text, found.subject.unwrap_or(""), found.topic.unwrap_or("")].join("\n"));
    let words: Vec<Words> = matches.iter().map(words_of).collect();
    let owned: Vec<_> = matches.iter().map(|found| found.subject).zip(&words).collect();
    let bearings = bearings(prompt, &owned, vocabulary);
    let overlap = Overlap::new(prompt, &words, vocabulary);
    let [for_tastes, for_affairs, _] = wording.appeal(prompt);
    let best_bm25 = matches.iter().map(|found| found.signals.bm25).fold(f32::EPSILON, f32::max);
    let leanings: Vec<_> = matches.iter().map(|found| Some(sense?.leaning(found.offset.as_ref()?))).collect();

    let features = |(place, found): (usize, &Match)| {
        let (own, signals, bearing) = (&words[place], &found.signals, bearings[place]);
        let (held, is_taste) = (own.mass(vocabulary, |_, _| true), Appeal::is_taste(found.kind));
        let borrowed = prompt.borrowed.mass(vocabulary, |term, _| own.has(term) && !prompt.words.has(term));

        let mut of_words = overlap.features(place);
        of_words.extend([
            ("shared names", own.mass(vocabulary, |term, word| word.is_name && prompt.words.has(term)).ln_1p()),
            ("memory mass", held.ln_1p()),
            ("share of memory", overlap.shared(place) / held.max(f32::EPSILON)),
            ("looks up", f32::from(prompt.looks_up)),
            ("borrowed", borrowed.ln_1p()),
            ("bm25 of best", signals.bm25 / best_bm25),
            ("query coverage", signals.query_coverage),
            ("rarest match", signals.rarest_match),
            ("link", signals.link.sqrt()),
            ("place", (place as f32).ln_1p()),
            ("worded for memories", for_tastes.max(for_affairs)),
            ("worded for its kind", if is_taste { for_tastes } else { for_affairs }),
            ("worded for affairs", for_affairs - for_tastes),
            ("taste", f32::from(is_taste)),
            ("sentences", (prompt.sentences.len() as f32).ln_1p()),
            ("store size", (signals.admitted.min(LARGEST_FITTED) as f32).ln_1p()),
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
        ]);
        let of_meaning =
            sense.filter(|_| signals.embedded).and_then(|sense| of_meaning(place, matches, sense, &leanings));
        Features {
            of_words,
            of_meaning,
            is_foreign: bearing == Bearing::Sibling
                || is_counterpart(prompt, own, &words[overlap.leader()], vocabulary),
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
    let offset = matches[place].offset.as_ref()?;
    let earlier = || matches[..place].iter().filter_map(|found| found.offset.as_ref());
    let plain_cosine = dot(offset, &sense.direction);
    // What is left of its nearness to the prompt once its likeness to the best match is allowed for.
    let through_best = earlier().next().map_or(0.0, |best| dot(offset, best) * dot(best, &sense.direction));
    Some(vec![
        ("plain cosine", plain_cosine),
        ("beyond the best", plain_cosine - through_best),
        ("like a better one", earlier().map(|other| dot(offset, other)).fold(0.0, f32::max)),
        ("appeal", sense.appeal),
        ("appeal to its kind", sense.appeal_to(matches[place].kind)),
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
