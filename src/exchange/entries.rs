//! Cuts streaming JSON into its entries: an array's elements, or values that follow one another.
//!
//! It finds only where each ends, so that one which is too large can be passed over without being held.

use super::Skipped;

pub(super) const LARGEST_ENTRY_MEGABYTES: usize = 256;
pub(super) const DEEPEST: usize = 500;

pub(super) enum Entry<'a> {
    /// Not yet known to be valid.
    Whole(&'a [u8]),
    TooLarge,
    TooDeep,
}

#[derive(Default)]
pub(super) struct Entries {
    buffer: Vec<u8>,
    /// Where the entry under way starts, and how far it has been scanned.
    start: usize,
    scanned: usize,
    place: Place,
    scan: Option<Scan>,
    /// How many entries have been given out.
    pub count: usize,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Place {
    #[default]
    Start,
    BeforeElement,
    AfterElement,
    /// Values with no array around them.
    Sequence,
    End,
}

#[derive(Default)]
struct Scan {
    length: usize,
    depth: usize,
    deepest: usize,
    in_string: bool,
    escaped: bool,
}

impl Entries {
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..self.start);
        self.scanned -= std::mem::take(&mut self.start);
        self.buffer.extend_from_slice(bytes);
    }

    /// Bytes that have come and are in no entry yet.
    pub fn unread(&self) -> usize {
        self.buffer.len() - self.start
    }

    /// `None` if more input is needed or, once it has `ended`, the file is read.
    pub fn next(&mut self, ended: bool) -> Result<Option<Entry<'_>>, Skipped> {
        if self.scan.is_none() && !self.find_start()? {
            let is_open = matches!(self.place, Place::BeforeElement | Place::AfterElement);
            return if ended && is_open { Err(truncated()) } else { Ok(None) };
        }
        let scan = self.scan.get_or_insert_default();
        let rest = &self.buffer[self.scanned..];
        let end = scan.find_end(rest);
        scan.length += end.unwrap_or(rest.len());
        self.scanned += end.unwrap_or(rest.len());
        let refusal = match (scan.length > LARGEST_ENTRY_MEGABYTES << 20, scan.deepest > DEEPEST) {
            (true, _) => Some(Entry::TooLarge),
            (_, true) => Some(Entry::TooDeep),
            _ => None,
        };
        if refusal.is_some() {
            self.start = self.scanned;
        }
        match end {
            None if !ended => return Ok(None),
            None if refusal.is_some() => return Err(truncated()),
            // Of an entry that never ends, the parser can tell whether it is cut short or damaged.
            _ => {}
        }
        (self.scan, self.count) = (None, self.count + 1);
        let start = std::mem::replace(&mut self.start, self.scanned);
        Ok(Some(refusal.unwrap_or(Entry::Whole(&self.buffer[start..self.scanned]))))
    }

    /// Passes over what stands between entries. Returns whether one starts.
    fn find_start(&mut self) -> Result<bool, Skipped> {
        while let Some(&byte) = self.buffer.get(self.start) {
            let (place, starts_entry) = match (self.place, byte) {
                (place, _) if byte.is_ascii_whitespace() => (place, false),
                (Place::Start, b'[') | (Place::AfterElement, b',') => (Place::BeforeElement, false),
                (Place::BeforeElement | Place::AfterElement, b']') => (Place::End, false),
                (Place::AfterElement | Place::End, _) | (_, b',' | b']' | b'}') => {
                    let (byte, count) = (byte.escape_ascii(), self.count);
                    let cause = format!("the file is damaged: unexpected '{byte}' after entry {count}");
                    return Err(Skipped::unreadable(cause));
                }
                (Place::BeforeElement, _) => (Place::AfterElement, true),
                (Place::Start | Place::Sequence, _) => (Place::Sequence, true),
            };
            self.place = place;
            if starts_entry {
                return Ok(true);
            }
            self.start += 1;
            self.scanned = self.start;
        }
        Ok(false)
    }
}

impl Scan {
    /// How many more of these bytes belong to the entry, if it ends in them.
    fn find_end(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut next = 0;
        loop {
            if self.escaped {
                bytes.get(next)?;
                (self.escaped, next) = (false, next + 1);
            }
            if self.in_string {
                next += memchr::memchr2(b'"', b'\\', &bytes[next..])?;
            }
            match *bytes.get(next)? {
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.escaped = self.in_string,
                b',' | b']' | b'}' if self.depth == 0 => return Some(next),
                b'[' | b'{' => (self.depth, self.deepest) = (self.depth + 1, self.deepest.max(self.depth + 1)),
                b']' | b'}' if self.depth == 1 => return Some(next + 1),
                b']' | b'}' => self.depth -= 1,
                _ => {}
            }
            next += 1;
        }
    }
}

pub(super) fn truncated() -> Skipped {
    Skipped::unreadable("the file is truncated: it ends in the middle of its JSON, so download or copy it again")
}
