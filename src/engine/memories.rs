//! Adding, browsing, changing and forgetting memories.

use super::Engine;
use crate::{
    Result,
    browse::{
        cards::{self, Cataloguing},
        details,
        listing::{self, Facets, ListOptions},
        overview::{self, Overview},
        reviewing::{self, ReviewOptions, ToReview},
    },
    editing::{
        edits,
        undoing::{self, Alteration, Receipt},
    },
    forgetting::{
        bars,
        erasing::{self, Forget, Forgotten},
        mentions::{self, Mention},
        scopes::{self, ScopeForgetting},
    },
    intake::{
        proposing::{self, ProposeOptions},
        remembering::{self, RememberOptions, Snippet},
    },
    lifecycle::Profile,
    memories::lookup,
    record::{Action, Conversation, Deed, Edit, Id, Memory, Scope, Time},
    store::Store,
    text::{masking::mask, secrets::without_doubtful},
};

impl<S: Store> Engine<S> {
    /// Stores `text` as an active, confirmed memory. Said before, it strengthens that memory instead.
    pub async fn remember(&mut self, text: &str, options: &RememberOptions, now: Time) -> Result<Memory> {
        remembering::remember(&mut self.db, text, options, now).await
    }

    /// Keeps a text whole. It takes the place of any other of that very name in the scope.
    pub async fn keep(&mut self, name: &str, text: &str, scope: &Scope, now: Time) -> Result<Snippet> {
        remembering::keep(&mut self.db, name, text, scope, now).await
    }

    /// Newest first, of one scope or all.
    pub async fn snippets(&mut self, scope: Option<&Scope>) -> Result<Vec<Snippet>> {
        self.read(async |tx| remembering::kept_in(tx, scope).await).await
    }

    /// Makes a pending memory of each point of `text` that is new, and returns those.
    pub async fn propose(&mut self, text: &str, options: &ProposeOptions, now: Time) -> Result<Vec<Memory>> {
        self.write(now, async |tx| proposing::propose(tx, text, options, now).await).await
    }

    pub async fn get(&mut self, id: Id, now: Time) -> Result<Memory> {
        let memory = self.read(async |tx| lookup::require(tx, id).await).await?;
        Ok(lookup::aged(&self.db.meta, memory, now))
    }

    /// Every memory of this one's topic, oldest first: what it replaced, what replaced it, and what is tied to it.
    pub async fn history(&mut self, id: Id, now: Time) -> Result<Vec<Memory>> {
        self.read(async |tx| details::history(tx, id, now).await).await
    }

    /// What was done to a memory and not undone, oldest first.
    pub async fn actions(&mut self, id: Id) -> Result<Vec<Action>> {
        self.read(async |tx| details::actions(tx, id).await).await
    }

    pub async fn profile(&mut self, scope: &Scope, now: Time) -> Result<Profile> {
        self.read(async |tx| details::profile(tx, scope, now).await).await
    }

    /// The texts without any word that may be a secret, and with personal details hidden if the settings ask for that.
    pub async fn mask(&mut self, texts: &[String]) -> Result<Vec<String>> {
        let masking = self.read(async |tx| Ok(tx.meta.settings.masking.clone())).await?;
        Ok(texts.iter().map(|text| mask(&without_doubtful(text), &masking).into_owned()).collect())
    }

    pub async fn conversation(&mut self, id: &str) -> Result<Option<Conversation>> {
        self.read(async |tx| details::conversation(tx, id).await).await
    }

    /// The scopes that hold anything.
    pub async fn scopes(&mut self) -> Result<Vec<Scope>> {
        self.read(async |tx| details::scopes(tx).await).await
    }

    /// Newest first.
    pub async fn list(&mut self, options: &ListOptions, now: Time) -> Result<Vec<Memory>> {
        self.read(async |tx| listing::list(tx, options, now).await).await
    }

    /// How long the list would be with no limit or offset.
    pub async fn count(&mut self, options: &ListOptions, now: Time) -> Result<u32> {
        self.read(async |tx| Ok(listing::listed(tx, options, now).await?.len() as u32)).await
    }

    pub async fn facets(&mut self, scope: Option<&Scope>, now: Time) -> Result<Facets> {
        self.read(async |tx| listing::facets(tx, scope, now).await).await
    }

    /// Reads some cards ahead of a call that needs them all, and returns whether there are more.
    pub async fn catalogue_some(&mut self, work: &mut Cataloguing, now: Time) -> Result<bool> {
        cards::load_step(&mut self.db, work, now).await
    }

    pub async fn overview(&mut self, scope: Option<&Scope>) -> Result<Overview> {
        self.read(async |tx| overview::overview(tx, scope).await).await
    }

    pub async fn review(&mut self, options: &ReviewOptions, now: Time) -> Result<ToReview> {
        self.read(async |tx| reviewing::review(tx, options, now).await).await
    }

    /// Makes a memory active, and answers "is this still true?" with yes. A proposed preference goes to core.
    pub async fn confirm(&mut self, id: Id, now: Time) -> Result<Memory> {
        edits::append_deed(&mut self.db, id, Deed::Confirm, now).await
    }

    /// A thumb up or down.
    pub async fn rate(&mut self, id: Id, helpful: bool, now: Time) -> Result<Memory> {
        edits::append_deed(&mut self.db, id, Deed::Rate { helpful }, now).await
    }

    /// Setting the status to active also undoes a wrong supersession.
    pub async fn edit(&mut self, id: Id, edit: &Edit, now: Time) -> Result<Memory> {
        self.write(now, async |tx| edits::edit(tx, id, edit, now).await).await
    }

    /// Keeps the first memory, with `text` if that is given. The others become its history.
    pub async fn merge(&mut self, ids: &[Id], text: Option<&str>, now: Time) -> Result<Memory> {
        self.write(now, async |tx| edits::merge(tx, ids, text, now).await).await
    }

    /// Archives the current memories of a finished subject, and returns how many.
    pub async fn archive(&mut self, subject: &str, scope: &Scope, now: Time) -> Result<u32> {
        self.write(now, async |tx| edits::archive(tx, subject, scope, now).await).await
    }

    /// Records that a chat was sent these memories, for a block that will not come back in an observed message.
    pub async fn mark_used(&mut self, ids: &[Id], conversation: &str, now: Time) -> Result<()> {
        self.write(now, async |tx| edits::mark_used(tx, ids, conversation, now).await).await
    }

    /// Makes all of the changes or none. The receipt also covers what the engine did because of them.
    pub async fn change(&mut self, alterations: &[Alteration], now: Time) -> Result<Receipt> {
        self.write(now, async |tx| undoing::change(tx, alterations, now).await).await
    }

    /// Fails with `not_found` if nothing is left to take back.
    pub async fn undo(&mut self, receipt: &Receipt, now: Time) -> Result<()> {
        self.write(now, async |tx| undoing::undo(tx, receipt, now).await).await
    }

    pub async fn forget(&mut self, what: &Forget, now: Time) -> Result<Forgotten> {
        match what {
            Forget::Memory(id) => self.write(now, async |tx| erasing::forget_memory(tx, *id, now).await).await,
            Forget::Conversation(id) => self.write(now, async |tx| erasing::forget_chat(tx, id, now).await).await,
            Forget::Scope(scope) => {
                let mut work = ScopeForgetting::new(scope.clone());
                loop {
                    if let Some(forgotten) = self.forget_some(&mut work, now).await? {
                        return Ok(forgotten);
                    }
                }
            }
        }
    }

    /// Does a short part of it, and gives the result after the last.
    pub async fn forget_some(&mut self, work: &mut ScopeForgetting, now: Time) -> Result<Option<Forgotten>> {
        scopes::forget_step(&mut self.db, work, now).await
    }

    pub async fn mentions(&mut self) -> Result<Vec<Mention>> {
        self.read(async |tx| mentions::list(tx).await).await
    }

    /// Erases these mentions for good, with any memory that was said in them.
    pub async fn erase_mentions(&mut self, ids: &[Id], now: Time) -> Result<()> {
        self.write(now, async |tx| mentions::erase_mentions(tx, ids, now).await).await
    }

    /// Lets these mentions be sent again.
    pub async fn keep_mentions(&mut self, ids: &[Id], now: Time) -> Result<()> {
        self.write(now, async |tx| mentions::keep_mentions(tx, ids, now).await).await
    }

    /// Lets the next import bring in what these bars of a report kept out.
    pub async fn lift(&mut self, bars: &[Id], now: Time) -> Result<()> {
        self.write(now, async |tx| bars::lift(tx, bars, now).await).await
    }
}
