//! A chat as a brief for carrying on in a new one.

use std::cmp::Reverse;

use super::{Draft, Filter, Quote, Reason, budget::Budget};
use crate::{
    record::{Conversation, Kind, Masking, Memory, Message, Role, shared},
    text::{
        Language, ends, estimate_tokens,
        secrets::{may_hold_secret, without_doubtful},
    },
};

const LAST_TURNS: usize = 6;
/// How much of each end of a turn is kept: the first of these that fits.
const TURN_BYTES: [usize; 3] = [300, 120, 45];
/// The share of the budget that memories leave for the last turns.
const FOR_TURNS: f32 = 0.3;

shared! {
    pub struct HandOff {
        /// To paste into the new chat. Empty if the budget holds nothing.
        pub text: String,
        pub tokens: u32,
    }
}

/// The brief is a block, so the new chat counts as having been sent its memories, and nothing in it is extracted
/// again. `messages` are all of the chat's, and `memories` what the chat said, as it stands today.
pub fn hand_off<'a>(
    chat: &Conversation,
    messages: &'a [Message],
    memories: &[Memory],
    filter: &Filter,
    max_tokens: u32,
    masking: &Masking,
) -> HandOff {
    let shown = || messages.iter().enumerate().rev().filter(|(_, message)| message.is_readable());
    let typed = shown().map(|(_, message)| message).filter(|message| message.role == Role::User).take(LAST_TURNS);
    let language =
        Language::of(&typed.map(|message| ends(&message.text, TURN_BYTES[1])).collect::<Vec<_>>().join("\n"));
    let request = match language {
        Language::English => "\n\nLet's carry on from there.",
        Language::Simplified => "\n\n我们接着往下聊。",
        Language::Traditional => "\n\n我們接著往下聊。",
    };
    let room = max_tokens.saturating_sub(estimate_tokens(request));

    let mut heading = Draft::summary(chat, messages, filter, &[]);
    heading.take_if(|heading| memories.iter().any(|memory| memory.text == heading.text));
    let mut memories: Vec<&Memory> = memories.iter().collect();
    memories.sort_by_key(|memory| (urgency(memory.kind), Reverse(memory.at)));
    let notes = heading.into_iter().chain(memories.into_iter().map(|memory| Draft::of(memory, Reason::Past)));
    let notes = notes.filter(|note| !may_hold_secret(&note.text));
    let mut for_notes = Budget::new((room as f32 * (1.0 - FOR_TURNS)) as u32, masking, language);
    let (first, later): (Vec<Draft>, Vec<Draft>) = notes.partition(|note| for_notes.add(note));

    let mut budget = Budget::new(room, masking, language);
    first.iter().for_each(|note| _ = budget.add(note));
    let mut place = budget.len();
    let add_turn = |budget: &mut Budget, message: &Message, quote: Quote| {
        TURN_BYTES.iter().any(|&bytes| {
            let quote = Quote { text: ends(&without_doubtful(&quote.text), bytes), ..quote };
            budget.insert(place, &Draft::excerpt(message.key, chat, None, message, quote, language))
        })
    };
    let quoted = |(position, message): (usize, &'a Message)| {
        Some((message, filter.quote(message, position as u32, 0..message.text.len())?))
    };
    _ = shown().take(LAST_TURNS).filter_map(quoted).all(|(message, quote)| add_turn(&mut budget, message, quote));
    for note in &later {
        place += usize::from(budget.insert(place, note));
    }
    let text = Some(budget.block()).filter(|block| !block.is_empty()).map_or_else(String::new, |block| block + request);
    HandOff { tokens: estimate_tokens(&text), text }
}

fn urgency(kind: Kind) -> u8 {
    match kind {
        Kind::Decision | Kind::Constraint => 0,
        Kind::Todo | Kind::Progress => 1,
        Kind::Preference | Kind::Fact => 2,
        Kind::Option => 3,
    }
}
