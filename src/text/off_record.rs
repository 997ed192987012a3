//! "Don't remember this", and what is stored in place of a message that says it.

use super::{canonical::canonical, rules::OFF_RECORD, sentences};

/// In place of a reply. It has the mark of erased text, so it is never quoted or read for memories.
pub const REPLY: &str = "(█)";
/// In canonical characters. After more than this, "don't remember that" is about its own message.
const MOST_BEFORE_A_BARE_REQUEST: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Request {
    ThisTurn,
    /// That one as well.
    TurnBefore,
}

/// What a user's message asks for, outside its code and quotations.
pub fn request(text: &str) -> Option<Request> {
    let quotations = std::cell::LazyCell::new(|| sentences::quotations(text));
    let (rule, found) = OFF_RECORD.captures(text).find(|(_, found)| {
        let middle = text.floor_char_boundary(found.get_match().start() + found.get_match().len() / 2);
        let line = text[..middle].rsplit('\n').next().unwrap_or_default();
        let is_code = text[..middle].matches("```").count() % 2 == 1;
        !is_code && !line.starts_with('>') && !quotations.iter().any(|quotation| quotation.contains(&middle))
    })?;
    let before = canonical(&text[..found.get_match().start()]).chars().count();
    Some(if rule.label == "earlier" && before <= MOST_BEFORE_A_BARE_REQUEST {
        Request::TurnBefore
    } else {
        Request::ThisTurn
    })
}

/// In place of the user's message. Its length tells it from the chat's others, and nothing else of it is kept.
pub fn stand_in(text: &str) -> String {
    format!("(█ {})", canonical(text).chars().count())
}

pub fn is_stand_in(text: &str) -> bool {
    let length = text.strip_prefix("(█").and_then(|rest| rest.strip_suffix(')'));
    length.is_some_and(|length| length.bytes().all(|byte| byte == b' ' || byte.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_writers_own_request_counts() {
        for text in [
            "Translate “Fine. Off the record, I agree.”",
            "```\n// Note: don't store this.\n```",
            "> Well, off the record: no",
        ] {
            assert_eq!(request(text), None, "{text}");
        }
    }

    #[test]
    fn that_means_the_turn_before_unless_something_comes_before_it() {
        assert_eq!(request("Oh, please don't save that."), Some(Request::TurnBefore));
        assert_eq!(request("I was fired last week, but don't save that."), Some(Request::ThisTurn));
    }
}
