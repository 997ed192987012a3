//! What the user does to memories. Each call appends an action, and the memory follows from it.

use std::collections::BTreeSet;

use super::{Engine, notes::memory_text};
use crate::{
    Error, ErrorReason, Result,
    embed::{PASSAGE_TOKENS, Space},
    lifecycle::{CORE_LIMIT, derive},
    record::{Deed, Edit, Id, Memory, Scope, Status, Tier, Time},
    store::Store,
    text::terms::fold,
};

impl<S: Store> Engine<S> {
    /// Makes a memory active, and answers "is this still true?" with yes. A proposed preference goes to core.
    pub async fn confirm(&mut self, id: Id, now: Time) -> Result<Memory> {
        self.record(id, Deed::Confirm, now).await
    }

    /// A thumb up or down.
    pub async fn rate(&mut self, id: Id, helpful: bool, now: Time) -> Result<Memory> {
        self.record(id, Deed::Rate { helpful }, now).await
    }

    /// Setting the status to active also undoes a wrong supersession.
    pub async fn edit(&mut self, id: Id, edit: &Edit, now: Time) -> Result<Memory> {
        self.write(now, async |engine| {
            engine.edit_memory(id, edit, now).await?;
            engine.settled(id, now).await
        })
        .await
    }

    /// Keeps the first memory, with `text` if that is given. The others become its history.
    pub async fn merge(&mut self, ids: &[Id], text: Option<&str>, now: Time) -> Result<Memory> {
        self.write(now, async |engine| {
            let kept = engine.merge_memories(ids, text, now).await?;
            engine.settled(kept, now).await
        })
        .await
    }

    pub(super) async fn edit_memory(&mut self, id: Id, edit: &Edit, now: Time) -> Result<()> {
        let edit = Edit { text: edit.text.as_deref().map(memory_text).transpose()?, ..edit.clone() };
        let memory = self.memory(id).await?;
        self.apply(&memory, edit, now).await
    }

    /// Returns the id of the one that is kept.
    pub(super) async fn merge_memories(&mut self, ids: &[Id], text: Option<&str>, now: Time) -> Result<Id> {
        let text = text.map(memory_text).transpose()?;
        let mut memories: Vec<Memory> = Vec::new();
        for &id in ids {
            let memory = self.memory(id).await?;
            memories.extend((!memories.contains(&memory)).then_some(memory));
        }
        let [kept, others @ ..] = &memories[..] else { return Err(too_few()) };
        if others.is_empty() {
            return Err(too_few());
        }
        if others.iter().any(|other| other.scope != kept.scope) {
            return Err(ErrorReason::DifferentScopes.saying("merge: these memories are in different scopes"));
        }
        let all = Vec::from_iter(memories.iter().map(|memory| memory.id));
        self.apply(kept, Edit { text, status: Some(Status::Active), ..Edit::default() }, now).await?;
        self.act(&all, Deed::Merge { into: kept.id, from: all[1..].to_vec() }, now).await?;
        Ok(kept.id)
    }

    /// Archives the current memories of a finished subject, and returns how many.
    pub async fn archive(&mut self, subject: &str, scope: &Scope, now: Time) -> Result<u32> {
        self.write(now, async |engine| {
            let mut memories = engine.current(scope, now).await?;
            memories.retain(|memory| memory.subject.as_deref().is_some_and(|own| fold(own) == fold(subject)));
            for memory in &memories {
                let edit = Edit { status: Some(Status::Archived), ..Edit::default() };
                engine.act(&[memory.id], Deed::Edit(edit), now).await?;
            }
            Ok(memories.len() as u32)
        })
        .await
    }

    /// Records that a chat was sent these memories, for a block that will not come back in an observed message.
    pub async fn mark_used(&mut self, ids: &[Id], conversation: &str, now: Time) -> Result<()> {
        self.write(now, async |engine| {
            for &id in ids {
                let memory = engine.memory(id).await?;
                engine.record_use(&memory, conversation, now).await?;
            }
            Ok(())
        })
        .await
    }

    /// The engine's own step.
    pub(super) async fn retire(&mut self, id: Id, status: Status, now: Time) -> Result<()> {
        self.act(&[id], Deed::Upkeep(Edit { status: Some(status), ..Edit::default() }), now).await
    }

    /// The retired memories of these statements' topics. Pass them to `keep_retired` after changing the statements.
    pub(super) async fn retired_around(&mut self, ids: &[Id]) -> Result<Vec<Memory>> {
        let (mut retired, mut reached) = (Vec::new(), BTreeSet::new());
        for &id in ids {
            if !reached.contains(&id) {
                let topic = self.topic(id).await?;
                reached.extend(topic.iter().map(|claim| claim.statement.id));
                retired.extend(derive(&topic).into_iter().filter(|memory| !memory.is_current()));
            }
        }
        Ok(retired)
    }

    /// Rewording, moving or forgetting a memory must not bring back the one that it replaced.
    pub(super) async fn keep_retired(&mut self, retired: &[Memory], now: Time) -> Result<()> {
        let (mut current, mut reached) = (BTreeSet::new(), BTreeSet::new());
        for old in retired {
            if !reached.contains(&old.id) {
                let topic = self.topic(old.id).await?;
                reached.extend(topic.iter().map(|claim| claim.statement.id));
                current.extend(derive(&topic).iter().filter(|memory| memory.is_current()).flat_map(Memory::statements));
            }
        }
        for old in retired.iter().filter(|old| current.contains(&old.id)) {
            self.retire(old.id, old.status, now).await?;
        }
        Ok(())
    }

    async fn record(&mut self, id: Id, deed: Deed, now: Time) -> Result<Memory> {
        self.write(now, async |engine| {
            engine.act_on(id, deed.clone(), now).await?;
            engine.settled(id, now).await
        })
        .await
    }

    pub(super) async fn act_on(&mut self, id: Id, deed: Deed, now: Time) -> Result<()> {
        let memory = self.memory(id).await?;
        self.act(&[memory.id], deed, now).await
    }

    pub(super) async fn apply(&mut self, memory: &Memory, mut edit: Edit, now: Time) -> Result<()> {
        let scope = edit.scope.as_ref().unwrap_or(&memory.scope);
        let others_in_core = self.core_of(scope).iter().filter(|entry| entry.id != memory.id).count();
        if edit.tier == Some(Tier::Core) && others_in_core >= CORE_LIMIT {
            let advice = "move one to the reference tier first";
            return Err(
                ErrorReason::CoreFull.saying(format!("{scope} already has {CORE_LIMIT} core memories: {advice}"))
            );
        }
        // Choosing core for a pending memory confirms it.
        if edit.tier == Some(Tier::Core) && memory.status == Status::Pending {
            edit.status.get_or_insert(Status::Active);
        }
        let ids: Vec<Id> = memory.statements().collect();
        let sets_status = edit.status.is_some();
        let text = edit.text.clone();
        let deed = Deed::Edit(edit);
        if !deed.reframes() {
            return self.act(&ids, deed, now).await;
        }
        let mut retired = self.retired_around(&[memory.id]).await?;
        retired.retain(|old| old.id != memory.id || !sets_status);
        self.unindex_statements(&ids).await?;
        self.act(&ids, deed, now).await?;
        self.index_statements(&ids).await?;
        if let Some(text) = text {
            self.scrub_edited_out(memory, &text).await?;
        }
        self.embed_now(&ids).await?;
        self.keep_retired(&retired, now).await
    }

    /// So that what the user just wrote is found by meaning, and has had its effect, in the very next call.
    pub(super) async fn embed_now(&mut self, ids: &[Id]) -> Result<()> {
        let newest = self.memories.unembedded().take_while(|passage| ids.contains(&passage.attributes.id));
        let passages: Vec<_> = newest.collect();
        for (passage, text) in passages.iter().zip(self.memory_texts(&passages).await?) {
            if let Some(vector) = self.embed(Space::Help, &text, PASSAGE_TOKENS)? {
                self.set_memory_vector(passage, &vector);
            }
        }
        self.judge_now(&Vec::from_iter(passages.iter().map(|passage| passage.attributes.id))).await
    }

    pub(super) async fn settled(&mut self, id: Id, now: Time) -> Result<Memory> {
        self.settle(now).await?;
        let memory = self.memory(id).await?;
        Ok(self.aged(memory, now))
    }
}

fn too_few() -> Error {
    Error::InvalidArgument("merge: expected at least two memories".to_owned())
}
