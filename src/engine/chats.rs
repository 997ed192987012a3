//! Storing, browsing and filing chats.

use super::Engine;
use crate::{
    Result,
    accounts::{self, Binding},
    browse::conversations::{self, Chats, ChatsOptions, Messages, MessagesOptions},
    chats::filing,
    claude_code::{
        hooks::{self, HookAnswer, HookTurn},
        repositories::{self, Repository, RepositoryChanges, Workplace},
    },
    db::tables::SENT,
    exchange::Chat,
    intake::{
        observing::{self, Observed},
        summarising::{self, NextSummary, Summarised, SummaryRequest},
    },
    record::{Id, Origin, Scope, Time},
    store::Store,
};

impl<S: Store> Engine<S> {
    /// Commits the messages. Memories follow from the background work.
    pub async fn observe(&mut self, chat: &Chat, now: Time) -> Result<Observed> {
        self.write(now, async |tx| observing::store_chat(tx, chat, Origin::Observed, None, now).await).await
    }

    /// Newest first.
    pub async fn chats(&mut self, options: &ChatsOptions) -> Result<Chats> {
        self.read(async |tx| conversations::chats(tx, options).await).await
    }

    /// A page of a chat, without the branches that an edit or a retry left behind.
    pub async fn messages(&mut self, conversation: &str, options: &MessagesOptions) -> Result<Messages> {
        self.read(async |tx| conversations::messages(tx, conversation, options).await).await
    }

    /// Moves chats with their memories, and returns how many moved. Those that are not stored are passed over.
    pub async fn move_chats(&mut self, conversations: &[String], scope: &Scope, now: Time) -> Result<u32> {
        self.write(now, async |tx| filing::move_chats(tx, conversations, scope, now).await).await
    }

    /// How many memories a chat has been sent.
    pub async fn sent(&mut self, conversation: &str) -> Result<u32> {
        let sent = self.read(async |tx| tx.records.get(&SENT, Id::of_conversation(conversation)).await).await?;
        Ok(sent.map_or(0, |statements| statements.len() as u32))
    }

    /// Those of these chats that were never stored. One that the user forgot has been seen.
    pub async fn unseen(&mut self, conversations: &[String]) -> Result<Vec<String>> {
        self.read(async |tx| conversations::unseen(tx, conversations).await).await
    }

    /// The first organisation gets `default`, and each further one a scope of its own.
    /// `confirmed` is the user's answer, once a call has asked for it.
    pub async fn bind_account(&mut self, organisation: &str, confirmed: Option<bool>, now: Time) -> Result<Binding> {
        accounts::bind_account(&mut self.db, organisation, confirmed, now).await
    }

    /// A chat is due after twenty more messages, or once it is quiet. What was said before the summariser was named never is.
    pub async fn next_summary(&mut self, now: Time) -> Result<NextSummary> {
        self.read(async |tx| summarising::next_summary(tx, now).await).await
    }

    /// The requests that cover a whole chat, whenever it was said.
    pub async fn summary_requests(&mut self, conversation: &str) -> Result<Vec<SummaryRequest>> {
        self.read(async |tx| summarising::summary_requests(tx, conversation).await).await
    }

    /// Stores, as pending, the points of a response that the chat bears out.
    pub async fn finish_summary(&mut self, request: &SummaryRequest, response: &str, now: Time) -> Result<Summarised> {
        summarising::finish_summary(&mut self.db, request, response, now).await
    }

    /// The block for a prompt. It writes only if the prompt is a command to pause or resume.
    pub async fn answer_prompt(&mut self, turn: &HookTurn, now: Time) -> Result<HookAnswer> {
        hooks::answer_prompt(&mut self.db, turn, now).await
    }

    /// Stores a prompt at once, since a turn that is interrupted has no end. `sent` is the context that went with it.
    pub async fn keep_prompt(&mut self, turn: &HookTurn, sent: &str, now: Time) -> Result<()> {
        self.write(now, async |tx| hooks::keep_prompt(tx, turn, sent, now).await).await
    }

    /// Stores a turn's last reply, if its prompt was stored.
    pub async fn keep_reply(&mut self, turn: &HookTurn, now: Time) -> Result<()> {
        hooks::keep_reply(&mut self.db, turn, now).await
    }

    pub async fn note_compaction(&mut self, turn: &HookTurn, now: Time) -> Result<()> {
        hooks::note_compaction(&mut self.db, turn, now).await
    }

    /// Makes the changes, if there are any, and gives how the repository then stands.
    pub async fn repository(
        &mut self,
        place: &Workplace,
        changes: &RepositoryChanges,
        now: Time,
    ) -> Result<Repository> {
        repositories::repository(&mut self.db, place, changes, now).await
    }
}
