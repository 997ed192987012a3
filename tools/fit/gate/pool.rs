//! Every training memory in one real index. A store is a subset of it, since what a query rejects has no effect.

use aforesaid::{
    embed::{Model, PASSAGE_TOKENS},
    extract,
    recall::{Appeal, Gate, Match, Prompt, direction},
    record::{Conversation, Id, Kind, Message, Origin, Role, Scope, Statement},
    search::{Attributes, Entry, Index, Query, Weights},
};
use anyhow::Result;

pub struct Pool {
    statements: Vec<Statement>,
    index: Index,
    /// Of each memory, from the model's centre.
    pub directions: Vec<Vec<f32>>,
}

impl Pool {
    /// Each text gets its subject and topic as `remember` would give them.
    pub fn of(model: &dyn Model, memories: &[(&str, Kind)]) -> Result<Self> {
        let chat = Conversation {
            id: String::new(),
            title: None,
            scope: Scope::default(),
            origin: Origin::Remembered,
            summary: None,
        };
        let mut pool =
            Self { statements: Vec::new(), index: Index::new("pool"), directions: vec![Vec::new(); memories.len()] };
        pool.index.use_model(model.tag(), model.centre());
        for (position, &(text, kind)) in (0u32..).zip(memories) {
            let (key, text) = (Id::of(&[&position.to_le_bytes()]), text.to_owned());
            let message =
                Message { key, alias: None, role: Role::User, speaker: None, at: None, text, abandoned: false };
            let statement = Statement { kind, ..extract::requested(&chat, &message) };
            let attributes = Attributes { id: key, chat: key, position, ..Attributes::default() };
            let (text, context) = (&statement.text, &statement.context());
            pool.index.insert(&Entry { attributes, text, context, from_user: true, ..Entry::default() });
            pool.statements.push(statement);
        }
        for passage in Vec::from_iter(pool.index.unembedded()) {
            let statement = &pool.statements[passage.attributes.position as usize];
            let (context, text) = (statement.context(), &statement.text[passage.bytes.clone()]);
            let text = if context.is_empty() { text.to_owned() } else { format!("{context}: {text}") };
            let vector = model.embed(&[&text], PASSAGE_TOKENS)?.remove(0);
            pool.index.set_vector(&passage, &vector);
            pool.directions[passage.attributes.position as usize] = direction(&vector, model.centre()).0;
        }
        Ok(pool)
    }

    pub fn is_taste(&self, place: usize) -> bool {
        Appeal::is_taste(self.statements[place].kind)
    }

    /// What a store of the memories at these places finds: their places, and the matches.
    pub fn search(&self, store: &[usize], prompt: &Prompt, vector: Option<&[f32]>) -> (Vec<usize>, Vec<Match<'_>>) {
        let mut holds = vec![false; self.statements.len()];
        store.iter().for_each(|&place| holds[place] = true);
        let admits = |entry: &Attributes| holds[entry.position as usize];
        let query = Query { text: &prompt.query, vector, now: None, limit: Gate::MATCHES, admits: &admits };
        let found = self.index.search(&query, &Weights::MEMORIES).into_iter().map(|hit| {
            let place = hit.attributes.position as usize;
            let Statement { text, subject, topic, kind, .. } = &self.statements[place];
            let (subject, topic, offset) = (subject.as_deref(), topic.as_deref(), self.index.offset(&hit));
            (
                place,
                Match {
                    text: &text[hit.bytes],
                    subject,
                    topic,
                    kind: *kind,
                    score: hit.score,
                    signals: hit.signals,
                    offset,
                },
            )
        });
        found.unzip()
    }
}
