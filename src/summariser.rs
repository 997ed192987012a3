//! What is asked of an optional language model, and which of its answers are believed. `docs/summariser.md` says why.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::json;

use crate::{
    record::{Masking, Message, Role, Statement},
    text::{
        Language, denies, estimate_tokens, masking::mask, person::without_user, points::points, prose,
        secrets::without_doubtful, terms::terms,
    },
};

/// With the reply and the instructions, this fits a model with a context of 4,096 tokens.
const TOKENS_SENT: u32 = 2500;
const TOKENS_BACK: u32 = 400;
const USER_BYTES: usize = 3000;
/// Claude's turns are there only to show what the user was answering.
const REPLY_BYTES: usize = 300;
/// The share of a point's terms that the user must have written, in one message.
const GROUNDED: f32 = 0.75;
const MOST_POINTS: usize = 12;

const ENGLISH: &str = "List what the user decided, requires, prefers or said about themselves or their work in the chat \
below. Write one short line for each, starting with \"- \". Use the user's own words, and make each line clear without \
the chat. Leave out questions, and whatever only the assistant said. If there is nothing, write \"None\".";
const CHINESE: &str = "请列出下面的对话中，用户做出的决定、提出的要求、表达的偏好，以及关于本人或工作的事实。\
每条一行，以“- ”开头，尽量沿用用户的原话，脱离对话也能看懂。不要列出提问，也不要列出只有助手说过的内容。如果没有，请写“无”。";

/// The body of a chat-completions request about the first of `messages`, and how many of them it holds.
pub fn request(model: &str, messages: &[Message], masking: &Masking) -> (String, usize) {
    let (mut chat, mut own_words, mut count) = (String::new(), String::new(), 0);
    for message in messages {
        let (name, bytes) = if message.role == Role::User { ("User", USER_BYTES) } else { ("Assistant", REPLY_BYTES) };
        let text = without_doubtful(&mask(&message.text, masking));
        let text = &text[..text.floor_char_boundary(bytes)];
        if count > 0 && estimate_tokens(&chat) + estimate_tokens(text) > TOKENS_SENT {
            break;
        }
        chat += &format!("{name}: {text}\n\n");
        own_words += if message.role == Role::User { text } else { "" };
        count += 1;
    }
    let instructions = if Language::of(&own_words).is_chinese() { CHINESE } else { ENGLISH };
    let turns = json!([{ "role": "system", "content": instructions }, { "role": "user", "content": chat.trim_end() }]);
    let body = json!({
        "model": model,
        "messages": turns,
        "temperature": 0,
        "max_tokens": TOKENS_BACK,
        // Thinking would use up those tokens. Ollama reads the first of these, and llama.cpp and vLLM the second.
        "reasoning_effort": "none",
        "chat_template_kwargs": { "enable_thinking": false },
    });
    (body.to_string(), count)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unusable {
    NoCompletion,
    Empty,
    CutOff,
}

impl Unusable {
    pub fn cause(self) -> &'static str {
        match self {
            Self::NoCompletion => "its answer is not a chat completion",
            Self::Empty => "its answer is empty: choose a model that can answer without thinking",
            Self::CutOff => "its answer was cut off: choose a model that answers briefly, without thinking",
        }
    }
}

/// The points of a chat-completions response. A model that finds nothing is asked to say so.
pub fn points_of(response: &str) -> Result<Vec<String>, Unusable> {
    #[derive(Deserialize)]
    struct Response {
        choices: (Choice,),
    }
    #[derive(Deserialize)]
    struct Choice {
        message: Reply,
        finish_reason: Option<String>,
    }
    #[derive(Deserialize)]
    struct Reply {
        content: Option<String>,
    }
    let (choice,) = serde_json::from_str::<Response>(response).or(Err(Unusable::NoCompletion))?.choices;
    let content = choice.message.content.unwrap_or_default();
    let answer = content.rsplit("</think>").next().unwrap_or_default();
    if answer.trim().is_empty() {
        return Err(Unusable::Empty);
    }
    if choice.finish_reason.as_deref() == Some("length") || answer.contains("<think>") {
        return Err(Unusable::CutOff);
    }
    Ok(points(answer).into_iter().map(|(_, point)| point).take(MOST_POINTS).collect())
}

/// The user's sentence that `point` rests on. It must be their own prose, and no question, and the message must hold
/// most of the point's words and all of its names and numbers.
pub fn source_of<'a>(point: &str, messages: &'a [Message]) -> Option<(&'a Message, Range<usize>)> {
    let point = without_user(point).unwrap_or(point);
    let claimed: FxHashSet<String> = terms(point).into_iter().collect();
    let exact = exact_terms(point);
    let support = |message: &'a Message| {
        let own = own_sentences(&message.text);
        let shared = |bytes: &Range<usize>| {
            terms(&message.text[bytes.clone()])
                .into_iter()
                .filter(|term| claimed.contains(term))
                .collect::<FxHashSet<_>>()
        };
        let found: FxHashSet<String> = own.iter().flat_map(shared).collect();
        let is_grounded = found.len() as f32 >= GROUNDED * claimed.len() as f32 && exact.is_subset(&found);
        let best = own.into_iter().max_by_key(|bytes| shared(bytes).len())?;
        (is_grounded && found.len() > 1).then_some((found.len(), message, best))
    };
    let supported = messages.iter().filter(|message| message.role == Role::User).filter_map(support);
    supported.max_by_key(|(found, ..)| *found).map(|(_, message, bytes)| (message, bytes))
}

/// Whether a statement has kept, and not added, the "not" of its quote.
pub fn is_faithful(statement: &Statement) -> bool {
    denies(&statement.quote) == denies(&statement.text)
}

fn own_sentences(text: &str) -> Vec<Range<usize>> {
    let sentences = prose::sentences(text).into_iter();
    sentences.filter(|bytes| !text[bytes.clone()].trim_end().ends_with(['?', '？'])).collect()
}

/// Numbers, and words with a capital after the point's first letter.
fn exact_terms(point: &str) -> FxHashSet<String> {
    let rest = point.strip_prefix(|first: char| first.is_ascii_uppercase()).unwrap_or(point);
    let words = point.split(is_gap).zip(rest.split(is_gap));
    let is_exact = |word: &str| word.contains(|character: char| character.is_ascii_digit() || character.is_uppercase());
    words.filter(|(_, word)| is_exact(word)).flat_map(|(word, _)| terms(word)).collect()
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || crate::text::is_han(character)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        extract,
        record::{Conversation, Id, Origin, Scope},
    };

    fn is_believed(point: &str, said: &str) -> bool {
        let (key, text, id) = (Id::default(), said.to_owned(), String::new());
        let messages =
            [Message { key, alias: None, role: Role::User, speaker: None, at: None, text, abandoned: false }];
        let chat = Conversation { id, title: None, scope: Scope::default(), origin: Origin::Observed, summary: None };
        source_of(point, &messages).is_some_and(|(message, bytes)| {
            let (text, quote) = (point.to_owned(), said[bytes].to_owned());
            is_faithful(&Statement { text, quote, ..extract::requested(&chat, message) })
        })
    }

    #[test]
    fn a_point_is_believed_only_as_far_as_the_user_said_it() {
        let said = "The kiln is a Skutt. It fires at 1220 degrees for glazed mugs. Should the studio open on Sundays?";
        assert!(is_believed("The user's Skutt kiln fires glazed mugs at 1220 degrees", said));
        for point in [
            "The Skutt kiln fires glazed mugs at 1260 degrees",
            "The Nabertherm kiln fires glazed mugs at 1220 degrees",
            "The Skutt kiln never fires glazed mugs at 1220 degrees",
            "The studio opens on Sundays",
            "The kiln needs a new thermocouple soon",
        ] {
            assert!(!is_believed(point, said), "{point}");
        }
        assert!(!is_believed("The kiln fires at noon", "Look at this:\n\n> The kiln fires at noon"));
    }

    #[test]
    fn the_same_holds_in_chinese() {
        let said = "我们的窑是电窑，周末不烧窑，温度定在1220度。";
        assert!(is_believed("用户周末不烧窑", said));
        assert!(!is_believed("周末烧窑", said));
        assert!(!is_believed("周末不烧窑，温度定在1260度", said));
    }

    #[test]
    fn thinking_is_left_out() {
        let content = "<think>\n- perhaps this\n</think>\n- Fires on Mondays";
        let response = json!({ "choices": [{ "message": { "content": content }, "finish_reason": "stop" }] });
        assert_eq!(points_of(&response.to_string()).unwrap(), ["Fires on Mondays"]);
    }
}
