//! The entries that a query points at outright: by holding all its terms, by their speaker, or by their date.

use std::ops::{Range, RangeInclusive};

use jiff::{civil::Date, tz::Offset};

use super::{Weights, analyser, keywords::Keywords, question::Asked, view::View};
use crate::{record::Time, text::dates};

const DAY: i64 = 86_400_000;
/// What happened in a period is often told in the days after it.
const TOLD_WITHIN: i64 = 7 * DAY;
/// In a query of more terms than this, a date or a name is ever more likely to be a passing remark.
const POINTED_QUERY: f32 = 8.0;

pub struct Pointers {
    /// By entry, what is added to its score. Empty if nothing is pointed at.
    bonuses: Vec<f32>,
    /// In milliseconds.
    periods: Vec<Range<i64>>,
}

impl Pointers {
    pub fn new(
        view: &View,
        text: &str,
        now: Option<Time>,
        asked: &[Asked],
        keywords: &Keywords,
        weights: &Weights,
    ) -> Self {
        let periods = dates::periods(text, now).iter().filter_map(|days| millis(days, now)).collect();
        let mut pointers = Self { bonuses: Vec::new(), periods };
        let focus = (POINTED_QUERY / keywords.size).min(1.0).powi(2);
        pointers.favour(view, keywords.complete.iter().map(|&entry| (entry, 1.0)).collect(), weights.all_terms);
        pointers.favour(view, spoken_by(view, asked), weights.speaker * focus);
        pointers.favour(view, pointers.dated(view), weights.period * focus);
        pointers
    }

    /// If what is sought is among these at the given odds, each is this much likelier than any other entry.
    /// So a day counts for more than a year, and a name for nothing if only one person speaks.
    fn favour(&mut self, view: &View, fits: Vec<(usize, f32)>, odds: f32) {
        let lift = odds * view.entries.len() as f32 / fits.iter().map(|(_, fit)| fit).sum::<f32>();
        let full = lift.ln_1p();
        for (entry, fit) in fits.into_iter().filter(|_| odds > 0.0) {
            self.bonuses.resize(view.entries.len(), 0.0);
            self.bonuses[entry] += if fit == 1.0 { full } else { (lift * fit).ln_1p() };
        }
    }

    fn dated(&self, view: &View) -> Vec<(usize, f32)> {
        let fit = |at: i64, period: &Range<i64>| match at.saturating_sub(period.end) {
            _ if period.contains(&at) => Some(1.0),
            late @ 0..TOLD_WITHIN => Some(0.5 * (1.0 - late as f32 / TOLD_WITHIN as f32)),
            _ => None,
        };
        let best_fit = |entry: usize| {
            let at = view.attributes(entry).at?;
            Some((entry, self.periods.iter().filter_map(|period| fit(at, period)).reduce(f32::max)?))
        };
        if self.periods.is_empty() { Vec::new() } else { (0..view.entries.len()).filter_map(best_fit).collect() }
    }

    pub fn bonus(&self, entry: usize) -> f32 {
        self.bonuses.get(entry).copied().unwrap_or(0.0)
    }

    pub fn in_period(&self, at: Option<i64>) -> bool {
        at.is_some_and(|at| self.periods.iter().any(|period| period.contains(&at)))
    }
}

/// The entries of the speakers whom the query names. One character of a Chinese name is not the name.
fn spoken_by(view: &View, asked: &[Asked]) -> Vec<(usize, f32)> {
    let mut entries = Vec::new();
    for term in asked.iter().filter(|asked| !asked.is_character).map(|asked| analyser::of_speaker(asked.term)) {
        for (number, segment) in view.segments.iter().enumerate() {
            entries
                .extend(segment.postings.get(term).iter().filter_map(|posting| view.owner(number, posting.passage())));
        }
    }
    entries.sort();
    entries.dedup();
    entries.into_iter().map(|entry| (entry, 1.0)).collect()
}

/// The days where the query is asked, or else in UTC.
fn millis(days: &RangeInclusive<Date>, now: Option<Time>) -> Option<Range<i64>> {
    let end_of = |day: Date| match now {
        Some(now) => Some(now.end_of(day).millis() + 1000),
        None => Some(Offset::UTC.to_timestamp(day.at(0, 0, 0, 0)).ok()?.as_millisecond() + DAY),
    };
    Some(end_of(*days.start())? - DAY..end_of(*days.end())?)
}
