//! What the user does to memories. Each call appends an action, and the memory follows from it.

use crate::{
    Error, ErrorReason, Result,
    chats::{notes::memory_text, scrubbing},
    db::{Database, WriteTx},
    lifecycle::CORE_LIMIT,
    memories::{
        actions, lookup, retired, settling,
        statements::{self, Change},
        usage, vectors,
    },
    record::{Deed, Edit, Id, Memory, Scope, Status, Tier, Time},
    store::Store,
    text::terms::fold,
    transaction,
};

pub async fn edit(tx: &mut WriteTx<impl Store>, id: Id, edit: &Edit, now: Time) -> Result<Memory> {
    edit_memory(tx, id, edit, now).await?;
    settling::settled(tx, id, now).await
}

pub async fn merge(tx: &mut WriteTx<impl Store>, ids: &[Id], text: Option<&str>, now: Time) -> Result<Memory> {
    let kept = merge_memories(tx, ids, text, now).await?;
    settling::settled(tx, kept, now).await
}

pub async fn edit_memory(tx: &mut WriteTx<impl Store>, id: Id, edit: &Edit, now: Time) -> Result<()> {
    let edit = Edit { text: edit.text.as_deref().map(memory_text).transpose()?, ..edit.clone() };
    let memory = lookup::require(tx, id).await?;
    apply(tx, &memory, edit, now).await
}

/// Returns the id of the one that is kept.
pub async fn merge_memories(tx: &mut WriteTx<impl Store>, ids: &[Id], text: Option<&str>, now: Time) -> Result<Id> {
    let text = text.map(memory_text).transpose()?;
    let mut memories: Vec<Memory> = Vec::new();
    for &id in ids {
        let memory = lookup::require(tx, id).await?;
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
    apply(tx, kept, Edit { text, status: Some(Status::Active), ..Edit::default() }, now).await?;
    actions::append(tx, &all, Deed::Merge { into: kept.id, from: all[1..].to_vec() }, now).await?;
    Ok(kept.id)
}

pub async fn archive(tx: &mut WriteTx<impl Store>, subject: &str, scope: &Scope, now: Time) -> Result<u32> {
    let mut memories = lookup::current_in(tx, scope, now).await?;
    memories.retain(|memory| memory.subject.as_deref().is_some_and(|own| fold(own) == fold(subject)));
    for memory in &memories {
        let edit = Edit { status: Some(Status::Archived), ..Edit::default() };
        actions::append(tx, &[memory.id], Deed::Edit(edit), now).await?;
    }
    Ok(memories.len() as u32)
}

pub async fn mark_used(tx: &mut WriteTx<impl Store>, ids: &[Id], conversation: &str, now: Time) -> Result<()> {
    for &id in ids {
        let memory = lookup::require(tx, id).await?;
        usage::record(tx, &memory, conversation, now).await?;
    }
    Ok(())
}

pub async fn append_deed(db: &mut Database<impl Store>, id: Id, deed: Deed, now: Time) -> Result<Memory> {
    transaction::write(db, now, async |tx| {
        act_on(tx, id, deed.clone(), now).await?;
        settling::settled(tx, id, now).await
    })
    .await
}

pub async fn act_on(tx: &mut WriteTx<impl Store>, id: Id, deed: Deed, now: Time) -> Result<()> {
    let memory = lookup::require(tx, id).await?;
    actions::append(tx, &[memory.id], deed, now).await
}

pub async fn apply(tx: &mut WriteTx<impl Store>, memory: &Memory, mut edit: Edit, now: Time) -> Result<()> {
    let scope = edit.scope.as_ref().unwrap_or(&memory.scope);
    let others_in_core = lookup::core_of(&tx.memories, scope).iter().filter(|entry| entry.id != memory.id).count();
    if edit.tier == Some(Tier::Core) && others_in_core >= CORE_LIMIT {
        let advice = "move one to the reference tier first";
        return Err(ErrorReason::CoreFull.saying(format!("{scope} already has {CORE_LIMIT} core memories: {advice}")));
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
        return actions::append(tx, &ids, deed, now).await;
    }
    retired::preserve(tx, &[memory.id], sets_status.then_some(memory.id), now, async |tx| {
        statements::change(tx, &ids, Change::Meaning, async |tx| actions::append(tx, &ids, deed, now).await).await?;
        if let Some(text) = text {
            scrubbing::scrub_edited_out(tx, memory, &text).await?;
        }
        vectors::embed_now(tx, &ids).await
    })
    .await
}

fn too_few() -> Error {
    Error::InvalidArgument("merge: expected at least two memories".to_owned())
}
