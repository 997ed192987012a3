use super::{Frame, Relation};
use crate::{
    record::{Action, Conversation, Deed, Evidence, Origin, Scope, Statement, Trigger},
    text::person::in_first_person,
};

/// A statement as it stands: with the user's edits applied, and its place among the others.
#[derive(Debug)]
pub struct Claim {
    pub statement: Statement,
    pub scope: Scope,
    pub frame: Frame,
    pub(super) imported: bool,
    /// In clock order.
    pub(super) actions: Vec<Action>,
    /// Among its chat's statements, which often share one time.
    position: usize,
}

impl Claim {
    pub fn new(mut statement: Statement, conversation: &Conversation, position: usize, actions: Vec<Action>) -> Self {
        let mut scope = &conversation.scope;
        for action in &actions {
            if let Deed::Edit(edit) = &action.deed {
                statement.text = edit.text.clone().unwrap_or(statement.text);
                statement.kind = edit.kind.unwrap_or(statement.kind);
                scope = edit.scope.as_ref().unwrap_or(scope);
            }
        }
        let own_words = (statement.trigger == Trigger::Proposal).then(|| in_first_person(&statement.text)).flatten();
        let reworded = own_words.map(|text| Statement { text, ..statement.clone() });
        let frame = Frame::of(reworded.as_ref().unwrap_or(&statement));
        let imported = conversation.origin == Origin::Imported;
        Self { statement, scope: scope.clone(), frame, imported, actions, position }
    }

    /// What the later of the two does to the earlier.
    pub fn relation(&self, other: &Claim) -> Option<Relation> {
        let (earlier, later) = if self.order() <= other.order() { (self, other) } else { (other, self) };
        let is_linked = self.scope == other.scope && later.frame.links.reach(&earlier.frame.links);
        is_linked.then(|| earlier.frame.relate(&later.frame)).flatten()
    }

    /// A total order. What has no time counts as oldest.
    pub(super) fn order(&self) -> (Option<i64>, &str, usize) {
        (self.statement.at.map(|at| at.millis()), &self.statement.source.conversation, self.position)
    }

    /// Whether it is known to have been said later, and not merely sorted so.
    pub(super) fn follows(&self, earlier: &Claim) -> bool {
        let ((time, chat, position), (earlier_time, earlier_chat, earlier_position)) = (self.order(), earlier.order());
        time > earlier_time || (time == earlier_time && chat == earlier_chat && position > earlier_position)
    }

    pub(super) fn is_request(&self) -> bool {
        matches!(self.statement.trigger, Trigger::Request | Trigger::StandingRequest)
    }

    pub(super) fn is_hearsay(&self) -> bool {
        self.statement.trigger == Trigger::Proposal
    }

    pub(super) fn is_sure(&self) -> bool {
        !matches!(self.statement.trigger, Trigger::Guess | Trigger::Proposal | Trigger::Instruction)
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
