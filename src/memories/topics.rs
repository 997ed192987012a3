//! Keeping memories in step with statements and actions, one topic at a time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Engine, marks,
    tables::{ACTIONS, CHATS, ChatRecord, MEMORIES, SENT, STATEMENTS, VERDICTS},
};
use crate::{
    Error, Result,
    lifecycle::{CORE_LIMIT, Claim, derive},
    record::{Action, Deed, Edit, Id, Memory, Scope, Statement, Status, Tier, Time},
    search::{Attributes, Entry},
    store::Store,
};

const ACTIVE_CORE: u32 = marks::status(Status::Active) | marks::tier(Tier::Core);

impl<S: Store> Engine<S> {
    /// Has the rows of these claims come with the next trip to the store.
    pub(super) fn want_claims(&mut self, ids: &[Id]) {
        self.records.want(&STATEMENTS, ids);
        self.records.want(&ACTIONS, ids);
        self.records.want(&VERDICTS, ids);
        self.records.want(&CHATS, ids.iter().filter_map(|id| Some(self.memories.get(*id)?.chat)));
    }

    pub(super) async fn claims(&mut self, ids: &[Id]) -> Result<Vec<Claim>> {
        self.want_claims(ids);
        let statements = self.records.get_all(&STATEMENTS, ids).await?;
        let chat_of = |statement: &Statement| Id::of_conversation(&statement.source.conversation);
        self.records.want(&CHATS, statements.iter().map(chat_of));
        let mut chats: FxHashMap<Id, Option<ChatRecord>> = FxHashMap::default();
        let mut claims = Vec::with_capacity(statements.len());
        for statement in statements {
            let key = chat_of(&statement);
            if let std::collections::hash_map::Entry::Vacant(unread) = chats.entry(key) {
                unread.insert(self.records.get(&CHATS, key).await?);
            }
            let Some(chat) = &chats[&key] else { continue };
            let position = chat.statements.iter().position(|id| *id == statement.id).unwrap_or_default();
            let actions = self.records.get(&ACTIONS, statement.id).await?.unwrap_or_default();
            let mut claim = Claim::new(statement, &chat.conversation, position, actions);
            claim.verdicts = self.records.get(&VERDICTS, claim.statement.id).await?.unwrap_or_default();
            claims.push(claim);
        }
        Ok(claims)
    }

    /// The claims that relate to `seed`, directly or through others.
    pub(super) async fn topic(&mut self, seed: Id) -> Result<Vec<Claim>> {
        let mut topic = self.claims(&[seed]).await?;
        let (mut loaded, mut wordings, mut next) = (FxHashSet::from_iter([seed]), FxHashSet::default(), 0);
        while next < topic.len() {
            let mut ids = Vec::new();
            for claim in &topic[next..] {
                let verdicts = claim.verdicts.earlier.iter().chain(&claim.verdicts.later);
                ids.extend(verdicts.filter(|verdict| verdict.joins()).map(|verdict| verdict.other));
                if wordings.insert(claim.wording) {
                    ids.extend(self.worded_like(claim));
                }
            }
            ids.retain(|id| loaded.insert(*id));
            next = topic.len();
            let mut related = self.claims(&ids).await?;
            related.retain(|claim| claim.scope == topic[0].scope);
            topic.extend(related);
        }
        Ok(topic)
    }

    /// The statements of its scope that have its wording.
    pub(super) fn worded_like(&self, claim: &Claim) -> Vec<Id> {
        let (entries, scope) = (self.memories.with_key(claim.wording), claim.scope.key());
        entries.iter().filter(|entry| entry.scope == scope).map(|entry| entry.id).collect()
    }

    /// The memory that a statement belongs to, as it stands in this transaction.
    pub(super) async fn memory(&mut self, id: Id) -> Result<Memory> {
        self.find_memory(id).await?.ok_or_else(|| Error::NotFound(format!("there is no memory with the id {id}")))
    }

    pub(super) async fn find_memory(&mut self, id: Id) -> Result<Option<Memory>> {
        if let Some(memory) = self.records.get(&MEMORIES, id).await?.filter(|_| self.unsettled.is_empty()) {
            return Ok(Some(memory));
        }
        // An import can bring an earlier saying, which then heads the memory. Its old id goes on working.
        let memories = derive(&self.topic(id).await?);
        Ok(memories.into_iter().find(|memory| memory.statements().any(|statement| statement == id)))
    }

    /// Indexes statements whose rows, and whose chat's, are written.
    pub(super) async fn index_statements(&mut self, ids: &[Id]) -> Result<()> {
        for Claim { statement, scope, wording, .. } in self.claims(ids).await? {
            let keys = [wording, statement.source.message.short()];
            let chat = Id::of_conversation(&statement.source.conversation);
            let at = statement.at.map(|at| at.millis());
            // The time of a memory's entry moves with each repeat, so the second in which it was said goes here.
            let position = at.map_or(0, |at| (at / 1000).clamp(0, u32::MAX.into()) as u32);
            let (id, scope, flags) = (statement.id, scope.key(), marks::UNJUDGED);
            self.memories.insert(&Entry {
                attributes: Attributes { id, chat, position, scope, at, flags },
                text: &statement.text,
                context: &statement.context(),
                speaker: None,
                from_user: true,
                keys: &keys,
            });
        }
        self.unsettled.extend(ids);
        Ok(())
    }

    /// Call before a statement's text or time changes, and `index_statements` after.
    pub(super) async fn unindex_statements(&mut self, ids: &[Id]) -> Result<()> {
        let indexed = Vec::from_iter(ids.iter().copied().filter(|&id| self.memories.get(id).is_some()));
        self.unsettle_topics(&indexed).await?;
        for id in indexed {
            self.drop_verdicts(id).await?;
            self.memories.remove(id);
        }
        Ok(())
    }

    /// Call `unsettle_topics` before a statement's scope changes, and this after.
    pub(super) async fn refile_statements(&mut self, ids: &[Id]) -> Result<()> {
        for claim in self.claims(ids).await? {
            self.memories.update(claim.statement.id, |entry| entry.scope = claim.scope.key());
            self.reopen_later(claim.statement.id).await?;
            self.reopen_around(claim.statement.id);
        }
        self.unsettled.extend(ids);
        Ok(())
    }

    pub(super) async fn remove_statements(&mut self, ids: &[Id]) -> Result<()> {
        self.unindex_statements(ids).await?;
        for id in ids {
            self.records.delete(&STATEMENTS, id);
            self.records.delete(&ACTIONS, id);
            self.records.delete(&MEMORIES, id);
            self.catalogue.drop_card(*id);
        }
        Ok(())
    }

    /// Marks all that these statements bear on now, since a change may part them.
    pub(super) async fn unsettle_topics(&mut self, ids: &[Id]) -> Result<()> {
        let mut reached = FxHashSet::default();
        for id in ids {
            if !reached.contains(id) {
                reached.extend(self.topic(*id).await?.iter().map(|claim| claim.statement.id));
            }
        }
        self.unsettled.extend(reached);
        Ok(())
    }

    /// Appends one action to each of `targets`.
    pub(super) async fn act(&mut self, targets: &[Id], deed: Deed, now: Time) -> Result<()> {
        self.meta.clock = self.meta.clock.tick(now);
        let at = self.action_time(targets, now).await?;
        for &target in targets {
            self.add_actions(target, vec![Action { target, clock: self.meta.clock, at, deed: deed.clone() }]).await?;
        }
        Ok(())
    }

    pub(super) async fn add_actions(&mut self, target: Id, new: Vec<Action>) -> Result<()> {
        let mut actions = self.records.get(&ACTIONS, target).await?.unwrap_or_default();
        for action in new {
            if let Deed::Use { conversation } = &action.deed {
                let chat = Id::of_conversation(conversation);
                let mut sent = self.records.get(&SENT, chat).await?.unwrap_or_default();
                sent.insert(target);
                self.records.put(&SENT, chat, &sent);
            }
            self.meta.clock = self.meta.clock.max(action.clock);
            actions.push(action);
        }
        // Two devices can tick alike. Any tie-break will do that both agree on.
        actions.sort_by(|one, other| {
            one.clock.cmp(&other.clock).then_with(|| format!("{one:?}").cmp(&format!("{other:?}")))
        });
        actions.dedup();
        self.records.put(&ACTIONS, target, &actions);
        self.unsettled.insert(target);
        Ok(())
    }

    pub(super) async fn is_vouched_for(&mut self, id: Id) -> Result<bool> {
        Ok(self.actions_on(&[id]).await?.iter().any(|action| action.deed.vouches()))
    }

    /// Derives every unsettled topic again, and keeps each scope's core within its limit.
    pub(super) async fn settle(&mut self, now: Time) -> Result<()> {
        for scope in self.derive_unsettled().await? {
            let mut core = self.core_of(&scope);
            core.sort_by_key(|entry| (entry.at, entry.id));
            for newcomer in core.iter().skip(CORE_LIMIT) {
                self.act(&[newcomer.id], Deed::Upkeep(Edit { tier: Some(Tier::Reference), ..Edit::default() }), now)
                    .await?;
            }
        }
        self.derive_unsettled().await.map(drop)
    }

    /// Returns the scopes whose core grew.
    pub(super) async fn derive_unsettled(&mut self) -> Result<FxHashSet<Scope>> {
        let mut grown = FxHashSet::default();
        self.records.want(&MEMORIES, &self.unsettled);
        while let Some(seed) = self.unsettled.pop_first() {
            let topic = self.topic(seed).await?;
            let memories: FxHashMap<Id, Memory> =
                derive(&topic).into_iter().map(|memory| (memory.id, memory)).collect();
            self.records.want(&MEMORIES, topic.iter().map(|claim| claim.statement.id));
            for Statement { id, at, .. } in topic.iter().map(|claim| &claim.statement) {
                self.unsettled.remove(id);
                self.catalogue.drop_card(*id);
                let memory = memories.get(id);
                match memory {
                    Some(memory) => self.records.put(&MEMORIES, id, memory),
                    None => self.records.delete(&MEMORIES, id),
                }
                let Some(old) = self.memories.get(*id) else { continue };
                let at = memory.map_or(*at, |memory| memory.at).map(|at| at.millis());
                let new = Attributes { flags: memory.map_or(0, marks::of) | old.flags & marks::UNJUDGED, at, ..old };
                if new != old {
                    self.memories.update(*id, |entry| *entry = new);
                    grown.extend(
                        memory.filter(|_| marks::has_all(&new, ACTIVE_CORE)).map(|memory| memory.scope.clone()),
                    );
                }
            }
        }
        Ok(grown)
    }

    pub(super) fn core_of(&self, scope: &Scope) -> Vec<Attributes> {
        let scope = scope.key();
        self.memories.entries().filter(|entry| entry.scope == scope && marks::has_all(entry, ACTIVE_CORE)).collect()
    }
}
