//! Tells what each entry of a JSON file is, by its keys. Claude and ChatGPT give their files the same name.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{
    Accounts, BackupLine, FORMAT, FileFormat, Item, SkipCode, Skipped, chatgpt, claude, claude_memory,
    entries::{DEEPEST, Entry, LARGEST_ENTRY_MEGABYTES, truncated},
    reader::EXPECTED,
    skipped::excerpt,
};

#[derive(Default)]
pub(super) struct Recogniser {
    /// That of the last entry that could be read.
    format: Option<FileFormat>,
    backup_ended: bool,
    accounts: Accounts,
    /// Why the first entry that could not be read could not, as a fault of the whole file.
    complaint: Option<Skipped>,
}

#[derive(Deserialize, Default)]
struct Shape<'a> {
    #[serde(borrow)]
    r#type: Option<&'a RawValue>,
    format: Option<&'a RawValue>,
    chat_messages: Option<IgnoredAny>,
    mapping: Option<IgnoredAny>,
    conversations_memory: Option<IgnoredAny>,
    memory_files: Option<IgnoredAny>,
    project_memories: Option<IgnoredAny>,
    prompt_template: Option<IgnoredAny>,
    docs: Option<IgnoredAny>,
    uuid: Option<IgnoredAny>,
    data_files: Option<&'a RawValue>,
    conversations: Option<&'a RawValue>,
}

impl Recogniser {
    /// `skimming` asks only whether the entry would spoil the file.
    pub fn read(&mut self, entry: Entry, number: usize, skimming: bool) -> Result<Vec<Item>, Skipped> {
        let past = |limit| Skipped::file(SkipCode::Limit, format!("entry {number} {limit}"));
        let text = match entry {
            Entry::Whole(bytes) => str::from_utf8(bytes).expect("decoded text, cut at ASCII"),
            Entry::TooLarge => return Ok(self.skip(number, past(format!("is over {LARGEST_ENTRY_MEGABYTES} MB")))),
            Entry::TooDeep => return Ok(self.skip(number, past(format!("is nested over {DEEPEST} levels deep")))),
        };
        match self.format {
            Some(FileFormat::Backup) => return self.read_backup(text, number),
            // One conversation shows that it is an export. A fault in any other skips that one alone.
            Some(_) if skimming => return validate(text, number).map(|()| Vec::new()),
            Some(format @ (FileFormat::Claude | FileFormat::Chatgpt)) => {
                if let Ok(items) = parse(format, text) {
                    return Ok(items);
                }
            }
            _ => {}
        }
        validate(text, number)?;
        let shape = Shape::of(text);
        if number == 1 && shape.r#type.is_some_and(|name| name.get() == r#""aforesaid""#) {
            return self.start_backup(text, shape.format);
        }
        // Some of ChatGPT's exports have an object around the array.
        match shape.conversations.and_then(|list| serde_json::from_str::<Vec<&RawValue>>(list.get()).ok()) {
            Some(list) if !list.is_empty() => {
                let read =
                    |(entry, number): (&RawValue, _)| self.read_export(entry.get(), &Shape::of(entry.get()), number);
                Ok(list.into_iter().zip(1..).flat_map(read).collect())
            }
            _ => Ok(self.read_export(text, &shape, number)),
        }
    }

    /// Once the entries are read, whether they made a file of ours.
    pub fn check_end(&self) -> Result<(), Skipped> {
        match (self.format, &self.complaint) {
            (Some(FileFormat::Backup), _) if !self.backup_ended => Err(truncated()),
            (None, Some(complaint)) => Err(complaint.clone()),
            _ => Ok(()),
        }
    }

    fn read_export(&mut self, text: &str, shape: &Shape, number: usize) -> Vec<Item> {
        let Some(format) = shape.format() else { return self.skip(number, shape.refusal()) };
        match parse(format, text) {
            Ok(mut items) => {
                if self.format.replace(format) != Some(format) {
                    items.insert(0, Item::Format(format));
                }
                items
            }
            Err(error) => {
                let cause = format!("entry {number} is malformed: {}", excerpt(&error.to_string()));
                self.skip(number, Skipped::unreadable(cause))
            }
        }
    }

    fn skip(&mut self, number: usize, complaint: Skipped) -> Vec<Item> {
        let (code, reason) = match complaint.code {
            SkipCode::Limit => (SkipCode::Limit, complaint.reason.as_str()),
            SkipCode::Unreadable => (SkipCode::Malformed, complaint.reason.as_str()),
            _ => (SkipCode::Malformed, "it is not a conversation"),
        };
        let skipped = Skipped::new(code, format!("entry {number}"), reason);
        self.complaint.get_or_insert(complaint);
        vec![Item::Skipped(skipped)]
    }

    fn start_backup(&mut self, header: &str, format: Option<&RawValue>) -> Result<Vec<Item>, Skipped> {
        if let Some(format) =
            format.and_then(|format| format.get().parse::<u64>().ok()).filter(|&own| own > FORMAT.into())
        {
            let cause = format!("this backup has format {format}, from a newer Aforesaid: update, then import it");
            return Err(Skipped::unreadable(cause));
        }
        self.format = Some(FileFormat::Backup);
        Ok([vec![Item::Format(FileFormat::Backup)], self.read_backup(header, 1)?].concat())
    }

    fn read_backup(&mut self, text: &str, number: usize) -> Result<Vec<Item>, Skipped> {
        let damaged = |cause: &str| Skipped::unreadable(format!("line {number} of the backup is damaged: {cause}"));
        if self.backup_ended {
            return Err(damaged("it comes after the end"));
        }
        let mut line: BackupLine = serde_json::from_str(text)
            .map_err(|error| if error.is_eof() { truncated() } else { damaged(excerpt(&error.to_string())) })?;
        line.inherit(&mut self.accounts);
        self.backup_ended = matches!(line, BackupLine::End);
        Ok(vec![Item::Backup(line)])
    }
}

impl<'a> Shape<'a> {
    fn of(text: &'a str) -> Self {
        // serde would also fill a struct from an array.
        text.starts_with('{').then(|| serde_json::from_str(text).ok()).flatten().unwrap_or_default()
    }

    fn format(&self) -> Option<FileFormat> {
        let formats = [
            (FileFormat::Claude, self.chat_messages),
            (FileFormat::Chatgpt, self.mapping),
            (FileFormat::ClaudeMemory, self.conversations_memory.or(self.memory_files).or(self.project_memories)),
            (FileFormat::ClaudeProjects, self.uuid.and(self.prompt_template.or(self.docs))),
        ];
        formats.into_iter().find_map(|(format, key)| key.map(|_| format))
    }

    fn refusal(&self) -> Skipped {
        match self.data_files {
            Some(files) => claude::explain_manifest(files),
            None => unrelated(),
        }
    }
}

pub(super) fn unrelated() -> Skipped {
    let cause = "this file holds no Claude conversations (with \"chat_messages\"), nor ChatGPT's (with \"mapping\")";
    Skipped::file(SkipCode::Unrelated, format!("{cause}: {EXPECTED}"))
}

fn parse(format: FileFormat, text: &str) -> serde_json::Result<Vec<Item>> {
    match format {
        FileFormat::Chatgpt => chatgpt::read(text),
        FileFormat::ClaudeMemory => claude_memory::read_memory(text),
        FileFormat::ClaudeProjects => claude_memory::read_project(text),
        _ => claude::read(text),
    }
}

fn validate(text: &str, number: usize) -> Result<(), Skipped> {
    match serde_json::from_str(text) {
        Ok(IgnoredAny) => Ok(()),
        Err(error) if error.is_eof() => Err(truncated()),
        Err(error) => Err(Skipped::unreadable(format!("entry {number} is not valid JSON: {error}"))),
    }
}
