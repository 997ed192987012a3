//! Shortlists entries by words and by meaning, and orders them by all that [`Weights`] lists.

use rustc_hash::FxHashMap;

use super::{
    Hit, Query, Signals, Weights,
    keywords::Keywords,
    links,
    meaning::{Axis, Meaning},
    pointers::Pointers,
    question::{self, Asked},
    segment::Segment,
    vectors::Probe,
    view::{Best, View},
};

/// How many entries words and meaning each put forward, at least.
const SHORTLIST: usize = 50;
/// How many of the best matches bring the entries near them, and how near.
const LEADERS: usize = 20;
const REACH: u32 = 2;
/// An entry with no vector yet is taken to be this similar for its keyword score, so that it can compete.
const SIMILARITY_OF_WORDS: f32 = 7.0;

struct Candidate {
    entry: usize,
    similarity: f32,
    /// Its match: similarity and words together.
    matched: f32,
    link: f32,
    score: f32,
}

struct Ranking<'a> {
    view: &'a View<'a>,
    weights: &'a Weights,
    keywords: Keywords<'a>,
    pointers: Pointers,
    meaning: Option<(Meaning<'a>, Axis)>,
}

pub fn search(segments: &[Segment], query: &Query, probe: Option<Probe>, weights: &Weights) -> Vec<Hit> {
    let view = &View::new(segments, query.admits);
    if view.entries.is_empty() {
        return Vec::new();
    }
    let text = question::ends(query.text);
    let asked = question::terms(&text, weights);
    let keywords = Keywords::new(view, &asked, weights);
    let pointers = Pointers::new(view, &text, query.now, &asked, &keywords, weights);
    let meaning = probe.and_then(|probe| Meaning::new(view, probe, weights)).map(|meaning| {
        let axis = meaning.query();
        (meaning, axis)
    });
    let ranking = Ranking { view, weights, keywords, pointers, meaning };

    let mut pool = ranking.shortlist(SHORTLIST.max(query.limit.saturating_mul(2)));
    if weights.previous + weights.next + weights.chat_best > 0.0 {
        ranking.add_neighbours(&mut pool);
        ranking.credit_surroundings(&mut pool);
    }
    if weights.link > 0.0 {
        ranking.credit_links(&mut pool, &asked);
    }
    ranking.hits(pool, query.limit)
}

impl Ranking<'_> {
    /// Best first.
    fn shortlist(&self, count: usize) -> Vec<Candidate> {
        let mut by_words = Best::new(count, f32::MIN_POSITIVE);
        // Backwards, since ties go to later entries.
        for (entry, words) in self.keywords.entries.iter().enumerate().rev() {
            by_words.offer(self.weights.words * words + self.pointers.bonus(entry), entry);
        }
        let mut entries = by_words.finish();
        entries.extend(self.meaning.iter().flat_map(|(meaning, axis)| meaning.best(axis, count)));
        entries.sort_unstable();
        entries.dedup();
        let mut pool: Vec<Candidate> = entries.into_iter().filter_map(|entry| self.measure(entry)).collect();
        let promise = |candidate: &Candidate| candidate.matched + self.pointers.bonus(candidate.entry);
        pool.sort_by(|one, other| promise(other).total_cmp(&promise(one)));
        pool
    }

    /// Scores an entry alone. `None` if nothing about it bears on the query.
    fn measure(&self, entry: usize) -> Option<Candidate> {
        let Self { view, weights, keywords, .. } = self;
        let (words, bonus) = (keywords.entries[entry], self.pointers.bonus(entry));
        let nearest = self.meaning.as_ref().and_then(|(meaning, axis)| meaning.nearest(axis, entry));
        let similarity = nearest.map_or(SIMILARITY_OF_WORDS * words, |(similarity, _)| similarity);
        let matched = similarity + weights.words * words;
        let length = view.entries[entry].length as f32;
        let score = weights.own * matched
            + weights.chat_words * keywords.chats[view.entries[entry].chat()]
            + weights.substance * length / (length + view.mean_length)
            + weights.from_user * view.row(entry).from_user as f32
            + bonus;
        let candidate = Candidate { entry, similarity, matched, link: 0.0, score };
        (nearest.is_some() || words + bonus > 0.0).then_some(candidate)
    }

    fn seat(&self, entry: usize) -> (usize, u32) {
        (self.view.entries[entry].chat(), self.view.attributes(entry).position)
    }

    fn add_neighbours(&self, pool: &mut Vec<Candidate>) {
        let leaders: Vec<_> = pool.iter().take(LEADERS).map(|candidate| self.seat(candidate.entry)).collect();
        let mut led = vec![false; self.view.chat_lengths.len()];
        leaders.iter().for_each(|&(chat, _)| led[chat] = true);
        let mut pooled: Vec<usize> = pool.iter().map(|candidate| candidate.entry).collect();
        pooled.sort_unstable();
        let is_near = |&entry: &usize| {
            let (chat, position) = self.seat(entry);
            leaders.iter().any(|leader| leader.0 == chat && leader.1.abs_diff(position) <= REACH)
                && pooled.binary_search(&entry).is_err()
        };
        let in_led_chats = self.view.entries.iter().enumerate().filter(|(_, member)| led[member.chat()]);
        pool.extend(in_led_chats.map(|(entry, _)| entry).filter(is_near).filter_map(|entry| self.measure(entry)));
    }

    /// An entry outside the pool counts as no match.
    fn credit_surroundings(&self, pool: &mut [Candidate]) {
        let mut seats = FxHashMap::with_capacity_and_hasher(pool.len(), Default::default());
        let mut chat_best = vec![f32::MIN; self.view.chat_lengths.len()];
        for candidate in &*pool {
            let (chat, position) = self.seat(candidate.entry);
            seats.entry((chat, position)).or_insert(candidate.matched.max(0.0));
            chat_best[chat] = chat_best[chat].max(candidate.matched);
        }
        for candidate in pool {
            let (chat, position) = self.seat(candidate.entry);
            let beside = |step: i32| seats.get(&(chat, position.wrapping_add_signed(step))).copied().unwrap_or(0.0);
            candidate.score += self.weights.previous * (beside(-1) - candidate.matched.max(0.0)).max(0.0)
                + self.weights.next * beside(1)
                + self.weights.chat_best * chat_best[chat];
        }
    }

    /// Links lead from the best match, which is the first of the pool, and from the answer to each question.
    /// Each of those gains as much as any entry that it leads to, so that a link alone never overtakes it.
    fn credit_links(&self, pool: &mut [Candidate], asked: &[Asked]) {
        let Self { weights, keywords, .. } = self;
        let answers = keywords.answers.iter().filter_map(|answer| {
            let place = pool.iter().position(|candidate| candidate.entry == answer.entry).filter(|&place| place > 0)?;
            Some((place, Some(answer.question), weights.answer_link * answer.score))
        });
        let origins: Vec<_> = pool.first().map(|_| (0, None, 1.0)).into_iter().chain(answers).collect();
        let mut credits = vec![0.0_f32; pool.len()];
        for (origin, question, strength) in origins {
            let from = pool[origin].entry;
            let links = links::from_passage(self.view, from, self.best_passage(&pool[origin]).0, asked);
            for (place, candidate) in pool.iter_mut().enumerate() {
                let Some(link) = links.get(&candidate.entry).map(|link| link * strength) else { continue };
                let adds = keywords.adds_to(candidate.entry, from, question);
                let credit = link * if adds { weights.link } else { weights.bare_link };
                candidate.link = candidate.link.max(if adds { link } else { 0.0 });
                [place, origin].into_iter().for_each(|place| credits[place] = credits[place].max(credit));
            }
        }
        pool.iter_mut().zip(credits).for_each(|(candidate, credit)| candidate.score += credit);
    }

    /// Of equal scores the newer goes first, and then the lower id.
    fn hits(&self, mut pool: Vec<Candidate>, limit: usize) -> Vec<Hit> {
        pool.sort_unstable_by(|one, other| {
            other.score.total_cmp(&one.score).then_with(|| {
                let (one, other) = (self.view.attributes(one.entry), self.view.attributes(other.entry));
                other.at.cmp(&one.at).then(one.id.cmp(&other.id))
            })
        });
        let plain = self.meaning.as_ref().map(|(meaning, _)| meaning.plain_query());
        pool.iter().take(limit).map(|candidate| self.hit(candidate, plain.as_ref())).collect()
    }

    fn hit(&self, candidate: &Candidate, plain: Option<&Axis>) -> Hit {
        let attributes = *self.view.attributes(candidate.entry);
        let (passage, mut signals) = self.best_passage(candidate);
        signals.link = candidate.link;
        signals.in_period = self.pointers.in_period(attributes.at);
        signals.admitted = self.view.entries.len() as u32;
        if let Some(((meaning, _), plain)) = self.meaning.as_ref().zip(plain) {
            meaning.explain(plain, candidate.entry, &mut signals);
        }
        let bytes = self.view.segment(candidate.entry).spans[passage].bytes();
        Hit { attributes, bytes, score: candidate.score, signals }
    }

    /// Its number in the segment, and the entry's signals that come from words.
    fn best_passage(&self, &Candidate { entry, similarity, .. }: &Candidate) -> (usize, Signals) {
        let (signals, mut passages) = self.keywords.explain(entry);
        if let Some((meaning, axis)) = &self.meaning {
            // Most of a long reply has no vector, and is judged by its words as if it were as near as the rest.
            for (passage, slot) in passages.iter_mut().zip(meaning.slots(entry)) {
                let nearness = slot.map_or(similarity, |slot| meaning.along(axis, slot));
                *passage = *passage * self.weights.words * signals.query_coverage + nearness;
            }
        }
        let best = (0..passages.len()).rev().max_by(|&one, &other| passages[one].total_cmp(&passages[other]));
        (self.view.row(entry).passages().start + best.unwrap_or(0), signals)
    }
}
