//! Fitting the best candidates into a block.

use crate::{
    record::{Id, Kind, Memory, Settings, Status, Tier, Time, shared},
    text::{
        Language,
        block::{self, Label, Line},
        estimate_tokens,
        masking::mask,
    },
};

pub struct Candidate {
    pub memory: Memory,
    pub probability: f32,
}

shared! {
    #[derive(Default)]
    pub struct Recall {
        /// What goes before the prompt. Empty when nothing helps.
        pub block: String,
        pub tokens: u32,
        pub items: Vec<RecallItem>,
        /// To show, and never to send without a click.
        pub suggestions: Vec<RecallItem>,
    }

    pub struct RecallItem {
        pub id: Id,
        pub text: String,
        pub kind: Kind,
        pub tier: Tier,
        pub at: Option<Time>,
        pub conversation: String,
        pub why: String,
        pub tokens: u32,
    }
}

pub fn line_of(memory: &Memory, settings: &Settings) -> Line {
    Line {
        date: memory.at.map(Time::date),
        label: Label::Kind(memory.kind),
        to_verify: memory.to_verify.is_some(),
        text: mask(&memory.text, &settings.masking).into_owned(),
    }
}

pub fn compose(mut candidates: Vec<Candidate>, settings: &Settings, language: Language) -> Recall {
    candidates.sort_by(|one, other| other.probability.total_cmp(&one.probability));
    let (mut recall, mut lines) = (Recall::default(), Vec::new());
    for Candidate { memory, probability } in candidates {
        let is_core = memory.tier == Tier::Core;
        if !is_core && probability < settings.threshold {
            continue;
        }
        lines.push(line_of(&memory, settings));
        let block = block::render(&lines, language);
        let tokens = estimate_tokens(&block);
        let item = RecallItem {
            id: memory.id,
            conversation: memory.conversation().to_owned(),
            text: memory.text,
            kind: memory.kind,
            tier: memory.tier,
            at: memory.at,
            why: if is_core { "core" } else { "meaning" }.to_owned(),
            tokens: tokens - recall.tokens,
        };
        let peers = recall.items.iter().filter(|other| other.tier == item.tier);
        let fits_tier = if is_core {
            peers.clone().count() < settings.max_core as usize
                && peers.map(|other| other.tokens).sum::<u32>() + item.tokens <= settings.max_core_tokens
        } else {
            peers.count() < settings.max_reference as usize
        };
        if memory.status == Status::Active && fits_tier && tokens <= settings.max_tokens {
            recall.items.push(item);
            (recall.block, recall.tokens) = (block, tokens);
        } else {
            lines.pop();
            recall.suggestions.push(item);
        }
    }
    recall
}
