//! Hides the user's names, emails and phone numbers in a block. What is stored keeps them.

use std::{borrow::Cow, cmp::Reverse, ops::Range};

use super::{is_han, rules::CONTACTS};
use crate::record::Masking;

pub fn mask<'a>(text: &'a str, masking: &Masking) -> Cow<'a, str> {
    if !masking.enabled {
        return Cow::Borrowed(text);
    }
    let contacts = CONTACTS.captures(text).filter(|(_, found)| found.name("unless").is_none());
    let contacts = contacts.map(|(rule, found)| (found.name("it").unwrap_or(found.get_match()).range(), rule.label));
    let names = masking.names.iter().flat_map(|name| occurrences(text, name.trim())).map(|name| (name, "[USER_NAME]"));
    splice(text, contacts.chain(names))
}

/// Where `name` stands as a whole word, in any case.
fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_word = |character: char| character == '_' || (character.is_alphanumeric() && !is_han(character));
    text.char_indices().filter(|_| !name.is_empty()).filter_map(move |(start, _)| {
        let end = start + name.len();
        let same =
            text.get(start..end)?.chars().flat_map(char::to_lowercase).eq(name.chars().flat_map(char::to_lowercase));
        let continues = (name.starts_with(is_word) && text[..start].ends_with(is_word))
            || (name.ends_with(is_word) && text[end..].starts_with(is_word));
        (same && !continues).then_some(start..end)
    })
}

/// `text` with each range replaced. Ranges that overlap go together, for the first and longest one's replacement.
pub(super) fn splice<S: AsRef<str>>(text: &str, edits: impl IntoIterator<Item = (Range<usize>, S)>) -> Cow<'_, str> {
    let mut edits: Vec<_> = edits.into_iter().collect();
    if edits.is_empty() {
        return Cow::Borrowed(text);
    }
    edits.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
    let (mut spliced, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            spliced += &text[copied..range.start];
            spliced += replacement.as_ref();
        }
        copied = copied.max(range.end);
    }
    Cow::Owned(spliced + &text[copied..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(text: &str) -> String {
        let names = ["Zoë", "Zoë Marsh", "林小满", " ", "Name"].map(String::from).into();
        mask(text, &Masking { enabled: true, names }).into_owned()
    }

    #[test]
    fn names_emails_and_phone_numbers_are_masked() {
        for (text, expected) in [
            ("ZOË MARSH's shop; ask zoë", "[USER_NAME]'s shop; ask [USER_NAME]"),
            ("我是林小满，英文名Zoë。", "我是[USER_NAME]，英文名[USER_NAME]。"),
            ("邮箱是name.x+a@mail.example.com。", "邮箱是[EMAIL]。"),
            ("手机13800000000，座机010-55550100", "手机[PHONE]，座机[PHONE]"),
            ("(415) 555-0100, 415.555.0101 or +44 20 7946 0000.", "[PHONE], [PHONE] or [PHONE]."),
            ("my mobile is 4155550100", "my mobile is [PHONE]"),
        ] {
            assert_eq!(masked(text), expected);
        }
    }

    #[test]
    fn other_words_and_numbers_stay() {
        let text = "Zoëtrope [USER_NAME] 2025-04-02 10:30, v1.22.333, 192.168.100.1000, order 4155550100, react@18.2.0";
        assert_eq!(masked(text), text);
    }

    #[test]
    fn nothing_is_masked_unless_asked() {
        assert_eq!(mask("a@example.com", &Masking::default()), "a@example.com");
    }
}
