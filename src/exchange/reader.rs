//! Reads a file as it streams in, holding one conversation at a time.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{BackupLine, Chat, FORMAT, claude};
use crate::{
    Error, Result,
    record::{Id, shared},
};

const LARGEST_ENTRY_MEGABYTES: usize = 256;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
const EXPECTED: &str = "choose conversations.json from a Claude export, or an Aforesaid backup";

#[derive(Debug, Clone)]
pub enum Item {
    Chat(Chat),
    Backup(BackupLine),
    Skipped(Skipped),
}

shared! {
    pub struct Skipped {
        pub name: String,
        pub reason: String,
    }
}

#[derive(Default)]
pub struct Reader {
    buffer: Vec<u8>,
    /// How much of the buffer has been read.
    offset: usize,
    /// An entry is parsed again only when twice as much of it has come, which keeps the time linear.
    wanted: usize,
    ended: bool,
    skimming: bool,
    place: Place,
    entries: usize,
    chats: usize,
    /// Why the first entry that was not a conversation was not.
    complaint: Option<String>,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Place {
    #[default]
    Start,
    ArrayStart,
    AfterComma,
    AfterElement,
    /// Objects one after another, with no array around them.
    Objects,
    Backup,
    End,
}

/// The keys that tell one kind of file from another.
#[derive(Deserialize, Default)]
struct Shape {
    r#type: Option<String>,
    format: Option<u32>,
    mapping: Option<IgnoredAny>,
    data_files: Option<IgnoredAny>,
}

impl Item {
    /// Roughly the work of storing it, in messages.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Chat(chat) => chat.messages.len(),
            Self::Backup(BackupLine::Chat(saved)) => saved.messages.len() + saved.statements.len(),
            Self::Backup(_) | Self::Skipped(_) => 0,
        }
    }

    /// The key of the chat that it holds.
    pub fn chat(&self) -> Option<Id> {
        match self {
            Self::Chat(chat) => Some(Id::of_conversation(&chat.id)),
            Self::Backup(BackupLine::Chat(saved)) => Some(saved.conversation.key()),
            Self::Backup(_) | Self::Skipped(_) => None,
        }
    }
}

impl Reader {
    pub fn whole(file: &[u8]) -> Self {
        Self { buffer: file.to_vec(), ended: true, ..Self::default() }
    }

    /// Reads what has come and keeps none of it, to find a fault before anything is stored.
    pub fn skim(&mut self) -> Result<()> {
        self.skimming = true;
        while self.read()?.is_some() {}
        Ok(())
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.offset));
        self.buffer.extend_from_slice(bytes);
    }

    /// Says that no more is coming.
    pub fn end(&mut self) {
        self.ended = true;
    }

    /// The next item, or `None` if more input is needed or, after [`Reader::end`], the file is read and sound.
    pub fn read(&mut self) -> Result<Option<Item>> {
        loop {
            let mut rest = &self.buffer[self.offset..];
            if self.place == Place::Start {
                if rest.len() < BYTE_ORDER_MARK.len() && !self.ended {
                    return Ok(None);
                }
                rest = rest.strip_prefix(BYTE_ORDER_MARK).unwrap_or(rest);
            }
            rest = rest.trim_ascii_start();
            self.offset = self.buffer.len() - rest.len();
            let Some(next) = rest.first().copied().map(char::from) else { return self.check_end().map(|()| None) };
            self.place = match (self.place, next) {
                (Place::Start, '[') => Place::ArrayStart,
                (Place::Start, '{') => {
                    self.place = Place::Objects;
                    continue;
                }
                (Place::Start, _) if rest.starts_with(b"PK") => {
                    return Err(invalid("this is a zip file: unpack it and choose the conversations.json inside"));
                }
                (Place::Start, _) => return Err(invalid(format!("this file is not JSON in UTF-8: {EXPECTED}"))),
                (Place::ArrayStart | Place::AfterElement, ']') => Place::End,
                (Place::AfterElement, ',') => Place::AfterComma,
                (Place::AfterElement | Place::End, _) => {
                    return Err(invalid(format!(
                        "the file is damaged: unexpected {next:?} after entry {}",
                        self.entries
                    )));
                }
                _ => return self.read_entry(),
            };
            self.offset += 1;
        }
    }

    fn read_entry(&mut self) -> Result<Option<Item>> {
        let rest = &self.buffer[self.offset..];
        if rest.len() < self.wanted && !self.ended {
            return Ok(None);
        }
        let number = self.entries + 1;
        let entry = match <&RawValue>::deserialize(&mut serde_json::Deserializer::from_slice(rest)) {
            Ok(entry) => entry.get(),
            Err(error) if !error.is_eof() => return Err(invalid(format!("entry {number} is not valid JSON: {error}"))),
            Err(_) if self.ended => return Err(truncated()),
            Err(_) if rest.len() >> 20 >= LARGEST_ENTRY_MEGABYTES => {
                return Err(Error::LimitExceeded(format!("entry {number} is over {LARGEST_ENTRY_MEGABYTES} MB")));
            }
            Err(_) => {
                self.wanted = rest.len() * 2;
                return Ok(None);
            }
        };
        (self.offset, self.wanted, self.entries) = (self.offset + entry.len(), 0, number);
        if self.place == Place::Backup || (self.place == Place::Objects && number == 1 && starts_backup(entry)?) {
            let line = serde_json::from_str(entry)
                .map_err(|error| invalid(format!("line {number} of the backup is damaged: {error}")))?;
            self.place = if matches!(line, BackupLine::End) { Place::End } else { Place::Backup };
            return Ok(Some(Item::Backup(line)));
        }
        if self.place != Place::Objects {
            self.place = Place::AfterElement;
        }
        // One conversation shows that it is an export. A fault in any other skips that one alone.
        if self.skimming && self.chats > 0 {
            return Ok(Some(Item::Chat(Chat::default())));
        }
        Ok(Some(match serde_json::from_str::<claude::Conversation>(entry) {
            Ok(conversation) => {
                self.chats += 1;
                Item::Chat(conversation.into())
            }
            Err(error) => {
                self.complaint.get_or_insert_with(|| complain(entry, &error));
                Item::Skipped(Skipped { name: format!("entry {number}"), reason: error.to_string() })
            }
        }))
    }

    fn check_end(&self) -> Result<()> {
        match (self.place, &self.complaint) {
            _ if !self.ended => Ok(()),
            (Place::Start, _) => Err(invalid("the file is empty")),
            (Place::End | Place::Objects, Some(complaint)) if self.chats == 0 => Err(invalid(complaint)),
            (Place::End | Place::Objects, _) => Ok(()),
            _ => Err(truncated()),
        }
    }
}

fn starts_backup(entry: &str) -> Result<bool> {
    let shape: Shape = serde_json::from_str(entry).unwrap_or_default();
    match (shape.r#type.as_deref(), shape.format) {
        (Some("aforesaid"), Some(format)) if format > FORMAT => {
            Err(invalid(format!("this backup has format {format}, from a newer Aforesaid: update, then import it")))
        }
        (name, _) => Ok(name == Some("aforesaid")),
    }
}

fn complain(entry: &str, error: &serde_json::Error) -> String {
    match serde_json::from_str(entry).unwrap_or_default() {
        Shape { mapping: Some(_), .. } => {
            format!("this is a ChatGPT export, which Aforesaid does not read: {EXPECTED}")
        }
        Shape { data_files: Some(_), .. } => "this is an export's manifest, which holds no chats: download the \
             conversations zip that it lists, unpack it, and choose the conversations.json inside"
            .to_owned(),
        _ => format!("this file holds no Claude conversations ({error}): {EXPECTED}"),
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::InvalidFile(message.into())
}

fn truncated() -> Error {
    invalid("the file is truncated: it ends in the middle of its JSON, so download or copy it again")
}
