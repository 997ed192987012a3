//! Fuses words and meaning into one ranking.

use super::{
    Hit, Query, Signals, Weights,
    keywords::Keywords,
    meaning::Meaning,
    segment::Segment,
    vectors::{Cosines, Probe},
    view::{Place, View},
};

const SHORTLIST: usize = 64;

struct Candidate {
    entry: Place,
    passage: Place,
    words: f32,
    cosines: Option<Cosines>,
    score: f32,
}

pub fn search(segments: &[Segment], query: &Query, probe: Option<Probe>, weights: &Weights) -> Vec<Hit> {
    let view = View::new(segments, query.admits);
    let keywords = Keywords::new(&view, query.text, weights);
    let meaning = probe.and_then(|probe| Meaning::new(&view, probe));
    let count = SHORTLIST.max(query.limit.saturating_mul(3));
    let passages = keywords.best(count).chain(meaning.iter().flat_map(|meaning| meaning.best(count)));
    let mut entries: Vec<Place> = passages.map(|passage| view.entry_of(passage)).collect();
    entries.sort_unstable();
    entries.dedup();
    let measure = |entry| {
        let scored = view.passages_of(entry).map(|passage| (keywords.score(passage), passage));
        let (words, passage) = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        let cosines = view.passages_of(entry).filter_map(|passage| meaning.as_ref()?.cosines(passage));
        let cosines = cosines.max_by(|one, other| one.centred.total_cmp(&other.centred));
        Some(Candidate { entry, passage, words, cosines, score: 0.0 })
    };
    let mut pool: Vec<Candidate> = entries.into_iter().filter_map(measure).collect();
    let most = pool.iter().fold(f32::EPSILON, |most, candidate| most.max(candidate.words));
    let z_score = |candidate: &Candidate| Some(meaning.as_ref()?.z_score(candidate.cosines?));
    for candidate in &mut pool {
        candidate.score = weights.words * candidate.words / most + z_score(candidate).unwrap_or(0.0);
    }
    pool.sort_unstable_by(|one, other| {
        let (first, second) = (view.attributes(one.entry), view.attributes(other.entry));
        other.score.total_cmp(&one.score).then(second.at.cmp(&first.at)).then(first.id.cmp(&second.id))
    });
    let hit = |candidate: &Candidate| Hit {
        attributes: *view.attributes(candidate.entry),
        bytes: segments[candidate.passage.segment()].spans[candidate.passage.within()].bytes(),
        score: candidate.score,
        signals: Signals {
            embedded: candidate.cosines.is_some(),
            cosine: candidate.cosines.unwrap_or_default().raw,
            centred_cosine: candidate.cosines.unwrap_or_default().centred,
            cosine_z: z_score(candidate).unwrap_or(0.0),
            admitted: view.entries.len() as u32,
            ..keywords.signals(candidate.passage)
        },
    };
    pool.iter().take(query.limit).map(hit).collect()
}
