//! A transcript goes where the hooks would have put it, less what they would have left out.

use std::collections::BTreeMap;

use super::Workplace;
use crate::{
    Engine, Result,
    engine::forgetting::Traces,
    exchange::{Chat, ImportReport, Project, SkipCode, Skipped, claude_code::Session},
    record::{Role, Scope, Time},
    store::Store,
};

impl<S: Store> Engine<S> {
    pub(in crate::engine) async fn import_session(
        &mut self,
        Session { chat, repository, .. }: &Session,
        account: &Scope,
        traces: &Traces,
        report: &mut ImportReport,
        now: Time,
    ) -> Result<()> {
        let place = Workplace { repository: repository.clone(), account: account.clone(), session: None };
        let (session, repository) = (self.session(&chat.id).await?, self.repository_record(&place).await?);
        let mut parts: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for turn in chat.messages.chunk_by(|_, next| next.role == Role::Assistant) {
            let at = turn[0].at.stated();
            if session.pauses.cover(at) || repository.pauses.cover(at) {
                report.skip(Skipped::new(SkipCode::Private, "turns in Claude Code", "Aforesaid was paused"));
            } else {
                parts.entry(session.chat_at(&chat.id, at)).or_default().extend_from_slice(turn);
            }
        }
        let scope = repository.scope(&place);
        for (id, messages) in parts {
            let (title, off_branch) = (chat.title.clone(), chat.off_branch.clone());
            self.import_chat(&Chat { id, title, messages, off_branch, ..Chat::default() }, &scope, traces, report, now)
                .await?;
            place.name().into_iter().for_each(|name| report.name(Project { scope: scope.clone(), name }));
        }
        Ok(())
    }
}
