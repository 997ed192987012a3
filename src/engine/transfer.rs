//! Importing and exporting.

use super::{Engine, finding::ListOptions};
use crate::{
    Error, Result,
    exchange::{self, Item, Reader, Skipped},
    record::{Origin, Scope, Time, shared},
    store::Store,
};

/// When a file is imported whole.
const MESSAGES_A_STEP: usize = 2048;

shared! {
    #[derive(Copy, Eq, Default)]
    pub enum ExportFormat {
        /// The whole store, which `import` restores.
        #[default]
        Jsonl,
        /// The active memories, to read.
        Markdown,
        /// The active memories as `[date] - text` lines.
        Notes,
    }

    #[derive(Default)]
    pub struct ImportReport {
        /// Chats that gained a message.
        pub conversations: u32,
        /// Messages that were new.
        pub messages: u32,
        /// Chats that were here already, whole.
        pub unchanged: u32,
        pub skipped: Vec<Skipped>,
    }
}

impl ImportReport {
    pub(super) fn count(&mut self, name: &str, added: u32, forgotten: u32) {
        self.messages += added;
        match (added, forgotten) {
            (0, 0) => self.unchanged += 1,
            (0, _) => self.skipped.push(Skipped { name: name.to_owned(), reason: "you forgot it".to_owned() }),
            _ => self.conversations += 1,
        }
    }
}

impl<S: Store> Engine<S> {
    /// Imports a whole file. Nothing is written unless all of it can be read.
    pub async fn import(&mut self, file: &[u8], scope: &Scope, now: Time) -> Result<ImportReport> {
        Reader::whole(file).skim()?;
        let (mut reader, mut report) = (Reader::whole(file), ImportReport::default());
        while self.import_step(&mut reader, MESSAGES_A_STEP, scope, &mut report, now).await? {}
        Ok(report)
    }

    /// Commits about `messages` more of a file that is streaming in. Returns false once the reader has none ready.
    /// New chats from an export go to `scope`; a backup keeps its own scopes.
    pub async fn import_step(
        &mut self,
        reader: &mut Reader,
        messages: usize,
        scope: &Scope,
        report: &mut ImportReport,
        now: Time,
    ) -> Result<bool> {
        let (mut items, mut size) = (Vec::new(), 0);
        while size < messages {
            let Some(item) = reader.read()? else { break };
            size += item.size();
            items.push(item);
        }
        if items.is_empty() {
            return Ok(false);
        }
        let step = async |engine: &mut Self| {
            items.iter().filter_map(Item::chat).for_each(|chat| engine.want_chat(chat));
            let mut step = ImportReport::default();
            for item in &items {
                engine.import_item(item, scope, &mut step, now).await?;
            }
            Ok(step)
        };
        let step = self.write(now, step).await?;
        report.conversations += step.conversations;
        report.messages += step.messages;
        report.unchanged += step.unchanged;
        report.skipped.extend(step.skipped);
        Ok(true)
    }

    async fn import_item(&mut self, item: &Item, scope: &Scope, report: &mut ImportReport, now: Time) -> Result<()> {
        match item {
            Item::Skipped(skipped) => report.skipped.push(skipped.clone()),
            Item::Chat(chat) => match self.take_in(chat, Origin::Imported, Some(scope), now).await {
                Ok(observed) => {
                    report.count(&chat.id, observed.added, observed.forgotten);
                    let skip = |sender| Skipped {
                        name: format!("a message of {}", chat.id),
                        reason: format!("its sender is {sender:?}"),
                    };
                    report.skipped.extend(chat.strangers.iter().map(skip));
                }
                Err(Error::InvalidArgument(reason)) => report.skipped.push(Skipped { name: chat.id.clone(), reason }),
                Err(error) => return Err(error),
            },
            Item::Backup(line) => self.restore(line, report, now).await?,
        }
        Ok(())
    }

    /// Hands the export to `emit` piece by piece, so that it need not fit in memory here.
    pub async fn export(&mut self, format: ExportFormat, now: Time, mut emit: impl FnMut(&str)) -> Result<()> {
        let render = match format {
            ExportFormat::Jsonl => return self.read_once(async |engine| engine.back_up(emit).await).await,
            ExportFormat::Markdown => exchange::markdown,
            ExportFormat::Notes => exchange::notes,
        };
        emit(&render(&self.list(&ListOptions::default(), now).await?));
        Ok(())
    }
}
