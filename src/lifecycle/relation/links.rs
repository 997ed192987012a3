//! The index keys by which statements find each other.
//!
//! Every statement offers its words, but only one that changes something seeks by them. Any other seeks just its own
//! gist and slot, whole, so that a plain note costs the same to add however many like it are stored.

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Frame,
    clause::Clause,
    endings,
    lexicon::{Class, Mark, Sort, Verb, id_of},
    progress, values,
    words::{Part, Word, Words},
};
use crate::record::Trigger;

/// How far apart two words may stand and still be offered as a pair.
const REACH: usize = 2;

/// Two statements are compared only if one seeks a key that the other offers.
#[derive(Debug, Default)]
pub struct Links {
    /// Sorted.
    pub offers: Vec<u64>,
    pub seeks: Vec<u64>,
}

#[derive(Clone, Copy)]
enum Key {
    Whole,
    Words,
    Slot,
    Family,
    Thing,
    Label,
    Chat,
}

impl Key {
    /// The same in any order.
    fn of(self, ids: impl IntoIterator<Item = u64>) -> u64 {
        let sum = ids.into_iter().fold(self as u64, u64::wrapping_add);
        xxh3_64(&sum.to_le_bytes())
    }

    fn of_words(self, words: &Words) -> u64 {
        let mut ids = Vec::from_iter(words.0.iter().map(|word| word.id));
        ids.sort_unstable();
        ids.dedup();
        self.of(ids)
    }
}

impl Links {
    pub(super) fn of(frame: &Frame) -> Self {
        let mut links = Self::default();
        links.both(Key::Whole.of([frame.wording]));
        links.both(Key::Whole.of([frame.likeness()]));
        if frame.trigger != Trigger::Instruction {
            links.offers.push(Key::Chat.of([frame.chat]));
            links.seeks.extend(frame.is_correction().then(|| Key::Chat.of([frame.chat])));
            for clause in &frame.clauses {
                links.offer(clause);
                links.seek(clause, frame.trigger == Trigger::Retraction);
            }
        }
        for keys in [&mut links.offers, &mut links.seeks] {
            keys.sort_unstable();
            keys.dedup();
        }
        links
    }

    pub fn meet(&self, other: &Links) -> bool {
        let reaches = |from: &Links, to: &Links| from.seeks.iter().any(|key| to.offers.binary_search(key).is_ok());
        reaches(self, other) || reaches(other, self)
    }

    fn both(&mut self, key: u64) {
        self.offers.push(key);
        self.seeks.push(key);
    }

    fn offer(&mut self, clause: &Clause) {
        if !clause.holds() {
            return;
        }
        let words = clause.task();
        let stands_alone = |word: &&&Word| word.neighbours.is_none() || word.is_head;
        self.offers.extend(words.0.iter().filter(stands_alone).map(|word| Key::Words.of([word.id])));
        self.offers.extend(label(clause));
        self.offers.extend(pairs(&words.that(is_distinctive), REACH));
        self.offers
            .extend(clause.all().0.iter().filter_map(|word| word.family()).map(|family| Key::Family.of([family])));
        self.offers.extend(clause.part(&[Part::Lesser, Part::Former]).0.iter().map(|word| Key::Words.of([word.id])));
    }

    fn seek(&mut self, clause: &Clause, is_retraction: bool) {
        let is_news = clause.is_change() || clause.has(Mark::Hedge);
        let mut wanted = vec![endings::outdated(clause), clause.part(&[Part::Lesser])];
        if clause.holds() {
            // A denial seeks what it denies, and leaves a key for whatever denies it in turn.
            let thing = Key::Thing.of_words(&clause.object().that(|word| word.part != Part::Heading));
            let (offered, sought) = if clause.negated { (thing ^ 1, thing) } else { (thing, thing ^ 1) };
            self.offers.push(offered);
            self.seeks.push(sought);
        }
        if values::sets_amount(clause) {
            self.both(Key::Slot.of_words(&clause.matter().that(|word| word.id != id_of("deadline"))));
        }
        if values::names_choice(clause) {
            let chosen = values::chosen(clause);
            let families = Vec::from_iter(chosen.0.iter().filter_map(|word| word.family()));
            let slot = clause.slot().without(&chosen);
            let rest = slot.that(|word| !families.contains(&word.id));
            if clause.is_single_valued() {
                self.both(Key::Slot.of_words(&slot));
            }
            for &family in &families {
                if !rest.is_empty() || clause.has(Mark::Sole) || clause.is_single_valued() {
                    self.both(Key::Family.of([family, Key::Slot.of_words(&rest)]));
                }
                self.seeks.extend((is_news && rest.is_empty()).then(|| Key::Family.of([family])));
            }
            wanted.extend(is_news.then_some(slot));
        }
        if is_news && !clause.amounts().is_empty() || is_retraction || progress::reports(clause) {
            wanted.push(clause.task().that(|word| !word.marks.has(Mark::Done)));
        }
        if progress::is_status(clause) {
            wanted.push(progress::work(clause));
        }
        if clause.verb == Verb::Likes && clause.has(Mark::Hedge) {
            wanted.push(clause.object());
            self.seeks.extend(
                clause.object().0.iter().filter_map(|word| word.family()).map(|family| Key::Family.of([family])),
            );
        }
        wanted.retain(|words| !words.is_empty());
        match label(clause) {
            Some(label) if !wanted.is_empty() => self.seeks.push(label),
            _ => wanted.iter().for_each(|words| self.find(words)),
        }
    }

    /// Seeks the statements that have these words, by the rarest keys that are sure to be among theirs.
    fn find(&mut self, words: &Words) {
        let words = words.that(is_distinctive).or(words.clone());
        if words.0.len() > 1 && words.all(is_distinctive) {
            self.seeks.extend(pairs(&words, 1));
            // The other statement may name just the one thing, or call it by its name alone.
            let names = words.that(|word| {
                word.neighbours.is_none()
                    && (word.is_name || word.family().is_some() || words.0.len() == 2 && word.is_head)
            });
            self.seeks.extend(names.0.iter().map(|word| Key::Words.of([word.id])));
        } else {
            self.seeks.extend(words.0.iter().map(|word| Key::Words.of([word.id])));
        }
    }
}

/// A numbered thing can change only what has the same numbers.
fn label(clause: &Clause) -> Option<u64> {
    let labels = clause
        .stated()
        .that(|word| word.is_label && word.part != Part::Value && !matches!(word.sort(), Some(Sort::Stage(_))));
    (!labels.is_empty()).then(|| Key::Label.of_words(&labels))
}

fn is_distinctive(word: &Word) -> bool {
    word.class != Class::Slot
}

fn pairs<'a>(words: &'a Words, reach: usize) -> impl Iterator<Item = u64> + 'a {
    let with_next = move |(index, word): (usize, &'a &'a Word)| {
        words.0[index + 1..].iter().take(reach).map(move |next| Key::Words.of([word.id, next.id]))
    };
    words.0.iter().enumerate().flat_map(with_next)
}
