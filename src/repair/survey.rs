//! Reading every record. What cannot be read is reported, and taken out in this transaction with as little else as can be.

use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;

use crate::{
    Result,
    chats::transcripts::Transcript,
    db::{
        Cursor, Table, WriteTx,
        tables::{
            ACTIONS, CHATS, ChatRecord, MENTIONING, MESSAGES_A_PAGE, META, PAGES, RECEIPTS, REPOSITORIES, SESSIONS,
            STATEMENTS, SUMMARISED, TOMBSTONES, TRACED, TRACED_HERE, UNINDEXED,
        },
    },
    links::{
        journal::JOURNAL,
        link::{CARRIED, LINKS},
    },
    record::{Id, Message, Role, Statement, shared},
    store::Store,
};

shared! {
    #[derive(Default)]
    pub struct Verified {
        /// What the store holds that is sound. A note counts as no chat.
        pub chats: u32,
        pub messages: u32,
        pub memories: u32,
        /// The keys of what was derived wrongly, and has been made again.
        pub rebuilt: Vec<String>,
        /// Records that cannot be read, or that belong to one that cannot.
        pub damaged: Vec<Damage>,
    }

    pub struct Damage {
        pub key: String,
        pub cause: String,
    }
}

#[derive(Default)]
struct Survey {
    report: Verified,
    /// The keys of the sound rows that no chat has claimed yet.
    unclaimed: FxHashSet<String>,
    reported: FxHashSet<String>,
}

impl Survey {
    fn damage(&mut self, key: String, cause: impl ToString) {
        if self.reported.insert(key.clone()) {
            self.report.damaged.push(Damage { key, cause: cause.to_string() });
        }
    }
}

pub async fn check_records(tx: &mut WriteTx<impl Store>) -> Result<Verified> {
    let mut survey = Survey::default();
    check_table(tx, &META, &mut survey, |_| None).await?;
    check_table(tx, &TOMBSTONES, &mut survey, |tombstone| Some(tombstone.conversation)).await?;
    check_table(tx, &CHATS, &mut survey, |chat| Some(chat.conversation.key())).await?;
    if !survey.unclaimed.contains(&META.key("")) && tx.records.has_any(&CHATS).await? {
        survey.damage(META.key(""), "it is missing");
    }
    if survey.reported.contains(&META.key("")) {
        tx.put_meta();
    }
    for list in [UNINDEXED, TRACED, MENTIONING] {
        check_table(tx, &list, &mut survey, |chat| Some(*chat)).await?;
    }
    check_table(tx, &TRACED_HERE, &mut survey, |_| None).await?;
    check_table(tx, &SUMMARISED, &mut survey, |_| None).await?;
    check_table(tx, &SESSIONS, &mut survey, |_| None).await?;
    check_table(tx, &REPOSITORIES, &mut survey, |_| None).await?;
    check_table(tx, &RECEIPTS, &mut survey, |_| None).await?;
    check_table(tx, &LINKS, &mut survey, |_| None).await?;
    check_table(tx, &CARRIED, &mut survey, |_| None).await?;
    check_table(tx, &JOURNAL, &mut survey, |_| None).await?;
    survey.unclaimed.clear();
    check_table(tx, &PAGES, &mut survey, |_| None).await?;
    check_table(tx, &STATEMENTS, &mut survey, |statement| Some(statement.id)).await?;
    check_table(tx, &ACTIONS, &mut survey, |actions| Some(actions.first()?.target)).await?;

    let mut cursor = Cursor::default();
    while let Some(chats) = tx.records.next_page(&CHATS, &mut cursor).await? {
        for chat in &chats {
            tx.records.want(&PAGES, chat.page_ids());
            tx.records.want(&STATEMENTS, &chat.statements);
        }
        for chat in chats {
            survey_chat(tx, chat, &mut survey).await?;
        }
    }
    for key in std::mem::take(&mut survey.unclaimed) {
        survey.damage(key.clone(), "what it belongs to is damaged or missing");
        tx.delete_key(key);
    }
    if !survey.report.damaged.is_empty() {
        tx.erase_on_disk();
    }
    survey.report.damaged.sort_by(|one, other| one.key.cmp(&other.key));
    Ok(survey.report)
}

/// Parses a table's rows. `id_of` gives the id that a row says it has.
async fn check_table<T: DeserializeOwned>(
    tx: &mut WriteTx<impl Store>,
    table: &Table<T>,
    survey: &mut Survey,
    id_of: fn(&T) -> Option<Id>,
) -> Result<()> {
    let mut cursor = Cursor::default();
    while let Some(rows) = tx.records.next_rows(&table.key(""), &mut cursor).await? {
        for (key, value) in rows {
            let cause = match serde_json::from_slice(&value) {
                Ok(row) if id_of(&row).is_some_and(|id| table.key(id) != key) => "it has another id".to_owned(),
                Ok(_) => {
                    survey.unclaimed.insert(key);
                    continue;
                }
                Err(cause) => cause.to_string(),
            };
            survey.damage(key.clone(), cause);
            tx.delete_key(key);
        }
    }
    Ok(())
}

async fn survey_chat(tx: &mut WriteTx<impl Store>, record: ChatRecord, survey: &mut Survey) -> Result<()> {
    let mut statements = Vec::new();
    for id in &record.statements {
        match tx.records.get(&STATEMENTS, id).await? {
            Some(statement) if statement.source.conversation == record.conversation.id => {
                survey.unclaimed.remove(&STATEMENTS.key(id));
                survey.unclaimed.remove(&ACTIONS.key(id));
                statements.push(statement);
            }
            _ => survey.damage(STATEMENTS.key(id), "it is missing from its chat"),
        }
    }
    let (mut messages, mut first_gap, mut pages) = (Vec::new(), None, Vec::new());
    for (number, id) in record.page_ids().enumerate() {
        let page = tx.records.get(&PAGES, &id).await?.unwrap_or_default();
        if page.len() != MESSAGES_A_PAGE.min(record.length - number * MESSAGES_A_PAGE) {
            survey.damage(PAGES.key(&id), "messages are missing");
            first_gap.get_or_insert(messages.len());
        }
        messages.extend(page);
        if survey.unclaimed.remove(&PAGES.key(&id)) {
            pages.push(id);
        }
    }
    if !record.conversation.origin.is_note() && !messages.is_empty() {
        survey.report.chats += 1;
        survey.report.messages += messages.len() as u32;
    }
    if first_gap.is_some() || statements.len() < record.statements.len() {
        let gap = first_gap.unwrap_or_default();
        messages.splice(gap..gap, stand_ins(&statements, &messages));
        pages.iter().for_each(|id| tx.delete(&PAGES, id));
        put_salvaged(tx, Transcript { record, messages }, statements);
    }
    Ok(())
}

fn put_salvaged(tx: &mut WriteTx<impl Store>, mut chat: Transcript, mut statements: Vec<Statement>) {
    // A note whose statement is lost would be text that nothing lists, and so nothing forgets.
    if chat.messages.is_empty() || (chat.record.conversation.origin.is_note() && statements.is_empty()) {
        return tx.delete(&CHATS, chat.key());
    }
    chat.record.length = chat.messages.len();
    chat.set_statements(&mut statements);
    for (id, page) in chat.record.page_ids().zip(chat.messages.chunks(MESSAGES_A_PAGE)) {
        tx.put(&PAGES, id, page);
    }
    tx.put(&CHATS, chat.key(), &chat.record);
}

/// A memory outlives its message's text, as it does under retention: each lost source becomes a message with none.
fn stand_ins(statements: &[Statement], messages: &[Message]) -> Vec<Message> {
    let mut known: FxHashSet<Id> = messages.iter().map(|message| message.key).collect();
    let stand_in = |Statement { source, at, .. }: &Statement| Message {
        key: source.message,
        alias: None,
        role: Role::User,
        speaker: None,
        at: *at,
        text: String::new(),
        abandoned: false,
    };
    statements.iter().filter(|statement| known.insert(statement.source.message)).map(stand_in).collect()
}
