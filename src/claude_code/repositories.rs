//! A repository is a Project: its own, or one that the user has linked it to.

use super::sessions;
use crate::{
    Error, Result,
    chats::filing,
    db::{
        Database, ReadTx, WriteTx,
        sessions::RepositoryRecord,
        tables::{CHATS, Meta, REPOSITORIES},
    },
    record::{Id, Scope, Time, shared},
    store::Store,
    text::block::flatten,
    transaction,
};

const LONGEST_NAME_BYTES: usize = 80;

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

    pub(crate) fn name(&self) -> Option<String> {
        let name = flatten(self.repository.as_deref()?.rsplit(['/', '\\']).next()?);
        Some(name[..name.floor_char_boundary(LONGEST_NAME_BYTES)].to_owned())
    }

    /// The hash keeps two repositories of one name apart. An account that names a project already is kept.
    fn own_scope(&self) -> Scope {
        let name = self.name().filter(|_| !self.account.to_string().contains('/'));
        let scope = name.map(|name| format!("{}/{name}-{}", self.account, &self.key().to_string()[..8]));
        scope.and_then(|scope| scope.parse().ok()).unwrap_or_else(|| self.account.clone())
    }

    pub(crate) fn scope(&self, record: &RepositoryRecord) -> Scope {
        record.link.clone().unwrap_or_else(|| self.own_scope())
    }
}

pub async fn repository(
    db: &mut Database<impl Store>,
    place: &Workplace,
    changes: &RepositoryChanges,
    now: Time,
) -> Result<Repository> {
    if *changes != RepositoryChanges::default() {
        transaction::write(db, now, async |tx| change_repository(tx, place, changes, now).await).await?;
    }
    transaction::read(db, async |tx| state_of(tx, place).await).await
}

pub async fn state_of(tx: &mut ReadTx<impl Store>, place: &Workplace) -> Result<Repository> {
    let record = load_record(tx, place).await?;
    let session = sessions::load(tx, place.session.as_deref().unwrap_or_default()).await?;
    let paused = record.pauses.is_on() || session.pauses.is_on();
    Ok(Repository { scope: place.scope(&record), linked: record.link.is_some(), paused })
}

pub async fn load_record(tx: &mut ReadTx<impl Store>, place: &Workplace) -> Result<RepositoryRecord> {
    Ok(tx.records.get(&REPOSITORIES, place.key()).await?.unwrap_or_default())
}

pub async fn change_repository(
    tx: &mut WriteTx<impl Store>,
    place: &Workplace,
    changes: &RepositoryChanges,
    now: Time,
) -> Result<()> {
    let mut record = load_record(tx, place).await?;
    record.link.take_if(|_| changes.unlink);
    if let Some(project) = &changes.link {
        if place.own_scope() == place.account {
            return Err(Error::InvalidArgument("only a git repository, with a scope of its own, can be linked".into()));
        }
        let scope = project_named(&tx.meta, project.trim(), &place.account)?;
        move_scope(tx, &place.own_scope(), &scope, now).await?;
        record.link = Some(scope);
    }
    changes.paused.into_iter().for_each(|paused| record.pauses.set(paused, now));
    tx.put(&REPOSITORIES, place.key(), &record);
    Ok(())
}

fn project_named(meta: &Meta, project: &str, account: &Scope) -> Result<Scope> {
    if let Some((_, path)) = project.split_once("claude.ai/project/") {
        return format!("{account}/{}", path.split(['/', '?', '#']).next().unwrap_or_default()).parse();
    }
    let names = meta.settings.scope_names.iter();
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
async fn move_scope(tx: &mut WriteTx<impl Store>, from: &Scope, to: &Scope, now: Time) -> Result<()> {
    let mut keys = filing::chat_keys(tx, Some(from)).await?;
    keys.extend(tx.memories.entries().filter(|entry| entry.scope == from.key()).map(|entry| entry.chat));
    for record in tx.records.get_all(&CHATS, &Vec::from_iter(keys)).await? {
        if record.conversation.scope == *from {
            filing::move_chat(tx, record.conversation.key(), to, now).await?;
        }
    }
    Ok(())
}
