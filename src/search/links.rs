//! The entries that share rare terms with a passage. One fact often leads to the next through a name.

use rustc_hash::FxHashMap;

use super::{analyser::Term, question::Asked, view::View};

/// A term that more entries hold links nothing in particular.
const MOST_HOLDERS: usize = 64;
/// Terms come in order of hash, so this many are a fair sample of a passage that has more.
const MOST_FOLLOWED: usize = 64;

/// By entry, the chance of reaching it from a passage of `from` by picking one of its terms, the rarer the likelier,
/// and then another holder. The query's own terms are left out, as they have been counted.
pub fn from_passage(view: &View, from: usize, passage: usize, asked: &[Asked]) -> FxHashMap<usize, f32> {
    let mut links = FxHashMap::default();
    // One more term that leads nowhere, so that a passage of one word is no certain link.
    let mut total = 1.0;
    let mut terms = view.segment(from).postings.terms_of(passage, MOST_FOLLOWED);
    terms.retain(|&term| asked.iter().all(|asked| asked.term != term));
    let mut others = Vec::new();
    for term in terms {
        if read_others(view, term, from, &mut others).is_some() {
            let share = 1.0 / others.len().max(1) as f32;
            total += share;
            others.iter().for_each(|&entry| *links.entry(entry).or_insert(0.0) += share);
        }
    }
    links.values_mut().for_each(|link| *link /= total);
    links
}

/// The other entries whose text holds a term. `None` if they are too many.
fn read_others(view: &View, term: Term, from: usize, others: &mut Vec<usize>) -> Option<()> {
    others.clear();
    for (number, segment) in view.segments.iter().enumerate() {
        let in_text = segment.postings.get(term).iter().filter(|posting| posting.count() > 0);
        for entry in in_text.filter_map(|posting| view.owner(number, posting.passage())) {
            if entry != from && others.last() != Some(&entry) {
                (others.len() < MOST_HOLDERS).then(|| others.push(entry))?;
            }
        }
    }
    Some(())
}
