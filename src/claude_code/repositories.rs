//! A repository is a Project: its own, or one that the user has linked it to.

use serde::{Deserialize, Serialize};

use super::sessions::Pauses;
use crate::{
    Engine, Error, Result,
    engine::tables::{CHATS, REPOSITORIES},
    record::{Id, Scope, Time, shared},
    store::Store,
    text::block::flatten,
};

const LONGEST_NAME_BYTES: usize = 80;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RepositoryRecord {
    link: Option<Scope>,
    pub(super) pauses: Pauses,
}

shared! {
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Workplace {
        /// The path of the repository's main worktree. Outside any repository, work goes to the account's own scope.
        pub repository: Option<String>,
        pub account: Scope,
        pub session: Option<String>,
    }

    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct RepositoryChanges {
        /// A Project's address on claude.ai, its name, or its scope.
        pub link: Option<String>,
        pub unlink: bool,
        pub paused: Option<bool>,
    }

    pub struct Repository {
        pub scope: Scope,
        pub linked: bool,
        /// The repository is, or the session.
        pub paused: bool,
    }
}

impl Workplace {
    fn key(&self) -> Id {
        Id::of(&[b"repository", self.repository.as_deref().unwrap_or_default().as_bytes()])
    }

    pub(super) fn name(&self) -> Option<String> {
        let name = flatten(self.repository.as_deref()?.rsplit(['/', '\\']).next()?);
        Some(name[..name.floor_char_boundary(LONGEST_NAME_BYTES)].to_owned())
    }

    /// The hash keeps two repositories of one name apart. An account that names a project already is kept.
    fn own_scope(&self) -> Scope {
        let name = self.name().filter(|_| !self.account.to_string().contains('/'));
        let scope = name.map(|name| format!("{}/{name}-{}", self.account, &self.key().to_string()[..8]));
        scope.and_then(|scope| scope.parse().ok()).unwrap_or_else(|| self.account.clone())
    }
}

impl RepositoryRecord {
    pub(super) fn scope(&self, place: &Workplace) -> Scope {
        self.link.clone().unwrap_or_else(|| place.own_scope())
    }
}

impl<S: Store> Engine<S> {
    /// Makes the changes, if there are any, and gives how the repository then stands.
    pub async fn repository(
        &mut self,
        place: &Workplace,
        changes: &RepositoryChanges,
        now: Time,
    ) -> Result<Repository> {
        if *changes != RepositoryChanges::default() {
            self.write(now, async |engine| engine.change_repository(place, changes, now).await).await?;
        }
        self.read(async |engine| engine.standing_of(place).await).await
    }

    pub(super) async fn standing_of(&mut self, place: &Workplace) -> Result<Repository> {
        let record = self.repository_record(place).await?;
        let session = self.session(place.session.as_deref().unwrap_or_default()).await?;
        let paused = record.pauses.is_on() || session.pauses.is_on();
        Ok(Repository { scope: record.scope(place), linked: record.link.is_some(), paused })
    }

    pub(super) async fn repository_record(&mut self, place: &Workplace) -> Result<RepositoryRecord> {
        Ok(self.records.get(&REPOSITORIES, place.key()).await?.unwrap_or_default())
    }

    pub(super) async fn change_repository(
        &mut self,
        place: &Workplace,
        changes: &RepositoryChanges,
        now: Time,
    ) -> Result<()> {
        let mut record = self.repository_record(place).await?;
        record.link.take_if(|_| changes.unlink);
        if let Some(project) = &changes.link {
            if place.own_scope() == place.account {
                return Err(Error::InvalidArgument(
                    "only a git repository, with a scope of its own, can be linked".into(),
                ));
            }
            let scope = self.project_named(project.trim(), &place.account)?;
            self.move_scope(&place.own_scope(), &scope, now).await?;
            record.link = Some(scope);
        }
        changes.paused.into_iter().for_each(|paused| record.pauses.set(paused, now));
        self.records.put(&REPOSITORIES, place.key(), &record);
        Ok(())
    }

    fn project_named(&self, project: &str, account: &Scope) -> Result<Scope> {
        if let Some((_, path)) = project.split_once("claude.ai/project/") {
            return format!("{account}/{}", path.split(['/', '?', '#']).next().unwrap_or_default()).parse();
        }
        let names = self.meta.settings.scope_names.iter();
        let named = Vec::from_iter(names.filter(|(_, name)| name.to_lowercase() == project.to_lowercase()));
        let is_scope = project == account.to_string() || project.contains('/') && !project.contains("://");
        match named[..] {
            [(scope, _)] => Ok(scope.clone()),
            [] if is_scope => project.parse(),
            _ => Err(Error::NotFound(format!(
                "{} Projects are named {project:?}: give the Project's address on claude.ai, or its scope",
                named.len()
            ))),
        }
    }

    /// With its notes, each of which is a chat of its own.
    async fn move_scope(&mut self, from: &Scope, to: &Scope, now: Time) -> Result<()> {
        let mut keys = self.chat_keys(Some(from)).await?;
        keys.extend(self.memories.entries().filter(|entry| entry.scope == from.key()).map(|entry| entry.chat));
        for record in self.records.get_all(&CHATS, &Vec::from_iter(keys)).await? {
            let chat = self.transcript(record.conversation.key()).await?;
            let Some(before) = chat.filter(|_| record.conversation.scope == *from && from != to) else { continue };
            let mut after = before.clone();
            after.record.move_to(to, now);
            self.save(&before, after).await?;
        }
        Ok(())
    }
}
