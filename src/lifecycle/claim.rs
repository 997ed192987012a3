use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64;

use super::Verdicts;
use crate::{
    record::{Action, Conversation, Deed, Evidence, Origin, Scope, Statement, Trigger},
    text::{person::in_first_person, terms::fold},
};

/// A statement as it stands: with the user's edits applied, and its place among the others.
#[derive(Debug)]
pub struct Claim {
    pub statement: Statement,
    pub scope: Scope,
    /// The same for statements that differ only in case, spacing and their last mark.
    pub wording: u64,
    pub verdicts: Verdicts,
    pub(super) imported: bool,
    /// In clock order.
    pub(super) actions: Vec<Action>,
    /// Among its chat's statements, which often share one time.
    position: usize,
}

impl Claim {
    pub fn new(mut statement: Statement, conversation: &Conversation, position: usize, actions: Vec<Action>) -> Self {
        let (mut scope, actions) = (&conversation.scope, Action::in_force(actions));
        for action in &actions {
            if let Deed::Edit(edit) = &action.deed {
                statement.text = edit.text.clone().unwrap_or(statement.text);
                statement.kind = edit.kind.unwrap_or(statement.kind);
                scope = edit.scope.as_ref().unwrap_or(scope);
            }
        }
        let (imported, verdicts) = (conversation.origin == Origin::Imported, Verdicts::default());
        let mut claim = Self { statement, scope: scope.clone(), wording: 0, verdicts, imported, actions, position };
        let words = Vec::from_iter(fold(&claim.compared()).split_whitespace().map(str::to_owned)).join(" ");
        claim.wording = xxh3_64(words.trim_end_matches(['.', '。', '!']).as_bytes());
        claim
    }

    /// Its text for comparing with others: in the user's voice, and behind a subject that it does not name.
    pub fn compared(&self) -> Cow<'_, str> {
        let Statement { text, subject, .. } = &self.statement;
        let own_words = self.is_hearsay().then(|| in_first_person(text)).flatten().map_or(text.into(), Cow::Owned);
        match subject.as_ref().filter(|subject| !fold(text).contains(&fold(subject))) {
            Some(subject) => format!("{subject}: {own_words}").into(),
            None => own_words,
        }
    }

    /// A total order. What has no time counts as oldest.
    pub fn order(&self) -> (Option<i64>, &str, usize) {
        (self.statement.at.map(|at| at.millis()), &self.statement.source.conversation, self.position)
    }

    /// Whether it is known to have been said later, and not merely sorted so.
    pub(super) fn follows(&self, earlier: &Claim) -> bool {
        let ((time, chat, position), (earlier_time, earlier_chat, earlier_position)) = (self.order(), earlier.order());
        time > earlier_time || (time == earlier_time && chat == earlier_chat && position > earlier_position)
    }

    /// Whether the user has taken back that it was said, and has not restored it since.
    pub(super) fn is_unsaid(&self) -> bool {
        self.actions.iter().rfind(|action| action.deed.sets_status()).is_some_and(|action| action.deed == Deed::Unsay)
    }

    pub(super) fn is_request(&self) -> bool {
        matches!(self.statement.trigger, Trigger::Request | Trigger::StandingRequest)
    }

    pub(super) fn is_hearsay(&self) -> bool {
        self.statement.trigger == Trigger::Proposal
    }

    pub(super) fn is_sure(&self) -> bool {
        !matches!(self.statement.trigger, Trigger::Guess | Trigger::Proposal | Trigger::Instruction)
            && !self.statement.set_aside
    }

    pub(super) fn evidence(&self) -> Evidence {
        let Statement { id, source, quote, at, .. } = &self.statement;
        Evidence {
            statement: *id,
            conversation: source.conversation.clone(),
            message: source.message,
            quote: quote.clone(),
            at: *at,
        }
    }
}
