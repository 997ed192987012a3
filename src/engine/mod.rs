//! The one front door.

#[path = "../accounts.rs"]
mod accounts;
#[path = "../chats/alignment.rs"]
mod alignment;
#[path = "../jobs/queue.rs"]
mod background;
#[path = "../intake/branching.rs"]
mod branching;
#[path = "../retrieval/candidates.rs"]
mod candidates;
#[path = "../browse/cards.rs"]
mod catalogue;
#[path = "../browse/conversations.rs"]
mod chats;
#[path = "../jobs/checking.rs"]
mod checking;
mod claude_code;
#[path = "../editing/edits.rs"]
mod editing;
#[path = "../chats/excerpts.rs"]
mod excerpts;
#[path = "../browse/details.rs"]
mod finding;
#[path = "../forgetting/erasing.rs"]
mod forgetting;
#[path = "../import/items.rs"]
mod importing;
#[path = "../repair/verifying.rs"]
mod integrity;
#[path = "../memories/judging.rs"]
mod judging;
#[path = "../retrieval/last_words.rs"]
mod last_words;
#[path = "../browse/listing.rs"]
mod listing;
#[path = "../db/flags.rs"]
mod marks;
#[path = "../backup/merging.rs"]
mod merging;
#[path = "../intake/remembering.rs"]
mod notes;
#[path = "../intake/observing.rs"]
mod observing;
#[path = "../retrieval/outgoing.rs"]
mod outgoing;
#[path = "../browse/overview.rs"]
mod overview;
#[path = "../retrieval/past.rs"]
mod past;
#[path = "../intake/proposing.rs"]
mod proposing;
#[path = "../jobs/extraction.rs"]
mod reading;
#[path = "../retrieval/recalling.rs"]
mod recalling;
#[path = "../chats/retention.rs"]
mod retention;
#[path = "../browse/reviewing.rs"]
mod reviewing;
#[path = "../intake/screening.rs"]
mod screening;
#[path = "../chats/scrubbing.rs"]
mod scrubbing;
#[path = "../retrieval/searching.rs"]
mod searching;
#[path = "../intake/summarising.rs"]
mod summarising;
#[path = "../sync/steps.rs"]
mod sync;
#[path = "../db/tables.rs"]
mod tables;
#[path = "../memories/topics.rs"]
mod topics;
#[path = "../transaction.rs"]
mod transaction;
#[path = "../chats/transcripts.rs"]
mod transcripts;
#[path = "../export.rs"]
mod transfer;
#[path = "../editing/undoing.rs"]
mod undoing;
#[path = "../import/receipts.rs"]
mod unimporting;
#[path = "../settings.rs"]
mod upkeep;

use std::{collections::BTreeSet, rc::Rc};

pub use accounts::Binding;
pub use background::{Backlog, Done, Job};
use catalogue::Catalogue;
pub use catalogue::Cataloguing;
pub use chats::{ChatEntry, Chats, ChatsOptions, Messages, MessagesOptions};
pub use checking::{Checking, Checkup};
pub use claude_code::{HookAnswer, HookTurn, Repository, RepositoryChanges, Workplace};
pub use forgetting::{Forget, Forgotten, Mention, ScopeForgetting};
use integrity::Condition;
pub use integrity::{Damage, Notice, NoticeKind, Verified};
pub use listing::{Facet, Facets, ListOptions};
pub use merging::BackupCursor;
pub use notes::{RememberOptions, Snippet};
pub use observing::Observed;
pub use overview::Overview;
pub use past::HandOffOptions;
pub use proposing::{Proposal, ProposeOptions};
pub use recalling::*;
pub use reviewing::{ReviewOptions, ToReview};
use screening::Screens;
pub use searching::{Found, SearchIn, SearchOptions};
pub use summarising::{NextSummary, Summarised, SummaryRequest};
pub use sync::{LinkName, LinkStatus, Reply, Round, RoundReport, Setup, Step};
use tables::Meta;
pub use transfer::*;
pub use undoing::{Alteration, Receipt};
pub use unimporting::ImportUndone;

use crate::{
    Error, Result,
    embed::{Model, Space},
    record::Id,
    search::Index,
    store::{Records, Store},
};

const MESSAGE_INDEX: &str = "messages";
const MEMORY_INDEX: &str = "memories";
const EXCERPT_INDEX: &str = "excerpts";

pub struct Engine<S> {
    records: Records<S>,
    /// The revision that `meta` and the indexes reflect. `None` when they must be loaded again.
    revision: Option<u64>,
    meta: Meta,
    messages: Index,
    /// One entry for each statement. Its marks say whether it heads a memory, and of what sort.
    memories: Index,
    /// What the reader found in each message: its excerpts, and its foreign spans, which have no text.
    excerpts: Index,
    /// Statements whose topics must be derived again before this transaction commits.
    unsettled: BTreeSet<Id>,
    catalogue: Catalogue,
    condition: Condition,
    screens: Screens,
    brain: Option<Brain>,
    last_query: Option<(Id, Vec<f32>)>,
}

struct Brain {
    model: Rc<dyn Model>,
    /// The flags of a message that this model has read, and the tag of its verdicts.
    read: u32,
}

impl<S: Store> Engine<S> {
    /// Until [`Engine::use_model`], chats are stored and found by keyword, and nothing is extracted.
    pub async fn open(store: S) -> Result<Self> {
        let mut engine = Self::unloaded(store);
        engine.catch_up_if_sound().await?;
        Ok(engine)
    }

    fn unloaded(store: S) -> Self {
        Self {
            messages: Index::new(MESSAGE_INDEX),
            memories: Index::new(MEMORY_INDEX),
            excerpts: Index::new(EXCERPT_INDEX),
            records: Records::new(store),
            revision: None,
            meta: Meta::default(),
            unsettled: BTreeSet::new(),
            catalogue: Catalogue::default(),
            condition: Condition::default(),
            screens: Screens::default(),
            brain: None,
            last_query: None,
        }
    }

    pub fn use_model(&mut self, model: Rc<dyn Model>) {
        self.brain = Some(Brain { read: marks::read_with(model.tag()), model });
        self.last_query = None;
        self.align_vectors();
    }

    fn brain(&self) -> Result<&Brain> {
        self.brain.as_ref().ok_or_else(|| Error::Model("it has not been loaded".to_owned()))
    }

    /// After the indexes were loaded, or the model changed.
    fn align_vectors(&mut self) {
        self.catalogue = Catalogue::default();
        if let Some(Brain { model, .. }) = &self.brain {
            self.messages.use_model(model.tag(), model.centre(Space::Meaning));
            self.memories.use_model(model.tag(), model.centre(Space::Help));
            self.excerpts.use_model(model.tag(), model.centre(Space::Help));
        }
    }

    /// `None` until the model is up.
    fn embed(&self, space: Space, text: &str, budget: usize) -> Result<Option<Vec<f32>>> {
        let vectors = self.brain.as_ref().map(|brain| brain.model.embed(space, &[text], budget)).transpose()?;
        Ok(vectors.and_then(|mut vectors| vectors.pop()))
    }
}
