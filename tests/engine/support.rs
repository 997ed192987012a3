use std::{path::Path, rc::Rc};

use aforesaid::{
    Engine,
    embed::Encoder,
    engine::{
        ExportFormat, Forget, Forgotten, Found, ImportReport, ListOptions, Observed, RecallOptions, RememberOptions,
        SearchIn, SearchOptions,
    },
    exchange::{Chat, ChatMessage},
    recall::Recall,
    record::{Edit, Id, Memory, Role, Scope, Status, Time},
    store::{RamStore, Store},
};
pub use pollster::block_on as wait;

thread_local! {
    pub static MODEL: Rc<Encoder> = Rc::new(Encoder::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("dist/model")).unwrap());
}

/// Noon on that day of 2026, counting from 0.
pub fn day(number: u32) -> Time {
    "2026-01-01T12:00:00+08:00".parse::<Time>().unwrap().plus_days(number.into())
}

pub fn scope(name: &str) -> Scope {
    name.parse().unwrap()
}

/// Turns that alternate, the user's first.
pub fn chat(id: &str, turns: &[&str]) -> Chat {
    let roles = [Role::User, Role::Assistant].into_iter().cycle();
    Chat {
        id: id.to_owned(),
        messages: roles.zip(turns).map(|(role, text)| ChatMessage::new(role, *text)).collect(),
        ..Chat::default()
    }
}

pub fn dated(mut chat: Chat, at: Time) -> Chat {
    chat.messages.iter_mut().for_each(|message| message.at = Some(at).into());
    chat
}

/// An engine with a clock that moves a little at each call.
pub struct User<S = RamStore> {
    pub engine: Engine<S>,
    pub store: S,
    pub now: Time,
}

impl User {
    pub fn new() -> Self {
        Self::on(RamStore::default())
    }
}

impl<S: Store + Clone> User<S> {
    pub fn on(store: S) -> Self {
        let mut engine = wait(Engine::open(store.clone())).unwrap();
        engine.use_model(MODEL.with(Rc::clone));
        Self { engine, store, now: day(0) }
    }

    pub fn tick(&mut self) -> Time {
        self.now = self.now.plus_days(0.001);
        self.now
    }

    pub fn idle(&mut self) {
        let now = self.tick();
        wait(self.engine.idle(now)).unwrap();
    }

    pub fn observe(&mut self, chat: &Chat) -> Observed {
        let now = self.tick();
        let observed = wait(self.engine.observe(chat, now)).unwrap();
        self.idle();
        observed
    }

    /// Says one thing in a chat of its own.
    pub fn say(&mut self, text: &str) {
        self.observe(&chat(&format!("chat-{}", self.now), &[text, "OK."]));
    }

    pub fn remember(&mut self, text: &str) -> Memory {
        self.remember_with(text, RememberOptions::default())
    }

    pub fn remember_with(&mut self, text: &str, options: RememberOptions) -> Memory {
        let now = self.tick();
        wait(self.engine.remember(text, &options, now)).unwrap()
    }

    pub fn edit(&mut self, id: Id, edit: Edit) -> Memory {
        let now = self.tick();
        wait(self.engine.edit(id, &edit, now)).unwrap()
    }

    pub fn confirm(&mut self, id: Id) -> Memory {
        let now = self.tick();
        wait(self.engine.confirm(id, now)).unwrap()
    }

    pub fn forget(&mut self, what: Forget) -> Forgotten {
        let now = self.tick();
        wait(self.engine.forget(&what, now)).unwrap()
    }

    pub fn recall(&mut self, prompt: &str) -> Recall {
        self.recall_with(prompt, RecallOptions::default())
    }

    pub fn recall_with(&mut self, prompt: &str, options: RecallOptions) -> Recall {
        wait(self.engine.recall(prompt, &options, self.now)).unwrap()
    }

    pub fn search(&mut self, query: &str, within: SearchIn) -> Vec<Found> {
        let options = SearchOptions { within, all_scopes: true, limit: Some(100), ..SearchOptions::default() };
        wait(self.engine.search(query, &options, self.now)).unwrap()
    }

    pub fn list(&mut self, status: Status) -> Vec<Memory> {
        wait(self.engine.list(&ListOptions { status: Some(status), ..ListOptions::default() }, self.now)).unwrap()
    }

    /// The active memories' texts, newest first.
    pub fn active(&mut self) -> Vec<String> {
        self.list(Status::Active).into_iter().map(|memory| memory.text).collect()
    }

    /// The one memory, of any status, whose text has `part`.
    #[track_caller]
    pub fn memory(&mut self, part: &str) -> Memory {
        let all = self.all();
        let mut found: Vec<&Memory> = all.iter().filter(|memory| memory.text.contains(part)).collect();
        assert_eq!(found.len(), 1, "{part:?} in {:?}", Vec::from_iter(all.iter().map(|memory| &memory.text)));
        found.remove(0).clone()
    }

    pub fn all(&mut self) -> Vec<Memory> {
        let statuses = [Status::Active, Status::Pending, Status::Superseded, Status::Archived, Status::Dismissed];
        statuses.into_iter().flat_map(|status| self.list(status)).collect()
    }

    pub fn export(&mut self, format: ExportFormat) -> String {
        let mut export = String::new();
        wait(self.engine.export(format, self.now, |piece| export.push_str(piece))).unwrap();
        export
    }

    pub fn backup(&mut self) -> String {
        self.export(ExportFormat::Jsonl)
    }

    pub fn import(&mut self, file: &str) -> ImportReport {
        let now = self.tick();
        let report = wait(self.engine.import(file.as_bytes(), &Scope::default(), now)).unwrap();
        self.idle();
        report
    }

    /// The texts of a chat's shown messages, in order.
    pub fn transcript(&mut self, id: &str) -> Vec<String> {
        let backup = self.backup();
        let mut lines = backup.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let Some(chat) = lines.find(|line| line["conversation"]["id"] == id) else { return Vec::new() };
        let shown = chat["messages"].as_array().unwrap().iter().filter(|message| message["abandoned"] != true);
        shown.map(|message| message["text"].as_str().unwrap().to_owned()).collect()
    }

    /// Whether `text` is anywhere in the store's bytes or in what search finds for it, in any case.
    pub fn holds(&mut self, text: &str) -> bool {
        let rows = wait(self.store.range("", "~", u32::MAX)).unwrap();
        let mut places: Vec<String> =
            rows.iter().map(|(_, value)| String::from_utf8_lossy(value).into_owned()).collect();
        for within in [SearchIn::Memories, SearchIn::Messages] {
            places.extend(self.search(text, within).into_iter().map(|found| found.text));
        }
        places.push(self.backup());
        places.iter().any(|place| place.to_lowercase().contains(&text.to_lowercase()))
    }

    pub fn revision(&self) -> u64 {
        wait(self.store.revision()).unwrap()
    }
}

/// A Claude export of chats whose messages follow one another.
pub fn claude_export(chats: &[Chat]) -> String {
    let conversation = |chat: &Chat| {
        let uuid = |index: usize| format!("{}-{index}", chat.id);
        let messages = chat.messages.iter().enumerate().map(|(index, message)| {
            serde_json::json!({
                "uuid": uuid(index),
                "parent_message_uuid": index.checked_sub(1).map(uuid),
                "sender": if message.role == Role::User { "human" } else { "assistant" },
                "created_at": message.at.or(day(0)),
                "content": [{ "type": "text", "text": message.text }],
            })
        });
        serde_json::json!({ "uuid": chat.id, "name": chat.title, "chat_messages": Vec::from_iter(messages) })
    };
    serde_json::Value::from_iter(chats.iter().map(conversation)).to_string()
}
