//! The index keys by which a statement finds the earlier ones that it may bear on.
//!
//! A plain note seeks only its own gist and slot, whole, so it costs the same to add however many like it are stored.
//! Only news seeks by words, and only among the clauses that such news could change.

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Frame, amounts, choices,
    clause::Clause,
    endings,
    lexicon::{Class, Mark, Sort, Verb},
    progress,
    words::{Part, Word, Words},
};
use crate::record::{Kind, Trigger};

/// How far apart two words may stand and still be offered as a pair.
const REACH: usize = 2;
/// A phrase of up to this many words is also sought by the names in it, which the earlier statement may have alone.
const SHORT_PHRASE: usize = 3;

/// Two statements are compared only if the later seeks a key that the earlier offers.
#[derive(Debug, Default)]
pub struct Links {
    /// Sorted.
    pub offers: Vec<u64>,
    pub seeks: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Whole,
    Chat,
    Slot,
    Family,
    Affirmed,
    Denied,
    Label,
    /// The words of any clause.
    Words,
    /// Those of one with an amount, with a choice, with something to be done, or with work under way.
    Amount,
    Choice,
    Task,
    Work,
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

    fn of_pairs(self, words: &Words, reach: usize) -> impl Iterator<Item = u64> {
        words.0.iter().enumerate().flat_map(move |(index, word)| {
            words.0[index + 1..].iter().take(reach).map(move |next| self.of([word.id, next.id]))
        })
    }
}

impl Links {
    pub(super) fn of(frame: &Frame) -> Self {
        let mut links = Self::default();
        links.both(Key::Whole.of([frame.gist.wording]));
        links.both(Key::Whole.of([frame.likeness()]));
        if frame.trigger != Trigger::Instruction {
            links.offers.push(Key::Chat.of([frame.chat]));
            links.seeks.extend(frame.is_correction().then(|| Key::Chat.of([frame.chat])));
            for clause in &frame.clauses {
                if clause.holds() {
                    links.offer(Key::Words, &clause.task());
                }
                if frame.is_story {
                    continue;
                }
                if clause.holds() && frame.claims(clause) {
                    links.match_whole(clause);
                    links.offer_by_role(clause, frame.kind);
                }
                if !clause.marks.has_any(&[Mark::Implied, Mark::Musing]) {
                    links.seek_words(clause, frame.trigger == Trigger::Retraction);
                }
            }
        }
        for keys in [&mut links.offers, &mut links.seeks] {
            keys.sort_unstable();
            keys.dedup();
        }
        links
    }

    pub fn reach(&self, earlier: &Links) -> bool {
        self.seeks.iter().any(|key| earlier.offers.binary_search(key).is_ok())
    }

    fn both(&mut self, key: u64) {
        self.offers.push(key);
        self.seeks.push(key);
    }

    /// Links a clause to its denial, and to other values for the very same slot.
    fn match_whole(&mut self, clause: &Clause) {
        let object = clause.object().that(|word| word.part != Part::Heading);
        let (own, opposite) = if clause.negated { (Key::Denied, Key::Affirmed) } else { (Key::Affirmed, Key::Denied) };
        if !object.is_empty() && clause.can_be_denied() {
            self.offers.push(own.of_words(&object));
            self.seeks.push(opposite.of_words(&object));
        }
        if amounts::sets_amount(clause) {
            self.both(Key::Slot.of_words(&clause.matter().that(|word| !word.is_understood()).or(clause.matter())));
        }
        let Some(chosen) = choices::chosen(clause) else { return };
        let slot = clause.slot().without(&chosen);
        if clause.is_single_valued() {
            self.both(Key::Slot.of_words(&slot));
        }
        for family in families(&chosen) {
            let rest = slot.that(|word| word.id != family);
            if !slot.is_empty() || clause.has(Mark::Sole) || clause.is_single_valued() {
                self.both(Key::Family.of([family, Key::Slot.of_words(&rest)]));
            }
        }
    }

    fn offer_by_role(&mut self, clause: &Clause, kind: Kind) {
        let words = clause.task();
        let is_under_way = progress::is_status(clause) || kind == Kind::Progress;
        self.offer(Key::Words, &clause.part(&[Part::Lesser, Part::Former]));
        for (key, applies) in [
            (Key::Amount, !clause.amounts().is_empty()),
            (Key::Choice, choices::chosen(clause).is_some()),
            (Key::Task, progress::is_pending(clause, kind)),
            (Key::Work, is_under_way),
        ] {
            if applies {
                self.offer(key, &words);
            }
        }
        self.offers.extend(families(&clause.all()).chain(stage_unit(clause)).map(|family| Key::Family.of([family])));
        self.offers.extend(label(clause));
    }

    fn offer(&mut self, key: Key, words: &Words) {
        let alone = words.that(|word| !word.is_character() || word.is_head);
        self.offers.extend(alone.0.iter().map(|word| key.of([word.id])));
        self.offers.extend(key.of_pairs(&words.that(is_distinctive), REACH));
    }

    fn seek_words(&mut self, clause: &Clause, is_retraction: bool) {
        let is_news = clause.is_change() || clause.has(Mark::Hedge);
        let task = || clause.task().that(|word| !word.marks.has(Mark::Done));
        let mut wanted = Vec::from_iter(endings::outdated(clause).into_iter().map(|thing| (Key::Words, thing)));
        // Families and units of progress, which are sought only when there are no words to go by.
        let mut sorts = Vec::new();
        wanted.push((Key::Words, clause.part(&[Part::Lesser])));
        wanted.extend(is_retraction.then(|| (Key::Words, task())));
        wanted.extend((is_news && !clause.amounts().is_empty()).then(|| (Key::Amount, task())));
        wanted.extend(progress::reports(clause).then(|| (Key::Task, task())));
        if let Some(chosen) = choices::chosen(clause).filter(|_| is_news) {
            let slot = clause.slot().without(&chosen);
            let is_open = |family: &u64| slot.all(|word| word.id == *family || word.part == Part::Heading);
            sorts.extend(families(&chosen).filter(is_open));
            wanted.push((Key::Choice, slot));
        }
        if progress::is_status(clause) {
            let work = progress::work(clause);
            sorts.extend(stage_unit(clause).filter(|_| work.is_empty()));
            wanted.push((Key::Work, work));
        }
        if clause.verb == Verb::Likes && clause.has(Mark::Hedge) {
            sorts.extend(families(&clause.object()));
            wanted.push((Key::Words, clause.object()));
        }
        wanted.retain(|(_, words)| !words.is_empty());
        if let Some(label) = label(clause) {
            return self.seeks.extend((!wanted.is_empty()).then_some(label));
        }
        self.seeks.extend(sorts.into_iter().map(|sort| Key::Family.of([sort])));
        wanted.iter().for_each(|(key, words)| self.seek(*key, words));
    }

    /// Seeks the clauses that have these words, by the rarest keys that are likely to be among theirs.
    fn seek(&mut self, key: Key, words: &Words) {
        let distinctive = words.that(is_distinctive);
        let alone = match distinctive.0.len() {
            0 => words.clone(),
            1 => distinctive.clone(),
            // 预算砍半，改成一万五 has only a remark beside its slot.
            _ if key == Key::Amount && distinctive.all(|word| word.part == Part::Heading && word.is_character()) => {
                words.without(&distinctive)
            }
            2..=SHORT_PHRASE => distinctive.that(|word| word.is_name || word.family().is_some()),
            _ => Words::default(),
        };
        self.seeks.extend(alone.0.iter().map(|word| key.of([word.id])).chain(key.of_pairs(&distinctive, 1)));
    }
}

/// A numbered thing can change only what has the same numbers.
fn label(clause: &Clause) -> Option<u64> {
    let labels = clause.stated().that(|word| word.is_label && word.part != Part::Value && !word.is_stage());
    (!labels.is_empty()).then(|| Key::Label.of_words(&labels))
}

fn families(words: &Words) -> impl Iterator<Item = u64> {
    words.0.iter().filter_map(|word| word.family())
}

fn stage_unit(clause: &Clause) -> Option<u64> {
    if let Some(Sort::Stage(unit)) = clause.stage()?.sort() { Some(unit) } else { None }
}

fn is_distinctive(word: &Word) -> bool {
    word.class != Class::Slot
}
