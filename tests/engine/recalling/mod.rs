mod block;
mod filter;
mod gate;
mod past;

use aforesaid::{
    Engine,
    engine::{HandOffOptions, RecallOptions, RememberOptions},
    exchange::Chat,
    recall::{Reason, Recall},
    record::{Edit, Kind, Memory, Status, Tier},
    store::RamStore,
    text::estimate_tokens,
};
use serde_json::json;

use crate::support::{User, chat, scope, wait};

fn texts(recall: &Recall) -> Vec<&str> {
    recall.items.iter().map(|item| item.text.as_str()).collect()
}

fn within(conversation: &str) -> RecallOptions {
    RecallOptions { conversation: Some(conversation.to_owned()), ..RecallOptions::default() }
}

fn user_with(memories: &[&str]) -> User {
    let mut user = User::new();
    memories.iter().for_each(|text| _ = user.remember(text));
    user
}

fn remember_as(user: &mut User, text: &str, kind: Kind, tier: Tier) -> Memory {
    user.remember_with(text, RememberOptions { kind: Some(kind), tier: Some(tier), ..RememberOptions::default() })
}

fn titled(id: &str, title: &str, turns: &[&str]) -> Chat {
    Chat { title: Some(title.to_owned()), ..chat(id, turns) }
}

/// Sends a prompt with its block, as the extension does, and gives what was recalled.
fn send(user: &mut User, conversation: &str, prompt: &str) -> Recall {
    let recall = user.recall_with(prompt, within(conversation));
    user.observe(&chat(conversation, &[&format!("{}\n\n{prompt}", recall.block), "Here you are."]));
    recall
}
