//! The entries that a query admits. Every statistic is taken over these alone, so one scope never sways another.

use rustc_hash::FxHashMap;

use super::{
    Attributes,
    segment::{Row, Segment},
};

const REJECTED: u32 = u32::MAX;

/// An admitted entry. A query knows it by its number in [`View::entries`], which is in order of insertion.
#[derive(Clone, Copy)]
pub struct Member {
    segment: u16,
    row: u16,
    chat: u32,
    /// How many terms it has.
    pub length: u32,
}

impl Member {
    pub fn segment(self) -> usize {
        self.segment.into()
    }

    /// A number below [`View::chat_lengths`]'s length.
    pub fn chat(self) -> usize {
        self.chat as usize
    }
}

pub struct View<'a> {
    pub segments: &'a [Segment],
    pub entries: Vec<Member>,
    pub chat_lengths: Vec<u32>,
    pub mean_length: f32,
    /// By segment and passage, the entry's number.
    owners: Vec<Vec<u32>>,
    /// By segment, whether any entry is rejected.
    pub partial: Vec<bool>,
}

impl<'a> View<'a> {
    pub fn new(segments: &'a [Segment], admits: &dyn Fn(&Attributes) -> bool) -> Self {
        let mut entries = Vec::with_capacity(segments.iter().map(|segment| segment.rows.len()).sum());
        let (mut owners, mut partial, mut chat_lengths) = (Vec::new(), Vec::new(), Vec::<u32>::new());
        let mut chats = FxHashMap::default();
        // A chat's entries mostly follow one another, which saves looking it up.
        let mut last_chat = None;
        for (number, segment) in segments.iter().enumerate() {
            let mut owner = vec![REJECTED; segment.spans.len()];
            let before = entries.len();
            let rows = segment.attributes.iter().zip(&segment.rows).zip(&segment.removed).enumerate();
            for (within, ((attributes, row), &removed)) in rows {
                if removed || !admits(attributes) {
                    continue;
                }
                let key = attributes.chat.short();
                let chat = match last_chat {
                    Some((last, chat)) if last == key => chat,
                    _ => *chats.entry(key).or_insert_with(|| {
                        chat_lengths.push(0);
                        chat_lengths.len() as u32 - 1
                    }),
                };
                last_chat = Some((key, chat));
                chat_lengths[chat as usize] = chat_lengths[chat as usize].saturating_add(row.length);
                // Most entries are one passage, which a loop would be slow to start on.
                owner[row.passages().start] = entries.len() as u32;
                row.passages().skip(1).for_each(|passage| owner[passage] = entries.len() as u32);
                entries.push(Member { segment: number as u16, row: within as u16, chat, length: row.length });
            }
            owners.push(owner);
            partial.push(entries.len() - before < segment.rows.len());
        }
        let length: u64 = chat_lengths.iter().copied().map(u64::from).sum();
        let mean_length = (length as f32 / entries.len() as f32).max(1.0);
        Self { segments, entries, chat_lengths, mean_length, owners, partial }
    }

    /// The entry that a passage belongs to, if it is admitted.
    #[inline]
    pub fn owner(&self, segment: usize, passage: usize) -> Option<usize> {
        Some(self.owners[segment][passage]).filter(|&owner| owner != REJECTED).map(|owner| owner as usize)
    }

    pub fn segment(&self, entry: usize) -> &'a Segment {
        &self.segments[self.entries[entry].segment()]
    }

    pub fn attributes(&self, entry: usize) -> &'a Attributes {
        &self.segment(entry).attributes[usize::from(self.entries[entry].row)]
    }

    pub fn row(&self, entry: usize) -> Row {
        self.segment(entry).rows[usize::from(self.entries[entry].row)]
    }
}

/// Keeps the entries with the highest scores. Of equal ones, the later stay.
pub struct Best {
    count: usize,
    kept: Vec<(f32, usize)>,
    floor: f32,
}

impl Best {
    pub fn new(count: usize, floor: f32) -> Self {
        Self { count, kept: Vec::new(), floor }
    }

    #[inline]
    pub fn would_keep(&self, score: f32) -> bool {
        score >= self.floor
    }

    #[inline]
    pub fn offer(&mut self, score: f32, entry: usize) {
        if self.would_keep(score) {
            self.kept.push((score, entry));
            if self.kept.len() > self.count.saturating_mul(3) {
                self.trim();
            }
        }
    }

    pub fn finish(mut self) -> Vec<usize> {
        self.trim();
        self.kept.into_iter().map(|(_, entry)| entry).collect()
    }

    fn trim(&mut self) {
        if self.kept.len() > self.count {
            let order = |one: &(f32, usize), other: &(f32, usize)| other.0.total_cmp(&one.0).then(other.1.cmp(&one.1));
            self.floor = self.kept.select_nth_unstable_by(self.count, order).1.0;
            self.kept.truncate(self.count);
        }
    }
}
