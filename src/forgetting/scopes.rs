//! Forgetting what a scope holds now. It goes a few chats to a commit, since one long commit would lose every race
//! with another writer, and hold up every call.

use std::{cell::Cell, collections::BTreeSet};

use super::{Forgotten, Plan};
use crate::{
    Result,
    engine::{
        Engine,
        notes::note,
        tables::{ACTIONS, CHATS, ChatRecord},
    },
    record::{Action, Conversation, Deed, Edit, Id, Origin, Scope, Source, Statement, Time},
    store::{Cursor, Store},
    text::canonical::span_of,
};

const CHATS_A_COMMIT: usize = 64;

/// How far the forgetting of a scope has got.
pub struct ScopeForgetting {
    scope: Scope,
    /// Present while its chats are being found.
    cursor: Option<Cursor>,
    chats: Vec<Id>,
    memories: u32,
    sent_to: BTreeSet<String>,
}

impl ScopeForgetting {
    pub fn new(scope: Scope) -> Self {
        Self { scope, cursor: Some(Cursor::default()), chats: Vec::new(), memories: 0, sent_to: BTreeSet::new() }
    }
}

impl<S: Store> Engine<S> {
    /// Does a short part of it, and gives the result after the last.
    pub async fn forget_some(&mut self, work: &mut ScopeForgetting, now: Time) -> Result<Option<Forgotten>> {
        if let Some(cursor) = &work.cursor {
            let next = async |engine: &mut Self| {
                let mut cursor = cursor.clone();
                Ok(engine.records.next_page(&CHATS, &mut cursor).await?.map(|page| (page, cursor)))
            };
            let (page, cursor) = self.read(next).await?.unzip();
            let own = page.iter().flatten().filter(|chat| chat.conversation.scope == work.scope);
            work.chats.extend(own.map(|chat| chat.conversation.key()));
            work.cursor = cursor;
            return Ok(None);
        }
        // After each lost race, half as much is tried.
        let size = Cell::new(2 * CHATS_A_COMMIT);
        let step = async |engine: &mut Self| {
            size.set(size.get().div_ceil(2));
            let left = work.chats.len().saturating_sub(size.get());
            Ok((left, engine.forget_from(&work.scope, &work.chats[left..], left == 0, now).await?))
        };
        let (left, forgotten) = self.write(now, step).await?;
        work.chats.truncate(left);
        work.memories += forgotten.memories;
        work.sent_to.extend(forgotten.sent_to);
        let sent_to = || Vec::from_iter(work.sent_to.iter().cloned());
        Ok((left == 0).then(|| Forgotten { memories: work.memories, sent_to: sent_to(), lookalikes: Vec::new() }))
    }

    async fn forget_from(&mut self, scope: &Scope, keys: &[Id], is_last: bool, now: Time) -> Result<Forgotten> {
        keys.iter().for_each(|&key| self.want_chat(key));
        let mut chats = self.records.get_all(&CHATS, keys).await?;
        chats.retain(|chat| chat.conversation.scope == *scope);
        // What the user added beside the sample is theirs.
        let own = chats.extract_if(.., |chat| scope.is_sample() && !scope.is_sample_chat(&chat.conversation.id));
        for chat in Vec::from_iter(own) {
            self.move_chat(chat.conversation.key(), &Scope::default(), now).await?;
        }
        let mut plan = Plan::default();
        for chat in &chats {
            self.rehouse_moved(chat, now).await?;
        }
        self.plan_chats(&mut plan, &Vec::from_iter(chats.iter().map(|chat| chat.conversation.key())), now).await?;
        plan.statements.retain(|id| self.memories.get(*id).is_none_or(|entry| entry.scope == scope.key()));
        if is_last {
            self.plan_moved_in(&mut plan, scope, now).await?;
            if let Some(name) = self.meta.settings.scope_names.remove(scope) {
                self.meta.forgotten_names.insert(scope.mark_of_name(&name));
            }
            self.records.batch.erases = true;
        }
        Ok(self.carry_out(plan, now).await?.0)
    }

    /// The memories that were moved into a scope from chats outside it.
    async fn plan_moved_in(&mut self, plan: &mut Plan, scope: &Scope, now: Time) -> Result<()> {
        let mut reached = BTreeSet::from_iter(plan.statements.iter().copied());
        for id in self.select(Some(scope), |_| true) {
            let Some(entry) = self.memories.get(id).filter(|_| !reached.contains(&id)) else { continue };
            let is_moved =
                self.records.get(&CHATS, entry.chat).await?.is_some_and(|chat| chat.conversation.scope != *scope);
            let Some(memory) = self.find_memory(id).await?.filter(|_| is_moved) else { continue };
            reached.extend(memory.statements());
            if scope.is_sample() {
                self.apply(&memory, Edit { scope: Some(Scope::default()), ..Edit::default() }, now).await?;
            } else {
                let likeness = self.likeness(&memory).await?;
                self.plan_memory(plan, &memory, &likeness, now).await?;
            }
        }
        Ok(())
    }

    /// A memory that was moved out of a chat's scope outlives the chat, as a note with all that the user did to it.
    async fn rehouse_moved(&mut self, chat: &ChatRecord, now: Time) -> Result<()> {
        let home = chat.conversation.scope.key();
        let is_moved = |id: &Id| self.memories.get(*id).is_some_and(|entry| entry.scope != home);
        for claim in self.claims(&Vec::from_iter(chat.statements.iter().copied().filter(is_moved))).await? {
            let (old, origin) = (claim.statement, chat.conversation.origin.max(Origin::Remembered));
            let id = format!("note-{}", old.id);
            let conversation = Conversation { id: id.clone(), title: None, scope: claim.scope, origin, summary: None };
            let note = note(conversation, old.text.clone(), old.at, now);
            let (message, span) = (note.messages[0].key, span_of(&old.text, 0..old.text.len()));
            let (target, source) = (Id::of_statement(message, span), Source { conversation: id, message, span });
            let actions = self.records.get(&ACTIONS, old.id).await?.unwrap_or_default().into_iter().map(|action| {
                let deed = match action.deed {
                    Deed::Edit(edit) => Deed::Edit(Edit { scope: None, ..edit }),
                    Deed::Merge { into, from } if into == old.id => Deed::Merge { into: target, from },
                    deed => deed,
                };
                Action { target, deed, ..action }
            });
            let actions = actions.collect();
            self.save_note(&note).await?;
            self.add_statements(note, vec![Statement { id: target, source, quote: old.text.clone(), ..old }]).await?;
            self.add_actions(target, actions).await?;
        }
        Ok(())
    }
}
