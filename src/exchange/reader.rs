//! Reads a file of any format as it streams in. JSON is held one entry at a time, and text whole.

use std::collections::VecDeque;

use encoding_rs::{Decoder, UTF_8};
use serde::de::IgnoredAny;

use super::{
    Author, Item, SkipCode, Skipped,
    claude_code::{Transcript, is_transcript},
    entries::Entries,
    fields::tidy,
    json::{self, Recogniser},
    notes, pasted,
};

pub(super) const EXPECTED: &str =
    "choose a Claude or ChatGPT export, an Aforesaid backup, or notes or a conversation in a .txt or .md file";
const LARGEST_TEXT_MEGABYTES: usize = 32;
/// Enough of a file to tell JSON from text, and text from anything else.
const HEAD_BYTES: usize = 4096;
const TEXT_EXTENSIONS: [&str; 4] = ["txt", "text", "md", "markdown"];
/// Files that are text, and would be misread as notes.
const OTHER_STARTS: [(&str, &str); 6] = [
    ("pk\u{3}\u{4}", "a zip file"),
    ("%pdf", "a PDF"),
    ("{\\rtf", "rich text (RTF)"),
    ("<!doctype", "a web page"),
    ("<html", "a web page"),
    ("<?xml", "XML"),
];

pub struct Reader {
    name: String,
    author: Option<Author>,
    /// UTF-8, or UTF-16 after a byte-order mark. What cannot be decoded becomes U+FFFD.
    decoder: Decoder,
    state: State,
    ended: bool,
    skimming: bool,
    /// In bytes, of the file and of its text.
    received: u64,
    decoded: u64,
    items: VecDeque<Item>,
    /// The sum of their sizes.
    size: usize,
    /// The size of all that a text gave.
    text_size: usize,
}

enum State {
    Head(String),
    Text(String),
    Json(Entries, Recogniser),
    Session(Transcript),
    Done,
}

impl Default for Reader {
    fn default() -> Self {
        Self::named("")
    }
}

impl Reader {
    /// A file is known by its content. Its name only keeps a spreadsheet or a program from being taken for notes.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            author: None,
            decoder: UTF_8.new_decoder(),
            state: State::Head(String::new()),
            ended: false,
            skimming: false,
            received: 0,
            decoded: 0,
            items: VecDeque::new(),
            size: 0,
            text_size: 0,
        }
    }

    /// Says whose the file is, should it be text that names no speaker. Otherwise that is judged by its look.
    pub fn by(self, author: Option<Author>) -> Self {
        Self { author, ..self }
    }

    pub fn whole(file: &[u8]) -> Self {
        let mut reader = Self::default();
        reader.push(file);
        reader.end();
        reader
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.received += bytes.len() as u64;
        self.decode(bytes, false);
    }

    /// Says that no more is coming.
    pub fn end(&mut self) {
        self.decode(&[], true);
    }

    fn decode(&mut self, bytes: &[u8], is_last: bool) {
        if self.ended {
            return;
        }
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        _ = self.decoder.decode_to_string(bytes, &mut text, is_last);
        (self.decoded, self.ended) = (self.decoded + text.len() as u64, is_last);
        match &mut self.state {
            State::Head(buffer) | State::Text(buffer) => buffer.push_str(&text),
            State::Json(entries, _) => entries.push(text.as_bytes()),
            State::Session(transcript) => transcript.push(text.as_bytes()),
            State::Done => {}
        }
    }

    /// Reads what has come and keeps none of it, to find a fault before anything is stored.
    pub fn skim(&mut self) -> Result<(), Skipped> {
        self.skimming = true;
        while self.read()?.is_some() {}
        Ok(())
    }

    /// The next item, or `None` if more input is needed or, after [`Reader::end`], the file is read and sound.
    pub fn read(&mut self) -> Result<Option<Item>, Skipped> {
        Ok(self.step(1)?.and_then(|mut items| items.pop()))
    }

    /// Items of about `size` together. There are fewer only at the end of the file.
    pub fn step(&mut self, size: usize) -> Result<Option<Vec<Item>>, Skipped> {
        if !self.read_ahead(size)? {
            return Ok(None);
        }
        let (mut items, left) = (Vec::new(), self.size.saturating_sub(size));
        while let Some(item) = self.items.pop_front_if(|_| self.size > left) {
            self.size -= item.size();
            items.push(item);
        }
        Ok(Some(items))
    }

    /// Parses until a step of `size` is ready, and returns whether it is.
    fn read_ahead(&mut self, size: usize) -> Result<bool, Skipped> {
        while self.size < size {
            let Some(items) = self.parse()? else { return Ok(self.ended && self.size > 0) };
            self.size += items.iter().map(Item::size).sum::<usize>();
            self.items.extend(items);
        }
        Ok(true)
    }

    /// How many of the file's bytes the items given out so far stand for.
    pub fn position(&self) -> u64 {
        match &self.state {
            State::Head(_) | State::Text(_) | State::Session(_) => 0,
            State::Json(entries, _) => {
                let read = self.decoded - entries.unread() as u64;
                (u128::from(self.received) * u128::from(read) / u128::from(self.decoded)) as u64
            }
            State::Done if self.text_size == 0 => self.received,
            State::Done => self.received * (self.text_size - self.size) as u64 / self.text_size as u64,
        }
    }

    /// Goes one step on. `None` if it cannot.
    fn parse(&mut self) -> Result<Option<Vec<Item>>, Skipped> {
        let (state, items) = match &mut self.state {
            State::Head(head) if head.len() >= HEAD_BYTES || self.ended => (open(head, &self.name)?, Vec::new()),
            State::Text(text) if text.len() > LARGEST_TEXT_MEGABYTES << 20 => {
                let cause = format!("a text file has at most {LARGEST_TEXT_MEGABYTES} MB: split it");
                return Err(Skipped::file(SkipCode::Limit, cause));
            }
            State::Text(text) if self.ended => {
                let items = read_text(text, &self.name, self.author)?;
                self.text_size = items.iter().map(Item::size).sum();
                (State::Done, items)
            }
            State::Json(entries, recogniser) => {
                let number = entries.count + 1;
                match entries.next(self.ended)? {
                    Some(entry) => return recogniser.read(entry, number, self.skimming).map(Some),
                    None if self.ended => recogniser.check_end().map(|()| (State::Done, Vec::new()))?,
                    None => return Ok(None),
                }
            }
            State::Session(transcript) if self.ended => (State::Done, std::mem::take(transcript).finish()?),
            _ => return Ok(None),
        };
        self.state = state;
        Ok(Some(items))
    }
}

/// Decides how to read a file that starts so.
fn open(start: &str, name: &str) -> Result<State, Skipped> {
    let head = start[..start.floor_char_boundary(HEAD_BYTES)].trim_ascii_start();
    let starts = |mark: &str| head.get(..mark.len()).is_some_and(|own| own.eq_ignore_ascii_case(mark));
    if let Some((_, what)) = OTHER_STARTS.iter().find(|(mark, _)| starts(mark)) {
        return Err(Skipped::file(SkipCode::Unrelated, format!("this file is {what}: {EXPECTED}")));
    }
    if head.matches(['\0', char::REPLACEMENT_CHARACTER]).count() * 10 > head.chars().count() {
        return Err(Skipped::unreadable(
            "this file is not text in UTF-8: if it is text, save it again with that encoding",
        ));
    }
    if is_transcript(head.as_bytes()) {
        return Ok(State::Session(Transcript::starting(start.as_bytes())));
    }
    if is_json(head.as_bytes()) {
        let mut entries = Entries::default();
        entries.push(start.as_bytes());
        return Ok(State::Json(entries, Recogniser::default()));
    }
    match foreign_extension(name).as_deref().filter(|_| !head.is_empty()) {
        Some("json" | "jsonl") => {
            let first = head.chars().take(20).collect::<String>();
            Err(Skipped::unreadable(format!("this file is not JSON: it starts with {first:?}")))
        }
        Some(other) => Err(Skipped::file(SkipCode::Unrelated, format!("a .{other} file is not read: {EXPECTED}"))),
        None => Ok(State::Text(start.to_owned())),
    }
}

/// In lower case, unless it is one of [`TEXT_EXTENSIONS`].
fn foreign_extension(name: &str) -> Option<String> {
    let is_foreign = |extension: &String| {
        (1..=5).contains(&extension.len())
            && extension.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !TEXT_EXTENSIONS.contains(&extension.as_str())
    };
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).filter(is_foreign)
}

/// A note may start with a bracket too: `[2026-04-02] - …`, `[ ] …`, `{draft} …`.
fn is_json(head: &[u8]) -> bool {
    let opens_object = |fields: &[u8]| matches!(fields.trim_ascii_start(), [] | [b'"' | b'}', ..]);
    let Some(elements) = head.strip_prefix(b"[").map(<[u8]>::trim_ascii) else {
        return head.strip_prefix(b"{").is_some_and(opens_object);
    };
    let mut values = serde_json::Deserializer::from_slice(elements).into_iter::<IgnoredAny>();
    match values.next() {
        _ if elements.starts_with(b"{") || matches!(elements, b"" | b"]") => true,
        Some(Ok(_)) => matches!(elements[values.byte_offset()..].trim_ascii(), [b',', ..] | b"]"),
        Some(Err(error)) => error.is_eof(),
        None => false,
    }
}

fn read_text(text: &str, name: &str, author: Option<Author>) -> Result<Vec<Item>, Skipped> {
    let text = tidy(text);
    if text.trim().is_empty() {
        return Err(Skipped::unreadable("the file is empty"));
    }
    match pasted::read(&text) {
        Some(items) => Ok(items),
        None if serde_json::from_str::<IgnoredAny>(&text).is_ok() => Err(json::unrelated()),
        None => notes::read(&text, name, author),
    }
}
